"""Reading the actions that a module lists, in either dialect, and chance's odds."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum
from functools import partial
from math import inf
from numbers import Integral
from typing import Any, cast

from cwm.contract.rules import EXACT_ODDS, MOST_ROUNDED_ODDS, ROUNDED_ODDS, Action, State, code, text_of
from cwm.contract.values import brief, is_array
from cwm.dialects.common.answers import is_payoff, listed, reject
from cwm.loader.guard import Guard

OUTCOMES = "get_chance_outcomes"


class Listings:
    """One module's actions. In a worker a tuple goes by its text, and in the user's own process as itself."""

    def __init__(self, guard: Guard, kind: type[int] | type[str]) -> None:
        """`kind` is the dialect's usual class of actions."""
        self._guard, self._kind = guard, kind
        #: By its name, each tuple or member of an Enum that the module has listed.
        self.own_actions: dict[Action, Any] = {}
        self._strings: set[Action] = set()
        #: The names that stand for objects of several classes, so that only a state tells which is meant.
        self._ambiguous: set[Action] = set()

    def gathering(self, functions: Mapping[str, Any]) -> dict[str, Any]:
        """The same functions, but a listing is made a list within its call, since that may run the module's code.

        It is looked up in `functions` at each call, because an edited copy of the module puts its own there.
        """
        listing = functions.keys() & {"legal_actions", "get_legal_actions", OUTCOMES}
        return {**functions, **{name: partial(self._gather, name, functions) for name in listing}}

    def _gather(self, name: str, functions: Mapping[str, Any], state: Any) -> Any:
        given = functions[name](state)
        if type(given) is list or not isinstance(given, Iterable) or isinstance(given, str | bytes):
            return given
        if name == OUTCOMES:
            return list(given.items() if isinstance(given, Mapping) else given)
        if is_array(given):
            return given
        self._guard.notes.add(f"{name} gives a {type(given).__name__}, which is read as a list.")
        return list(given)

    def actions(self, name: str, given: Any) -> list[Action]:
        """A function's answer, in ascending order of `code`."""
        actions = listed(self._guard, name, given)
        if not {self._kind}.issuperset(map(type, actions)):
            return sorted((self._read(name, action, actions) for action in actions), key=code)
        return sorted(actions, key=code if self._kind is str else None)

    def odds(self, given: Any, legal: list[Action]) -> dict[Action, float]:
        """The outcomes that can happen, in order. Unless `legal` is empty, it must be of the same ones."""
        odds, total = dict[Action, float](), 0.0
        for pair in given if type(given) is list else [given]:
            if not isinstance(pair, list | tuple) or len(pair) != 2 or not is_payoff(pair[1]) or pair[1] < 0:
                reject(self._guard, OUTCOMES, given, "pairs of an action and its probability, or a dict")
            action = self._read(OUTCOMES, pair[0], given)
            odds[action], total = odds.get(action, 0.0) + float(pair[1]), total + float(pair[1])
        possible = {action: odds[action] for action in sorted(odds, key=code) if odds[action]}
        if abs(total - 1) > min(ROUNDED_ODDS * len(possible), MOST_ROUNDED_ODDS):
            problem = f"gives probabilities that add up to {total:.9g}, and not to 1"
        elif lacking := [action for action in legal if action not in odds]:
            problem = f"gives no probability for {brief(lacking)}, which get_legal_actions lists"
        elif legal and (extra := sorted(possible.keys() - legal, key=code)):
            problem = f"gives a probability to {brief(extra)}, which get_legal_actions does not list"
        elif abs(total - 1) > EXACT_ODDS:
            self._guard.notes.add(f"{OUTCOMES} gives rounded odds, which are scaled to add up to 1.")
            return {action: weight / total for action, weight in possible.items()}
        else:
            return possible
        raise self._guard.fault(OUTCOMES, "invalid", problem, got=brief(odds))

    def own(self, action: Action, relist: Callable[[State], object], state: State) -> Any:
        """The module's own form of an action. It may be a tuple that the module has yet to list."""
        is_tuple = type(action) is str and action.startswith("(")
        if is_tuple and action not in self.own_actions and action not in self._strings:
            relist(state)
            self._strings.add(action)
        elif self._ambiguous and action in self._ambiguous:
            relist(state)
        return self.own_actions.get(action, action) if type(action) in (int, str) else action

    def _read(self, name: str, action: Any, given: Any) -> Action:
        if isinstance(action, Enum) and (self._kind is str or type(action.value) is int):
            if self.own_actions.get(self._name(action)) is not action:
                for member in (*type(action), action):
                    self._remember(self._name(member), member)
            return self._name(action)
        if self._kind is str and isinstance(action, str):
            return str.__str__(action)
        if self._kind is int and isinstance(action, Integral) and not isinstance(action, bool):
            return int(action)
        if not isinstance(action, tuple) or not _is_hashable(action):
            usual = "strings" if self._kind is str else "ints"
            form = "pairs with" if name == OUTCOMES else "a list of"
            reject(self._guard, name, given, f"{form} {usual} or tuples")
        self._remember(text := text_of(action), action)
        return text if self._guard.side else cast(Action, action)

    def _remember(self, name: Action, own: Any) -> None:
        if type(self.own_actions.get(name, own)) is not type(own):
            self._ambiguous.add(name)
        self.own_actions[name] = own

    def _name(self, member: Enum) -> Action:
        return text_of(member) if self._kind is str else cast(int, member.value)


def rounding_of(outcomes: list[tuple[Any, float]]) -> float:
    """Where odds are written to a few decimals, the unit of the last. To one decimal they are taken as meant."""
    places = (places for places in range(2, 9) if all(round(odds, places) == odds for _, odds in outcomes))
    return 0.0 if all(round(odds, 1) == odds for _, odds in outcomes) else 10.0 ** -next(places, inf)


def _is_hashable(action: Any) -> bool:
    return all(map(_is_hashable, action)) if isinstance(action, tuple) else isinstance(action, Hashable)
