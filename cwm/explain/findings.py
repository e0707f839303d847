"""The jobs that turn witnesses into findings, one for each cause."""

from dataclasses import replace

from msgspec import structs

from cwm.checks.value import valued
from cwm.compare.authority import examine
from cwm.compare.reference import require_sound_reference
from cwm.contract.errors import broken_reference
from cwm.contract.facts import facts_of
from cwm.contract.finding import Finding, Witness
from cwm.contract.records import Recorded
from cwm.contract.rules import VALUE
from cwm.contract.trail import Route
from cwm.explain.inquiry import Inquiry
from cwm.explain.lines import rule_lines, sources_of_draw
from cwm.explain.verify import Brief
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result
from cwm.running.prices import Prices, round_count

_SOUND_SAMPLES = 20
#: The work of shrinking one witness, in seconds.
_SHRINKING = 0.3
#: The recorded games that are held against those which show a fault.
_RIGHT_RECORDS = 60


def explain(pair: Pair, groups: list[list[Witness]], brief: Brief) -> Result[list[Finding]]:
    """One finding for each cause among some witnesses. Recorded games cannot be shrunk, nor confirm an edit."""
    if pair.source.records:
        pair, groups = with_their_records(pair, groups)
    elif all(group[0].finding.function == VALUE for group in groups):
        pair = valued(pair)
    step, is_open = Prices(pair.settings, brief.survey).compared_step, not pair.source.records
    shrinks = is_open * round_count(_SHRINKING / step, min(5000, 2 / step), 2_000_000)
    witnesses = Inquiry(pair, groups, brief, shrinks).findings()
    if pair.game.pays_at_end and not pair.alone:
        samples = [sample.route for sample in facts_of(pair.game).samples[:_SOUND_SAMPLES]]
        require_sound_reference(pair.source, [witness.route for witness in witnesses] + samples)
    for witness in witnesses:
        finding = witness.finding
        if finding.kind == "mismatch" and not finding.revealed and not _repeats_afresh(pair, witness.route):
            finding.kind = "nondeterministic"
            finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return Result([witness.finding for witness in witnesses])


def with_their_records(pair: Pair, groups: list[list[Witness]]) -> tuple[Pair, list[list[Witness]]]:
    """A pair with the witnesses' recorded games as its first deals, and the witnesses with routes from those."""
    records, placed = list[Recorded](), list[list[Witness]]()
    for group in groups:
        placed.append([])
        for witness in group:
            assert witness.record
            placed[-1].append(structs.replace(witness, route=Route(len(records), witness.route.steps)))
            records.append(witness.record)
    return pair.against([*records, *pair.task.records[:_RIGHT_RECORDS]]), placed


def _repeats_afresh(pair: Pair, route: Route) -> bool:
    """Whether a disagreement survives loading both sides again. Raises if the reference's answer changed."""
    if not any(side.outside and (side.outside.doubt or side.outside.caches) for side in pair.sides):
        return True
    fresh = pair.with_module(pair.task.module, with_new_game=True)
    if examine(fresh, route):
        return True
    if pair.hands_over and examine(replace(fresh, loaded_game=pair.loaded_game), route):
        raise broken_reference(
            pair.game.name, "it is not deterministic: freshly loaded, it answers otherwise"
        )
    return False


def lines_of_rules(pair: Pair, functions: list[str]) -> Result[tuple[list[int], list[int | None]]]:
    """The lines that the contract's functions can reach, and the line on which each of some functions is defined."""
    script = pair.loaded_module.script
    assert script
    return Result((sorted(rule_lines(script.tree)), list(map(script.definition, functions))))


def lines_of_draws(pair: Pair, draws: list[int]) -> Result[list[int]]:
    """Some lines that draw, each with the one that makes its odds."""
    script = pair.loaded_module.script
    assert script
    lines = (line for draw in draws for line in (draw, *sources_of_draw(script.tree, draw)[:1]))
    return Result(list(dict.fromkeys(lines)))
