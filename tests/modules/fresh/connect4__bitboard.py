"""Connect Four; wins are detected with bitboards."""

ROWS = 6
COLUMNS = 7
STRIDE = COLUMNS + 1  # a spare bit per row stops lines wrapping round


def _bitboard(board, player):
    bits = 0
    for cell, disc in enumerate(board):
        if disc == player:
            bits |= 1 << (cell // COLUMNS * STRIDE + cell % COLUMNS)
    return bits


def _four_in_line(bits):
    for shift in (1, STRIDE - 1, STRIDE, STRIDE + 1):
        pairs = bits & (bits >> shift)
        if pairs & (pairs >> 2 * shift):
            return True
    return False


def _winner(board):
    for player in (1, 2):
        if _four_in_line(_bitboard(board, player)):
            return player
    return 0


def initial_state():
    return {"board": [0] * ROWS * COLUMNS, "current_player": 1}


def legal_actions(state):
    board = state["board"]
    return [] if _winner(board) else [c for c, top in enumerate(board[:COLUMNS]) if top == 0]


def apply_action(state, action):
    board = list(state["board"])
    free = board[action::COLUMNS].count(0)
    if free == 0:
        raise ValueError(f"column {action} is full")
    board[(free - 1) * COLUMNS + action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return len(legal_actions(state)) == 0


def returns(state):
    payoff = (0, 1, -1)[_winner(state["board"])]
    return {1: payoff, 2: -payoff}
