"""Hex, 5x5. Player 1 joins top to bottom, player 2 joins left to right."""

SIZE = 5
CELLS = SIZE * SIZE


class DisjointSet:
    def __init__(self, n):
        self.parent = list(range(n))

    def find(self, x):
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def union(self, a, b):
        self.parent[self.find(a)] = self.find(b)


def _connected(board, player):
    start, goal = CELLS, CELLS + 1
    sets = DisjointSet(CELLS + 2)
    for cell, stone in enumerate(board):
        if stone != player:
            continue
        r, c = divmod(cell, SIZE)
        depth = r if player == 1 else c
        if depth == 0:
            sets.union(cell, start)
        elif depth == SIZE - 1:
            sets.union(cell, goal)
        for nr, nc in ((r, c + 1), (r + 1, c), (r + 1, c - 1)):
            if nr < SIZE and 0 <= nc < SIZE and board[nr * SIZE + nc] == player:
                sets.union(cell, nr * SIZE + nc)
    return sets.find(start) == sets.find(goal)


def _winner(board):
    return next((p for p in (1, 2) if _connected(board, p)), 0)


def initial_state():
    return {"board": [0] * CELLS, "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    return [i for i in range(CELLS) if state["board"][i] == 0]


def apply_action(state, action):
    board = list(state["board"])
    board[action] = state["current_player"]
    return {"board": board, "current_player": state["current_player"] % 2 + 1}


def is_terminal(state):
    return _winner(state["board"]) != 0


def returns(state):
    result = {1: 0.0, 2: 0.0}
    winner = _winner(state["board"])
    if winner:
        result[winner] = 1.0
        result[3 - winner] = -1.0
    return result
