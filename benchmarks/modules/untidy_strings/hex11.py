import copy
N = 11

def get_initial_state():
    return {"cells": {(r, c): None for r in range(N) for c in range(N)}, "current_player": 0, "game_over": False, "winner": None, "move_count": 0}

def get_neighbors(r, c):
    candidates = [(r - 1, c), (r - 1, c + 1), (r, c - 1), (r, c + 1), (r + 1, c - 1), (r + 1, c)]
    return [(a, b) for a, b in candidates if 0 <= a < N and 0 <= b < N]

def has_won(cells, player):
    starts = [(0, i) if player == 0 else (i, 0) for i in range(N)]
    queue = [cell for cell in starts if cells[cell] == player]
    visited = set(queue)
    while queue:
        cell = queue.pop(0)
        if cell[player] == N - 1:
            return True
        for neighbor in get_neighbors(*cell):
            if neighbor not in visited and cells[neighbor] == player:
                visited.add(neighbor)
                queue.append(neighbor)
    return False

def get_legal_actions(state):
    if state["game_over"]:
        return []
    return [f"{chr(97 + c)}{r + 1}" for (r, c), owner in state["cells"].items() if owner is None]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    c = ord(action[0]) - 97
    r = int(action[1:]) - 1
    player = state["current_player"]
    new_state["cells"][(r, c)] = player
    new_state["move_count"] += 1
    if has_won(new_state["cells"], player):
        new_state["game_over"] = True
        new_state["winner"] = player
    new_state["current_player"] = 1 - player
    return new_state

def get_current_player(state):
    """Returns the current player, or -4 if the game is over."""
    if state["game_over"]:
        return -4
    return state["current_player"]

def get_player_name(player_id):
    if player_id == -4:
        return "terminal"
    if player_id == -1:
        return "chance"
    return f"Player {player_id}"

def get_rewards(state):
    rewards = [0.0, 0.0]
    if state["game_over"] and state["winner"] is not None:
        rewards[state["winner"]] = 1.0
        rewards[1 - state["winner"]] = -1.0
    return rewards

def get_observations(state):
    return [copy.deepcopy(state), copy.deepcopy(state)]
