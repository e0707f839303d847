"""Triangular peg solitaire with 15 holes."""
from typing import Dict, FrozenSet, Iterator, List, Tuple

Hole = Tuple[int, int]

HOLES: List[Hole] = [(r, c) for r in range(5) for c in range(r + 1)]
NUMBER: Dict[Hole, int] = {hole: i + 1 for i, hole in enumerate(HOLES)}
STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))


def get_initial_state() -> dict:
    return {"pegs": frozenset(HOLES) - {(0, 0)}}


def _jumps(pegs: FrozenSet[Hole]) -> Iterator[Tuple[Hole, Hole]]:
    for r, c in sorted(pegs):
        for dr, dc in STEPS:
            over, land = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if over in pegs and land in NUMBER and land not in pegs:
                yield (r, c), land


def get_current_player(state: dict) -> int:
    return -4 if next(_jumps(state["pegs"]), None) is None else 0


def get_legal_actions(state: dict) -> List[str]:
    return [f"{NUMBER[a]:02d}x{NUMBER[b]:02d}" for a, b in _jumps(state["pegs"])]


def apply_action(state: dict, action: str) -> dict:
    start, land = (HOLES[int(n) - 1] for n in action.split("x"))
    over = tuple((a + b) // 2 for a, b in zip(start, land))
    assert over in state["pegs"], "nothing to jump over"
    return {"pegs": (state["pegs"] - {start, over}) | {land}}


def get_rewards(state: dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0]
    return [1.0 / len(state["pegs"])]


def get_observations(state: dict) -> List[str]:
    rows = []
    for r in range(5):
        row = " ".join("o" if (r, c) in state["pegs"] else "." for c in range(r + 1))
        rows.append(row.center(9))
    return ["\n".join(rows)]


def get_player_name(player_id: int) -> str:
    return "Solver" if player_id == 0 else "Terminal"
