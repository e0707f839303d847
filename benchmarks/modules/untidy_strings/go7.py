import copy
N = 7

def get_initial_state():
    return {"board": [["+"] * N for _ in range(N)], "previous_board": None, "captures": {"B": 0, "W": 0}, "passes": 0, "moves": 0, "current_player": 0, "game_over": False, "winner": None}

def group_and_liberties(board, r, c):
    color = board[r][c]
    group, liberties, stack = set(), set(), [(r, c)]
    while stack:
        x, y = stack.pop()
        if (x, y) in group:
            continue
        group.add((x, y))
        for nx, ny in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            if 0 <= nx < N and 0 <= ny < N:
                if board[nx][ny] == "+":
                    liberties.add((nx, ny))
                elif board[nx][ny] == color:
                    stack.append((nx, ny))
    return group, liberties

def try_move(board, r, c, color):
    board = copy.deepcopy(board)
    board[r][c] = color
    captured = 0
    for nr, nc in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
        if 0 <= nr < N and 0 <= nc < N and board[nr][nc] not in ("+", color):
            group, liberties = group_and_liberties(board, nr, nc)
            if not liberties:
                for x, y in group:
                    board[x][y] = "+"
                captured += len(group)
    if not group_and_liberties(board, r, c)[1]:
        return None, 0
    return board, captured

def get_legal_actions(state):
    if state["game_over"]:
        return []
    color = "BW"[state["current_player"]]
    actions = []
    for r in range(N):
        for c in range(N):
            if state["board"][r][c] == "+":
                board, _ = try_move(state["board"], r, c, color)
                if board is not None and board != state["previous_board"]:
                    actions.append(f"{color}({r},{c})")
    return actions + ["PASS"]

def apply_action(state, action):
    new_state = copy.deepcopy(state)
    new_state["previous_board"] = copy.deepcopy(state["board"])
    if action == "PASS":
        new_state["passes"] += 1
    else:
        r, c = action[2:-1].split(",")
        new_state["board"], captured = try_move(state["board"], int(r), int(c), action[0])
        new_state["captures"][action[0]] += captured
        new_state["passes"] = 0
    new_state["moves"] += 1
    new_state["current_player"] = 1 - state["current_player"]
    if new_state["passes"] == 2 or new_state["moves"] >= 80:
        score = {color: new_state["captures"][color] + sum(row.count(color) for row in new_state["board"]) for color in "BW"}
        new_state["game_over"] = True
        new_state["winner"] = 0 if score["B"] > score["W"] + 0.5 else 1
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
