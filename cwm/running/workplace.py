"""A worker's side of a run: it loads the two sides once, and hands their pair to each job."""

import operator
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise
from math import ceil, log2
from random import Random
from statistics import median
from typing import Any

from msgspec import Raw, Struct

from cwm.compare.coupling import couple
from cwm.compare.reference import require_sound_reference
from cwm.compare.second_opinion import SecondOpinion
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.errors import Fault, GameFault, ModuleFault, NativeDiffers, broken_reference
from cwm.contract.finding import Finding, Witness
from cwm.contract.terms import Terms
from cwm.contract.trail import MOVES, ROLLOUTS, Route, Trail
from cwm.loader.imports import with_files
from cwm.pairing.pair import Pair, pair_up, start_engines
from cwm.pairing.sides import Side, Sides
from cwm.pairing.task import Task
from cwm.running.evidence import Result, Work
from cwm.workers import jobs

#: Rules are timed, and their samples cut down, if a move takes more seconds than this.
_SLOW_MOVE = 0.004
_TIMED_MOVES = 5


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a worker is to set the pair up for a job."""

    #: Until they are settled, those that the sample games show are used.
    terms: Terms | None = None
    #: Whether the reference is the recorded games.
    recorded: bool = False
    #: Why native code is not to be used. A worker that has used some cannot go back.
    interpret: str | None = None
    #: Whether the job needs the engines, and so has to wait for the compiler.
    engines: bool = True
    #: Play the module no further than is needed to name its moves, since it may hang or crash.
    unplayed: bool = False
    #: What a move takes, if the rules are so slow that it was timed.
    move_seconds: float | None = None


class Workplace:
    def __init__(self, task: Task, trail: Trail) -> None:
        self.task, self.trail = task, trail
        self.opinions: dict[int, SecondOpinion] = {}
        #: What there was to say about the terms that were proposed.
        self.notes: list[str] = []
        #: The module's, as Rules have them, once a fault has kept it from being paired.
        self.methods: Mapping[str, str] | None = None
        self._pairs: list[Pair] = []

    @cached_property
    def sides(self) -> Sides:
        return Sides(self.task, self.trail)

    def pair(self, setup: Setup) -> Pair:
        self.trail.patience = min(_SLOW_MOVE / 2 / (setup.move_seconds or _SLOW_MOVE / 2), 1)
        pair = self._paired(setup)
        if setup.engines and not (setup.unplayed or setup.recorded):
            asked = self.task.settings.engine == "python"
            start_engines(pair, "the Python engine was asked for" if asked else setup.interpret)
            for side in pair.sides:
                if side.compiled and id(side.rules) not in self.opinions:
                    self.opinions[id(side.rules)] = SecondOpinion(side)
        return pair

    def _paired(self, setup: Setup) -> Pair:
        """The first pair that was made for a reference is the one with the proposed terms, if any has them."""
        for pair in self._pairs:
            if bool(pair.source.records) == setup.recorded and setup.terms in (None, pair.terms):
                return pair
        sides = self.sides.against(self.task.records if setup.recorded else ())
        if setup.terms is None:
            require_sound_reference(sides, [Route()])
        try:
            terms, self.notes = (
                (setup.terms, self.notes) if setup.terms else couple(sides, may_play=not setup.unplayed)
            )
            pair = pair_up(sides, terms)
        except ModuleFault as fault:
            script = sides.module.source.script
            fault.line = fault.line or (script.definition(fault.function) if script else None)
            with suppress(Fault):
                self.methods = sides.written()[0].methods
            raise
        self._pairs += [pair] * bool(setup.terms or not setup.unplayed)
        return pair


def open_workplace(trail: Trail, task: Task) -> Workplace:
    """The job that sets a worker up."""
    return Workplace(task, trail)


def time_a_move(workplace: Workplace) -> float | None:
    """The job that loads both sides. Where they are very slow it gives the seconds of a move, up to a power of 2."""
    with suppress(Fault):  # the next job will meet it again
        seconds = max(map(_move_seconds, filter(None, (workplace.sides.game, workplace.sides.module))))
        return 2.0 ** ceil(log2(seconds)) if seconds > _SLOW_MOVE else None
    return None


def _move_seconds(side: Side) -> float:
    if side.source.script is None:
        return 0
    game = Cursor.start(side.source.unsampled()).at_random(Random(0), _TIMED_MOVES)
    return median([after - before for before, after in pairwise(time.monotonic() for _ in game)] or [0])


def do_job(workplace: Workplace, setup: Setup, job: Raw) -> Result[Any] | Witness:
    """The job that wraps every other. A bare witness is of a fault that stopped it, such as a failed import."""
    try:
        pair = workplace.pair(setup)
        for opinion in workplace.opinions.values():
            opinion.rewind()
        before = _meter(pair)
        result: Result[Any] = jobs.perform(bytes(job), pair)
    except ModuleFault as fault:
        return Witness(workplace.trail.route, Finding.of(fault).in_words_of(workplace.methods))
    except GameFault as fault:
        moves = f", after {len(steps)} moves" if (steps := workplace.trail.route.steps) else ""
        game = workplace.task.game or workplace.task.module
        raise broken_reference(game.name, with_files(fault.located, game.files) + moves) from None
    if any(opinion.differed for opinion in workplace.opinions.values()):
        raise NativeDiffers
    result.notes += workplace.notes if setup.terms is None else []
    _add_remarks(pair, result)
    result.lines, result.interpreted = pair.loaded_module.take_lines(), engine_of(pair.module).reason
    result.work = Work(*map(operator.sub, _meter(pair), before))
    return result


def _add_remarks(pair: Pair, result: Result[Any]) -> None:
    """What the calls have shown is then forgotten, or that of a job which is never read would leak into the next."""
    for side in pair.sides:
        result.notes += sorted(side.rules.notes)
        if side.source:
            guard, is_module = side.source.guard, side is pair.loaded_module
            result.notes += sorted(guard.notes) if is_module else []
            result.doubts |= {
                name: why if is_module else f"Of the game: {why}" for name, why in guard.doubts.items()
            }
            guard.notes.clear()
            guard.doubts.clear()
    if script := pair.loaded_module.script:
        result.sets, script.order.sizes = script.order.sizes, {}
        if script.order.hashed:
            line = min(script.order.hashed)
            result.doubts["portability"] = (
                f"It takes a hash that changes with Python's hash seed (line {line})."
            )


def _meter(pair: Pair) -> Work:
    engines = engine_of(pair.module), engine_of(pair.game)
    fallbacks = (engine.interpreted * (engine.owner is not None) for engine in engines)
    return Work(pair.trail.view[MOVES], pair.trail.view[ROLLOUTS], *islice(fallbacks, len(pair.sides)))
