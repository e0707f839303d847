"""Calling `resample_history`, and seeing that what it gives is a history that the player could be in."""

import inspect
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, State, code
from cwm.contract.trail import Path
from cwm.contract.values import brief, plain
from cwm.loading.answers import is_same
from cwm.loading.script import Script

if TYPE_CHECKING:
    from cwm.loading.strings import Node, StringRules

NAME = "resample_history"
Record = list[tuple[Any, Action | None]]
Keeps = Callable[[int, int], bool]

#: Modules differ in the states for which they expect an entry. Each is given the first of these that it can
#: read: the player's own turns, every player's turns, or chance's too. The arguments are mover and player.
_FORMS: tuple[Keeps, ...] = (
    lambda mover, player: mover == player,
    lambda mover, _: mover != CHANCE,
    lambda _, __: True,
)
_TRIALS = 24


class Resampler:
    def __init__(self, rules: "StringRules") -> None:
        self._rules = rules
        function = rules.script.namespace.get(NAME)
        self.function = _with_two_arguments(function) if callable(function) else None

    def sample(self, played: list[Action], player: int, seed: int) -> list[Action]:
        """A legal history that explains what the player has seen and done. Raises Fault."""
        return self._sample(played, player, seed, self._trial[0])

    @property
    def obstacle(self) -> Fault | None:
        """What went wrong in the trial games, if anything."""
        return self._trial[1]

    @cached_property
    def _trial(self) -> tuple[Keeps, Fault | None]:
        """The form of record with which the module gets furthest, and the fault that stops it."""
        rules, path = self._rules, self._rules.trail.path
        turns = [state for game in rules.trials for state in game if rules.current_player(state) >= 0]
        turns = turns[:: len(turns) // _TRIALS + 1]
        outcomes = []
        for keeps in _FORMS:
            faults = [fault for seed, state in enumerate(turns) if (fault := self._try(state, seed, keeps))]
            outcomes.append((len(faults), keeps, faults[0] if faults else None))
            if not faults:
                break
        rules.trail.follow(path)
        return min(outcomes, key=lambda outcome: outcome[0])[1:]

    def _try(self, state: "Node", seed: int, keeps: Keeps) -> Fault | None:
        self._rules.trail.follow(Path(0, tuple(map(code, state.history()))))
        try:
            self._sample(state.history(), self._rules.current_player(state), seed, keeps)
        except Fault as fault:
            return fault
        return None

    def _sample(self, played: list[Action], player: int, seed: int, keeps: Keeps) -> list[Action]:
        if self.function is None:
            raise Fault(NAME, "missing", "is not defined as a function, and the game has hidden information")
        record = self._record(self._replay(played), played, player, keeps)
        try:
            history = self._call(self.function, record, player, seed)
            self._require_fit(history, record, player, keeps)
        except Fault as fault:
            fault.arguments = plain([record, player]) if fault.function == NAME else None
            raise
        return list(history)

    def _replay(self, played: list[Action]) -> Iterator[State]:
        return accumulate(played, self._rules.apply_action, initial=self._rules.initial_state())

    def _record(self, states: Iterable[State], actions: list[Action], player: int, keeps: Keeps) -> Record:
        """What the player has seen in a game so far, each with their action there, or None."""
        rules = self._rules
        return [
            (rules.observations(state)[player], action if mover == player else None)
            for state, action in zip(states, (*actions, None), strict=True)
            if keeps(mover := rules.current_player(state), player)
        ]

    def _call(self, function: Callable[..., Any], record: Record, player: int, seed: int) -> Any:
        guard = self._rules.guard
        copy = guard.call(NAME, deepcopy, record)
        with _seeded(self._rules.script, seed):
            history = guard.call(NAME, function, copy, player)
        if not is_same(copy, record):
            raise Fault(NAME, "mutates", "changes its argument", got=plain(copy))
        return history

    def _require_fit(self, history: Any, record: Record, player: int, keeps: Keeps) -> None:
        rules = self._rules

        def refuse(why: str) -> NoReturn:
            raise Fault(NAME, "invalid", f"gives {brief(plain(history))}, {why}", got=plain(history))

        stub = "as a placeholder would, in place of all the actions since the start of a game"
        if history is None:
            refuse(stub)
        if not isinstance(history, list | tuple) or not all(isinstance(action, str) for action in history):
            refuse("where it should give a list of actions, which are strings")
        states = [state := rules.initial_state()]
        for number, action in enumerate(history, 1):
            if rules.is_terminal(state):
                refuse(f"which is not legal: the game is over before action {number}")
            if action not in (legal := rules.legal_actions(state)):
                refuse(f"which is not legal: action {number} must be one of {brief(sorted(legal), 80)}")
            states.append(state := rules.apply_action(state, action))
        if rules.current_player(state) != player:
            refuse(f"which does not lead to a turn of player {player}" if history else stub)
        replayed = self._record(states, list(history), player, keeps)
        for (seen, action), (true_seen, true_action) in zip(replayed, record, strict=False):
            if not is_same(seen, true_seen):
                refuse(
                    f"which does not explain the observations: player {player} saw {brief(plain(true_seen))}, "
                    f"and would have seen {brief(plain(seen))}"
                )
            if action != true_action and None not in (action, true_action):
                refuse(f"in which player {player} plays {action!r}, where they played {true_action!r}")
        if len(replayed) != len(record):
            refuse(f"which explains {len(replayed)} observations of {len(record)}" if history else stub)


def _with_two_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """Supply `last_is_terminal` where it is taken, under any name. Nothing is sampled after the end."""
    for third in list(inspect.signature(function).parameters.values())[2:3]:
        required = third.default is third.empty and third.kind not in (
            third.VAR_POSITIONAL,
            third.VAR_KEYWORD,
        )
        if required or third.name == "last_is_terminal":
            return partial(function, **{third.name: False})
    return function


@contextmanager
def _seeded(script: Script, seed: int) -> Iterator[None]:
    """Seed the generators that a module can draw from, and put the global ones back afterwards."""
    saved, saved_numpy = random.getstate(), "numpy" in script.code and np.random.get_state()
    random.seed(seed)
    for value in script.namespace.values():
        if type(value) is random.Random:
            value.seed(seed)
    if saved_numpy:
        np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(saved)
        if saved_numpy:
            np.random.set_state(saved_numpy)
