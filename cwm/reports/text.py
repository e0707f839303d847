"""A report as text for a terminal."""

import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, Context
from itertools import groupby
from pathlib import Path

from rich.text import Text

from cwm.reports.model import Accuracy, Finding, Gate, Hunt, Play, Report, Search

_COLOURS = {"proved": "bold green", "pass": "bold green", "fail": "bold red"}
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHOWN_LINES, _SHOWN_ACTIONS = 3, 42


def inert(text: str) -> str:
    """Text that cannot steer a terminal: control characters other than the newline are spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """The same, with newlines spelled out too, so that a module's message cannot pass for a line of ours."""
    return inert(text).replace("\n", "\\n")


def render(report: Report, saved_as: Path | None = None, verdict: str | None = None) -> Text:
    verdict = verdict or report.verdict
    lines = [f"  {matchup(report)}", "", f"  {report.ground}", "", *_checks(report)]
    for finding in report.findings:
        lines += ["", *finding_lines(report, finding)]
    if report.findings and report.findings[0].frames:
        lines.append(
            f"  See it: cwm replay {saved_as}"
            if saved_as
            else "  To step through it, add --json FILE and run cwm replay FILE."
        )
    if closing := list(remarks(report)):
        lines += ["", *(f"  {remark}" for remark in closing)]
    return Text.assemble((verdict.upper(), _COLOURS.get(verdict, "bold")), "\n".join(map(one_line, lines)))


def matchup(report: Report) -> str:
    """The module, and what it was held against."""
    reference = report.game or report.trajectories
    return f"{report.module.name} {f'against {reference.name}' if reference else 'by itself'}"


def headline(finding: Finding) -> str:
    """What went wrong and when, in a line."""
    subject = "the module" if finding.function == "import" else finding.function
    message = finding.message.replace("\n", "\\n")
    if finding.function == "import" and finding.kind != "load":
        message += " on import"
    if finding.kind == "load" and finding.message.startswith("raises"):
        message += ", on import"
    if not finding.frames and not finding.actions:
        return f"{subject} {message}"
    when = f"after {count(len(finding.actions), 'move')}" if finding.actions else "at the start"
    if message.startswith("is wrong: "):
        return f"{subject} is wrong {when}: {message.removeprefix('is wrong: ')}"
    return f"{subject} {message}, {when}"


def finding_lines(report: Report, finding: Finding) -> Iterator[str]:
    yield f"  {headline(finding)}"
    if finding.deal is not None:
        yield f"    deal   {finding.deal}"
    if finding.actions:
        shown = [str(action) if isinstance(action, int) else repr(action) for action in finding.actions]
        if finding.imagined:
            shown.insert(finding.imagined.after, "(then, in a state that the planner imagined)")
        if len(shown) > _SHOWN_ACTIONS:
            shown[10:-6] = ["…"]
        yield f"    moves  {' '.join(shown)}"
    yield from (f"    {line}" for line in quoted(report, finding.lines[:_SHOWN_LINES]))


def quoted(report: Report, lines: list[int]) -> Iterator[str]:
    """Lines of the module, each after its file and number."""
    source = (report.module.source or "").split("\n")
    for line in lines:
        yield f"{report.module.name}:{line}   {''.join(source[line - 1 : line]).strip()[:120]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """A share, never rounded up to 100% or down to 0%."""
    digits = next((d for d in range(1, 9) if 0 < round(100 * share, d) < 100), 0)
    return f"{100 * share:.{digits + (1 < digits < 8 or share > 0.99) if digits else 0}f}%"


def at_most(bound: float) -> str:
    """A bound to two digits, rounded up."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(bound)):f}"


def spans(lines: list[int]) -> str:
    """Line numbers, with each run of them as a range."""
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _checks(report: Report) -> Iterator[str]:
    compared = report.game is not None
    rows = {
        "gate": _gate(report.gate, compared) if report.gate else None,
        "search": _search(report.search, compared) if report.search else None,
        "play": _play(report.play) if report.play else None,
        "hunt": _hunt(report.hunt) if report.hunt else None,
    }
    for name, row in rows.items():
        if row or name in report.not_run:
            first, *rest = row or [f"not run: {report.not_run[name]}"]
            yield f"  {name:<8} {first}"
            yield from (f"{'':11}{line}" for line in rest)


def _score(accuracy: Accuracy, noun: str) -> str:
    return f"{percent(accuracy.accuracy):<9} {accuracy.wrong:,} wrong of {count(accuracy.checked, noun)}"


def _gate(gate: Gate, compared: bool) -> Iterator[str]:
    recorded = gate.source == "trajectories"
    sort = "recorded game" if recorded else "random game"
    planned = f" and {count(gate.planner_games, 'planner game')}" if gate.planner_games else ""
    yield f"{_score(gate, 'transition')} in {count(gate.games - gate.planner_games, sort)}{planned}"
    if gate.wrong_views:
        yield f"{gate.wrong_views:,} of them wrong only in an observation or an inference"
    if gate.bound is not None:
        fault = "shows a fault" if compared or recorded else "breaks the contract"
        yield f"at 95%, the chance that a {sort} {fault} is under {at_most(gate.bound)}"
        if recorded:
            yield "(which holds only if the module's author never saw these games)"
    if gate.planner_bound is not None:
        empty = ", which is 1 or more and so says nothing" * (gate.planner_bound >= 1)
        yield f"for a planner's game the bound is {at_most(gate.planner_bound)}{empty}"


def _search(search: Search, compared: bool) -> Iterator[str]:
    yield f"{_score(search, 'position')} in {count(search.games, 'searched game')}"
    if search.wrong:
        tree, rollout = search.tree, search.rollout
        yield (
            f"wrong at least once in {count(search.wrong_games, 'game')}: {tree.wrong:,} of {tree.checked:,} "
            f"in trees, {rollout.wrong:,} of {rollout.checked:,} in rollouts"
        )
    if compared:
        bound = f"so at 95% the play cost is at most {at_most(search.mu_high)}"
        yield (
            f"a player is misled in μ = {search.mu:.2f} of self-play ({search.mu_tree:.2f} in trees), "
            + (bound if search.mu_high < 0.5 else "which does not bound the cost")
        )


def _play(play: Play) -> Iterator[str]:
    yield f"costs {play.cost:.3f} a game  {_limits(play.low, play.high)}" + f" at {play.confidence:.2%}" * (
        play.confidence != 0.95
    )
    results = f"{play.wins:,} won, {play.draws:,} drawn, {play.losses:,} lost"
    forfeits = f", {play.forfeits:,} forfeited" if play.forfeits else ""
    against = "" if play.design == "pairs" else ", against the true game's own results"
    yield f"{count(play.games, 'game')}: {results}{forfeits}{against}"
    if play.chips:
        yield f"in the game's own payoffs, {play.chips[0]:.3f}  {_limits(*play.chips[1:])}"
    if play.wilson and play.t:
        yield f"for comparison: Wilson {_limits(*play.wilson)}, t on pairs {_limits(*play.t)}"


def _limits(low: float, high: float) -> str:
    return f"[{low:.3f}, {high:.3f}]"


def _hunt(hunt: Hunt) -> Iterator[str]:
    if hunt.exhaustive and not hunt.wrong:
        states, transitions = count(hunt.states, "state"), count(hunt.transitions, "transition")
        yield f"no wrong move or result in all {states} and {transitions}"
    elif hunt.exhaustive:
        yield f"{hunt.wrong:,} wrong of the {count(hunt.transitions, 'transition')} that both sides can reach"
    else:
        positions = count(sum(hunt.checked.values()), "position")
        yield f"{hunt.wrong:,} wrong of {positions} in {count(hunt.games, 'game')}, random and steered"


def _miss_chance(gate: Gate, hunt: Hunt | None) -> Iterator[str]:
    games = count(gate.games - gate.planner_games, "game")
    if chances := gate.miss_chance or (hunt.gate_miss_chance if hunt else None):
        chance, low, high = (f"{value:.2g}" if value >= 1e-6 else "under 1e-06" for value in chances)
        limits = "" if low == high else f"  [{low}, {high}]"
        yield f"The chance that a gate of {games} misses this: {chance}{limits}"
    elif gate.bound is not None:
        yield f"The gate of {games} missed this. `cwm danger` measures how likely that was."


def remarks(report: Report) -> Iterator[str]:
    if report.gate and any(finding.kind != "knowledge" for finding in report.findings):
        yield from _miss_chance(report.gate, report.hunt)
    if report.engine.module == "python":
        yield f"Interpreted: {report.engine.reason}"
    if report.lines and report.lines.never_run:
        yield f"Lines that no check ran: {spans(report.lines.never_run)}"
    if report.lines and report.lines.search_only:
        yield f"Lines that the planner ran and the gate did not: {spans(report.lines.search_only)}"
    if report.unconfined:
        yield f"This system lacks some confinement: {'; '.join(report.unconfined)}"
    if report.verdict != "fail":
        yield from (f"Not checked: {reason}" for reason in report.not_checked.values())
    yield from (f"Note: {note}" for note in report.notes)
