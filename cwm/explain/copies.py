"""Loading an edited copy of a module as a user would, and giving it a short gate and hunt of its own."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from cwm.checks.gate import random_games
from cwm.checks.hunt import pursue
from cwm.contract.finding import Edit, Witness
from cwm.contract.streams import stream
from cwm.explain.trials import Meter
from cwm.loading import Origin
from cwm.pairing.pair import Amendments, Pair, pair_up
from cwm.running.budget import Budget, Rates
from cwm.running.evidence import Evidence
from cwm.running.sizing import Sizing

#: In seconds: the work of each of the three searches, and of compiling a line.
_SEARCH, _COMPILING = 0.3, 0.012
#: The steps that pairing takes, and how many random games a steered one costs.
_PAIRING, _STEERED = 4000, 4


class Means(Struct):
    """What a run knows and allows, for a worker that is to explain its witnesses."""

    sizing: Sizing
    budget: Budget
    amendments: Amendments
    tries_edits: bool = True


def with_edit(pair: Pair, edit: Edit, means: Means, meter: Meter) -> tuple[Pair, list[Witness]]:
    """The pair with its module edited, and what new random games, steered games and an enumeration find in it."""
    settings, budget, sizing = pair.settings, means.budget, means.sizing
    rates, seed = Rates(settings, sizing), stream(settings.seed, "edited")
    share = _SEARCH * (settings.effort or 1)
    games = min(budget.gate_games, int(share / rates.random_game) + 2)
    steered = min(budget.hunt_games, int(share / rates.random_game)) // _STEERED + 2
    positions = min(budget.proof_positions, int(share / rates.compared_step) + 1)
    steps = (games + _STEERED * steered) * sizing.mean_plies + min(positions, sizing.histories)
    compiled = [side.script.code.count("\n") for side in pair.sides if side.script and side.compiled]
    work = steps * rates.compared_step + _COMPILING * sum(compiled)
    amendments = means.amendments
    if steps * rates.interpreted_step < work:
        work, amendments = steps * rates.interpreted_step, replace(amendments, interpret="it is sooner done")
    meter.spent += work + _PAIRING * meter.step
    task = replace(pair.task, module=edited(pair.task.module, edit), settings=replace(settings, seed=seed))
    copy, evidence = pair_up(task, pair.trail, amendments), Evidence()
    evidence.add("gate", random_games(copy, 0, games, seed))
    horizon = min(4 * sizing.most_plies + 20, 1000, settings.max_plies)
    for strategy, count in (("deepest first", positions), ("steered", steered)):
        evidence.add("hunt", pursue(copy, strategy, 0, count, horizon, 0))
    return copy, in_turn(evidence.witnesses.values())


def in_turn(groups: Iterable[list[Witness]]) -> list[Witness]:
    """The first witness of each group, then the second, and so on."""
    placed = [(place, len(one.route.steps), one) for group in groups for place, one in enumerate(group)]
    return [witness for *_, witness in sorted(placed, key=lambda entry: entry[:2])]


def edited(module: Origin, edit: Edit) -> Origin:
    def within(text: str, first_line: int) -> str:
        lines = enumerate(text.split("\n"), first_line)
        return "\n".join(
            line.replace(edit.old, edit.new, 1) if at == edit.line else line for at, line in lines
        )

    files = tuple(file._replace(text=within(file.text, file.first_line)) for file in module.files)
    return replace(module, text=within(module.text or "", 1), files=files)
