def is_terminal(board, winner):
    return winner != 0 or 0 not in board


class TicTacToe:
    def __init__(self, side=3):
        self.cells = side * side
        rows = [tuple(range(i * side, (i + 1) * side)) for i in range(side)]
        self.lines = rows + list(zip(*rows))
        self.lines += [tuple(rows[i][i] for i in range(side)), tuple(rows[i][-1 - i] for i in range(side))]

    def _winner(self, board):
        for line in self.lines:
            if board[line[0]] and all(board[i] == board[line[0]] for i in line):
                return board[line[0]]
        return 0

    def initial_state(self):
        return {"board": [0] * self.cells, "current_player": 1}

    def legal_actions(self, state):
        return [] if self.is_terminal(state) else [i for i, c in enumerate(state["board"]) if c == 0]

    def apply_action(self, state, action):
        board = list(state["board"])
        board[action] = state["current_player"]
        return {"board": board, "current_player": 3 - state["current_player"]}

    def is_terminal(self, state):
        return is_terminal(state["board"], self._winner(state["board"]))

    def returns(self, state):
        winner = self._winner(state["board"])
        return {p: 0.0 if not winner else 1.0 if p == winner else -1.0 for p in (1, 2)}
