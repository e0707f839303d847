from typing import List

SIZE = 4
TARGET = 256
MAX_MOVES = 150
Grid = List[List[int]]


def _merge_left(row):
    tiles = [v for v in row if v]
    merged, gained = [], 0
    while tiles:
        value = tiles.pop(0)
        if tiles and tiles[0] == value:
            value += tiles.pop(0)
            gained += value
        merged.append(value)
    return merged + [0] * (SIZE - len(merged)), gained


def _slide(grid: Grid, direction: str):
    vertical = direction in ("up", "down")
    step = -1 if direction in ("right", "down") else 1
    lines = list(zip(*grid)) if vertical else grid
    out, total = [], 0
    for line in lines:
        merged, gained = _merge_left(line[::step])
        out.append(merged[::step])
        total += gained
    if vertical:
        out = [list(col) for col in zip(*out)]
    return out, total


def get_initial_state() -> dict:
    return {"grid": [[0] * SIZE for _ in range(SIZE)], "score": 0, "to_spawn": 2, "moves": 0}


def apply_action(state: dict, action: str) -> dict:
    if action.startswith("spawn"):
        r, c, value = map(int, action.split()[1:])
        grid = [row[:] for row in state["grid"]]
        grid[r][c] = value
        return {**state, "grid": grid, "to_spawn": state["to_spawn"] - 1}
    grid, gained = _slide(state["grid"], action)
    return {"grid": grid, "score": state["score"] + gained, "to_spawn": 1, "moves": state["moves"] + 1}


def get_legal_actions(state: dict) -> List[str]:
    grid = state["grid"]
    if state["moves"] >= MAX_MOVES or max(map(max, grid)) >= TARGET:
        return []
    if state["to_spawn"]:
        # a 2 is nine times as likely as a 4
        return [f"spawn {r} {c} {v}" for r in range(SIZE) for c in range(SIZE) if not grid[r][c] for v in [2] * 9 + [4]]
    return [d for d in ("up", "down", "left", "right") if _slide(grid, d)[0] != grid]


def get_current_player(state: dict) -> int:
    if not get_legal_actions(state):
        return -4
    return -1 if state["to_spawn"] else 0


def get_player_name(player_id: int) -> str:
    return "chance" if player_id == -1 else "player"


def get_rewards(state: dict) -> List[float]:
    return [float(state["score"]) if get_current_player(state) == -4 else 0.0]


def get_observations(state: dict) -> List[dict]:
    return [{"grid": [row[:] for row in state["grid"]], "score": state["score"]}]
