import copy
def get_initial_state():
    return {"quadrants": {name: [[None] * 3 for _ in range(3)] for name in ["NW", "NE", "SW", "SE"]}, "current_player": 0, "game_over": False, "winner": None}

def full_board(state):
    q = state["quadrants"]
    return [q["NW"][i] + q["NE"][i] for i in range(3)] + [q["SW"][i] + q["SE"][i] for i in range(3)]

def five_in_row(board, player):
    lines = []
    for i in range(6):
        for j in range(2):
            lines.append([board[i][j + k] for k in range(5)])
            lines.append([board[j + k][i] for k in range(5)])
    for i in range(2):
        for j in range(2):
            lines.append([board[i + k][j + k] for k in range(5)])
            lines.append([board[i + k][5 - j - k] for k in range(5)])
    return any(all(cell == player for cell in line) for line in lines)

def get_legal_actions(state):
    if state["game_over"]:
        return []
    board = full_board(state)
    actions = []
    for r in range(6):
        for c in range(6):
            if board[r][c] is None:
                for quadrant in state["quadrants"]:
                    for direction in ["cw", "ccw"]:
                        actions.append(f"place {r} {c} rotate {quadrant} {direction}")
    return actions

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    _, r, c, _, quadrant, direction = action.split()
    r, c = int(r), int(c)
    name = ("N" if r < 3 else "S") + ("W" if c < 3 else "E")
    new_state["quadrants"][name][r % 3][c % 3] = state["current_player"]
    grid = new_state["quadrants"][quadrant]
    if direction == "cw":
        new_state["quadrants"][quadrant] = [list(row) for row in zip(*grid[::-1])]
    else:
        new_state["quadrants"][quadrant] = [list(row) for row in zip(*grid)][::-1]
    board = full_board(new_state)
    winners = [p for p in (0, 1) if five_in_row(board, p)]
    if winners or all(cell is not None for row in board for cell in row):
        new_state["game_over"] = True
        new_state["winner"] = winners[0] if len(winners) == 1 else None
    new_state["current_player"] = 1 - state["current_player"]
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
