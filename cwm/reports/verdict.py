"""What a report's findings and checks add up to."""

from typing import Literal

from cwm.contract.errors import CwmError
from cwm.reports.model import Report

_FATAL = {"timeout": "hangs", "memory": "runs out of memory", "crash": "crashes its process"}
_UNCHECKED = "the rules themselves were not checked."


def verdict(report: Report, *, provable: bool) -> tuple[Literal["proved", "pass", "fail"], str]:
    """The verdict and its ground. `provable` says that an enumeration of states leaves nothing out."""
    kinds = {finding.kind for finding in report.findings}
    if kinds:
        limit = report.settings.max_cost
        if limit and report.play and report.play.high < limit and not kinds & _FATAL.keys():
            return "pass", f"It is wrong somewhere, but its play cost is shown to be under {limit:g}."
        if kinds & {"load", "missing"}:
            return "fail", "The module does not load."
        unshown = f" Its play cost is not shown to be under {limit:g}." if limit else ""
        return "fail", f"It {_offence(report, kinds)}.{unshown}"
    if any(check and check.wrong for check in (report.gate, report.search, report.hunt)):
        raise CwmError("a check counted wrong answers but showed none, which is a bug in cwm")
    if report.game is None and report.trajectories:
        return "pass", f"It agrees with the recorded games. Beyond them, {_UNCHECKED}"
    if report.game is None:
        return "pass", f"It keeps the contract. With no game to compare it with, {_UNCHECKED}"
    if provable and report.hunt and report.hunt.exhaustive:
        return "proved", "Every reachable state agrees with the game."
    return "pass", "No disagreement was found, which is not a proof that there is none."


def _offence(report: Report, kinds: set[str]) -> str:
    if fatal := kinds & _FATAL.keys():
        return _FATAL[min(fatal)]
    if not kinds & {"mismatch", "knowledge"}:
        return "breaks the contract"
    if report.game:
        return "disagrees with the game"
    recorded = report.trajectories and any("gate" in finding.checks for finding in report.findings)
    return "disagrees with the recorded games" if recorded else "contradicts itself"
