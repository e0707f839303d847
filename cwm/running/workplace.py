"""A worker's side of a run: it pairs the two sides once, and hands the pair to each job."""

import operator
from typing import Any

from msgspec import Raw

from cwm.compare.reference import require_sound_reference
from cwm.compare.second_opinion import SecondOpinion
from cwm.contract.engine import engine_of
from cwm.contract.errors import GameFault, ModuleFault, NativeDiffers, broken_reference
from cwm.contract.finding import Witness
from cwm.contract.trail import MOVES, ROLLOUTS, Route, Trail
from cwm.loader.imports import with_files
from cwm.pairing.pair import Amendments, Pair, Task, pair_up
from cwm.running.evidence import Found, Work
from cwm.workers import jobs


class Workplace:
    def __init__(self, task: Task, trail: Trail) -> None:
        self.task, self.trail = task, trail
        self._paired: tuple[Amendments, Pair, list[SecondOpinion]] | None = None

    def paired(self, amendments: Amendments) -> tuple[Pair, list[SecondOpinion]]:
        if self._paired is None or self._paired[0] != amendments:
            require_sound_reference(self.task, self.trail, [Route()])
            pair = pair_up(self.task, self.trail, amendments)
            self._paired = amendments, pair, [SecondOpinion(side) for side in pair.sides if side.compiled]
        return self._paired[1:]


def open_workplace(trail: Trail, task: Task) -> Workplace:
    """The job that sets a worker up."""
    return Workplace(task, trail)


def do_job(workplace: Workplace, amendments: Amendments, job: Raw) -> Found[Any] | Witness:
    """The job that wraps every other. A bare witness is of a fault that stopped it, such as a failed import."""
    try:
        pair, opinions = workplace.paired(amendments)
        for opinion in opinions:
            opinion.rewind()
        before = _meter(pair)
        found: Found[Any] = jobs.perform(bytes(job), pair)
    except ModuleFault as fault:
        return Witness.of(fault, workplace.trail.route)
    except GameFault as fault:
        moves = f", after {len(steps)} moves" if (steps := workplace.trail.route.steps) else ""
        game = workplace.task.game or workplace.task.module
        raise broken_reference(game.name, with_files(fault.located, game.files) + moves) from None
    if any(opinion.differed for opinion in opinions):
        raise NativeDiffers
    module = pair.loaded_module
    if module.script:
        found.notes += sorted(module.script.guard.notes)
        if module.script.guard.repeats_guesses:
            found.doubts["inference"] = (
                "infer_states lists some states more often than others, and cwm counts each once."
            )
        module.script.guard.notes.clear()  # or those of a job that is never read would leak into the next
    found.lines, found.interpreted = module.take_lines(), engine_of(module.rules).reason
    found.work = Work(*map(operator.sub, _meter(pair), before))
    return found


def _meter(pair: Pair) -> Work:
    engine, view = engine_of(pair.module), pair.trail.view
    return Work(view[MOVES], view[ROLLOUTS], engine.interpreted * (engine.owner is not None))
