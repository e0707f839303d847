"""Go on a 4x4 board with area scoring, simple ko and no suicide.

board = 16 points + [ko point or -1, consecutive passes, moves played]
"""

N = 4
POINTS = N * N
KO, PASSES, MOVES = POINTS, POINTS + 1, POINTS + 2
PASS = POINTS
KOMI = 0.5
MAX_MOVES = 60


def neighbors(p):
    r, c = divmod(p, N)
    result = []
    if r > 0:
        result.append(p - N)
    if r < N - 1:
        result.append(p + N)
    if c > 0:
        result.append(p - 1)
    if c < N - 1:
        result.append(p + 1)
    return result


def flood(board, start):
    """Return the same-coloured region around start and the points bordering it."""
    region, border = {start}, set()
    stack = [start]
    while stack:
        for q in neighbors(stack.pop()):
            if board[q] != board[start]:
                border.add(q)
            elif q not in region:
                region.add(q)
                stack.append(q)
    return region, border


def place(board, p, player):
    """Return (new board, captured points), or None for suicide."""
    board = list(board)
    board[p] = player
    captured = set()
    for q in neighbors(p):
        if board[q] == 3 - player:
            group, border = flood(board, q)
            if all(board[x] for x in border):
                captured |= group
    for q in captured:
        board[q] = 0
    if all(board[x] for x in flood(board, p)[1]):
        return None
    return board, captured


def initial_state():
    return {"board": [0] * POINTS + [-1, 0, 0], "current_player": 1}


def legal_actions(state):
    if is_terminal(state):
        return []
    board, player = state["board"], state["current_player"]
    moves = [p for p in range(POINTS) if board[p] == 0 and p != board[KO] and place(board, p, player)]
    return moves + [PASS]


def apply_action(state, action):
    player = state["current_player"]
    if action == PASS:
        board = list(state["board"])
        board[PASSES] += 1
        board[KO] = -1
    else:
        board, captured = place(state["board"], action, player)
        group, border = flood(board, action)
        liberties = {q for q in border if board[q] == 0}
        is_ko = len(captured) == 1 and len(group) == 1 and liberties == captured
        board[KO] = captured.pop() if is_ko else -1
        board[PASSES] = 0
    board[MOVES] += 1
    return {"board": board, "current_player": 3 - player}


def is_terminal(state):
    return state["board"][PASSES] >= 2 or state["board"][MOVES] >= MAX_MOVES


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    board = state["board"]
    score = {1: 0, 2: KOMI}
    for p in range(POINTS):
        if board[p]:
            score[board[p]] += 1
        else:
            colours = {board[q] for q in flood(board, p)[1]}
            if len(colours) == 1:
                score[colours.pop()] += 1
    return {1: 1.0, 2: -1.0} if score[1] > score[2] else {1: -1.0, 2: 1.0}
