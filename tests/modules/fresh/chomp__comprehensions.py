"""Chomp on a 4x5 bar. The top-left square is poisoned; whoever eats it loses."""

ROWS = 4
COLS = 5


def initial_state():
    return {'board': [1 for _ in range(ROWS * COLS)], 'current_player': 1}


def legal_actions(state):
    return [i for i, present in enumerate(state['board']) if present]


def apply_action(state, action):
    row, col = divmod(action, COLS)
    return {
        'board': [
            int(present and not (i // COLS >= row and i % COLS >= col))
            for i, present in enumerate(state['board'])
        ],
        'current_player': 1 if state['current_player'] == 2 else 2,
    }


def is_terminal(state):
    return state['board'][0] == 0


def returns(state):
    return {
        p: 0 if not is_terminal(state) else 1 if p == state['current_player'] else -1
        for p in (1, 2)
    }
