"""
English draughts.

Men are 'r' and 'b', kings are 'R' and 'B'. Captures are compulsory and a
multiple jump is one action: 'c3xe5xg7'. A plain move is written 'c3-d4'.
"""
from typing import Any, Dict, List, Optional, Tuple

Action = str
State = Dict[str, Any]
Board = List[List[Optional[str]]]
Square = Tuple[int, int]

FILES = "abcdefgh"
COLORS = ("r", "b")
QUIET_LIMIT = 40
MOVE_LIMIT = 200


def _name(square: Square) -> str:
    return f"{FILES[square[1]]}{square[0] + 1}"


def _parse(name: str) -> Square:
    return int(name[1]) - 1, FILES.index(name[0])


def _inside(r: int, c: int) -> bool:
    return 0 <= r < 8 and 0 <= c < 8


def _directions(piece: str) -> List[Square]:
    up, down = [(1, -1), (1, 1)], [(-1, -1), (-1, 1)]
    if piece.isupper():
        return up + down
    return up if piece == "r" else down


def _jumps(board: Board, piece: str, path: List[Square], taken: frozenset = frozenset()) -> List[List[Square]]:
    """All complete jump sequences that continue `path`."""
    r, c = path[-1]
    found = []
    for dr, dc in _directions(piece):
        lr, lc = r + 2 * dr, c + 2 * dc
        if not _inside(lr, lc) or (r + dr, c + dc) in taken:
            continue
        victim = board[r + dr][c + dc]
        if victim is None or victim.lower() == piece.lower():
            continue
        if board[lr][lc] is None or (lr, lc) == path[0]:
            found += _jumps(board, piece, path + [(lr, lc)], taken | {(r + dr, c + dc)})
    if not found and len(path) > 1:
        return [path]
    return found


def _moves(board: Board, player: int) -> List[Action]:
    steps, captures = [], []
    for r, row in enumerate(board):
        for c, piece in enumerate(row):
            if not piece or piece.lower() != COLORS[player]:
                continue
            for path in _jumps(board, piece, [(r, c)]):
                captures.append("x".join(map(_name, path)))
            for dr, dc in _directions(piece):
                if _inside(r + dr, c + dc) and board[r + dr][c + dc] is None:
                    steps.append(f"{_name((r, c))}-{_name((r + dr, c + dc))}")
    return captures or steps


def get_initial_state() -> State:
    board: Board = [[None] * 8 for _ in range(8)]
    for r in range(8):
        for c in range(r % 2, 8, 2):
            if r < 3:
                board[r][c] = "r"
            elif r > 4:
                board[r][c] = "b"
    return {"board": board, "player": 0, "quiet": 0, "ply": 0, "result": None}


def apply_action(state: State, action: Action) -> State:
    board = [row[:] for row in state["board"]]
    is_capture = "x" in action
    path = [_parse(name) for name in action.split("x" if is_capture else "-")]
    (r0, c0), (r1, c1) = path[0], path[-1]
    piece = board[r0][c0]
    if piece is None:
        raise ValueError(f"No piece on {_name(path[0])}")
    board[r0][c0] = None
    if is_capture:
        for (ar, ac), (br, bc) in zip(path, path[1:]):
            board[(ar + br) // 2][(ac + bc) // 2] = None
    board[r1][c1] = piece.upper() if r1 in (0, 7) else piece

    quiet = 0 if is_capture or piece.islower() else state["quiet"] + 1
    opponent = 1 - state["player"]
    result = None
    if not _moves(board, opponent):
        result = state["player"]
    elif quiet >= QUIET_LIMIT or state["ply"] + 1 >= MOVE_LIMIT:
        result = "draw"
    return {"board": board, "player": opponent, "quiet": quiet, "ply": state["ply"] + 1, "result": result}


def get_current_player(state: State) -> int:
    return state["player"] if state["result"] is None else -4


def get_player_name(player_id: int) -> str:
    return {0: "Red", 1: "Black"}.get(player_id, "Terminal")


def get_rewards(state: State) -> List[float]:
    if state["result"] in (None, "draw"):
        return [0.0, 0.0]
    return [1.0, -1.0] if state["result"] == 0 else [-1.0, 1.0]


def get_legal_actions(state: State) -> List[Action]:
    if state["result"] is not None:
        return []
    return sorted(_moves(state["board"], state["player"]))


def get_observations(state: State) -> List[Dict[str, Any]]:
    text = "\n".join("".join(p or "." for p in row) for row in reversed(state["board"]))
    return [{"board": text, "player": state["player"]} for _ in COLORS]
