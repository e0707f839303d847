"""Calling `resample_history`, and seeing that what it gives is a history that the player could be in."""

import inspect
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn

from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, RESAMPLE, Action, Rules, State, text_of
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import brief, plain, spread
from cwm.dialects.common.answers import is_same
from cwm.loader.script import Script

#: What a player has seen in a game so far, each with their action there, or None.
Record = list[tuple[Any, Action | None]]


class Convention(NamedTuple):
    """A way in which modules expect to be called."""

    #: Given the mover and the player: whether a state has an entry in the record.
    keeps: Callable[[int, int], bool]
    #: Whether the last entry has an action too, which the answer replays.
    echoes: bool = False


#: A module gets the first of these that it can read.
_CONVENTIONS = (
    Convention(lambda mover, player: mover == player),
    Convention(lambda mover, player: mover == player, echoes=True),
    Convention(lambda mover, _: mover != CHANCE),
    Convention(lambda _, __: True),
)
_TRIAL_TURNS = 24


class Resampler:
    """One module's resample_history, called by the convention that suits it."""

    def __init__(self, rules: Rules, script: Script) -> None:
        self._rules, self._script = rules, script
        function = script.namespace.get(RESAMPLE)
        self.function = _with_two_arguments(function) if callable(function) else None

    def sample(self, played: list[Action], seeds: Iterable[int]) -> Iterator[list[Action]]:
        """For each seed, a legal history that explains what the mover has seen and done."""
        return self._sample(played, seeds, self._trial[0])

    def propose(self, record: Sequence[tuple[Any, Action | None]], player: int, seed: int) -> list[Action]:
        if self.function is None:
            return []
        given = [(seen, action) for seen, action in record]
        with _seeded(self._script, seed):
            answer = self._script.guard.ask(RESAMPLE, self.function, Snapshot([given]), given, player)
        return list(map(text_of, answer)) if isinstance(answer, list | tuple) else []

    @property
    def obstacle(self) -> Fault | None:
        """What went wrong in the sample games, if anything."""
        return self._trial[1]

    @cached_property
    def _trial(self) -> tuple[Convention, Fault | None]:
        """The convention with which the module gets furthest, and the fault that stops it."""
        rules, route = self._rules, self._rules.trail.route
        cursors = (cursor for sample in facts_of(rules).samples[:12] for cursor in sample.cursors(rules))
        turns = spread(
            [cursor for cursor in cursors if cursor.depth < 150 and cursor.mover >= 0],
            rules.trail.affordable(_TRIAL_TURNS),
        )
        outcomes = []
        for convention in _CONVENTIONS:
            faults = []
            for seed, turn in enumerate(turns):
                try:
                    list(self._sample(turn.visit().state.history(), [seed], convention))
                except Fault as fault:
                    faults.append(fault)
            outcomes.append((len(faults), convention, faults[0] if faults else None))
            if not faults:
                break
        rules.trail.follow(route)
        return min(outcomes, key=lambda outcome: outcome[0])[1:]

    def _sample(
        self, played: list[Action], seeds: Iterable[int], convention: Convention
    ) -> Iterator[list[Action]]:
        rules = self._rules
        assert self.function
        states = list(accumulate(played, rules.apply_action, initial=rules.initial_state()))
        player = rules.current_player(states[-1])
        record = self._record(states, played, player, convention)
        last = text_of(rules.moves(states[-1])[0]) if convention.echoes else None
        asked = [*record[:-1], (record[-1][0], last)]
        # The module gets its own tuples in place of their text.
        given = [
            (seen, rules.own_actions.get(action, action) if action else action) for seen, action in asked
        ]
        before, fitted = Snapshot([given]), dict[str, list[Action]]()
        for seed in seeds:
            try:
                with _seeded(self._script, seed):
                    answer = self._script.guard.ask(RESAMPLE, self.function, before, given, player)
                if (text := repr(answer)) not in fitted:
                    fitted[text] = self._fit(answer, record, player, convention, last)
            except Fault as fault:
                fault.arguments = plain([given, player]) if fault.function == RESAMPLE else None
                raise
            yield fitted[text]

    def _record(
        self, states: list[State], actions: list[Action], player: int, convention: Convention
    ) -> Record:
        rules = self._rules
        return [
            (rules.own_observation(state, player), action if mover == player else None)
            for state, action in zip(states, (*actions, None), strict=True)
            if convention.keeps(mover := rules.current_player(state), player)
        ]

    def _fit(
        self, answer: Any, record: Record, player: int, convention: Convention, last: Action | None
    ) -> list[Action]:
        """The history in an answer, up to the player's present turn. Raises Fault unless it explains the record."""
        rules = self._rules

        def refuse(why: str) -> NoReturn:
            raise rules.fault(RESAMPLE, "invalid", f"gives {brief(plain(answer))}, {why}", got=plain(answer))

        stub = "as a placeholder would, in place of all the actions since the start of a game"
        if answer is None:
            refuse(stub)
        if not isinstance(answer, list | tuple) or not all(
            isinstance(each, str | tuple | Enum) for each in answer
        ):
            refuse("where it should give a list of actions, which are strings or tuples")
        history: list[Action] = list(map(text_of, answer))
        states, turns = [state := rules.initial_state()], 0
        for number, action in enumerate(history[:], 1):
            if (mover := rules.current_player(state)) < CHANCE:
                refuse(f"which is not legal: the game is over before action {number}")
            if (turns := turns + (mover == player)) == len(record) and action == last:
                del history[number - 1 :]
                break
            if action not in (legal := list(map(text_of, rules.legal_actions(state)))):
                refuse(f"which is not legal: action {number} must be one of {brief(sorted(legal), 80)}")
            states.append(state := rules.apply_action(state, action))
        if rules.current_player(state) != player:
            refuse(f"which does not lead to a turn of player {player}" if answer else stub)
        replayed = self._record(states, history, player, convention)
        for (seen, taken), (true_seen, true_action) in zip(replayed, record, strict=False):
            if not is_same(seen, true_seen):
                refuse(
                    f"which does not explain the observations: player {player} saw {brief(plain(true_seen))}, "
                    f"and would have seen {brief(plain(seen))}"
                )
            if taken != true_action and None not in (taken, true_action):
                refuse(f"in which player {player} plays {taken!r}, where they played {true_action!r}")
        if len(replayed) != len(record):
            refuse(f"which explains {len(replayed)} observations of {len(record)}" if answer else stub)
        return history


def _with_two_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """Supply `last_is_terminal` where it is taken, under any name. Nothing is sampled after the end.

    The code is read and not the signature, which from Python 3.14 on would evaluate the annotations.
    """
    inner = inspect.unwrap(function)
    if body := getattr(inner, "__code__", None):
        names = body.co_varnames[inspect.ismethod(inner) : body.co_argcount + body.co_kwonlyargcount]
        defaults = body.co_varnames[body.co_argcount - len(inner.__defaults__ or ()) : body.co_argcount]
        for third in names[2:3]:
            if third == "last_is_terminal" or third not in (*defaults, *(inner.__kwdefaults__ or ())):
                return partial(function, **{third: False})
    return function


@contextmanager
def _seeded(script: Script, seed: int) -> Iterator[None]:
    """Seed the generators that a module can draw from. In the user's own process, put the global ones back."""
    numpy = sys.modules.get("numpy") if "numpy" in script.code else None
    with ExitStack() as afterwards:
        if not script.guard.side:
            afterwards.callback(random.setstate, random.getstate())
            if numpy:
                afterwards.callback(numpy.random.set_state, numpy.random.get_state())
        for reseed in (random.seed, *(generator.seed for generator in script.generators)):
            reseed(seed)
        if numpy:
            numpy.random.seed(seed % 2**32)
        yield
