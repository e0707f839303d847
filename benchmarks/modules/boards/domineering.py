"""Domineering, 6x6. Player 1 places vertical dominoes, player 2 horizontal ones."""
import copy

N = 6


def initial_state():
    return {"board": [0 for _ in range(N * N)], "current_player": 1}


def _second_cell(cell, player):
    row, col = divmod(cell, N)
    if player == 1:
        return cell + N if row + 1 < N else None
    return cell + 1 if col + 1 < N else None


def _placements(board, player):
    for cell in range(N * N):
        other = _second_cell(cell, player)
        if other is not None and not board[cell] and not board[other]:
            yield cell


def legal_actions(state):
    return list(_placements(state["board"], state["current_player"]))


def apply_action(state, action):
    if action not in legal_actions(state):
        raise ValueError(f"illegal action {action}")
    new_state = copy.deepcopy(state)
    player = state["current_player"]
    for cell in (action, _second_cell(action, player)):
        new_state["board"][cell] = player
    new_state["current_player"] = 2 if player == 1 else 1
    return new_state


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    return {p: -1.0 if p == state["current_player"] else 1.0 for p in (1, 2)}
