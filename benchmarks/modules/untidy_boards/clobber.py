import copy
N = 8

def initial_state():
    return {"board": [1 + (r + c) % 2 for r in range(N) for c in range(N)], "current_player": 1}

def all_moves(state):
    grid = {(r, c): state["board"][r * N + c] for r in range(N) for c in range(N)}
    moves = []
    for (r, c), piece in grid.items():
        if piece == state["current_player"]:
            for d, (dr, dc) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
                if grid.get((r + dr, c + dc)) == 3 - piece:
                    moves.append({"from": (r, c), "to": (r + dr, c + dc), "id": (r * N + c) * 4 + d})
    return moves

def legal_actions(state):
    return [move["id"] for move in all_moves(state)]

def is_terminal(state):
    return len(legal_actions(state)) == 0

def apply_action(state, action):
    move = next(m for m in all_moves(state) if m["id"] == action)
    new_state = copy.deepcopy(state)
    new_state["board"][move["from"][0] * N + move["from"][1]] = 0
    new_state["board"][move["to"][0] * N + move["to"][1]] = state["current_player"]
    new_state["current_player"] = 3 - state["current_player"]
    return new_state

def get_winner(state):
    return 3 - state["current_player"] if is_terminal(state) else None

def returns(state):
    w = get_winner(state)
    if w == 1:
        return {1: 1.0, 2: -1.0}
    elif w == 2:
        return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
