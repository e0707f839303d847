"""The jobs that turn witnesses into findings."""

from dataclasses import replace

from cwm.checks.recorded import Wrong, against, replays
from cwm.checks.value import valued
from cwm.compare.authority import Witness, examine
from cwm.compare.reference import require_sound_reference
from cwm.contract.errors import broken_reference
from cwm.contract.rules import VALUE
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import plain
from cwm.dialects.adapters import innermost
from cwm.explain.causes import distinct_causes
from cwm.explain.describe import describe
from cwm.explain.lines import rule_lines
from cwm.explain.shrink import realize
from cwm.pairing.pair import Amendments, Pair, pair_up
from cwm.pairing.rewards import reading_of
from cwm.reports.finding import Finding
from cwm.running.evidence import Found
from cwm.trajectories.files import Recorded

_SOUND_SAMPLES = 20


def explain(pair: Pair, witnesses: list[Witness], budget: int) -> Found[list[Finding]]:
    """One finding for each cause among witnesses of one function and kind, which come shortest first."""
    pair = valued(pair) if witnesses[0].finding.function == VALUE else pair
    checks = list(dict.fromkeys(check for witness in witnesses for check in witness.finding.checks))
    if witnesses[0].finding.kind in ("endless", "nondeterministic", "knowledge"):
        return Found([describe(pair, witnesses[0])])
    witnesses = sorted(
        (realize(pair, witness) for witness in witnesses), key=lambda one: IMAGINE in one.route.steps
    )
    causes = distinct_causes(pair, witnesses, budget)
    if pair.game.has_board:
        samples = [sample.route for sample in pair.game.facts.samples[:_SOUND_SAMPLES]]
        require_sound_reference(pair.task, pair.trail, [witness.route for witness in causes] + samples)
    for witness in causes:
        witness.finding.checks = checks
        if witness.finding.kind == "mismatch" and not _repeats_afresh(pair, witness.route):
            witness.finding.kind = "nondeterministic"
            witness.finding.message += ". It is not deterministic: freshly loaded, it answers rightly"
    return Found([describe(pair, witness) for witness in causes])


def explain_recorded(alone: Pair, wrong: list[Wrong], right: list[Recorded]) -> Found[list[Finding]]:
    """The same for recorded games that show one sort of fault. Only the shortest of them can be the shortest way."""
    games = [each.game for each in wrong] + right
    starts = list(replays(alone, games))
    pair = against(alone, games, [replay.start for replay in starts])
    witnesses = [
        Witness(Route(deal, each.witness.route.steps), each.witness.finding)
        for deal, each in enumerate(wrong)
    ]
    findings = []
    for witness in distinct_causes(pair, witnesses, 0):
        findings.append(finding := describe(pair, witness))
        start = starts[witness.route.deal]
        finding.deal = plain(start.start["board"]) if start.deal is None or alone.deals[1:] else None
        finding.checks = ["gate"]
    return Found(findings)


def _repeats_afresh(pair: Pair, route: Route) -> bool:
    """Whether a disagreement survives loading both sides again. Raises if the reference's answer changed."""
    if not any(side.outside and (side.outside.doubt or side.outside.caches) for side in pair.sides):
        return True
    fresh = pair_up(
        pair.task, pair.trail, Amendments("it is only loaded afresh", reading_of(innermost(pair.module)))
    )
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
