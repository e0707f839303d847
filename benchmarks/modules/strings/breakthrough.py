# Breakthrough, 6 rows by 5 columns
import copy

HEIGHT = 6
WIDTH = 5


def get_initial_state():
    board = []
    for r in range(HEIGHT):
        if r < 2:
            board.append(["b"] * WIDTH)
        elif r >= HEIGHT - 2:
            board.append(["w"] * WIDTH)
        else:
            board.append([None] * WIDTH)
    return {"board": board, "turn": "w", "winner": None}


def get_current_player(state):
    if state["winner"] != None:
        return -4
    return 0 if state["turn"] == "w" else 1


def get_legal_actions(state):
    if state["winner"] != None:
        return []
    board = state["board"]
    me = state["turn"]
    step = -1 if me == "w" else 1
    actions = []
    for r in range(HEIGHT):
        for c in range(WIDTH):
            if board[r][c] != me:
                continue
            for dc in [-1, 0, 1]:
                nr = r + step
                nc = c + dc
                if nr < 0 or nr >= HEIGHT or nc < 0 or nc >= WIDTH:
                    continue
                target = board[nr][nc]
                if target is None or (dc != 0 and target != me):
                    actions.append(f"{r},{c}->{nr},{nc}")
    return actions


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    src, dst = action.split("->")
    r1, c1 = map(int, src.split(","))
    r2, c2 = map(int, dst.split(","))
    me = state["turn"]
    new_state["board"][r1][c1] = None
    new_state["board"][r2][c2] = me
    new_state["turn"] = "b" if me == "w" else "w"
    goal = 0 if me == "w" else HEIGHT - 1
    if r2 == goal:
        new_state["winner"] = me
    elif len(get_legal_actions(new_state)) == 0:
        new_state["winner"] = me
    return new_state


def get_rewards(state):
    if state["winner"] == "w":
        return [1.0, -1.0]
    elif state["winner"] == "b":
        return [-1.0, 1.0]
    return [0.0, 0.0]


def get_observations(state):
    return [copy.deepcopy(state), copy.deepcopy(state)]


def get_player_name(player_id):
    if player_id == 0:
        return "White"
    if player_id == 1:
        return "Black"
    return "Unknown"
