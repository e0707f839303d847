"""
Game of the Amazons on a 7x7 board, two amazons each.

board: 49 ints, 0 = empty, 1 / 2 = amazons, 3 = burnt.
Player 1 starts on (6,1) and (6,5), player 2 on (0,1) and (0,5).
An amazon moves like a chess queen over empty squares and then shoots an arrow,
also like a queen, from where it landed. The arrow may cross or hit the square
the amazon just left. The square hit is burnt for good.
action = from * 49 * 49 + to * 49 + arrow.
A player who cannot move loses (-1, the other gets +1).
"""
import copy
import numpy as np

N = 7
CELLS = N * N
EMPTY = 0
BURNT = 3
DIRS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def initial_state():
    grid = np.zeros((N, N), dtype=int)
    grid[6][1] = 1
    grid[6][5] = 1
    grid[0][1] = 2
    grid[0][5] = 2
    return {"board": grid.flatten().tolist(), "current_player": 1}


def to_notation(square):
    return f"{'abcdefg'[square % N]}{N - square // N}"


def legal_actions(state):
    grid = np.array(state["board"]).reshape(N, N)
    player = state["current_player"]
    actions = []
    for r, c in np.argwhere(grid == player).tolist():
        temp = grid.copy()
        temp[r, c] = EMPTY
        for dr, dc in DIRS:
            nr = r + dr
            nc = c + dc
            while 0 <= nr < N and 0 <= nc < N and temp[nr, nc] == EMPTY:
                # now all the arrows from here
                for er, ec in DIRS:
                    ar = nr + er
                    ac = nc + ec
                    while 0 <= ar < N and 0 <= ac < N and temp[ar, ac] == EMPTY:
                        actions.append((r * N + c) * CELLS * CELLS + (nr * N + nc) * CELLS + ar * N + ac)
                        ar += er
                        ac += ec
                nr += dr
                nc += dc
    return sorted(actions)


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    player = state["current_player"]
    src = action // (CELLS * CELLS)
    dst = (action // CELLS) % CELLS
    arrow = action % CELLS
    new_state["board"][src] = EMPTY
    new_state["board"][dst] = player
    new_state["board"][arrow] = BURNT
    if player == 1:
        new_state["current_player"] = 2
    else:
        new_state["current_player"] = 1
    return new_state


def is_terminal(state):
    return len(legal_actions(state)) == 0


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    if state["current_player"] == 1:
        return {1: -1.0, 2: 1.0}
    else:
        return {1: 1.0, 2: -1.0}
