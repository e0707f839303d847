"""The 8-puzzle. An action names the direction in which the blank moves."""

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
START = (4, 1, 3, 7, 2, 6, 0, 5, 8)
MOVES = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
MAX_STEPS = 40


def get_initial_state():
    return {"tiles": START, "steps": 0}


def is_over(state):
    return state["tiles"] == GOAL or state["steps"] >= MAX_STEPS


def apply_action(state, action):
    try:
        dr, dc = MOVES[action.upper()]
    except KeyError:
        raise ValueError(f"Unknown direction: {action}") from None
    tiles = list(state["tiles"])
    blank = tiles.index(0)
    target = blank + 3 * dr + dc
    tiles[blank], tiles[target] = tiles[target], tiles[blank]
    return {"tiles": tuple(tiles), "steps": state["steps"] + 1}


def get_current_player(state):
    return -4 if is_over(state) else 0


def get_player_name(player_id):
    return "Solver"


def get_rewards(state):
    if state["tiles"] == GOAL:
        return [round(1.0 - 0.01 * state["steps"], 2)]
    return [0.0]


def get_legal_actions(state):
    if is_over(state):
        return []
    row, col = divmod(state["tiles"].index(0), 3)
    return [name.lower() for name, (dr, dc) in MOVES.items() if 0 <= row + dr < 3 and 0 <= col + dc < 3]


def get_observations(state):
    tiles = state["tiles"]
    return [{"grid": [list(tiles[i:i + 3]) for i in range(0, 9, 3)], "steps_left": MAX_STEPS - state["steps"]}]
