"""A Game of alpha-zero-general (Thakoor, Nair and Jhunjhunwala, 2016), in the board dialect's terms.

Its Coach moves the real board, and its MCTS only ever sees canonical forms. So a state has both, each moved as they
move it, and both must give the same answers.
"""

from collections.abc import Callable, Hashable
from numbers import Integral
from typing import Any

from cwm.contract.rules import Action, Rules, State
from cwm.contract.terms import Supplies
from cwm.contract.values import brief, frozen, is_array, plain
from cwm.dialects.board import BoardRules
from cwm.dialects.common.dialect import ClassDialect
from cwm.loader.script import Script

#: By our number for a player, theirs.
_SIGNS = {1: 1, 2: -1}
_METHODS = {
    "initial_state": "getInitBoard",
    "legal_actions": "getValidMoves",
    "apply_action": "getNextState",
    "is_terminal": "getGameEnded",
    "returns": "getGameEnded",
}
_LARGEST_DRAW = 0.1
_MOST_FILED = 100_000
_REMEDY = "getCanonicalForm must give the same position, with the player to move as player 1"


class AlphaZeroGame:
    """The dialect's functions."""

    def __init__(self, create: Callable[[], Any]) -> None:
        self.game = create()
        self._has_form = hasattr(self.game, "getCanonicalForm")

    def initial_state(self) -> State:
        board = self.game.getInitBoard()
        return {"board": board, "current_player": 1, "searched": self._canonical(board, 1)}

    def legal_actions(self, state: State) -> list[int]:
        actions = self._valid(state["board"], _SIGNS[state["current_player"]])
        for form in self._forms(state):
            if (seen := self._valid(form, 1)) != actions:
                raise ValueError(
                    f"getValidMoves allows {actions}, but {seen} on the canonical form. {_REMEDY}"
                )
        return actions

    def apply_action(self, state: State, action: int) -> State:
        board, sign = self.game.getNextState(state["board"], _SIGNS[state["current_player"]], action)
        if sign not in (1, -1):
            raise ValueError(
                f"getNextState must give 1 or -1 as the next player, not {brief(plain(sign), 60)}"
            )
        searched = state.get("searched")
        if searched is not None:
            searched = self._canonical(*self.game.getNextState(searched, 1, action))
        return {"board": board, "current_player": 1 if sign == 1 else 2, "searched": searched}

    def is_terminal(self, state: State) -> bool:
        return self._result(state) is not None

    def returns(self, state: State) -> dict[int, float]:
        paid = _SIGNS[state["current_player"]] * (self._result(state) or 0.0)
        return {1: paid, 2: -paid}

    def ignores_player(self, state: State) -> bool:
        """Whether `getGameEnded` answers for player 1, whoever it is asked about. Its MCTS asks about no other."""
        if state["current_player"] == 1 or not self._has_form:
            return False
        board = state["board"]
        boards = (board, -1), (board, 1), (self._canonical(board, -1), 1)
        asked, first, searched = (_payoff(self.game.getGameEnded(*each)) for each in boards)
        return bool(searched) and asked == first == -(searched or 0)

    def margin(self, state: State) -> float | None:
        """A result that is read as a draw, though it is too large to be meant as one."""
        result = float(self.game.getGameEnded(state["board"], _SIGNS[state["current_player"]]))
        return result if _LARGEST_DRAW < abs(result) < 1 else None

    def _result(self, state: State) -> float | None:
        """What the player to move is paid, if the game is over."""
        sign = _SIGNS[state["current_player"]]
        result = self.game.getGameEnded(state["board"], sign)
        paid = -result if result and self.ignores_player(state) else result
        for form in self._forms(state):
            if _payoff(other := self.game.getGameEnded(form, 1)) != _payoff(paid):
                raise ValueError(
                    f"getGameEnded gives {result} for player {sign}, but {other} for player 1 on the canonical form. "
                    f"It must give 1 where the player that it is asked about has won, and {_REMEDY}"
                )
        return _payoff(paid)

    def _canonical(self, board: Any, sign: int) -> Any:
        return self.game.getCanonicalForm(board, sign) if self._has_form else None

    def _forms(self, state: State) -> list[Any]:
        """The position as the root of a search has it, and as a search from the start reaches it."""
        forms = self._canonical(state["board"], _SIGNS[state["current_player"]]), state.get("searched")
        return [form for form in forms if form is not None]

    def _valid(self, board: Any, sign: int) -> list[int]:
        valid = self.game.getValidMoves(board, sign)
        flags = valid.ravel().tolist() if is_array(valid) else list(valid)
        if not set(flags) <= {0, 1}:
            raise ValueError(f"getValidMoves must give 0 or 1 for each action, not {brief(plain(valid), 60)}")
        return [action for action, flag in enumerate(flags) if flag]


def _payoff(result: float) -> float | None:
    """0 says that the game goes on, so a draw is a small number."""
    return None if result == 0 else 0.0 if abs(result) < 1 else float(result)


class AlphaZeroRules(BoardRules):
    """Its board is in a layout of its own, which is never compared with the other side's."""

    layout = None
    capacity = Rules.capacity
    customs = Supplies(seats=("1", "-1"))

    def __init__(self, name: str, script: Script, hidden: bool | None) -> None:
        super().__init__(name, script.module, script.guard, hidden, script.constants)
        assert isinstance(script.owner, AlphaZeroGame)
        self._owner = script.owner
        self._represent = getattr(script.owner.game, "stringRepresentation", None)
        #: By the text under which its MCTS files a position, the first board that had it.
        self._filed: dict[Hashable, Hashable] = {}

    def legal_actions(self, state: State) -> list[Action]:
        return [] if self.is_terminal(state) else super().legal_actions(state)

    def returns(self, state: State) -> dict[int, float]:
        paid = super().returns(state)
        self._file(state)  # its MCTS files the ends of games too
        if paid[1] and self.guard.call("returns", self._owner.ignores_player, state):
            self.guard.doubts["rewards"] = (
                "getGameEnded always answers for player 1. Its MCTS is unharmed, but its Coach is misled."
            )
        if not paid[1] and (margin := self.guard.call("returns", self._owner.margin, state)):
            self.guard.doubts["rewards"] = f"getGameEnded gives {margin:g}, which was read as a draw."
        return paid

    def audit(self, state: State) -> None:
        if count := getattr(self._owner.game, "getActionSize", None):
            size, last = self.guard.call("legal_actions", count), self.legal_actions(state)[-1:]
            if isinstance(size, Integral) and last and int(last[0]) >= int(size):
                self.guard.doubts["coverage"] = (
                    f"getActionSize gives {size}, so its MCTS never plays the legal action {last[0]}."
                )
        self._file(state)

    def _file(self, state: State) -> None:
        if not self.side or self._represent is None or state.get("searched") is None:
            return
        if len(self._filed) > _MOST_FILED:
            self.guard.doubts.setdefault(
                "purity", f"stringRepresentation was tried on only {_MOST_FILED:,} boards."
            )
            return
        board = frozen(plain(state["searched"]))
        text = self.guard.call("legal_actions", self._name_of, state["searched"])
        if text is not None and self._filed.setdefault(frozen(plain(text)), board) != board:
            self.guard.doubts["purity"] = (
                "stringRepresentation gives two boards one name, so its MCTS confuses them."
            )

    def _name_of(self, board: Any) -> Any:
        """Its own games call `tostring`, which NumPy 2.3 removed. That is no fault of their rules."""
        try:
            return self._represent and self._represent(board)
        except AttributeError as error:
            self.guard.notes.add(f"stringRepresentation was not checked, as it raises: {error}.")
            return None

    def flatten(self, state: State) -> None:  # type: ignore[override]
        return None

    def compilable(self) -> None:
        return None

    def key(self, state: State) -> Hashable:
        return self.identity(state)

    def draw(self, state: State) -> str:
        return str(board) if is_array(board := state["board"]) else brief(plain(board), 400)


DIALECTS = [
    ClassDialect(
        called="an alpha-zero-general Game",
        looks_for="getInitBoard, getValidMoves, getNextState and getGameEnded",
        fits=lambda kind: hasattr(kind, "getInitBoard") or hasattr(kind, "getNextState"),
        study=lambda *_: AlphaZeroGame,
        methods=_METHODS,
        rules=AlphaZeroRules,
    )
]
