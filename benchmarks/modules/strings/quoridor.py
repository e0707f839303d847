"""Quoridor on a 5x5 board with two walls each. Jumps are straight only."""
from __future__ import annotations

import copy
from dataclasses import dataclass

SIZE = 5
WALLS_EACH = 2
MOVE_LIMIT = 80
GOAL_ROW = (SIZE - 1, 0)
DELTAS = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}


@dataclass(frozen=True)
class Wall:
    kind: str
    row: int
    col: int

    def cuts(self) -> list[frozenset]:
        r, c = self.row, self.col
        if self.kind == "h":
            return [frozenset({(r, c + i), (r + 1, c + i)}) for i in (0, 1)]
        return [frozenset({(r + i, c), (r + i, c + 1)}) for i in (0, 1)]


def get_initial_state() -> dict:
    return {"pawns": [(0, 2), (4, 2)], "walls": [], "stock": [WALLS_EACH] * 2, "ply": 0}


def _step(pos, direction, cuts):
    dr, dc = DELTAS[direction]
    dest = (pos[0] + dr, pos[1] + dc)
    if min(dest) < 0 or max(dest) >= SIZE or frozenset({pos, dest}) in cuts:
        return None
    return dest


def _has_path(start, goal_row, cuts) -> bool:
    stack, seen = [start], {start}
    while stack:
        pos = stack.pop()
        if pos[0] == goal_row:
            return True
        for direction in DELTAS:
            dest = _step(pos, direction, cuts)
            if dest and dest not in seen:
                seen.add(dest)
                stack.append(dest)
    return False


def _winner(state: dict) -> int | None:
    return next((p for p in (0, 1) if state["pawns"][p][0] == GOAL_ROW[p]), None)


def get_current_player(state: dict) -> int:
    if _winner(state) is not None or state["ply"] >= MOVE_LIMIT:
        return -4
    return state["ply"] % 2


def get_legal_actions(state: dict) -> list[str]:
    me = get_current_player(state)
    if me == -4:
        return []
    walls = [Wall(*w) for w in state["walls"]]
    cuts = {cut for wall in walls for cut in wall.cuts()}
    actions = []
    for direction in DELTAS:
        dest = _step(state["pawns"][me], direction, cuts)
        if dest == state["pawns"][1 - me]:
            dest = _step(dest, direction, cuts)
        if dest is not None:
            actions.append(f"p {dest[0]} {dest[1]}")
    if state["stock"][me]:
        centres = {(w.row, w.col) for w in walls}
        for kind in "hv":
            for r in range(SIZE - 1):
                for c in range(SIZE - 1):
                    new_cuts = set(Wall(kind, r, c).cuts())
                    if (r, c) in centres or new_cuts & cuts:
                        continue
                    if all(_has_path(state["pawns"][p], GOAL_ROW[p], cuts | new_cuts) for p in (0, 1)):
                        actions.append(f"{kind} {r} {c}")
    return actions or ["pass"]


def apply_action(state: dict, action: str) -> dict:
    s = copy.deepcopy(state)
    me = s["ply"] % 2
    s["ply"] += 1
    if action != "pass":
        kind, r, c = action.split()
        if kind == "p":
            s["pawns"][me] = (int(r), int(c))
        else:
            s["walls"].append((kind, int(r), int(c)))
            s["stock"][me] -= 1
    return s


def get_rewards(state: dict) -> list[float]:
    winner = _winner(state)
    return [0.0 if winner is None else 1.0 if p == winner else -1.0 for p in (0, 1)]


def get_observations(state: dict) -> list[dict]:
    return [copy.deepcopy(state) for _ in range(2)]


def get_player_name(player_id: int) -> str:
    return f"Pawn {player_id}"
