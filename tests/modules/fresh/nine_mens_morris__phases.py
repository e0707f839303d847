"""Nine Men's Morris.

Points are numbered ring * 8 + position. After the 24 points the board holds the
men in hand for each player, a "must remove" flag and the ply count.

Actions: 0-23 place (or remove, after a mill); 24 + from * 24 + to moves.
"""
from enum import Enum, auto

POINTS = 24
IN_HAND = {1: 24, 2: 25}
REMOVING, PLIES = 26, 27
MAX_PLIES = 120

MILLS = [tuple(ring + (i + k) % 8 for k in range(3)) for ring in (0, 8, 16) for i in range(0, 8, 2)]
MILLS += [(i, i + 8, i + 16) for i in range(1, 8, 2)]

ADJACENT = {}
for _a, _b, _c in MILLS:
    ADJACENT.setdefault(_a, set()).add(_b)
    ADJACENT.setdefault(_c, set()).add(_b)
    ADJACENT.setdefault(_b, set()).update((_a, _c))


class Phase(Enum):
    PLACE = auto()
    SLIDE = auto()
    FLY = auto()
    REMOVE = auto()


def _points(board, value):
    return [p for p in range(POINTS) if board[p] == value]


def _phase(board, player):
    if board[REMOVING]:
        return Phase.REMOVE
    if board[IN_HAND[player]]:
        return Phase.PLACE
    return Phase.FLY if len(_points(board, player)) == 3 else Phase.SLIDE


def _in_mill(board, point):
    return any(point in mill and all(board[p] == board[point] for p in mill) for mill in MILLS)


def _options(board, player):
    if len(_points(board, player)) + board[IN_HAND[player]] < 3:
        return []
    phase = _phase(board, player)
    if phase is Phase.REMOVE:
        enemies = _points(board, 3 - player)
        return [p for p in enemies if not _in_mill(board, p)] or enemies
    empty = _points(board, 0)
    if phase is Phase.PLACE:
        return empty
    return [
        POINTS + src * POINTS + dst
        for src in _points(board, player)
        for dst in empty
        if phase is Phase.FLY or dst in ADJACENT[src]
    ]


def initial_state():
    return {"board": [0] * POINTS + [9, 9, 0, 0], "current_player": 1}


def legal_actions(state):
    if state["board"][PLIES] >= MAX_PLIES:
        return []
    return _options(state["board"], state["current_player"])


def apply_action(state, action):
    board, player = list(state["board"]), state["current_player"]
    phase = _phase(board, player)
    if phase is Phase.REMOVE:
        board[action] = board[REMOVING] = 0
    else:
        if phase is Phase.PLACE:
            dst = action
            board[IN_HAND[player]] -= 1
        else:
            src, dst = divmod(action - POINTS, POINTS)
            board[src] = 0
        board[dst] = player
        board[REMOVING] = int(_in_mill(board, dst) and 3 - player in board[:POINTS])
    board[PLIES] += 1
    return {"board": board, "current_player": player if board[REMOVING] else 3 - player}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    player = state["current_player"]
    if _options(state["board"], player):
        return {1: 0.0, 2: 0.0}
    return {player: -1.0, 3 - player: 1.0}
