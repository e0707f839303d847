"""Filling in, for a report of cwm 0.1, the fields that it told only in its sentences."""

import ast
import re
from contextlib import suppress

from msgspec.structs import replace

from cwm.contract.finding import Finding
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


def upgraded(report: Report) -> Report:
    if report.payoff_scale is not None:  # which every later report has, if the module loaded
        return report
    notes = " ".join(report.notes)
    scale = re.search(r"are ([\d.e+-]+) × the module's ([+-][\d.e+-]*\d)", notes)
    return replace(
        report,
        findings=list(map(_upgraded_finding, report.findings)),
        rewards="total" if "read as each player's total" in notes else "step",
        payoff_scale=(float(scale[1]), float(scale[2])) if scale else None,
    )


def _upgraded_finding(finding: Finding) -> Finding:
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
