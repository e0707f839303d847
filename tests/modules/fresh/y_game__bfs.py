"""The game of Y on a triangle of side 6: connect all three sides with one group."""
from collections import deque
from enum import Flag, auto

SIDE = 6
CELLS = [(r, c) for r in range(SIDE) for c in range(r + 1)]
OFFSETS = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]


class Edge(Flag):
    NONE = 0
    LEFT = auto()
    RIGHT = auto()
    BOTTOM = auto()
    ALL = LEFT | RIGHT | BOTTOM


def edges_touched(r, c):
    edges = Edge.NONE
    if c == 0:
        edges |= Edge.LEFT
    if c == r:
        edges |= Edge.RIGHT
    if r == SIDE - 1:
        edges |= Edge.BOTTOM
    return edges


def get_winner(board):
    stones = dict(zip(CELLS, board))
    visited = set()
    for cell, colour in stones.items():
        if colour == 0 or cell in visited:
            continue
        visited.add(cell)
        queue = deque([cell])
        touched = Edge.NONE
        while queue:
            r, c = queue.popleft()
            touched |= edges_touched(r, c)
            for dr, dc in OFFSETS:
                nxt = (r + dr, c + dc)
                if stones.get(nxt) == colour and nxt not in visited:
                    visited.add(nxt)
                    queue.append(nxt)
        if touched == Edge.ALL:
            return colour
    return None


def initial_state():
    return {"board": [0] * len(CELLS), "current_player": 1}


def legal_actions(state):
    if get_winner(state["board"]):
        return []
    return [i for i, v in enumerate(state["board"]) if v == 0]


def apply_action(state, action):
    board = state["board"].copy()
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return get_winner(state["board"]) is not None


def returns(state):
    winner = get_winner(state["board"])
    if winner is None:
        return {1: 0.0, 2: 0.0}
    return {1: 1.0 if winner == 1 else -1.0, 2: 1.0 if winner == 2 else -1.0}
