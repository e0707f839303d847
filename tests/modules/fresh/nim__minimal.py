"""Nim with heaps 1, 3, 5, 7. Action = heap * 10 + count. Taking the last object wins."""


def initial_state():
    return dict(board=[1, 3, 5, 7], current_player=1)


def legal_actions(state):
    return [10 * h + k for h, size in enumerate(state["board"]) for k in range(1, size + 1)]


def apply_action(state, action):
    heap, count = divmod(action, 10)
    board = [n - count if i == heap else n for i, n in enumerate(state["board"])]
    return dict(board=board, current_player=3 - state["current_player"])


def is_terminal(state):
    return not any(state["board"])


def returns(state):
    if not is_terminal(state):
        return dict.fromkeys((1, 2), 0)
    loser = state["current_player"]
    return {loser: -1, 3 - loser: 1}


if __name__ == "__main__":
    import random

    s = initial_state()
    while not is_terminal(s):
        s = apply_action(s, random.choice(legal_actions(s)))
        print(s)
    print(returns(s))
