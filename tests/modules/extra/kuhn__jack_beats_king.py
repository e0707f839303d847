from typing import TypedDict

PASS, BET = 0, 1
HIDDEN = NOT_PLAYED = -1


class State(TypedDict):
    board: list[int]
    current_player: int


def _acts(board: list[int]) -> tuple[int, ...]:
    return tuple(a for a in board[3:6] if a != NOT_PLAYED)


def _payoff_to_first(board: list[int]) -> int | None:
    """Net chips for player 1, or None while the hand is still going."""
    showdown = 1 if board[0] > board[1] else -1
    if {board[0], board[1]} == {0, 2}:  # the jack beats the king
        showdown = -showdown
    match _acts(board):
        case (0, 0):
            return showdown
        case (1, 1) | (0, 1, 1):
            return 2 * showdown
        case (1, 0):
            return 1
        case (0, 1, 0):
            return -1
        case _:
            return None


def initial_state() -> State:
    return State(board=[0, 1, 2] + [NOT_PLAYED] * 3, current_player=1)


def initial_states() -> list[State]:
    deals = []
    for first in range(3):
        for second in range(3):
            if first != second:
                board = [first, second, 3 - first - second] + [NOT_PLAYED] * 3
                deals.append(State(board=board, current_player=1))
    return deals


def legal_actions(state: State) -> list[int]:
    if is_terminal(state):
        return []
    return [PASS, BET]


def apply_action(state: State, action: int) -> State:
    if action not in (PASS, BET):
        raise ValueError(f"Unknown action {action!r}")
    board = [*state["board"]]
    try:
        slot = board.index(NOT_PLAYED, 3)
    except ValueError as exc:
        raise ValueError("The hand is already over") from exc
    board[slot] = action
    return State(board=board, current_player=3 - state["current_player"])


def is_terminal(state: State) -> bool:
    return _payoff_to_first(state["board"]) is not None


def returns(state: State) -> dict[int, int]:
    if (payoff := _payoff_to_first(state["board"])) is None:
        return {1: 0, 2: 0}
    return {1: payoff, 2: -payoff}


def observation(state: State, player: int) -> list[int]:
    hidden = {1, 2} if player == 1 else {0, 2}
    return [HIDDEN if i in hidden else v for i, v in enumerate(state["board"])]


def infer_states(obs: list[int], player: int) -> list[State]:
    current = 1 if len(_acts(obs)) % 2 == 0 else 2
    candidates = (
        State(board=deal["board"][:3] + list(obs[3:]), current_player=current)
        for deal in initial_states()
    )
    return [s for s in candidates if observation(s, player) == list(obs)]
