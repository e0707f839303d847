import pyspiel
T = pyspiel.GameType(short_name="dice", long_name="dice", dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC, information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.GENERAL_SUM, reward_model=pyspiel.GameType.RewardModel.REWARDS, max_num_players=1, min_num_players=1,
    provides_information_state_string=False, provides_information_state_tensor=False, provides_observation_string=False, provides_observation_tensor=False)
I = pyspiel.GameInfo(num_distinct_actions=2, max_chance_outcomes=2, num_players=1, min_utility=0.0, max_utility=9.0, max_game_length=3)
class Dice(pyspiel.Game):
    def __init__(self, params=None): super().__init__(T, I, params or {})
    def new_initial_state(self): return DiceState(self)
class DiceState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.score, self.round, self.bet, self.last = 0, 0, None, 0
    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.round == 3 else 0 if self.bet is None else pyspiel.PlayerId.CHANCE
    def _legal_actions(self, player): return [0, 1]
    def chance_outcomes(self): return [(0, 0.5), (1, 0.5)]
    def _apply_action(self, a):
        if self.bet is None:
            self.bet, self.last = a, 0
        else:
            self.last = 3 * a if self.bet else 1
            self.score, self.round, self.bet = self.score + self.last, self.round + 1, None
    def _action_to_string(self, p, a): return str(a)
    def is_terminal(self): return self.round == 3
    def rewards(self): return [float(self.score)]
    def returns(self): return [float(self.score)]
    def __str__(self): return f"{self.score} {self.round} {self.bet}"
