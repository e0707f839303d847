# Dots and Boxes, 3 x 3 boxes.
# board = 12 horizontal edges, 12 vertical edges, 9 box owners.
from collections import defaultdict

ROWS = COLS = 3
NUM_H = (ROWS + 1) * COLS
NUM_EDGES = NUM_H + ROWS * (COLS + 1)

BOX_EDGES = []
EDGE_BOXES = defaultdict(list)
for r in range(ROWS):
    for c in range(COLS):
        left = NUM_H + r * (COLS + 1) + c
        edges = (r * COLS + c, (r + 1) * COLS + c, left, left + 1)
        for e in edges:
            EDGE_BOXES[e].append(len(BOX_EDGES))
        BOX_EDGES.append(edges)


def initial_state():
    return {"board": [0] * (NUM_EDGES + ROWS * COLS), "current_player": 1}


def legal_actions(state):
    return [e for e in range(NUM_EDGES) if not state["board"][e]]


def apply_action(state, action):
    assert 0 <= action < NUM_EDGES and not state["board"][action], "illegal edge"
    board = state["board"][:]
    player = state["current_player"]
    board[action] = 1
    scored = False
    for box in EDGE_BOXES[action]:
        if all(board[e] for e in BOX_EDGES[box]):
            board[NUM_EDGES + box] = player
            scored = True
    return {"board": board, "current_player": player if scored else 3 - player}


def is_terminal(state):
    return all(state["board"][:NUM_EDGES])


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    winner = max((1, 2), key=state["board"][NUM_EDGES:].count)
    return {p: 1 if p == winner else -1 for p in (1, 2)}
