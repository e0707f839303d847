"""Kuhn poker."""
from enum import IntEnum
from itertools import permutations
from typing import TypedDict


class State(TypedDict):
    board: list[int]
    current_player: int


class Act(IntEnum):
    PASS = 0
    BET = 1


def _acts(board: list[int]) -> list[int]:
    return [a for a in board[3:] if a >= 0]


def _payoff(board: list[int]) -> int | None:
    """Net chips for player 1, or None while the hand is still live."""
    showdown = 1 if board[0] > board[1] else -1
    match _acts(board):
        case [Act.PASS, Act.PASS]:
            return showdown
        case [Act.BET, Act.PASS]:
            return 1
        case [Act.PASS, Act.BET, Act.PASS]:
            return -1
        case [*_, Act.BET, Act.BET]:
            return 2 * showdown
        case _:
            return None


def initial_states() -> list[State]:
    return [State(board=list(p) + [-1] * 3, current_player=1) for p in permutations((0, 1, 2))]


def initial_state() -> State:
    return State(board=[0, 1, 2, -1, -1, -1], current_player=1)


def is_terminal(state: State) -> bool:
    return _payoff(state["board"]) is not None


def legal_actions(state: State) -> list[int]:
    return [] if is_terminal(state) else [a.value for a in Act]


def apply_action(state: State, action: int) -> State:
    board = state["board"].copy()
    board[3 + len(_acts(board))] = Act(action).value
    return State(board=board, current_player=3 - state["current_player"])


def returns(state: State) -> dict[int, int]:
    value = _payoff(state["board"]) or 0
    return {1: value, 2: -value}


def observation(state: State, player: int) -> list[int]:
    first, second, _, *acts = state["board"]
    return ([first, -1, -1] if player == 1 else [-1, second, -1]) + acts


def infer_states(obs: list[int], player: int) -> list[State]:
    result = []
    for theirs, spare in permutations(sorted({0, 1, 2} - {obs[player - 1]})):
        board = list(obs)
        board[2 - player], board[2] = theirs, spare
        result.append(State(board=board, current_player=1 + len(_acts(obs)) % 2))
    return result
