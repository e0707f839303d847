import re
import textarena as ta


class ChompEnv(ta.Env):
    """Chomp. Cells are numbered row by row; cell 0 is poisoned."""

    def __init__(self, rows=3, cols=5):
        super().__init__()
        self.rows = rows
        self.cols = cols

    def reset(self, num_players=2, seed=None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.bar = [[True for _ in range(self.cols)] for _ in range(self.rows)]
        self.state.reset(game_state={"bar": self.bar}, player_prompt_function=self._generate_player_prompt)

    def _generate_player_prompt(self, player_id, game_state):
        prompt = f"You are Player {player_id}. Pick a square, such as [7], to eat it "
        prompt += "and everything below and to the right. Eating square 0 loses.\n"
        return prompt + self._render_bar()

    def _render_bar(self):
        lines = []
        for r, row in enumerate(self.bar):
            lines.append(" ".join(f"{r * self.cols + c:2}" if v else " ." for c, v in enumerate(row)))
        return "\n".join(lines)

    def _parse(self, action):
        numbers = re.findall(r"\[(\d+)\]", action)
        if not numbers:
            return None
        r, c = divmod(int(numbers[-1]), self.cols)
        if r >= self.rows or not self.bar[r][c]:
            return None
        return r, c

    def step(self, action):
        player_id = self.state.current_player_id
        self.state.add_observation(from_id=player_id, to_id=-1, message=action,
                                   observation_type=ta.ObservationType.PLAYER_ACTION)
        cell = self._parse(action)
        if cell is None:
            self.state.set_invalid_move(reason="Pick a square that is still there.")
            return self.state.step()

        for r in range(cell[0], self.rows):
            for c in range(cell[1], self.cols):
                self.bar[r][c] = False
        self.state.add_observation(message=self._render_bar(), observation_type=ta.ObservationType.GAME_BOARD)

        if not self.bar[0][0]:
            self.state.set_winner(player_id=1 - player_id, reason="The poison was eaten.")
        return self.state.step()
