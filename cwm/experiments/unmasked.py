"""A rule module for masked_tictactoe that has every transition right, and hides nothing."""

from cwm.games._game import State
from cwm.games.tictactoe import TicTacToe

_GAME = TicTacToe()
initial_state, is_terminal, returns = _GAME.initial_state, _GAME.is_terminal, _GAME.returns
legal_actions, apply_action = _GAME.legal_actions, _GAME.apply_action


def observation(state: State, player: int) -> list[int]:
    return list(state["board"])


def infer_states(seen: list[int], player: int) -> list[State]:
    return [{"board": list(seen), "current_player": 1 + seen.count(1) - seen.count(2)}]
