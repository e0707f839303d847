"""A coin is tossed in secret, and the player guesses it."""
import pyspiel

TYPE = pyspiel.GameType(
    short_name="guess", long_name="Guess", dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION, utility=pyspiel.GameType.Utility.GENERAL_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL, max_num_players=1, min_num_players=1,
    provides_information_state_string=True, provides_information_state_tensor=False,
    provides_observation_string=True, provides_observation_tensor=False)
INFO = pyspiel.GameInfo(
    num_distinct_actions=2, max_chance_outcomes=2, num_players=1, min_utility=0.0, max_utility=1.0, max_game_length=1)


class Guess(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(TYPE, INFO, params or {})

    def new_initial_state(self):
        return GuessState(self)


class GuessState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.moves = []

    def current_player(self):
        return [pyspiel.PlayerId.CHANCE, 0, pyspiel.PlayerId.TERMINAL][len(self.moves)]

    def _legal_actions(self, player):
        return [0, 1]

    def chance_outcomes(self):
        return [(0, 0.5), (1, 0.5)]

    def _apply_action(self, action):
        self.moves.append(action)

    def _action_to_string(self, player, action):
        return ["heads", "tails"][action]

    def is_terminal(self):
        return len(self.moves) == 2

    def returns(self):
        return [float(self.is_terminal() and self.moves[0] == self.moves[1])]

    def rewards(self):
        return self.returns()

    def information_state_string(self, player):
        return str(self.moves[1:])

    def observation_string(self, player):
        return "tossed"
