import copy
SIZE = 8

def get_initial_state():
    return {"players": {0: {"queens": [[0, 2], [0, 5], [2, 0]]}, 1: {"queens": [[7, 2], [7, 5], [5, 7]]}}, "arrows": [], "current_player": 0, "game_over": False, "winner": None}

def build_grid(state):
    grid = [[0] * SIZE for _ in range(SIZE)]
    for player in state["players"].values():
        for r, c in player["queens"]:
            grid[r][c] = 1
    for r, c in state["arrows"]:
        grid[r][c] = 2
    return grid

def reachable(grid, r, c):
    result = []
    for dr in (-1, 0, 1):
        for dc in (-1, 0, 1):
            if dr == 0 and dc == 0:
                continue
            nr, nc = r + dr, c + dc
            while 0 <= nr < SIZE and 0 <= nc < SIZE and grid[nr][nc] == 0:
                result.append((nr, nc))
                nr += dr
                nc += dc
    return result

def get_legal_actions(state):
    if state["game_over"]:
        return []
    grid = build_grid(state)
    actions = []
    for r, c in state["players"][state["current_player"]]["queens"]:
        for tr, tc in reachable(grid, r, c):
            temp = [row[:] for row in grid]
            temp[r][c] = 0
            temp[tr][tc] = 1
            for ar, ac in reachable(temp, tr, tc):
                actions.append(f"{r},{c}->{tr},{tc}->{ar},{ac}")
    return actions

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    source, target, arrow = [[int(x) for x in part.split(",")] for part in action.split("->")]
    queens = new_state["players"][state["current_player"]]["queens"]
    queens[queens.index(source)] = target
    new_state["arrows"].append(arrow)
    new_state["current_player"] = 1 - state["current_player"]
    if not get_legal_actions(new_state):
        new_state["game_over"] = True
        new_state["winner"] = state["current_player"]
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
