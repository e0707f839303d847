from functools import reduce
from typing import Any, Dict, List

State = Dict[str, Any]

# A piece is four binary attributes: height, colour, shape, hollow.
LINES = (
    [[r * 4 + c for c in range(4)] for r in range(4)]
    + [[r * 4 + c for r in range(4)] for c in range(4)]
    + [[0, 5, 10, 15], [3, 6, 9, 12]]
)


def _is_quarto(pieces) -> bool:
    if None in pieces:
        return False
    ones = reduce(lambda a, b: a & b, pieces)
    zeros = reduce(lambda a, b: a & ~b, pieces, 0b1111)
    return bool(ones or zeros)


def get_initial_state() -> State:
    return {"board": [None] * 16, "available": list(range(16)), "selected": None, "player": 0, "winner": -1}


def apply_action(state: State, action: str) -> State:
    new = dict(state)
    kind, arg = action.split(":", 1)
    if kind == "give":
        piece = int(arg, 2)
        new["available"] = [p for p in state["available"] if p != piece]
        new["selected"] = piece
        new["player"] = 1 - state["player"]
    else:
        row, col = map(int, arg.split(","))
        new["board"] = board = list(state["board"])
        board[row * 4 + col] = state["selected"]
        new["selected"] = None
        if any(_is_quarto([board[i] for i in line]) for line in LINES):
            new["winner"] = state["player"]
    return new


def get_current_player(state: State) -> int:
    if state["winner"] >= 0 or None not in state["board"]:
        return -4
    return state["player"]


def get_player_name(player_id: int) -> str:
    return f"Player {player_id}"


def get_rewards(state: State) -> List[float]:
    if state["winner"] < 0:
        return [0.0, 0.0]
    return [1.0 - 2 * state["winner"], 2 * state["winner"] - 1.0]


def get_legal_actions(state: State) -> List[str]:
    if get_current_player(state) == -4:
        return []
    if state["selected"] is None:
        return [f"give:{p:04b}" for p in state["available"]]
    return [f"place:{i // 4},{i % 4}" for i in range(16) if state["board"][i] is None]


def get_observations(state: State) -> List[State]:
    return [dict(state) for _ in range(2)]
