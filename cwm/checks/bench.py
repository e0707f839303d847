"""A worker's side of a check: the loaded pair, and what is done around every unit of work."""

from functools import cached_property

import msgspec
from msgspec import Raw, Struct

from cwm.checks import twin_step
from cwm.checks.examine import Witness, examine
from cwm.checks.pair import Pair, Task
from cwm.checks.twin import Twin
from cwm.contract.errors import CwmError, Fault
from cwm.contract.trail import IMAGINE, Path, Trail
from cwm.planners import ISMCTS, MCTS, arena
from cwm.workers import jobs

_METHODS = {
    twin_step.OTHER_MOVER: "is_terminal",
    twin_step.OTHER_ACTIONS: "legal_actions",
    twin_step.OTHER_RESULT: "returns",
    twin_step.OTHER_PAYOFFS: "returns",
    twin_step.OTHER_VIEWS: "infer_states",
}


class Done(Struct):
    """A unit's value, and all that came to light on the way."""

    value: Raw
    witnesses: list[Witness]
    notes: list[str]
    #: The module's lines that ran.
    lines: list[int]
    #: Why the module is interpreted, if it is.
    interpreted: str | None


class _Redo(Exception):
    """Native code disagreed with CPython and has been dropped, so the unit starts again."""


class Bench:
    """The first argument of every unit. Loading is lazy, so that a unit can use as little as it needs."""

    def __init__(self, task: Task, trail: Trail) -> None:
        self.task, self.trail, self.settings = task, trail, task.settings
        self.witnesses: list[Witness] = []
        self.twins: list[Twin] = []

    @cached_property
    def pair(self) -> Pair:
        """The pair, with neither side compiled yet."""
        return Pair(self.task, self.trail)

    @cached_property
    def ready(self) -> Pair:
        """The pair on its engines."""
        pair = self.pair
        for loaded in dict.fromkeys((pair.loaded_game, pair.loaded_module)):
            loaded.rules.payoff_range  # noqa: B018 (its games are on the trail now, and not in mid-search)
            if self.settings.engine == "python":
                loaded.rules.engine.interpret("the Python engine was asked for")
            else:
                loaded.accelerate(probes=True)
        pair.deals, pair.payoff_map  # noqa: B018 (so that no unit's probes depend on coming first)
        return pair

    def planner(self, simulations: int) -> MCTS:
        if self.settings.planner == "ismcts":
            return ISMCTS(simulations)
        return MCTS(simulations, self.settings.samples)

    def twin(self, *, game_leads: bool = True, audit: bool = True) -> Twin:
        """A fresh twin, whose suspects are examined when the unit ends."""
        self.twins.append(Twin(self.ready, game_leads=game_leads, audit=audit))
        return self.twins[-1]

    def self_play(self, simulations: int, seed: int) -> Path | None:
        """A game of the planner against itself on the true game. None if a module by itself fails in it."""
        pair = self.ready
        deal = seed % len(pair.deals)
        try:
            with pair.reference():
                return arena.play(self.planner(simulations), pair.game, deal, pair.deals[deal][1], seed).path
        except Fault as fault:
            self.blame(fault, self.trail.path)
        return None

    def blame(self, fault: Fault, path: Path) -> None:
        """Record a fault of the module, or the earlier disagreement that led to it."""
        self.witnesses.append(examine(self.pair, path) or Witness.of(fault, path))

    def confirm(self, path: Path, aspect: int) -> Witness:
        """Turn a suspicion into a finding. One that CPython cannot repeat is never dropped."""
        pair = self.pair
        for attempt in range(8):
            if witness := examine(pair, path, thorough=attempt > 0):
                return witness
        again = Twin(pair)
        if IMAGINE not in path.steps:
            again.replay(path)
        for rules in (pair.module, pair.game):
            if rules.engine.kind == "native" and (rules is pair.module or again.suspects()):
                rules.engine.interpret("compiled code gave an answer that CPython did not")
                raise _Redo
        if not pair.solo and pair.loaded_game.script and pair.game.engine.kind == "python":
            raise CwmError(
                f"{pair.module.name} and {pair.game.name} disagreed once and then agreed, so one of them is not "
                "deterministic. Check each by itself, without --game"
            )
        function = pair.module.function_name(_METHODS.get(aspect, "apply_action"))
        message = "is not deterministic: it gave a wrong answer here, and the right one when asked again"
        return Witness.of(Fault(function, "nondeterministic", message), path)


def open_bench(trail: Trail, task: Task) -> Bench:
    """The job that sets a worker up."""
    return Bench(task, trail)


def do_unit(bench: Bench, job: Raw) -> Done:
    """The job that wraps every other."""
    while True:
        bench.witnesses, bench.twins = [], []
        value = Raw(msgspec.json.encode(jobs.perform(bytes(job), bench)))
        suspects = {path: aspect for twin in bench.twins for path, aspect in twin.suspects().items()}
        try:
            bench.witnesses += [bench.confirm(path, aspect) for path, aspect in suspects.items()]
        except _Redo:
            continue
        if "ready" not in vars(bench):
            return Done(value, bench.witnesses, [], [], None)
        module = bench.pair.loaded_module
        notes = sorted(module.rules.notes)
        module.rules.notes.clear()  # or those of a unit that is never read would leak into the next
        return Done(value, bench.witnesses, notes, module.take_lines(), module.rules.engine.reason)
