import re

import textarena as ta

LINES = [
    [0, 1, 2], [3, 4, 5], [6, 7, 8],
    [0, 3, 6], [1, 4, 7], [2, 5, 8],
    [0, 4, 8], [2, 4, 6],
]


class WildTicTacToeEnv(ta.Env):
    MOVE_RE = re.compile(r"\[([XO])\s*([0-8])\]", re.IGNORECASE)

    def reset(self, num_players, seed=None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={"board": [None] * 9}, player_prompt_function=self._make_prompt)
        self._announce_board()

    @property
    def board(self):
        return self.state.game_state["board"]

    def _make_prompt(self, player_id, game_state):
        return (f"You are Player {player_id}. Place either mark on a free cell, e.g. [X 4] or [O 0]. "
                "Whoever completes three equal marks in a line wins.")

    def _announce_board(self):
        cells = [mark or str(i) for i, mark in enumerate(self.board)]
        text = "\n".join(" | ".join(cells[r:r + 3]) for r in (0, 3, 6))
        self.state.add_observation(message=text, observation_type=ta.ObservationType.GAME_BOARD)

    def _has_line(self, mark):
        return any(all(self.board[i] == mark for i in line) for line in LINES)

    def step(self, action):
        player = self.state.current_player_id
        m = self.MOVE_RE.search(action)
        if not m:
            self.state.set_invalid_move(reason="Could not read the move.")
        elif self.board[int(m.group(2))] is not None:
            self.state.set_invalid_move(reason="That cell is taken.")
        else:
            mark = m.group(1).upper()
            self.board[int(m.group(2))] = mark
            if all(self.board):
                self.state.set_draw(reason="The board is full.")
            elif self._has_line(mark):
                self.state.set_winner(player_id=player, reason="Three in a row.")
            self._announce_board()
        return self.state.step()
