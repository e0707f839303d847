import numpy as np
import pyspiel
_T = pyspiel.GameType(short_name="tri", long_name="Tri", dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC, information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM, reward_model=pyspiel.GameType.RewardModel.TERMINAL, max_num_players=3, min_num_players=3,
    provides_information_state_string=True, provides_information_state_tensor=True, provides_observation_string=False, provides_observation_tensor=False)
_I = pyspiel.GameInfo(num_distinct_actions=2, max_chance_outcomes=4, num_players=3, min_utility=-2.0, max_utility=4.0, utility_sum=0.0, max_game_length=3)
class TriGame(pyspiel.Game):
    def __init__(self, params=None): super().__init__(_T, _I, params or {})
    def new_initial_state(self): return TriState(self)
    def make_py_observer(self, iig_obs_type=None, params=None): return Observer()
class TriState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.cards, self.bets = [], []
    def current_player(self):
        if len(self.cards) < 3: return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.bets)
    def is_terminal(self): return len(self.bets) == 3
    def _legal_actions(self, player): return [0, 1]
    def chance_outcomes(self):
        left = [c for c in (1, 2, 3) if c not in self.cards]
        return [(c, 1 / len(left)) for c in left]
    def _apply_action(self, a): (self.cards if len(self.cards) < 3 else self.bets).append(a)
    def _action_to_string(self, p, a): return str(a)
    def returns(self):
        if not self.is_terminal(): return [0.0] * 3
        live = [p for p in range(3) if self.bets[p]] or [0, 1, 2]
        win = max(live, key=lambda p: self.cards[p])
        r = [-1.0 - b for b in self.bets]
        r[win] += 3 + sum(self.bets)
        return r
    def resample_from_infostate(self, player, sampler):
        return self.clone()
    def __str__(self): return f"{self.cards} {self.bets}"
class Observer:
    def __init__(self):
        self.tensor = np.zeros(10, np.float32)
        self.dict = {"card": self.tensor[:4], "bets": self.tensor[4:].reshape(3, 2)}
    def set_from(self, state, player):
        self.tensor.fill(0)
        if player < len(state.cards): self.dict["card"][state.cards[player]] = 1
        for i, b in enumerate(state.bets): self.dict["bets"][i, b] = 1
    def string_from(self, state, player):
        return f"card {state.cards[player] if player < len(state.cards) else None} bets {state.bets}"
