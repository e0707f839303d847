class Player:
    def __init__(self, name):
        self.name = name


RED, BLUE = Player("red"), Player("blue")


class Row:
    def reset(self):
        self.board, self.current_player = [None] * 4, 0
        return ""

    def legal_actions(self):
        return [i for i in range(4) if self.board[i] is None]

    def step(self, i):
        me = (RED, BLUE)[self.current_player]
        self.board[i] = me
        won = all(self.board[j] == me for j in (0, 1))
        self.current_player = 1 - self.current_player
        return "".join(c.name[0] if c else "." for c in self.board), int(won), won or all(self.board)
