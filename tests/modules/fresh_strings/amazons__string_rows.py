from typing import Dict, List

START = [
    ".B..B.",
    "......",
    "......",
    "......",
    "......",
    ".W..W.",
]
N = len(START)
RAYS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def _put(rows: List[str], r: int, c: int, ch: str) -> None:
    rows[r] = rows[r][:c] + ch + rows[r][c + 1:]


def _reach(rows: List[str], r: int, c: int):
    for dr, dc in RAYS:
        for k in range(1, N):
            y, x = r + k * dr, c + k * dc
            if not (0 <= y < N and 0 <= x < N) or rows[y][x] != ".":
                break
            yield y, x


def get_initial_state() -> Dict:
    return {"rows": list(START), "player": 0, "archer": None}


def apply_action(state: Dict, action: str) -> Dict:
    """A turn is two actions: 'M r c r c' moves an amazon, 'S r c' shoots her arrow."""
    rows = list(state["rows"])
    nums = list(map(int, action[2:].split()))
    if action.startswith("M"):
        r1, c1, r2, c2 = nums
        _put(rows, r2, c2, rows[r1][c1])
        _put(rows, r1, c1, ".")
        return {"rows": rows, "player": state["player"], "archer": (r2, c2)}
    _put(rows, *nums, "#")
    return {"rows": rows, "player": 1 - state["player"], "archer": None}


def get_legal_actions(state: Dict) -> List[str]:
    rows = state["rows"]
    if state["archer"]:
        return [f"S {y} {x}" for y, x in _reach(rows, *state["archer"])]
    mark = "WB"[state["player"]]
    return [
        f"M {r} {c} {y} {x}"
        for r, row in enumerate(rows)
        for c, ch in enumerate(row)
        if ch == mark
        for y, x in _reach(rows, r, c)
    ]


def get_current_player(state: Dict) -> int:
    return state["player"] if get_legal_actions(state) else -4


def get_player_name(player_id: int) -> str:
    return "White" if player_id == 0 else "Black"


def get_rewards(state: Dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    return [-1.0, 1.0] if state["player"] == 0 else [1.0, -1.0]


def get_observations(state: Dict) -> List[Dict]:
    return [state.copy(), state.copy()]
