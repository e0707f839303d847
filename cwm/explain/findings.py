"""The jobs that turn witnesses into findings, one for each cause."""

from dataclasses import replace

from msgspec import structs

from cwm.checks.recorded import Wrong, against, replays
from cwm.checks.value import valued
from cwm.compare.authority import examine
from cwm.compare.reference import require_sound_reference
from cwm.contract.errors import broken_reference
from cwm.contract.facts import facts_of
from cwm.contract.finding import Finding, Witness
from cwm.contract.rules import VALUE
from cwm.contract.trail import Route
from cwm.contract.values import plain
from cwm.dialects.adapters import innermost
from cwm.explain.copies import Means
from cwm.explain.inquiry import Inquiry
from cwm.explain.lines import rule_lines
from cwm.pairing.pair import Pair, pair_up
from cwm.pairing.rewards import reading_of
from cwm.running.evidence import Found
from cwm.storage.records import Recorded

_SOUND_SAMPLES = 20


def explain(pair: Pair, groups: list[list[Witness]], means: Means) -> Found[list[Finding]]:
    """One finding for each cause among some witnesses."""
    pair = valued(pair) if all(group[0].finding.function == VALUE for group in groups) else pair
    inquiry = Inquiry(pair, groups, means, confirms=pair.task.game is not None and not pair.module.valued)
    findings = inquiry.findings(means.budget.shrink_positions)
    if pair.game.has_board:
        samples = [sample.route for sample in facts_of(pair.game).samples[:_SOUND_SAMPLES]]
        require_sound_reference(pair.task, pair.trail, [witness.route for witness in findings] + samples)
    for witness in findings:
        finding = witness.finding
        if (
            finding.kind == "mismatch"
            and not finding.revealed
            and not _repeats_afresh(pair, witness.route, means)
        ):
            finding.kind = "nondeterministic"
            finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return Found([witness.finding for witness in findings])


def explain_recorded(
    alone: Pair, wrong: list[Wrong], right: list[Recorded], means: Means
) -> Found[list[Finding]]:
    """The same for recorded games. Only the shortest of them can be the shortest way, and no edit can be confirmed."""
    games = [each.game for each in wrong] + right
    starts = list(replays(alone, games))
    pair = against(alone, games, [replay.start for replay in starts])
    witnesses = [
        Witness(Route(deal, each.witness.route.steps), each.witness.finding)
        for deal, each in enumerate(wrong)
    ]
    found = Inquiry(pair, [witnesses], means, confirms=False).findings(0)
    for witness in found:
        start, finding = starts[witness.route.deal], witness.finding
        finding.deal = plain(start.start["board"]) if start.deal is None or alone.deals[1:] else None
        finding.checks = ["gate"]
    return Found([witness.finding for witness in found])


def _repeats_afresh(pair: Pair, route: Route, means: Means) -> bool:
    """Whether a disagreement survives loading both sides again. Raises if the reference's answer changed."""
    if not any(side.outside and (side.outside.doubt or side.outside.caches) for side in pair.sides):
        return True
    # It is left unplayed, since sample games would fill its caches again.
    rewards = reading_of(innermost(pair.module))
    amendments = structs.replace(means.amendments, rewards=rewards, scale=pair.scale, unplayed=True)
    fresh = pair_up(pair.task, pair.trail, amendments)
    if examine(fresh, route):
        return True
    if pair.mode == "same" and examine(replace(fresh, loaded_game=pair.loaded_game), route):
        raise broken_reference(
            pair.game.name, "it is not deterministic: freshly loaded, it answers otherwise"
        )
    return False


def reachable_lines(pair: Pair) -> Found[list[int]]:
    script = pair.loaded_module.script
    return Found(sorted(rule_lines(script.tree)) if script else [])
