"""2048 on a 3x3 grid, won by making a 128 tile."""

SIZE = 3
GOAL = 128
MOVES = ["left", "up", "right", "down"]


def get_initial_state():
    return {"grid": [[0] * SIZE for _ in range(SIZE)], "spawns": 2, "score": 0}


def merge_row(row):
    tiles = [x for x in row if x]
    out, gained = [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            gained += tile
        out.append(tile)
    return out + [0] * (SIZE - len(out)), gained


def transpose(grid):
    return [list(col) for col in zip(*grid)]


def slide(grid, direction):
    vertical = direction in ("up", "down")
    backwards = direction in ("right", "down")
    rows = transpose(grid) if vertical else grid
    result, total = [], 0
    for row in rows:
        merged, gained = merge_row(row[::-1] if backwards else row)
        result.append(merged[::-1] if backwards else merged)
        total += gained
    return (transpose(result) if vertical else result), total


def get_legal_actions(state):
    grid = state["grid"]
    if max(map(max, grid)) >= GOAL:
        return []
    if state["spawns"] > 0:
        return [
            f"spawn {v} at {r} {c}"
            for r in range(SIZE) for c in range(SIZE) if grid[r][c] == 0
            for v in (2, 4)
        ]
    return [m for m in MOVES if slide(grid, m)[0] != grid]


def get_current_player(state):
    if not get_legal_actions(state):
        return -4
    return -1 if state["spawns"] else 0


def apply_action(state, action):
    if action in MOVES:
        grid, gained = slide(state["grid"], action)
        return {"grid": grid, "spawns": 1, "score": state["score"] + gained}
    parts = action.split(" ")
    grid = [list(row) for row in state["grid"]]
    grid[int(parts[3])][int(parts[4])] = int(parts[1])
    return {"grid": grid, "spawns": state["spawns"] - 1, "score": state["score"]}


def get_rewards(state):
    return [float(state["score"])] if get_current_player(state) == -4 else [0.0]


def get_observations(state):
    return [{"grid": [row[:] for row in state["grid"]], "score": state["score"]}]


def get_player_name(player_id):
    return "player" if player_id == 0 else "chance"
