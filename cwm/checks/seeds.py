"""cwm gives `reset` no seed, and its users often do. Over many seeds, games must go as they do without one."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from typing import Any

from cwm.checks.pearson import Pearson
from cwm.contract.errors import Fault
from cwm.contract.streams import stream
from cwm.contract.values import attributes, frozen, plain
from cwm.dialects.common.environments import Environment
from cwm.dialects.common.interface import Interface
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: So many games are played each way, for so many moves.
_GAMES, _MOVES = 300, 4
_LEVEL = 1e-7

#: By the moves made and an attribute's name, its value.
_Course = dict[tuple[int, str], Hashable]


def check_seeds(run: Run, report: Report, allowance: Allowance) -> None:
    if run.survey.methods is not None and run.may_be_proved(report):
        run.do("hunt", compare_seeded_games)


def compare_seeded_games(pair: Pair) -> Result[None]:
    script = pair.loaded_module.script
    if not (script and isinstance(owner := script.owner, Environment) and script.draws_in_play):
        return Result(None)
    numbers = range(pair.trail.affordable(_GAMES, 30))
    with suppress(Fault):  # its `reset` may take no seed
        seeded = [script.guard.call("apply_action", _seeded, owner, number) for number in numbers]
        unseeded = [script.guard.call("apply_action", _unseeded, owner, number) for number in numbers]
        if not _have_equal_odds(unseeded, seeded):
            return Result(
                None, doubts={"odds": "Given seeds, its games have other odds than they have without."}
            )
    return Result(None)


def _unseeded(owner: Environment, number: int) -> _Course:
    with scripted(Tape(seed=number)):
        return _course(owner.interface, owner.new_object(), number)


def _seeded(owner: Environment, number: int) -> _Course:
    """On real generators, since ours keep a seed for only one call."""
    env = owner.new_object()
    env.reset = partial(env.reset, seed=number)
    return _course(owner.interface, env, number)


def _course(interface: Interface, env: Any, number: int) -> _Course:
    course, seen, over = _Course(), interface.reset(env), False
    for moves in range(_MOVES + 1):
        course |= {(moves, name): frozen(plain(value)) for name, value in attributes(env).items()}
        if over or moves == _MOVES:
            break
        actions = interface.actions(env, seen)
        seen, _, over = interface.step(env, actions[stream(number, moves) % len(actions)], seen)
    return course


def _have_equal_odds(unseeded: list[_Course], seeded: list[_Course]) -> bool:
    """By Pearson's test, of each attribute that varies, and of those together after each move."""
    parts = dict.fromkeys(part for course in unseeded for part in course)
    varying = [part for part in parts if _varies(part, unseeded, seeded)]
    together = ([part for part in varying if part[0] == moves] for moves in range(_MOVES + 1))
    for group in [*zip(varying), *together]:
        counts = (
            Counter[Hashable](tuple(map(each.get, group)) for each in side) for side in (unseeded, seeded)
        )
        if Pearson.of(*counts).chance < _LEVEL:
            return False
    return True


def _varies(part: tuple[int, str], unseeded: list[_Course], seeded: list[_Course]) -> bool:
    """One that varies only with a seed counts too, unless it is the seed or its generator."""
    usual, with_seeds = ({course[part] for course in side if part in course} for side in (unseeded, seeded))
    return len(usual) > 1 or (usual < with_seeds and "seed" not in part[1])
