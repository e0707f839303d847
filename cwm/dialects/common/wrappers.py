"""Rules around other rules, whose states also know how they came about. They count as rules as they were written."""

import operator
from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from typing import Any, TypeAlias

from cwm.contract.rules import CHANCE, OVER, Action, Compilable, History, Rules, State, Unwound, text_of
from cwm.contract.terms import Horizon, Rewards
from cwm.dialects.common.adapters import TRAITS
from cwm.dialects.common.replaying import replayed

#: The way to a state: the way to the one before, and the action. None at the start.
Past: TypeAlias = "tuple[Past, Action] | None"


def actions_of(past: Past) -> list[Action]:
    actions = []
    while past:
        past, action = past
        actions.append(action)
    return actions[::-1]


class Played(dict[Any, Any]):
    """It reads as the state inside does."""

    __slots__ = ("inner", "moves", "past")

    def __init__(self, inner: State, past: Past = None, moves: int = 0) -> None:
        super().__init__(inner or ())
        self.inner, self.past, self.moves = inner, past, moves

    @property
    def given(self) -> Any:
        return getattr(self.inner, "given", self.inner)

    def history(self) -> list[Action]:
        return actions_of(self.past)

    def way_on(self, action: Action) -> Past:
        return self.past, action if type(action) in (int, str) else text_of(action)


def _asking(name: str) -> Any:
    """The method that asks the rules inside about the state inside."""
    return lambda self, state, *rest: getattr(self.inner, name)(self.admit(state).inner, *rest)


class Wrapper(Rules):
    is_terminal = _asking("is_terminal")
    current_player = _asking("current_player")
    legal_actions = _asking("legal_actions")
    chance_weights = _asking("chance_weights")
    odds_rounding = _asking("odds_rounding")
    drawn_at = _asking("drawn_at")
    returns = _asking("returns")
    paid_early = _asking("paid_early")
    value = _asking("value")
    observation = _asking("observation")
    own_observation = _asking("own_observation")
    audit = _asking("audit")
    draw = _asking("draw")

    def __init__(self, inner: Rules) -> None:
        self.inner, self.declares_hidden = inner, inner.declares_hidden
        vars(self).update({name: getattr(inner, name) for name in TRAITS})
        self.functions = vars(inner).get("functions", {})
        self.layout, self.reports_early, self.pays_at_end, self.inference = None, False, False, "replays"

    def function_name(self, method: str) -> str:
        return self.inner.function_name(method)

    def reread(self, rewards: Rewards) -> Rules:
        if (inner := self.inner.reread(rewards)) is self.inner:
            return self
        other = copy(self)
        other.inner, other.rewards, other.derived = inner, inner.rewards, {}
        other.own_actions, other.functions = inner.own_actions, vars(inner).get("functions", {})
        return other

    def admit(self, state: State) -> Played:
        """In the user's own process, they may have made a state up, or edited one."""
        if not isinstance(state, Played):
            return Played(self.inner.admit(state))
        if self.side or has_same_items(state, state.inner or {}):
            return state
        return Played(self.inner.admit(dict(state)), state.past, state.moves)

    def past(self, state: State) -> list[Action]:
        return self.admit(state).history()

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        return replayed(self, self.past(state), seeds)

    def key(self, state: State) -> Hashable:
        state = self.admit(state)
        key = self.inner.identity(state.inner)
        return History(state.history()) if isinstance(key, History) else key

    def unwound(self, state: State) -> Unwound:
        inner, _, paid = self.inner.unwound((state := self.admit(state)).inner)
        return Unwound(Played(inner, state.past), state.moves, paid)

    def compilable(self) -> Compilable | None:
        if self.inner.layout or (inner := self.inner.compilable()) is None:  # compiled boards have no chance
            return None
        return replace(
            inner,
            data_of=lambda state: inner.data_of(state.inner) if type(state) is Played else None,
            state_of=lambda data, name: Played(inner.state_of(data, name), (None, name)),
        )


def has_same_items(first: dict[Any, Any], second: dict[Any, Any]) -> bool:
    return first.keys() == second.keys() and all(map(operator.is_, first.values(), second.values()))


class CutOff(Wrapper):
    """Games end after so many of the players' moves, with what has been paid by then."""

    horizon: Horizon

    def __init__(self, inner: Rules, horizon: Horizon) -> None:
        super().__init__(inner)
        self.horizon = horizon

    def initial_state(self) -> State:
        return Played(self.inner.initial_state())

    def restarted(self, state: State) -> State:
        return Played(self.inner.restarted(state.inner))

    def is_terminal(self, state: State) -> bool:
        return self.current_player(state) == OVER

    def current_player(self, state: State) -> int:
        state = self.admit(state)
        mover = OVER if self.inner.is_terminal(state.inner) else self.inner.current_player(state.inner)
        return OVER if state.moves >= self.horizon.moves and mover != CHANCE else mover

    def legal_actions(self, state: State) -> list[Action]:
        return [] if self.is_terminal(state) else self.inner.legal_actions(self.admit(state).inner)

    def apply_action(self, state: State, action: Action) -> State:
        state = self.admit(state)
        moves = state.moves + (self.inner.current_player(state.inner) != CHANCE)
        return Played(self.inner.apply_action(state.inner, action), state.way_on(action), moves)

    def key(self, state: State) -> Hashable:
        return super().key(state), self.admit(state).moves

    def unwound(self, state: State) -> Unwound:
        """From the last turn on, the count does bear on what happens."""
        bare, moves, paid = super().unwound(state)
        is_late = moves >= self.horizon.moves - (self.current_player(state) != CHANCE)
        return Unwound(Played(bare.inner, bare.past, moves * is_late), moves, paid)

    def at_last_turn(self, state: State) -> State:
        return Played(state.inner, state.past, self.horizon.moves - 1)

    def compilable(self) -> Compilable | None:
        if (inner := self.inner.compilable()) is None or "get_current_player" not in inner.functions:
            return None

        def data_of(state: State) -> Any:
            way = inner.way_of(state.inner)
            is_counted_early = bool(way) and not way[0][1]  # the data is that of the state before the move
            return inner.data_of(state.inner), state.moves - is_counted_early

        return replace(
            inner,
            horizon=self.horizon.moves,
            data_of=data_of,
            state_of=lambda data, name: Played(inner.state_of(data[0], name), (None, name), data[1]),
            way_of=lambda state: inner.way_of(state.inner),
        )
