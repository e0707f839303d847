"""The board dialect: pure functions over {"board": [ints], "current_player": 1 or 2}."""

from collections.abc import Callable, Hashable, Mapping
from copy import deepcopy
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import brief, frozen, plain
from cwm.loading.answers import is_payoff, listed, reject, require_functions
from cwm.loading.guard import Guard

REQUIRED = ("initial_state", "legal_actions", "apply_action", "is_terminal", "returns")
HIDDEN = ("observation", "infer_states")

_INT = {int}
_BIG = 2**62


class BoardRules(Rules):
    """A module or built-in game of the board dialect, with every answer validated."""

    dialect = "board"
    players = (1, 2)

    def __init__(self, name: str, owner: object, guard: Guard, hidden: bool | None = None) -> None:
        """`owner` has the functions as attributes. Unless told, it is hidden if it has either of HIDDEN."""
        self.name, self.guard, self.trail = name, guard, guard.trail
        self.hidden = any(hasattr(owner, name) for name in HIDDEN) if hidden is None else hidden
        self.inference = "states" if self.hidden else None
        needed = REQUIRED + HIDDEN * self.hidden + ("initial_states",) * hasattr(owner, "initial_states")
        self.functions = require_functions(owner, needed)
        #: Recent observations that were not lists of ints, so that inference gets them back in their own type.
        self._observations: dict[Hashable, Any] = {}
        self.picture: Callable[[list[int]], str] = lambda cells: " ".join(map(str, cells))

    @cached_property
    def capacity(self) -> int:  # type: ignore[override]
        cells = self.flatten(self.initial_state())[1]
        return max(2 * len(cells or ()), 64)

    def initial_state(self) -> State:
        return self._state("initial_state", self._call("initial_state"))

    def initial_states(self) -> list[State]:
        if "initial_states" not in self.functions:
            return [self.initial_state()]
        deals = listed("initial_states", self._call("initial_states"), self.notes)
        if not deals:
            raise Fault("initial_states", "invalid", "gives no deal", got=[])
        return sorted((self._state("initial_states", deal) for deal in deals), key=self._order)

    def is_terminal(self, state: State) -> bool:
        over = self._ask("is_terminal", state)
        if type(over) is not bool and not isinstance(over, np.bool_):
            if over is not None and not isinstance(over, Integral):
                reject("is_terminal", over, "True or False")
            self.notes.add("is_terminal gives numbers or None, which are read as true or false.")
        return bool(over)

    def current_player(self, state: State) -> int:
        if state["current_player"] not in self.players:
            reject("apply_action", state, "a state whose current_player is 1 or 2")
        return int(state["current_player"])

    def function_name(self, method: str) -> str:
        if method == "initial_states" and method not in self.functions:
            return "initial_state"
        return "apply_action" if method == "current_player" else method

    def legal_actions(self, state: State) -> list[Action]:
        actions = listed("legal_actions", self._ask("legal_actions", state), self.notes)
        if set(map(type, actions)) - _INT:
            if not all(not isinstance(action, bool) and isinstance(action, Integral) for action in actions):
                reject("legal_actions", actions, "a list of ints")
            actions = list(map(int, actions))
        actions = sorted(actions)
        if actions and not (actions[0] > -_BIG and actions[-1] < _BIG):
            reject("legal_actions", actions, "a list of ints under 2**62")
        return actions

    def apply_action(self, state: State, action: Action) -> State:
        return self._state("apply_action", self._ask("apply_action", state, action))

    def returns(self, state: State) -> dict[int, float]:
        given = self._ask("returns", state)
        if isinstance(given, Mapping) and given.keys() == {1, 2}:
            payoffs = [given[1], given[2]]
        elif isinstance(given, Mapping) and given.keys() == {"1", "2"}:
            payoffs = [given["1"], given["2"]]
            self.notes.add('returns uses the keys "1" and "2", which are read as players 1 and 2.')
        elif isinstance(given, list | tuple | np.ndarray) and np.shape(np.array(given, object)) == (2,):
            payoffs = list(given)
            self.notes.add("returns gives a list, which is read as the payoffs of players 1 and 2.")
        else:
            reject("returns", given, "{1: payoff, 2: payoff}")
        if not all(map(is_payoff, payoffs)):
            reject("returns", given, "two finite numbers")
        return {1: float(payoffs[0]), 2: float(payoffs[1])}

    def observation(self, state: State, player: int) -> Any:
        if not self.hidden:
            return plain(state["board"])
        seen = self._ask("observation", state, player)
        if _is_cells(seen):
            return seen
        if len(self._observations) > 1000:
            self._observations.clear()
        shown = _cells(seen) or plain(seen)
        self._observations[frozen(shown)] = seen
        return shown

    def infer_states(self, observation: Any, player: int) -> list[State]:
        if self._observations:
            observation = self._observations.get(frozen(plain(observation)), observation)
        guesses = listed("infer_states", self._ask("infer_states", observation, player), self.notes)
        distinct = {self._order(self._state("infer_states", guess)): guess for guess in guesses}
        return [distinct[order] for order in sorted(distinct)]

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool]:
        board, player = state["board"], state["current_player"]
        number = int(player) if player is not None and abs(player) < _BIG else 0
        if len(state) != 2:
            return number, None, False
        if _is_cells(board):
            return number, board, type(player) is int and player == number and type(state) is dict
        return number, _cells(board), False

    def key(self, state: State) -> Hashable:
        player, cells, _ = self.flatten(state)
        return frozen(plain(state)) if cells is None else (player, *cells)

    def draw(self, state: State) -> str:
        cells = _cells(state["board"])
        return brief(plain(state["board"]), 400) if cells is None else self.picture(cells)

    def _order(self, state: State) -> tuple[tuple[int, ...], int, str]:
        player, cells, _ = self.flatten(state)
        return ((), player, repr(self.key(state))) if cells is None else (tuple(cells), player, "")

    def _call(self, name: str, *arguments: Any) -> Any:
        return self.guard.call(name, self.functions[name], *arguments)

    def _ask(self, name: str, subject: Any, *rest: Any) -> Any:
        """Call a function on a copy of a state or an observation, and see that the copy is left alone."""
        if type(subject) is dict and len(subject) == 2 and _is_flat(subject.get("board")):
            copy: Any = {**subject, "board": subject["board"][:]}
            answer = self.guard.call(name, self.functions[name], copy, *rest)
            if type(copy.get("board")) is list and copy == subject:
                return answer
        else:
            copy = self.guard.call(name, deepcopy, subject)
            answer = self._call(name, copy, *rest)
            if frozen(plain(copy)) == frozen(plain(subject)):
                return answer
        raise Fault(name, "mutates", "changes its argument", got=plain(copy))

    def _state(self, name: str, state: Any) -> State:
        if not isinstance(state, dict) or "board" not in state or "current_player" not in state:
            reject(name, state, 'a state, {"board": [ints], "current_player": 1 or 2}')
        player = state["current_player"]  # after the end it may be anything
        if type(player) is not int and player is not None and not isinstance(player, Integral):
            reject(name, state, "a state whose current_player is 1 or 2")
        return state


def _is_flat(board: Any) -> bool:
    return type(board) is list and set(map(type, board)) <= _INT


def _is_cells(board: Any) -> bool:
    return _is_flat(board) and (not board or (min(board) > -_BIG and max(board) < _BIG))


def _cells(board: Any) -> list[int] | None:
    """The board as plain ints, if it is any flat sequence of integers."""
    if isinstance(board, np.ndarray):
        board = board.tolist()
    if not isinstance(board, list | tuple) or not all(
        isinstance(cell, Integral | np.bool_) for cell in board
    ):
        return None
    cells = list(map(int, board))
    return cells if _is_cells(cells) else None
