"""Chomp on a 4x6 bar. Square 0 is poisoned; 1 means that a square is still there."""

HEIGHT = 4
WIDTH = 6


def initial_state() -> dict:
    return dict(board=[1] * (HEIGHT * WIDTH), current_player=1)


def legal_actions(state: dict) -> list[int]:
    return [i for i, present in enumerate(state["board"]) if present]


def apply_action(state: dict, action: int) -> dict:
    bite_row, bite_col = divmod(action, WIDTH)
    board = [
        0 if i // WIDTH >= bite_row and i % WIDTH >= bite_col else square
        for i, square in enumerate(state["board"])
    ]
    return dict(board=board, current_player=state["current_player"] % 2 + 1)


def is_terminal(state: dict) -> bool:
    return state["board"][0] == 0


def returns(state: dict) -> dict[int, float]:
    payoff = {1: 0.0, 2: 0.0}
    if is_terminal(state):
        # The previous mover ate the poison.
        winner = state["current_player"]
        payoff[winner] = 1.0
        payoff[3 - winner] = -1.0
    return payoff
