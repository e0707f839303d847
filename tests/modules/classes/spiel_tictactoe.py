import numpy as np
import pyspiel

_GAME_TYPE = pyspiel.GameType(
    short_name="my_marks",
    long_name="Marks in a row",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
    parameter_specification={"size": 3})


class MarksGame(pyspiel.Game):
  def __init__(self, params=None):
    self.size = params["size"]
    info = pyspiel.GameInfo(
        num_distinct_actions=self.size**2, max_chance_outcomes=0, num_players=2,
        min_utility=-1.0, max_utility=1.0, utility_sum=0.0, max_game_length=self.size**2)
    super().__init__(_GAME_TYPE, info, params)

  def new_initial_state(self):
    return MarksState(self)


class MarksState(pyspiel.State):
  def __init__(self, game):
    super().__init__(game)
    self._player = 0
    self._score = 0.0
    self._over = False
    self.board = np.full((game.size, game.size), ".")

  def current_player(self):
    return pyspiel.PlayerId.TERMINAL if self._over else self._player

  def _legal_actions(self, player):
    return [a for a in range(self.board.size) if self.board.flat[a] == "."]

  def _apply_action(self, action):
    self.board.flat[action] = "xo"[self._player]
    mine = self.board == "xo"[self._player]
    if mine.all(0).any() or mine.all(1).any() or mine.diagonal().all() or mine[::-1].diagonal().all():
      self._over = True
      self._score = 1.0 if self._player == 0 else -1.0
    elif (self.board != ".").all():
      self._over = True
    self._player = 1 - self._player

  def _action_to_string(self, player, action):
    return "{}({},{})".format("xo"[player], *divmod(action, len(self.board)))

  def is_terminal(self):
    return self._over

  def returns(self):
    return [self._score, -self._score]

  def __str__(self):
    return "\n".join("".join(row) for row in self.board)


pyspiel.register_game(_GAME_TYPE, MarksGame)
