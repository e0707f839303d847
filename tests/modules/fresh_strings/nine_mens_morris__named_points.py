import copy
from collections import defaultdict
from typing import Any, Dict, List

Action = str
State = Dict[str, Any]

MILLS = [m.split() for m in (
    "a1 d1 g1", "b2 d2 f2", "c3 d3 e3", "a4 b4 c4", "e4 f4 g4", "c5 d5 e5", "b6 d6 f6", "a7 d7 g7",
    "a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d1 d2 d3", "d5 d6 d7", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7",
)]
POINTS = sorted({p for mill in MILLS for p in mill})
ADJACENT = defaultdict(list)
for _a, _b, _c in MILLS:
    ADJACENT[_a].append(_b)
    ADJACENT[_b].extend([_a, _c])
    ADJACENT[_c].append(_b)
MAX_PLIES = 150


def _in_mill(board, point) -> bool:
    return any(all(board[p] == board[point] for p in mill) for mill in MILLS if point in mill)


def _owned(board, player) -> List[str]:
    return [p for p, owner in board.items() if owner == player]


def get_initial_state() -> State:
    return {"board": dict.fromkeys(POINTS), "in_hand": [9, 9], "player": 0,
            "must_remove": False, "plies": 0, "winner": None}


def _options(state: State) -> List[Action]:
    board, me = state["board"], state["player"]
    if state["must_remove"]:
        enemy = _owned(board, 1 - me)
        loose = [p for p in enemy if not _in_mill(board, p)]
        return [f"remove {p}" for p in loose or enemy]
    empty = _owned(board, None)
    if state["in_hand"][me]:
        return [f"place {p}" for p in empty]
    mine = _owned(board, me)
    flying = len(mine) == 3
    return [f"move {a} {b}" for a in mine for b in empty if flying or b in ADJACENT[a]]


def apply_action(state: State, action: Action) -> State:
    s = copy.deepcopy(state)
    board, me = s["board"], s["player"]
    parts = action.split()
    if parts[0] == "remove":
        board[parts[1]] = None
        s["must_remove"] = False
    else:
        if parts[0] == "place":
            s["in_hand"][me] -= 1
        else:
            board[parts[1]] = None
        board[parts[-1]] = me
        s["must_remove"] = _in_mill(board, parts[-1])
    s["plies"] += 1
    if not s["must_remove"]:
        s["player"] = 1 - me
        if len(_owned(board, 1 - me)) + s["in_hand"][1 - me] < 3 or not _options(s):
            s["winner"] = me
    return s


def get_current_player(state: State) -> int:
    if state["winner"] is not None or state["plies"] >= MAX_PLIES:
        return -4
    return state["player"]


def get_player_name(player_id: int) -> str:
    return "White" if player_id == 0 else "Black"


def get_rewards(state: State) -> List[float]:
    rewards = [0.0, 0.0]
    if state["winner"] is not None:
        rewards[state["winner"]] = 1.0
        rewards[1 - state["winner"]] = -1.0
    return rewards


def get_legal_actions(state: State) -> List[Action]:
    return [] if get_current_player(state) == -4 else _options(state)


def get_observations(state: State) -> List[State]:
    return [copy.deepcopy(state), copy.deepcopy(state)]
