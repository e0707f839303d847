"""What a report's findings and checks add up to."""

from math import inf
from typing import Literal

from cwm.contract.errors import CwmError
from cwm.contract.finding import Premise
from cwm.contract.rules import VALUE
from cwm.reports.model import Report

_FATAL = {"timeout": "hangs", "memory": "runs out of memory", "crash": "crashes its process"}
_UNCHECKED = "the rules themselves were not checked."


def not_checked(report: Report, doubts: dict[Premise, str]) -> dict[Premise, str]:
    """The premises of a proof that are not established: those that the checks doubt, and those that none tried."""
    untried: dict[Premise, str] = {}
    if report.game is None:
        beyond = ", beyond the recorded ones" if report.trajectories else ""
        untried["rules"] = f"There is no game to compare the rules with{beyond}."
    elif report.odds:
        untried["coverage"] = "Only the odds of whole games were compared, so a rare fault would not show."
    elif report.hunt is None:
        untried["coverage"] = "Not every state was compared, since the hunt did not run."
    elif not report.hunt.exhaustive:
        untried["coverage"] = (
            "Not every state was compared: the proof was cut short. A higher --proof-positions allows more."
        )
    if report.terms and report.terms.alphabetical:
        remedy = "--deals" if report.terms.is_fitted("deals") else "--actions"
        untried["deals"] = (
            f"The names of chance's outcomes have no order but the alphabet's, which may hide a fault. {remedy} "
            "states which is which."
        )
    elif report.terms and report.terms.deals and report.terms.is_fitted("deals"):
        untried["deals"] = (
            "The deals agree only out of their natural order, which may be a fault. --deals states the order."
        )
    if report.terms and (horizon := report.terms.horizon) and not horizon.is_declared:
        untried["coverage"] = (
            f"Nothing limits a game's length, so games were cut off after {horizon.moves} moves."
        )
    if report.terms and report.terms.is_fitted("observations"):
        untried["knowledge"] = (
            "Observations have the game's form but other values, which may be a fault. --observations same shows where."
        )
    if report.terms and report.terms.odds_tolerance:
        untried["odds"] = "Chance's odds agree only as far as they were rounded."
    return untried | dict(sorted(doubts.items()))


def verdict(report: Report) -> tuple[Literal["proved", "pass", "fail"], str]:
    """The verdict and its ground. Doubt never rounds up, except that a large proof may rest on compiled code."""
    if report.findings:
        return _with_findings(report)
    if any(check and check.wrong for check in (report.gate, report.search, report.hunt)):
        raise CwmError("a check counted wrong answers but showed none, which is a bug in cwm")
    if report.game is None and report.trajectories:
        return "pass", f"It agrees with the recorded games. Beyond them, {_UNCHECKED}"
    if report.game is None:
        return "pass", f"It keeps the contract. With no game to compare it with, {_UNCHECKED}"
    if report.not_checked.keys() <= {"compiled"}:
        return "proved", "Every reachable state agrees with the game."
    return "pass", "No disagreement was found, which is not a proof that there is none."


def _with_findings(report: Report) -> tuple[Literal["pass", "fail"], str]:
    kinds, limit = {finding.kind for finding in report.findings}, report.settings.max_cost
    of_value = [finding.function == VALUE for finding in report.findings]  # which play never asks
    cheap = limit and report.play and all(play.most_cost < limit for play in (report.play, *report.plays))
    cheap = cheap and len(report.plays) == len(report.settings.strengths or ())
    if cheap and not kinds & _FATAL.keys() and not any(of_value):
        return "pass", f"It is wrong somewhere, but its play cost is shown to be under {limit:g}."
    if kinds & {"load", "missing"}:
        return "fail", "The module does not load."
    if all(of_value):
        return "fail", f"Its {VALUE} {_offence(report, kinds)}. Nothing else was found."
    unshown = f" Its play cost is not shown to be under {limit:g}." if limit else ""
    if limit and report.play and report.play.most_cost == inf and not report.settings.payoff_range:
        unshown += " In payoffs that takes a bound on them: --payoff-range LOW,HIGH."
    return "fail", f"It {_offence(report, kinds)}.{unshown}"


def _offence(report: Report, kinds: set[str]) -> str:
    if fatal := kinds & _FATAL.keys():
        return _FATAL[min(fatal)]
    if not kinds & {"mismatch", "knowledge"}:
        return "breaks the contract"
    if report.game and report.game.content != report.module.content:
        return "disagrees with the game"
    recorded = report.trajectories and any("gate" in finding.checks for finding in report.findings)
    return "disagrees with the recorded games" if recorded else "contradicts itself"
