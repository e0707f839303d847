from typing import Dict, List, Tuple

Cell = Tuple[int, int]

LAYOUT = """
##ooo##
##ooo##
ooooooo
ooo.ooo
ooooooo
##ooo##
##ooo##
"""


def get_initial_state() -> dict:
    holes: Dict[Cell, bool] = {}
    for r, line in enumerate(LAYOUT.strip().splitlines()):
        for c, ch in enumerate(line):
            if ch != "#":
                holes[(r, c)] = ch == "o"
    return {"holes": holes}


def get_legal_actions(state: dict) -> List[str]:
    holes = state["holes"]
    jumps = []
    for (r, c), has_peg in holes.items():
        if not has_peg:
            continue
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            if holes.get((r + dr, c + dc)) and holes.get((r + 2 * dr, c + 2 * dc)) is False:
                jumps.append(f"{r},{c} to {r + 2 * dr},{c + 2 * dc}")
    return jumps


def apply_action(state: dict, action: str) -> dict:
    start, end = [tuple(map(int, part.split(","))) for part in action.split(" to ")]
    middle = ((start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
    holes = state["holes"].copy()
    assert holes[start] and holes[middle] and not holes[end], "illegal jump"
    holes.update({start: False, middle: False, end: True})
    return {"holes": holes}


def get_current_player(state: dict) -> int:
    return 0 if get_legal_actions(state) else -4


def get_player_name(player_id: int) -> str:
    return "Player" if player_id == 0 else "Terminal"


def get_rewards(state: dict) -> List[float]:
    if get_legal_actions(state):
        return [0.0]
    return [1.0 / sum(state["holes"].values())]


def get_observations(state: dict) -> List[dict]:
    return [{"pegs": [cell for cell, peg in state["holes"].items() if peg]}]
