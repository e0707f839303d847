"""Cliff walking on 2 rows of 3 cells, for at most 6 steps. Each step costs 1, and the cliff costs 100."""

HEIGHT, WIDTH, HORIZON = 2, 3, 6
MOVES = {"RIGHT": (0, 1), "UP": (-1, 0), "LEFT": (0, -1), "DOWN": (1, 0)}


def get_initial_state():
    return {"row": HEIGHT - 1, "col": 0, "steps": 0, "reward": 0.0, "total": 0.0}


def apply_action(state, action):
    down, right = MOVES[action]
    row = min(max(state["row"] + down, 0), HEIGHT - 1)
    col = min(max(state["col"] + right, 0), WIDTH - 1)
    reward = -100.0 if row == HEIGHT - 1 and 0 < col < WIDTH - 1 else -1.0
    return {"row": row, "col": col, "steps": state["steps"] + 1, "reward": reward, "total": state["total"] + reward}


def get_current_player(state):
    over = state["steps"] >= HORIZON or (state["row"] == HEIGHT - 1 and state["col"] > 0)
    return -4 if over else 0


def get_player_name(player_id):
    return "walker"


def get_rewards(state):
    return [state["reward"]]


def get_legal_actions(state):
    return [] if get_current_player(state) == -4 else list(MOVES)


def get_observations(state):
    return [{"row": state["row"], "col": state["col"]}]
