"""The board dialect: pure functions over {"board": [ints], "current_player": 1 or 2}."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from itertools import count
from math import gcd
from numbers import Integral
from typing import Any

from cwm.contract.errors import CwmError
from cwm.contract.rules import OVER, VALUE, Action, Bare, Compilable, Rules, State, code
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import brief, frozen, is_array, plain
from cwm.dialects.common.answers import (
    as_value,
    is_payoff,
    listed,
    optional_function,
    reject,
    require_functions,
)
from cwm.dialects.common.dialect import FunctionDialect
from cwm.dialects.common.listings import Listings
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.identity import read_in_full
from cwm.loader.randomness import MOVING
from cwm.loader.script import Script
from cwm.loader.tape import PLAYING, Tape

BOARD_FUNCTIONS = ("initial_state", "legal_actions", "apply_action", "is_terminal", "returns")
_VIEW_FUNCTIONS = ("observation", "infer_states")

_INT = {int}
_BIG = 2**62
_unread_states = count()


class BoardRules(Rules):
    """A module or built-in game of the board dialect, with every answer validated."""

    layout: str | None = "board"
    has_chance, pays_at_end = False, True
    players = (1, 2)

    def __init__(
        self,
        name: str,
        owner: object,
        guard: Guard,
        hidden: bool | None = None,
        constants: Mapping[int, int] | None = None,
        picture: Callable[[list[int]], str] = lambda cells: " ".join(map(str, cells)),
    ) -> None:
        """`owner` has the functions as attributes. Unless told, it is hidden if it observes or infers."""
        self.name, self.guard, self.trail, self.side = name, guard, guard.trail, guard.side
        self.hidden = any(hasattr(owner, name) for name in _VIEW_FUNCTIONS) if hidden is None else hidden
        self.observes = self.hidden or callable(getattr(owner, "observation", None))
        # Even in an open game its inference is checked, since `cwm.load` would plan with it.
        infers = self.hidden or (self.observes and hasattr(owner, "infer_states"))
        self.inference = "states" if infers else None
        optional = {
            "observation": self.observes,
            "infer_states": infers,
            "initial_states": hasattr(owner, "initial_states"),
        }
        self.functions = require_functions(guard, owner, [*BOARD_FUNCTIONS, *filter(optional.get, optional)])
        self._listings = Listings(guard, int)
        self.own_actions, self.value_function = self._listings.own_actions, optional_function(owner, VALUE)
        self._callables = self._listings.gathering(self.functions)
        self._callables[VALUE] = self.value_function
        self._constants, self._picture = constants or {}, picture
        #: Recent observations that were not lists of ints, so that inference gets them back in their own type.
        self._observations: dict[Hashable, Any] = {}

    @cached_property
    def capacity(self) -> int:  # type: ignore[override]
        cells = self.flatten(self.initial_state())[1]
        return max(2 * len(cells or ()), 64)

    def initial_state(self) -> State:
        if not self.draws_a_deal:
            return self._state("initial_state", self._call("initial_state"))
        with scripted(PLAYING.get() or Tape()):
            return self._state("initial_state", self._call("initial_state"))

    def initial_states(self) -> list[State]:
        if "initial_states" not in self.functions:
            return [self.initial_state()]
        deals = listed(self.guard, "initial_states", self._call("initial_states"))
        if not deals:
            raise self.fault("initial_states", "invalid", "gives no deal", got=[])
        return sorted((self._state("initial_states", deal) for deal in deals), key=self._order)

    def deal_name(self, deal: State) -> Any:
        return plain(deal["board"])

    def is_terminal(self, state: State) -> bool:
        over = self._ask("is_terminal", state)
        if type(over) is not bool and not (is_array(over) and type(over.tolist()) is bool):
            if over is not None and not isinstance(over, Integral):
                reject(self.guard, "is_terminal", over, "True or False")
            self.guard.notes.add("is_terminal gives numbers or None, which are read as true or false.")
        return bool(over)

    def current_player(self, state: State) -> int:
        if state["current_player"] not in self.players:
            reject(self.guard, "apply_action", state, "a state whose current_player is 1 or 2")
        return int(state["current_player"])

    def function_name(self, method: str) -> str:
        if method in ("initial_states", "deals"):
            return "initial_states" if "initial_states" in self.functions else "initial_state"
        return {"current_player": "apply_action", "value": VALUE}.get(method, method)

    def legal_actions(self, state: State) -> list[Action]:
        actions = self._listings.actions("legal_actions", self._ask("legal_actions", state))
        if actions and not (code(actions[0]) > -_BIG and code(actions[-1]) < _BIG):
            reject(self.guard, "legal_actions", actions, "a list of ints under 2**62")
        return actions

    def apply_action(self, state: State, action: Action) -> State:
        own = self._listings.own(action, self.legal_actions, state)
        return self._state("apply_action", self._ask("apply_action", state, own))

    def returns(self, state: State) -> dict[int, float]:
        given = self._ask("returns", state)
        if isinstance(given, Mapping) and given.keys() == {1, 2}:
            payoffs = [given[1], given[2]]
        elif isinstance(given, Mapping) and given.keys() == {"1", "2"}:
            payoffs = [given["1"], given["2"]]
            self.guard.notes.add('returns uses the keys "1" and "2", which are read as players 1 and 2.')
        elif (isinstance(given, list | tuple) or (is_array(given) and given.ndim)) and len(given) == 2:
            payoffs = list(given)
            self.guard.notes.add("returns gives a list, which is read as the payoffs of players 1 and 2.")
        else:
            reject(self.guard, "returns", given, "{1: payoff, 2: payoff}")
        if not all(map(is_payoff, payoffs)):
            reject(self.guard, "returns", given, "two finite numbers")
        return {1: float(payoffs[0]), 2: float(payoffs[1])}

    def value(self, state: State, player: int) -> float:
        return as_value(self.guard, self._ask(VALUE, state, player))

    def observation(self, state: State, player: int) -> Any:
        if not self.observes:
            return plain(state["board"])
        seen = self._ask("observation", state, player)
        if _is_cells(seen):
            return seen[:]
        if len(self._observations) > 1000:
            self._observations.clear()
        shown = _cells(seen) or plain(seen)
        self._observations[frozen(shown)] = seen
        return shown

    def infer_states(self, observation: Any, player: int) -> list[State]:
        if self._observations:
            observation = self._observations.get(frozen(plain(observation)), observation)
        guesses = listed(self.guard, "infer_states", self._ask("infer_states", observation, player))
        orders = [self._order(self._state("infer_states", guess)) for guess in guesses]
        distinct = dict(zip(orders, guesses, strict=True))
        counts = Counter(orders)
        unit = gcd(*counts.values())
        return [distinct[order] for order in sorted(distinct) for _ in range(counts[order] // unit)]

    def admit(self, state: State) -> State:
        """A tuple or an array of ints stands for the list that the module has."""
        if not isinstance(state, dict) or not {"board", "current_player"} <= state.keys():
            wanted = '{"board": [ints], "current_player": 1 or 2}'
            raise CwmError(f"a state of {self.name} is {wanted}, not {brief(plain(state))}")
        own, player = self.initial_state()["board"], state["current_player"]
        if not _is_cells(state["board"]) and _is_cells(own) and (cells := _cells(state["board"])):
            state = {**state, "board": cells}
        if player not in self.players and not self.is_terminal(state):
            raise CwmError(f"current_player must be 1 or 2, not {brief(plain(player))}")
        return {**state, "current_player": int(player)} if is_array(player) else state

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool]:
        board, player = state["board"], state["current_player"]
        number = int(player) if player is not None and abs(player) < _BIG else 0
        if len(state) != 2:
            return number, None, False
        if _is_cells(board):
            singular = id(board) in self._constants or id(state) in self._constants
            exact = type(player) is int and player == number and type(state) is dict and not singular
            return number, board, exact
        return number, _cells(board), False

    def key(self, state: State) -> Hashable:
        player, cells, _ = self.flatten(state)
        return frozen(plain(state)) if cells is None else (player, *cells)

    def identity(self, state: State) -> Hashable:
        """A state that cannot be read in full is like no other, so a proof visits it by every history."""
        return read_in_full(state, self._constants) or next(_unread_states)

    def compilable(self) -> Compilable | None:
        return Compilable(self.functions, filename=self.guard.filename)

    def bare(self) -> Bare:
        is_terminal = self.functions["is_terminal"]

        def mover(state: State) -> Any:
            over, player = is_terminal(state), state["current_player"]
            return player if over is False and player != OVER else OVER if over is True else None

        return Bare(
            self.functions["apply_action"],
            mover,
            self.functions["legal_actions"],
            int,
            payoffs=self.functions["returns"],
        )

    def draw(self, state: State) -> str:
        cells = _cells(state["board"])
        return brief(plain(state["board"]), 400) if cells is None else self._picture(cells)

    def _order(self, state: State) -> tuple[tuple[int, ...], int, str]:
        player, cells, _ = self.flatten(state)
        return ((), player, repr(self.key(state))) if cells is None else (tuple(cells), player, "")

    def _call(self, name: str, *arguments: Any) -> Any:
        return self.guard.call(name, self.functions[name], *arguments)

    def _ask(self, name: str, subject: Any, *rest: Any) -> Any:
        return self.guard.ask(name, self._callables[name], Snapshot([subject]), subject, *rest)

    def _state(self, name: str, state: Any) -> State:
        if not isinstance(state, dict) or "board" not in state or "current_player" not in state:
            reject(self.guard, name, state, 'a state, {"board": [ints], "current_player": 1 or 2}')
        player = state["current_player"]  # after the end it may be anything
        if type(player) is not int and player is not None and not isinstance(player, Integral):
            reject(self.guard, name, state, "a state whose current_player is 1 or 2")
        return state


def _is_cells(board: Any) -> bool:
    flat = type(board) is list and _INT.issuperset(map(type, board))
    return flat and (not board or (min(board) > -_BIG and max(board) < _BIG))


def _cells(board: Any) -> list[int] | None:
    """The board as plain ints, if it is any flat sequence of integers."""
    if not (isinstance(board, list | tuple) or (is_array(board) and board.ndim)):
        return None
    items = [cell.tolist() if is_array(cell) else cell for cell in board]
    if not all(isinstance(item, Integral) for item in items):
        return None
    cells = list(map(int, items))
    return cells if _is_cells(cells) else None


def _rules(name: str, script: Script, hidden: bool | None) -> Rules:
    rules = BoardRules(name, script.module, script.guard, hidden, script.constants)
    drawing = script.drawing.keys() & MOVING
    rules.draws_a_deal = "initial_states" in rules.functions and drawing == {"initial_state"}
    return rules


DIALECTS = [FunctionDialect(BOARD_FUNCTIONS, _rules)]
