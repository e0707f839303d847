import numpy as np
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
class NimState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.piles, self.player, self.undone = np.array([2, 3]), 0, False
        self.before, self.now = None, self.piles.copy()
    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.player
    def _legal_actions(self, player):
        return [p for p in (0, 1) if self.piles[p]] + [2] * (self.before is not None and not self.undone)
    def _apply_action(self, a):
        if a == 2:
            self.piles, self.undone = self.before.copy(), True
        else:
            self.piles[a] -= 1
        self.before, self.now = self.now, self.piles[:]
        self.player = 1 - self.player
    def _action_to_string(self, p, a):
        return str(a)
    def is_terminal(self):
        return not self.piles.any()
    def returns(self):
        if not self.is_terminal(): return [0.0, 0.0]
        return [1.0, -1.0] if self.player == 1 else [-1.0, 1.0]
    def __str__(self):
        return f"{self.piles} {self.player}"
