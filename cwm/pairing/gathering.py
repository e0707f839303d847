"""Taking a row of chance's moves as one, so that a side which draws twice can be held against one that draws once."""

from collections import Counter
from collections.abc import Hashable
from functools import reduce
from typing import NamedTuple

from cwm.contract.errors import CwmError
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.terms import Gathering
from cwm.contract.values import cut, leaves
from cwm.dialects.common.adapters import Adapter
from cwm.pairing.names import rank_of

#: The most ways through one row that are gathered, and the rows that are remembered.
_MOST_WAYS, _REMEMBERED = 800, 256
_LONGEST_NAME = 60


class TooManyResults(CwmError):
    pass


class Result(NamedTuple):
    """Where chance's moves come to an end, by the first way that leads there."""

    way: tuple[Action, ...]
    state: State
    odds: float
    #: How many ways lead there.
    ways: int = 1


def results_of(rules: Rules, start: State, most: int = _MOST_WAYS) -> list[Result]:
    """In the natural order of chance's outcomes. Ends that pay alike are one result."""
    results, waiting, ways = dict[Hashable, Result](), [Result((), start, 1.0)], 0
    while waiting:
        way, state, odds, _ = result = waiting.pop()
        if (over := rules.is_terminal(state)) or rules.current_player(state) != CHANCE:
            name = ("paid", *rules.returns(state).values()) if over else rules.identity(state) if way else ()
            known = results.get(name)
            results[name] = known._replace(odds=known.odds + odds, ways=known.ways + 1) if known else result
            ways += 1
            continue
        outcomes = dict(zip(rules.moves(state), rules.chance_weights(state), strict=True))
        if ways + len(waiting) + len(outcomes) > most or odds < 0.01 / most or len(way) > 100:
            raise TooManyResults(f"chance has over {most:,} ways to move in {rules.name}")
        for outcome in sorted(outcomes, key=rank_of, reverse=True):
            waiting.append(
                Result((*way, outcome), rules.apply_action(state, outcome), odds * outcomes[outcome])
            )
    return list(results.values())


class Gathered(Adapter):
    """Chance moves once between two turns, and not at all where it decides nothing. A row that is too long stays."""

    def __init__(self, inner: Rules, naming: Gathering) -> None:
        super().__init__(inner)
        self._naming = naming
        #: By id, some states in which chance is to move, each with its results in order.
        self._rows: dict[int, tuple[State, dict[Action, Result]]] = {}
        #: The id of the one with the most results, as a deal has, which is never forgotten.
        self._largest = 0

    def initial_state(self) -> State:
        return self._settled(self.inner.initial_state())

    def initial_states(self) -> list[State]:
        return list(map(self._settled, self.inner.initial_states()))

    def restarted(self, state: State) -> State:
        return self._settled(self.inner.restarted(state))

    def legal_actions(self, state: State) -> list[Action]:
        return list(self._row(state)) or self.inner.legal_actions(state)

    def chance_weights(self, state: State) -> list[float]:
        return [result.odds for result in self._row(state).values()] or self.inner.chance_weights(state)

    def apply_action(self, state: State, action: Action) -> State:
        if not (row := self._row(state)):
            return self._settled(self.inner.apply_action(state, action))
        if action not in row:
            raise self.fault("legal_actions", "illegal", f"never leads to {action!r} here")
        return reduce(self.inner.apply_action, row[action].way, state)  # so that its lines are seen to run

    def ways(self, state: State) -> dict[Action, tuple[Action, ...]]:
        """For each of chance's moves, the first row of the inner rules' outcomes that it stands for."""
        return {name: result.way for name, result in self._row(state).items()}

    def compilable(self) -> None:
        return None

    def recount(self, history: list[Action]) -> list[Action]:
        inner, deals = self.inner, self.inner.initial_states()
        told = history[: len(deals) > 1]
        moves, state = iter(history[len(told) :]), deals[int(told[0]) if told else 0]
        for action in moves:
            row, state = self._row(state), inner.apply_action(state, action)
            while row and inner.current_player(state) == CHANCE:
                state = inner.apply_action(state, next(moves))
            if len(row) > 1:
                reached = inner.identity(state)
                told += [name for name, result in row.items() if inner.identity(result.state) == reached][:1]
            told += [] if row else [action]
        return told

    def _settled(self, state: State) -> State:
        return next(iter(row.values())).state if len(row := self._row(state)) == 1 else state

    def _row(self, state: State) -> dict[Action, Result]:
        if id(state) not in self._rows:
            if self.inner.is_terminal(state) or self.inner.current_player(state) != CHANCE:
                return {}
            row = self._gather(state)
            if len(self._rows) >= _REMEMBERED:
                del self._rows[next(name for name in self._rows if name != self._largest)]
            self._rows[id(state)] = state, row
            if len(row) > len(self._rows.get(self._largest, (None, ()))[1]):
                self._largest = id(state)
        return self._rows[id(state)][1]

    def _gather(self, state: State) -> dict[Action, Result]:
        try:
            results = results_of(self.inner, state)
        except TooManyResults:
            return {}
        row, counts = dict[Action, Result](), Counter[str]()
        for result in results if self._naming == "ranks" else sorted(results, key=self._final_payoffs):
            counts[name := self._name(result.state)] += 1
            is_numbered = counts[name] > 1 or name == "result"
            row[f"{name} {counts[name]}" if is_numbered else name] = result
        return {name: row[name] for name in sorted(row, key=code)}

    def _final_payoffs(self, result: Result) -> list[float]:
        return list(self.inner.returns(result.state).values()) if self.inner.is_terminal(result.state) else []

    def _name(self, state: State) -> str:
        rules = self.inner
        if self._naming == "ranks":
            return "result"
        if rules.is_terminal(state):
            return "the end"
        shown = values_in if self._naming == "values" else sight_text
        seen = shown(rules.observation(state, rules.current_player(state)))
        is_long = len(seen) > _LONGEST_NAME
        return f"seeing {cut(seen, _LONGEST_NAME)}" + f" #{stream(seen) % 10**9}" * is_long


def sight_text(seen: object) -> str:
    """An observation as text that is the same whether its whole numbers are ints, floats or bools."""
    if isinstance(seen, dict):
        return "{" + ", ".join(sorted(f"{key}: {sight_text(item)}" for key, item in seen.items())) + "}"
    if isinstance(seen, list):
        return f"[{', '.join(map(sight_text, seen))}]"
    return f"{seen:.6g}" if isinstance(seen, int | float) and abs(seen) < 1e5 else repr(seen)


def values_in(seen: object) -> str:
    """The same without its form, so that a tuple and a dict of the same values are alike."""
    return " ".join(sorted(sight_text(value) for _, value in leaves(seen)))
