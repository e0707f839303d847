"""Playing a few random games on an object, to see how it can be read and copied."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from cwm.contract.cloning import clone, share_constants
from cwm.contract.errors import Fault
from cwm.contract.snapshot import Snapshot
from cwm.contract.terms import Horizon
from cwm.contract.values import attributes, leaves, plain
from cwm.dialects.common.interface import Create, Interface, Rehearsed, Supply, Unfit, paid_in
from cwm.dialects.common.methods import names_in
from cwm.dialects.common.ties import Tie, ties_in
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.identity import read_in_full
from cwm.loader.tape import Tape
from cwm.loader.trying import is_refusal

_GAMES, _STEPS, _LONGEST = 24, 600, 1000
#: Only very slow rules are rehearsed for as long as this.
_SECONDS = 4
#: Where a game for one is cut off, if nothing ends it.
_HORIZON = 200
#: The steps on which copying is tried, in so many games at most.
_COPIED_STEPS, _COPIED_GAMES = 40, 8
#: The objects that are made to see whether the constructor's draws matter.
_MOST_MADE = 64
#: An attribute is a table if it has so many containers. More fractions than this make observations continuous.
_TABLE, _MOST_FRACTIONS = 60, 300


@dataclass(frozen=True)
class Habits:
    #: The attributes that no game changes, which copies share.
    shared: frozenset[str] = frozenset()
    #: Whether the constructor draws something that `reset` keeps; and whether each game needs a new object.
    draws_when_made: bool = False
    is_made_anew: bool = False
    #: Whether a copy plays on as the object would, and leaves it alone.
    can_be_copied: bool = True
    ties: tuple[Tie, ...] = ()
    #: If not, the class is a library's.
    is_a_users: bool = False


def sharing(env: Any, names: frozenset[str]) -> type:
    """A class like an object's, which has some of that object's attributes."""
    kind, shared = type(env), {name: vars(env)[name] for name in names if name in vars(env)}
    return type(kind.__name__, (kind,), shared | {"__module__": kind.__module__}) if shared else kind


def lighten(env: Any, kind: type) -> Any:
    """Leave an object's shared attributes to the class that `sharing` gave."""
    if kind is not type(env):
        for name in vars(kind).keys() & vars(env).keys():
            del vars(env)[name]
        env.__class__ = kind
    return env


class Rehearsal:
    """What goes wrong here is left for the checks to meet."""

    def __init__(self, create: Create, interface: Interface, guard: Guard) -> None:
        self._create, self._interface, self._guard = create, interface, guard
        self._dice, self._deadline = Random(0), time.monotonic() + _SECONDS

    def habits(self, supply: Supply) -> Habits:
        """The interface learns from the games too."""
        env, interface = self._call(self._create), self._interface
        tables = {name: (value, Snapshot([value])) for name, value in getattr(env, "__dict__", {}).items()}
        games = self._games(env)
        interface.learn(games, supply)
        _require_discrete(games)
        if interface.players == 1 and not interface.horizon and max(map(len, games)) >= _LONGEST:
            interface.horizon = Horizon(_HORIZON, is_declared=False)
        draws_when_made = self._draws_when_made()
        # A table of the user's that `reset` sees to is part of the position, though these games may not change it.
        restored = names_in(type(env), "reset") if self._guard.filename else set()
        shared = frozenset(
            name
            for name, (value, before) in tables.items()
            if vars(env).get(name) is value
            and (
                _is_equipment(value)
                or (
                    len(before.containers) >= _TABLE
                    and not (draws_when_made or name in restored or before.changed())
                )
            )
        )
        with suppress(Fault):
            self._call(interface.reset, env)
        return Habits(
            shared,
            draws_when_made,
            draws_when_made or not self._is_copied_unplayed(),
            self._can_be_copied(shared),
            ties_in(env, shared),
            bool(self._guard.filename),
        )

    def _call(self, function: Any, *arguments: Any, tape: Tape | None = None) -> Any:
        with scripted(tape or Tape(seed=self._dice.getrandbits(32))):
            return self._guard.call("apply_action", function, *arguments)

    def _games(self, env: Any) -> list[list[Rehearsed]]:
        games: list[list[Rehearsed]] = []
        while sum(map(len, games)) < _STEPS and len(games) < self._most_games():
            games.append(game := list[Rehearsed]())
            with suppress(Fault):
                for action, seen in self._turns(env, game):
                    movers = self._call(self._interface.movers, env)
                    sight, fields = plain(seen), Snapshot([env] * self._interface.tries_moves)
                    answer = self._call(self._answer, env, action, seen)
                    is_idle = isinstance(answer, tuple) and plain(answer[0]) == sight
                    if is_idle and not answer[2]:
                        has_effect = fields.changed() or any(each > 0 for each in paid_in(answer))
                        is_unseen = has_effect and self._call(self._interface.movers, env) == movers
                    else:
                        is_unseen = is_refusal(answer) and fields.changed()
                    game.append(Rehearsed(movers, answer, action, is_idle, is_unseen))
        return games

    def _most_games(self) -> int:
        """Where moves are tried, it matters that an illegal one is met."""
        return 8 * _GAMES if self._interface.tries_moves and time.monotonic() < self._deadline else _GAMES

    def _turns(self, env: Any, game: list[Rehearsed]) -> Iterator[tuple[Any, Any]]:
        """A random action, and what the mover sees. The caller makes the move, and adds it to the game."""
        seen = self._call(self._interface.reset, env)
        while len(game) < _LONGEST and (not game or time.monotonic() < self._deadline):
            if not (actions := self._call(self._interface.actions, env, seen)):
                return
            self._call(self._interface.notice, env)
            yield self._dice.choice(actions), seen
            if not isinstance(answer := game[-1].answer, Exception):
                seen, _, over = answer
                if over:
                    self._call(self._interface.notice_end, env)
                    return
            elif sum(isinstance(step.answer, Exception) for step in game) > _COPIED_STEPS:
                return

    def _answer(self, env: Any, action: Any, seen: Any) -> Any:
        try:
            seen, reward, over = self._interface.step(env, action, seen)
        except Exception as error:
            return error
        return clone(seen), plain(reward), over

    def _listed(self, env: Any, seen: Any) -> Any:
        return self._interface.tries_moves or plain(
            self._call(self._interface.actions, env, seen, tape=Tape())
        )

    def _draws_when_made(self) -> bool:
        """Whether two objects differ after `reset` has drawn alike for both. A rare draw counts, so all are tried."""
        resets, contents, ways = Tape(), set(), [tuple[str, ...]()]
        with suppress(Fault):
            for seed, answers in enumerate(islice(ways, _MOST_MADE)):
                env = self._call(self._create, tape=(made := Tape(answers, seed=seed)))
                if not made.taken:
                    return False
                ways += [(*answers, outcome) for outcome in made.wanted.weights] if made.wanted else []
                self._call(self._interface.reset, env, tape=(resets := Tape(resets.taken)))
                fields = {name: value for name, value in attributes(env).items() if not _is_equipment(value)}
                contents.add(read_in_full(fields, {}))
                if len(contents) > 1 or None in contents:
                    return True
            self._call(self._interface.reset, env, tape=(again := Tape(made.taken)))
            # Draws that are only those of a first reset need no trying.
            if ways[_MOST_MADE:] and again.taken != made.taken:
                self._interface.doubts["odds"] = "Its constructor draws in too many ways to try them all."
        return False

    def _is_copied_unplayed(self) -> bool:
        """A `__deepcopy__` of its own may read what only `reset` sets."""
        with suppress(Fault):
            return self._call(clone, self._call(self._create)) is not None
        return False

    def _can_be_copied(self, shared: frozenset[str]) -> bool:
        steps = 0
        for _ in range(_COPIED_GAMES):
            env, game = self._call(self._create), list[Rehearsed]()
            lighten(env, sharing(env, shared))
            if self._guard.filename:
                share_constants(type(env))
            if not self._copies_play_alike(env, game):
                return False
            if (steps := steps + len(game)) >= _COPIED_STEPS:
                break
        return not any(getattr(part, "__closure__", None) for part in Snapshot([env]).met.values())

    def _copies_play_alike(self, env: Any, game: list[Rehearsed]) -> bool:
        """At each turn of a game, hold a copy of the last copy against the one object that plays it all."""
        copy = None
        with suppress(Fault):
            for action, seen in islice(self._turns(env, game), _COPIED_STEPS):
                try:
                    if game:
                        self._listed(copy, seen)  # as the object has been, which may remember that
                    copy = self._call(clone, copy if game else env)
                except Fault:
                    return False
                if self._listed(copy, seen) != self._listed(env, seen):
                    return False
                before, tape = Snapshot([env]), Tape(seed=len(game))
                answer = self._call(self._answer, copy, action, seen, tape=tape)
                if before.changed():
                    return False
                game.append(Rehearsed({}, self._call(self._answer, env, action, seen, tape=Tape(tape.taken))))
                if plain(answer) != plain(game[-1].answer):
                    return False
        return True


def _is_equipment(value: Any) -> bool:
    """Whether it describes the game or shows it, as a space or a window does, and is no part of a position."""
    if isinstance(value, dict) and value:
        return all(map(_is_equipment, value.values()))
    home = type(value).__module__
    return ".spaces." in home or home.startswith("pygame") or type(value).__name__ == "EnvSpec"


def _require_discrete(games: list[list[Rehearsed]]) -> None:
    sights = (plain(step.answer[0]) for game in games for step in game if isinstance(step.answer, tuple))
    fractions = {value for seen in sights for _, value in leaves(seen) if type(value) is float and value % 1}
    if len(fractions) > _MOST_FRACTIONS:
        raise Unfit("has continuous states, and only games whose states can be counted are checked")
