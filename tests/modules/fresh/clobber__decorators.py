"""Clobber on 4x5. Move onto an orthogonally adjacent enemy stone; no move loses."""
import functools
import logging

logger = logging.getLogger(__name__)

__all__ = ["initial_state", "legal_actions", "apply_action", "is_terminal", "returns"]

ROWS, COLS = 4, 5
SIZE = ROWS * COLS


def validated(func):
    """Check the shape of the state before calling `func`."""

    @functools.wraps(func)
    def wrapper(state, *args, **kwargs):
        if len(state["board"]) != SIZE:
            raise ValueError(f"board must have {SIZE} cells")
        if state["current_player"] not in (1, 2):
            raise ValueError("current_player must be 1 or 2")
        return func(state, *args, **kwargs)

    return wrapper


@functools.cache
def adjacent(cell):
    return tuple(
        other
        for other in range(SIZE)
        if abs(other // COLS - cell // COLS) + abs(other % COLS - cell % COLS) == 1
    )


def initial_state():
    return {"board": [1 + sum(divmod(i, COLS)) % 2 for i in range(SIZE)], "current_player": 1}


@validated
def legal_actions(state):
    board, me = state["board"], state["current_player"]
    return [a * SIZE + b for a in range(SIZE) if board[a] == me for b in adjacent(a) if board[b] == 3 - me]


@validated
def apply_action(state, action):
    src, dst = divmod(action, SIZE)
    logger.debug("player %d moves %d -> %d", state["current_player"], src, dst)
    board = list(state["board"])
    board[src], board[dst] = 0, board[src]
    return {"board": board, "current_player": 3 - state["current_player"]}


@validated
def is_terminal(state):
    return not legal_actions(state)


@validated
def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    return {p: -1.0 if p == state["current_player"] else 1.0 for p in (1, 2)}
