"""Filling in the fields that a report of cwm 0.1 or 0.2 lacks."""

import ast
import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from cwm.contract.finding import Finding
from cwm.contract.terms import Reading, Scale, Terms
from cwm.reports.model import Report

_REASONS = {
    "turn": r"gives the turn to .*, where it is (?:chance|player (?P<expected>\d+))'s",
    "lacks action": r"is wrong: it lacks the recorded action (?P<expected>.*?), and has",
    "offers action": r"offers the illegal action (?P<got>.*)",
    "leaks": r"shows player",
    "blinds": r"hides from player",
    "peeks": r"leaks the hidden state",
    "omits history": r"omits a history .*? never gave (?P<expected>\[.*\]), nor one",
    "has truth": r"has, unlike the game's, the true state for player (?P<player>\d+)",
    "misfit": r"gives \{.*, which player (?P<player>\d+) would see",
    "stray guess": r"gives \{.*, which no game leads(?P<player>)",
}


def migrated(report: Report, stored: dict[str, Any]) -> Report:
    """A report as it was read, and what was `stored` for it. One that has its terms is of today."""
    if "terms" in stored:
        return report
    if report.play:
        report.play.simulations = report.play.simulations or report.settings.simulations
    if report.payoff_scale is None:
        _read_the_sentences(report)
    if report.engine.module:
        report.terms = _terms(
            report, report.settings.layout, report.rewards, report.payoff_scale, report.folding
        )
    report.partings = [
        replace(
            parting, terms=_terms(report, *map(old.get, ("layout", "rewards", "payoff_scale", "folding")))
        )
        for parting, old in zip(report.partings, stored.get("partings", ()), strict=True)
    ]
    return report


def _terms(report: Report, layout: Any, rewards: Any, scale: Any, folding: Any) -> Terms:
    """OpenSpiel's own classes have two sorts of names for actions, and the findings show which was used."""
    lists = (
        each for one in report.findings for each in (one.actions, one.expected) if isinstance(each, list)
    )
    named = any(isinstance(name, str) and not name.isdecimal() for each in lists for name in each)
    is_spiel = any(note.endswith("is read as an OpenSpiel game.") for note in report.notes)
    module = Reading(rewards=rewards, respelled=is_spiel and named and not report.actions)
    return Terms(layout=layout or "own", module=module, folding=folding, scale=Scale(*scale or ()))


def _read_the_sentences(report: Report) -> None:
    """cwm 0.1 told some of today's fields only in words."""
    notes = " ".join(report.notes)
    scale = re.search(r"are ([\d.e+-]+) × the module's ([+-][\d.e+-]*\d)", notes)
    report.payoff_scale = (float(scale[1]), float(scale[2])) if scale else None
    if "def get_rewards" in (report.module.source or ""):
        report.rewards = "step" if "read as the rewards of the last step" in notes else "total"
    report.findings = [_on_its_own_scale(_with_reason(finding), report) for finding in report.findings]


def _on_its_own_scale(finding: Finding, report: Report) -> Finding:
    """It gave the game's payoffs as those expected, whatever the module's scale."""
    if (
        report.payoff_scale
        and finding.function in ("returns", "get_rewards")
        and isinstance(finding.expected, dict)
    ):
        scale = Scale(*report.payoff_scale)
        finding.expected = {
            player: scale.as_module_pays(paid, over=True) for player, paid in finding.expected.items()
        }
    return finding


def _with_reason(finding: Finding) -> Finding:
    for reason, pattern in _REASONS.items():
        if match := re.match(pattern, finding.message):
            with suppress(ValueError, SyntaxError):
                told = {name: ast.literal_eval(text or "-1") for name, text in match.groupdict().items()}
                if "player" in told:
                    told["arguments"] = [1, 2] if (player := told.pop("player")) < 0 else [player]
                if reason == "lacks action":
                    told["expected"] = [told["expected"]]
                return replace(finding, reason=reason, **told)
    return finding
