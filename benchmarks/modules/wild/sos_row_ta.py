import re
import textarena as ta


class SOSEnv(ta.Env):
    """SOS on a single row of 8 cells. Scoring gives another turn."""

    def __init__(self, length=8):
        self.length = length

    def reset(self, num_players=2, seed=None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        game_state = {"row": ["."] * self.length, "scores": {0: 0, 1: 0}}
        self.state.reset(game_state=game_state, player_prompt_function=self._generate_player_prompt)
        self._observe()

    def _generate_player_prompt(self, player_id, game_state):
        return f"You are Player {player_id}. Write S or O in an empty cell. Most SOS wins."

    def _observe(self):
        row = self.state.game_state["row"]
        moves = [f"[{i} {ch}]" for i in range(self.length) if row[i] == "." for ch in "SO"]
        self.state.add_observation(message="".join(row) + "\nAvailable moves: " + ", ".join(moves),
                                   observation_type=ta.ObservationType.GAME_BOARD)

    def _points(self, cell):
        row = self.state.game_state["row"]
        for start in range(max(0, cell - 2), cell + 1):
            if row[start:start + 3] == ["S", "O", "S"]:
                return 1
        return 0

    def step(self, action):
        gs = self.state.game_state
        player = self.state.current_player_id
        m = re.search(r"\[(\d) ([SO])\]", action)
        if not m or int(m.group(1)) >= self.length or gs["row"][int(m.group(1))] != ".":
            self.state.set_invalid_move(reason="Pick an empty cell and a letter.")
            return self.state.step()
        cell = int(m.group(1))
        gs["row"][cell] = m.group(2)
        points = self._points(cell)
        gs["scores"][player] += points
        if "." not in gs["row"]:
            a, b = gs["scores"][0], gs["scores"][1]
            if a == b:
                self.state.set_draw(reason="Equal scores.")
            else:
                self.state.set_winner(player_id=0 if a > b else 1, reason="More SOS.")
        self._observe()
        return self.state.step(rotate_player=points == 0)
