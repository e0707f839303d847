import pyspiel
_T = pyspiel.GameType(short_name="my_nim", long_name="Nim", dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC, information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM, reward_model=pyspiel.GameType.RewardModel.TERMINAL, max_num_players=2, min_num_players=2,
    provides_information_state_string=False, provides_information_state_tensor=False, provides_observation_string=False, provides_observation_tensor=False, parameter_specification={})
_I = pyspiel.GameInfo(num_distinct_actions=4, max_chance_outcomes=0, num_players=2, min_utility=-1.0, max_utility=1.0, utility_sum=0.0, max_game_length=7)
class NimGame(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(_T, _I, params or {})
    def new_initial_state(self):
        return NimState(self)
HAND_0, HAND_1 = [0, 2, 3], [1, 2, 3]
class NimState(pyspiel.State):
    """Two tricks: each plays a card, and the higher takes the trick."""
    def __init__(self, game):
        super().__init__(game)
        self.hands, self.table = [HAND_0, HAND_1], []
    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.table) % 2
    def _legal_actions(self, player):
        return sorted(self.hands[player])
    def _apply_action(self, a):
        self.table.append(a)
        if len(self.table) % 2 == 0:  # the trick is over: both cards leave the hands
            self.hands[0].remove(self.table[-2])
            self.hands[1].remove(self.table[-1])
    def _action_to_string(self, p, a):
        return str(a)
    def is_terminal(self):
        return len(self.table) == 4
    def returns(self):
        if not self.is_terminal(): return [0.0, 0.0]
        lead = sum((a > b) - (a < b) for a, b in zip(self.table[::2], self.table[1::2])) / 2
        return [lead, -lead]
    def __str__(self):
        return f"{self.hands} {self.table}"
