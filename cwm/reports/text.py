"""A report as text for a terminal."""

import shlex
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rich.text import Text

from cwm.contract.settings import Settings
from cwm.reports.finding_text import finding_lines
from cwm.reports.model import Gate, Hunt, Odds, Play, Report, Search, Subject, Value
from cwm.reports.terms_text import assumptions
from cwm.reports.words import at_most, count, duration, labelled, one_line, percent, spans

BY_PROOF = "that follows from the proof"
_COLOURS = {"proved": "bold green", "pass": "bold green", "fail": "bold red"}


def render(
    report: Report,
    saved_as: Path | None = None,
    *,
    among_others: bool = False,
    patched_in: Path | None = None,
    verbose: bool = False,
    verdict: str | None = None,
) -> Text:
    """The findings, then a line for each check. `verbose` adds the statistics behind each line."""
    verdict = verdict or report.verdict
    paragraphs = [
        [f"  {line}" for line in assumptions(report.terms)],
        *(list(finding_lines(report, finding)) for finding in report.findings),
        [f"  {line}" for line in (report.ground, *stop_of(report))],
        list(_checks(report, verbose)),
        [f"  {remark}" for remark in remarks(report)],
    ]
    if report.findings and report.findings[0].frames:
        command = f"cwm replay {saved_as}" if saved_as else "add --json FILE, and run cwm replay FILE"
        command += f" --module {shlex.quote(report.module.spec)}" * among_others
        paragraphs.append([f"  Step through it: {command}"])
        if any(finding.edit for finding in report.findings):
            command = f"git apply {patched_in}" if patched_in else "add --patch FILE, and run git apply FILE"
            paragraphs[-1].append(f"  Make the edits: {command}")
    body = "\n\n".join("\n".join(map(one_line, lines)) for lines in paragraphs if lines)
    title = verdict.upper(), _COLOURS.get(verdict, "bold")
    return Text.assemble(title, f"  {one_line(matchup(report))}\n\n{body}")


def matchup(report: Report) -> str:
    """The module, and what it was held against."""
    reference = report.game or report.trajectories
    return f"{report.module.name} {f'against {reference.name}' if reference else 'by itself'}"


def stop_of(report: Report) -> Iterator[str]:
    if report.stopped_by:
        yield f"The check was stopped by {report.stopped_by}, so the verdict is only on what was done by then."


def plays(report: Report) -> list[Play]:
    """The play at each count of simulations, weakest first."""
    return report.plays or ([report.play] if report.play else [])


def inconclusive(play: Play, flag: str | None = None) -> Iterator[str]:
    """How to settle an interval that is too wide to mean anything, if this one is."""
    if play.inconclusive:
        precision, seconds = play.inconclusive
        flag = flag or f"--precision {precision:g}" + " in place of --play-games" * (play.interval == "fixed")
        yield f"inconclusive: {flag} would settle it, in about {duration(seconds)} of one core"


def strength(play: Play) -> str:
    if play.planner:
        return f"the strength of {play.planner}"
    return f"{count(play.simulations, 'simulation')} a move" if play.simulations else "an unknown strength"


def _checks(report: Report, verbose: bool) -> Iterator[str]:
    right = "are right" if report.game else "keep the contract"
    rows: dict[str, list[str]] = {name: [] for name in ("gate", "search", "play", "hunt", "value")}
    if report.odds:
        why = next(iter(report.not_run.values()), "")
        return labelled({"odds": [odds_text(report.odds)], "others": [f"not run: {why}"]}, 8)
    if gate := report.gate:
        rows["gate"] += [_gate(gate, right), *(_gate_details(gate) if verbose else ())]
    if report.search and report.search.by_proof:
        rows["search"] += [f"100%     of the positions that a planner can look at are right: {BY_PROOF}"]
    elif search := report.search:
        plies = report.settings.search_plies
        cut = f"  (games were cut after {count(plies, 'move')})" if plies else ""
        looked = f"{count(search.checked, 'position')} that the planner looked at"
        rows["search"] += [f"{percent(search.accuracy):<8} of the {looked} {right}{cut}"]
        rows["search"] += search_details(search, report.game is not None) if verbose else ()
    for play in plays(report):
        rows["play"] += [
            *_play(play, report.settings),
            *inconclusive(play),
            *(_play_details(play) if verbose and play.games else ()),
        ]
    if report.hunt:
        rows["hunt"] += [_hunt(report.hunt, failed=bool(report.findings))]
    if report.value:
        rows["value"] += [_value(report.value), value_extent(report.value)]
    not_run = {name: [f"not run: {why}"] for name, why in report.not_run.items()}
    return labelled({name: row or not_run.get(name, []) for name, row in rows.items()}, 8)


def odds_text(odds: Odds) -> str:
    ways = [f"{count(odds.exact_games, 'game')} worked out exactly"] * bool(odds.exact_games)
    ways += [f"{count(odds.sampled_games, 'random game')} on each side"] * bool(odds.sampled_games)
    extent = f"  ({' and '.join(ways)})" if ways else ""
    return f"whole games {'have other odds' if odds.differ else 'show no difference in their odds'}{extent}"


def _gate(gate: Gate, right: str) -> str:
    recorded = gate.source == "trajectories"
    sort = "recorded game" if recorded else "random game"
    games = count(gate.games - gate.planner_games, sort)
    games += f" and {count(gate.planner_games, 'planner game')}" if gate.planner_games else ""
    line = f"{percent(gate.accuracy):<8} of {count(gate.checked, 'move')} in {games} "
    line += "are right" if recorded else right
    if gate.bound is None:
        return line
    unseen = ", if the module's author never saw these" * recorded
    return f"{line}  (95%: under {at_most(100 * gate.bound)}% of {sort}s show a fault{unseen})"


def _gate_details(gate: Gate) -> Iterator[str]:
    yield f"{gate.wrong:,} wrong, in {gate.wrong_games:,} of {count(gate.games, 'game')}"
    if gate.wrong_views:
        yield f"{gate.wrong_views:,} of them wrong only in an observation or an inference"
    if gate.planner_bound is not None:
        empty = ", which is 1 or more and so says nothing" * (gate.planner_bound >= 1)
        yield f"at 95%, the chance that a planner's game shows a fault is under {at_most(gate.planner_bound)}{empty}"


def search_details(search: Search, compared: bool) -> Iterator[str]:
    tree, rollout = search.tree, search.rollout
    yield f"{percent(search.accuracy)} pools every visit to a position, in {count(search.games, 'game')}"
    yield f"wrong: {tree.wrong:,} of {tree.checked:,} in trees, {rollout.wrong:,} of {rollout.checked:,} in rollouts"
    for side, states in (("module", search.states_on_module), ("true game", search.states_on_game)):
        if states and states.states:
            trees = f"{count(states.states, 'distinct state')} in the trees of the planner on the {side}"
            yield f"{percent(states.accuracy)} by the paper's measure: {trees}"
    if compared:
        bound = f"so at 95% the play cost is at most {at_most(search.mu_high)}"
        bound = bound if search.mu_high < 0.5 else "which does not bound the cost"
        yield f"a player is misled in μ = {search.mu:.2f} of self-play ({search.mu_tree:.2f} in trees), {bound}"


def _points(share: float) -> str:
    """In 100 games."""
    return f"{100 * share:.{2 if 0 < abs(share) < 0.001 else 1}f}"


def _value(value: Value) -> str:
    return (
        f"value_function gains {_points(value.gain)} points in 100 games over rollouts  "
        f"(95%: {_points(value.low)} to {_points(value.high)}; "
        f"{count(value.simulations, 'simulation')} a move; {count(value.games, 'game')})"
    )


def value_extent(value: Value) -> str:
    where = f"all {count(value.checked, 'state')}" if value.exhaustive else count(value.checked, "position")
    return f"value_function keeps the contract in {where}"


def _play(play: Play, settings: Settings) -> Iterator[str]:
    """An estimate leads the line only where its interval shows that there is a cost."""
    if play.by_proof:
        yield f"costs exactly 0 points in 100 games, at {strength(play)}: {BY_PROOF}"
        return
    level, extent = f"{100 * play.confidence:g}%", f"{strength(play)}; {count(play.games, 'game')}"
    estimate, low, high = map(_points, (play.cost, play.low, play.high))
    if play.low > 0:
        yield f"costs {estimate} points in 100 games  ({level}: {low} to {high}; {extent})"
    else:
        yield f"costs between {low} and {high} points in 100 games  ({level}; the estimate is {estimate}; {extent})"
    if play.forfeits:
        yield f"a fault forfeited {play.forfeits:,} of those games"
    if play.chips:
        yield in_payoffs(play, settings)


def in_payoffs(play: Play, settings: Settings | None) -> str:
    assert play.chips
    cost, low, high = play.chips
    if low is not None and high is not None:
        return f"in the game's own payoffs, {cost:.3f} a game  ({100 * play.confidence:g}%: {low:.3f} to {high:.3f})"
    is_given = settings and settings.payoff_range
    why = (
        "no interval: it paid outside the range given"
        if is_given
        else "for an interval, give --payoff-range LOW,HIGH"
    )
    return f"in the game's own payoffs, about {cost:.3f} a game  ({why})"


def _play_details(play: Play) -> Iterator[str]:
    results = f"{play.wins:,} won, {play.draws:,} drawn, {play.losses:,} lost"
    against = "" if play.design == "pairs" else ", against the true game's own results"
    yield f"the play cost is {play.cost:.3f} a game {_limits(play.low, play.high)}: {results}{against}"
    if play.wilson and play.t:
        yield f"for comparison, at 95%: Wilson {_limits(*play.wilson)}, t on pairs {_limits(*play.t)}"


def _limits(low: float, high: float) -> str:
    return f"[{low:.3f}, {high:.3f}]"


def _hunt(hunt: Hunt, *, failed: bool) -> str:
    extent = f"{count(hunt.states, 'state')} and {count(hunt.transitions, 'move')}"
    if hunt.exhaustive and not hunt.wrong:
        return f"nothing {'else ' * failed}is wrong in all {extent}"
    if hunt.exhaustive:
        return f"{hunt.wrong:,} wrong, in all that both sides can reach: {extent}"
    positions = count(sum(hunt.checked.values()), "position")
    return f"{hunt.wrong:,} wrong of {positions} in {count(hunt.games, 'game')}, random and steered"


def _miss_chance(gate: Gate, hunt: Hunt | None) -> Iterator[str]:
    games = count(gate.games - gate.planner_games, "game")
    if chances := gate.miss_chance or (hunt.gate_miss_chance if hunt else None):
        chance, low, high = (f"{value:.2g}" if value >= 1e-6 else "under 1e-06" for value in chances)
        limits = "" if low == high else f"  (95%: {low} to {high})"
        yield f"The chance that a gate of {games} misses this: {chance}{limits}"
    elif gate.bound is not None:
        yield f"The gate of {games} missed this. `cwm danger` measures how likely that was."


def _by_file(module: Subject, lines: list[int]) -> str:
    return "; ".join(
        spans([number for _, number in places]) + f" of {file.name}" * bool(module.imports)
        for file, places in groupby(map(module.place, lines), lambda place: place[0])
    )


def remarks(report: Report) -> Iterator[str]:
    if report.gate and any(f.kind != "knowledge" and f.function != "value_function" for f in report.findings):
        yield from _miss_chance(report.gate, report.hunt)
    if report.engine.module == "python":
        yield f"Interpreted: {report.engine.reason}"
    if report.lines and report.lines.never_run:
        yield f"No check ran these lines: {_by_file(report.module, report.lines.never_run)}"
    if report.lines and report.lines.search_only:
        yield f"The planner ran these lines, and the gate did not: {_by_file(report.module, report.lines.search_only)}"
    if report.unconfined:
        yield f"This system lacks some confinement: {'; '.join(report.unconfined)}"
    if report.verdict != "fail":
        yield from (f"Not checked: {reason}" for reason in report.not_checked.values())
    yield from (f"Note: {note}" for note in report.notes)
