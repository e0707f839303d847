"""A Game of alpha-zero-general (Thakoor, Nair and Jhunjhunwala, 2016), in the board dialect's terms."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar

from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import brief, is_array, plain
from cwm.dialects.board import BoardRules

#: By our number for a player, theirs.
_SIGNS = {1: 1, 2: -1}


class AlphaZeroGame:
    """The dialect's functions, which call a Game as its Coach does."""

    called = "an alpha-zero-general Game"
    methods: ClassVar[Mapping[str, str]] = {
        "initial_state": "getInitBoard",
        "legal_actions": "getValidMoves",
        "apply_action": "getNextState",
        "is_terminal": "getGameEnded",
        "returns": "getGameEnded",
    }

    def __init__(self, game: Any) -> None:
        self._game = game

    def initial_state(self) -> State:
        return {"board": self._game.getInitBoard(), "current_player": 1}

    def legal_actions(self, state: State) -> list[int]:
        valid = self._game.getValidMoves(state["board"], _SIGNS[state["current_player"]])
        flags = valid.ravel().tolist() if is_array(valid) else list(valid)
        if not set(flags) <= {0, 1}:
            raise ValueError(f"getValidMoves must give 0 or 1 for each action, not {brief(plain(valid), 60)}")
        return [action for action, flag in enumerate(flags) if flag]

    def apply_action(self, state: State, action: int) -> State:
        board, sign = self._game.getNextState(state["board"], _SIGNS[state["current_player"]], action)
        if sign not in (1, -1):
            raise ValueError(
                f"getNextState must give 1 or -1 as the next player, not {brief(plain(sign), 60)}"
            )
        return {"board": board, "current_player": 1 if sign == 1 else 2}

    def is_terminal(self, state: State) -> bool:
        return bool(float(self._game.getGameEnded(state["board"], _SIGNS[state["current_player"]])))

    def returns(self, state: State) -> dict[int, float]:
        """Its MCTS asks about the canonical form, where its Coach does not, so the two must agree."""
        game, board, sign = self._game, state["board"], _SIGNS[state["current_player"]]
        result = game.getGameEnded(board, sign)
        has_form = result and hasattr(game, "getCanonicalForm")
        canonical = game.getCanonicalForm(board, sign) if has_form else None
        if canonical is not None and _payoff(other := game.getGameEnded(canonical, 1)) != _payoff(result):
            raise ValueError(
                f"getGameEnded gives {result} for player {sign}, but {other} for player 1 on the canonical form. "
                "It must give 1 where the player that it is asked about has won"
            )
        return {1: _payoff(sign * result), 2: _payoff(-sign * result)}


def _payoff(result: float) -> float:
    """A draw is a small number, since 0 says that the game goes on."""
    return 0.0 if abs(result) < 1 else float(result)


class AlphaZeroRules(BoardRules):
    """Its board is in a layout of its own, which is never compared with the other side's."""

    has_board = False
    capacity = Rules.capacity

    def legal_actions(self, state: State) -> list[Action]:
        return [] if self.is_terminal(state) else super().legal_actions(state)

    def flatten(self, state: State) -> None:  # type: ignore[override]
        return None

    def key(self, state: State) -> Hashable:
        return self.identity(state)

    def draw(self, state: State) -> str:
        return str(board) if is_array(board := state["board"]) else brief(plain(board), 400)
