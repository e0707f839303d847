import copy

ROWS = 6
COLS = 7
SYMBOLS = ['R', 'Y']


def get_initial_state():
    return {
        'board': [['.' for _ in range(COLS)] for _ in range(ROWS)],
        'turn': 0,
        'winner': None,
        'game_over': False,
    }


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    board = new_state['board']
    try:
        col = int(action.split('_')[1])
    except (IndexError, ValueError):
        raise ValueError(f"Invalid action format: {action}")

    # The disc falls to the lowest empty row
    for row in range(ROWS - 1, -1, -1):
        if board[row][col] == '.':
            board[row][col] = SYMBOLS[state['turn']]
            break
    else:
        raise ValueError(f"Column {col} is full")

    def count(dr, dc):
        r, c, n = row + dr, col + dc, 0
        while 0 <= r < ROWS and 0 <= c < COLS and board[r][c] == board[row][col]:
            n += 1
            r += dr
            c += dc
        return n

    if any(1 + count(dr, dc) + count(-dr, -dc) >= 4 for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]):
        new_state['winner'] = state['turn']
        new_state['game_over'] = True
    elif '.' not in board[0]:
        new_state['game_over'] = True
    new_state['turn'] = 1 - state['turn']
    return new_state


def get_current_player(state):
    return -4 if state['game_over'] else state['turn']


def get_player_name(player_id):
    return "Red" if player_id == 0 else "Yellow"


def get_rewards(state):
    if state['winner'] is None:
        return [0.0, 0.0]
    rewards = [-1.0, -1.0]
    rewards[state['winner']] = 1.0
    return rewards


def get_legal_actions(state):
    if state['game_over']:
        return []
    return [f"drop_{c}" for c in range(COLS) if state['board'][0][c] == '.']


def get_observations(state):
    return [copy.deepcopy(state), copy.deepcopy(state)]
