"""The results of `cwm danger` and `cwm coverage` as text for a terminal, and as rows of a table."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import asdict, astuple

from cwm.analysis import Interval, any_strategy_bound
from cwm.experiments.coverage import CoverageReport
from cwm.experiments.danger import DangerReport, Figures, GateFit, Point, past_a_gate
from cwm.experiments.equilibrium import Equilibrium
from cwm.reports.cells import SheetRow, with_limits
from cwm.reports.terms_text import assumptions, fitted_terms
from cwm.reports.text import in_payoffs, inconclusive
from cwm.reports.words import aligned, count, labelled, one_line

_SHOWN_POINTS = 10
_LEVELS = "Measured rarity and cost have 97.5% intervals, which give danger a 95% one."


def figure(value: float, digits: int = 3) -> str:
    """A count in full while it is short, and anything else to some significant digits."""
    if abs(value) >= 1e15:
        return f"{Decimal(value):.{digits - 1}e}"
    whole = isinstance(value, int) or abs(value) >= 10**digits
    return f"{round(value):,}" if whole else f"{value:.{digits}g}"


def _interval(value: Interval | Point) -> str:
    return _figures((value.estimate, value.low, value.high))


def _figures(figures: Figures) -> str:
    estimate, low, high = figures
    if low is None or high is None:
        return f"about {figure(estimate)}"
    return figure(estimate) + f"  [{figure(low)}, {figure(high)}]" * (low != high)


def danger_title(reports: list[DangerReport]) -> str:
    subject = count(len(reports), "module") if reports[1:] else reports[0].module
    return f"{subject} against {reports[0].game}" if subject else "The danger law"


def simulations_of(report: DangerReport) -> int | None:
    """Those at which the cost was measured, unless it was given."""
    return report.settings.simulations if report.play and report.settings else None


def danger_rows(report: DangerReport, *, whole_curve: bool) -> list[SheetRow]:
    """A row for each size of gate on the curve, or else for the size that was asked about."""
    chips = report.play.chips if report.play else None
    return [
        {"module": report.module, "game": report.game, "gate_games": point.games}
        | with_limits("danger", astuple(point)[1:])
        | with_limits("rarity", astuple(report.rarity))
        | with_limits("cost", astuple(report.play_cost))
        | {"simulations": simulations_of(report), "required_n": report.required_n}
        | with_limits("payoff_danger", chips and past_a_gate(chips, report.rarity, point.games))
        | with_limits("payoff_cost", chips)
        | {
            "exploitability": report.equilibrium.exploitability if report.equilibrium else None,
            "assumed": "; ".join(fitted_terms(report.terms)) or None,
            "target_danger": report.target,
            "intervals": "95% for danger, 97.5% for what it is made of" if report.play else None,
        }
        for point in report.curve
        if whole_curve or point.games == report.gate_games
    ]


def render_dangers(reports: list[DangerReport]) -> str:
    """Several modules as one table, in the order given."""
    first, lines = reports[0], [danger_title(reports), ""]
    rows = [["module", "rarity", "play cost", "danger", f"gate for {first.target:g}"]]
    for report in reports:
        needed = "none certified" if report.required_n is None else figure(report.required_n)
        rows.append(
            [
                one_line(report.module or ""),
                *map(_interval, (report.rarity, report.play_cost, report.danger)),
                needed,
            ]
        )
        if report.play and report.play.chips and report.danger_in_payoffs:
            rows.append(
                [
                    "  in the game's own payoffs",
                    "",
                    *map(_figures, (report.play.chips, report.danger_in_payoffs)),
                    "",
                ]
            )
        if report.equilibrium:
            rows.append(["  exploitability", "", figure(report.equilibrium.exploitability), "", ""])
    lines += [f"  {line}" for line in aligned(rows)]
    lines += ["", f"  Danger is after a gate of {count(first.gate_games, 'game')}. {_LEVELS}"]
    for report in reports:
        remarks = (
            *assumptions(report.terms),
            *(f"Its cost is {line}" for line in _inconclusive(report)),
            *report.notes,
        )
        lines += [one_line(f"  {report.module}: {remark}") for remark in remarks]
    return "\n".join(lines)


def _cost(report: DangerReport) -> Iterator[str]:
    play, cost = report.play, _interval(report.play_cost)
    if play is None:
        yield f"{cost}  given"
        return
    yield f"{cost}  in {count(play.games, 'game')} at {simulations_of(report)} simulations a move"
    yield from _inconclusive(report)
    if play.chips:
        yield in_payoffs(play, report.settings)


def _inconclusive(report: DangerReport) -> Iterator[str]:
    if (play := report.play) and play.inconclusive:
        games = play.games * ((play.high - play.low) / (2 * play.inconclusive[0])) ** 2
        yield from inconclusive(play, f"--play-games {math.ceil(games / 100) * 100}")


def render_danger(report: DangerReport) -> str:
    rows: dict[str, Iterable[str]] = {
        "rarity": [f"{_interval(report.rarity)}  {_rarity_source(report)}"],
        "play cost": _cost(report),
        "danger": _danger(report),
        "equilibrium": _equilibrium(report.equilibrium) if report.equilibrium else [],
        "fit": _fit(report.fit) if report.fit else [],
    }
    assumed = [f"  {one_line(line)}" for line in assumptions(report.terms)]
    lines = [danger_title([report]), "", *assumed, *[""] * bool(assumed), *labelled(rows, 12)]
    if report.rarity.high:
        shown = [report.curve[0], *report.curve[1:][-_SHOWN_POINTS:]]
        lines += ["", *(f"  {line}" for line in aligned(list(_curve(report, shown))))]
    if report.danger.low < report.danger.high:
        lines += ["", f"  {_LEVELS}"]
    return "\n".join([*lines, *(f"  {note}" for note in report.notes)])


def _danger(report: DangerReport) -> Iterator[str]:
    yield f"{_interval(report.danger)}  after a gate of {count(report.gate_games, 'game')}"
    if report.danger_in_payoffs:
        yield f"in the game's own payoffs, {_figures(report.danger_in_payoffs)}"
    yield _needed(report)


def _curve(report: DangerReport, points: list[Point]) -> Iterator[list[str]]:
    stakes = [report.play.chips] if report.play and report.play.chips else []
    yield [f"{'games':>12}", "danger", *["in the game's own payoffs"] * len(stakes)]
    for point in points:
        in_stakes = (_figures(past_a_gate(chips, report.rarity, point.games)) for chips in stakes)
        yield [f"{figure(point.games):>12}", _interval(point), *in_stakes]


def _rarity_source(report: DangerReport) -> str:
    sampled = f"{report.rarity_hits:,} of {count(report.rarity_games, 'random game')}"
    return {
        "enumeration": "exactly, by enumeration",
        "splitting": "by splitting" + f", where {sampled} showed it" * bool(report.rarity_games),
    }.get(report.rarity_by, f"from {sampled}" if report.rarity_games else "given")


def _needed(report: DangerReport) -> str:
    also = ", in payoffs too as a share of their range" * bool(report.danger_in_payoffs)
    if report.required_n == 0:
        return f"it is under {report.target:g} without any gate{also}"
    if report.required_n is not None:
        return f"a gate of {figure(report.required_n)} brings it under {report.target:g}{also}"
    if report.play and report.play.most_cost == math.inf:
        return (
            f"the payoffs have no known bounds, so no gate is certified to bring it under {report.target:g}"
        )
    if report.rarity_by == "enumeration" and not report.rarity.high:
        return "no random game can show a fault, so a bigger gate changes nothing"
    return f"the rarity may be 0, so no gate is certified to bring it under {report.target:g}"


def _equilibrium(found: Equilibrium) -> Iterator[str]:
    yield f"{found.exploitability:.4f}  is what a best response wins from the module's, in the true game"
    yield f"{found.game_exploitability:.4f}  from the game's own. Neither uses the rules' inference"
    if found.unknown_sets or found.illegal_sets:
        lacking = f"no move in {found.unknown_sets:,}, and an illegal one in {found.illegal_sets:,}"
        yield f"of the game's {count(found.info_sets, 'set')}, the module's has {lacking}"


def _fit(fit: GateFit) -> Iterator[str]:
    passes = (f"{passed} at N = {size:,}" for size, passed in zip(fit.sizes, fit.passes, strict=True))
    yield f"passes in {fit.gates} gates: {', '.join(passes)}"
    verdict = "against the law" if fit.p_value < 0.05 else "consistent with the law"
    yield f"rarity {_interval(fit.rarity)}; deviance {fit.deviance:.2f}, p = {fit.p_value:.2g}, {verdict}"


def coverage_rows(report: CoverageReport) -> list[SheetRow]:
    """One row, with the figures of the JSON."""
    row = {name: value for name, value in asdict(report).items() if name not in ("format", "sampled")}
    return [row | {"perfect_recall": "yes" if report.perfect_recall else "no"}]


def render_coverage(report: CoverageReport) -> str:
    if report.too_big:
        lines = [f"{report.game} is {report.too_big}"]
    else:
        keyed = "with perfect recall" if report.perfect_recall else "keyed by observation"
        reached = "" if report.over == "all" else f" that the {report.over} reaches"
        lines = [f"{report.game} has {count(report.info_sets or 0, 'information set')}{reached}, {keyed}", ""]
        lines += [*_advice(report), *labelled(_coverage_lines(report), 12)]
    clean = f"  With δ = {report.delta:g}, a clean gate of {report.games:,} bounds the chance of a fault in a game of"
    bounds = {
        "random play": [f"{figure(report.gate_bound, 5)}, or {figure(report.error_mass, 5)} as ln(1/δ)/N"],
        "any strategy": [_any_strategy(report)],
    }
    return "\n".join([*lines, "", clean, *labelled(bounds, 12)])


def _advice(report: CoverageReport) -> Iterator[str]:
    if least := report.least_n:
        chance = f"{100 * (1 - report.delta):g}%"
        yield f"  Use N = {figure(least)}: so many random games meet every set, with a chance of {chance} or more."
        enough = "enough" if report.games >= least else "too small for that"
        yield f"  A gate of {report.games:,} is {enough}. The loose and the tight N are cruder bounds on the same."
        yield ""


def _coverage_lines(report: CoverageReport) -> dict[str, Iterable[str]]:
    constants = f"b = {report.branching}, d = {report.depth}, p = 1/{figure(1 / (report.min_deal or 1))}"
    rows = {
        "least reach": (report.min_reach, f"1 in {figure(1 / (report.min_reach or 1))} random games"),
        "loose N": (report.loose_n, f"b^d ln(sets/δ) / p, with {constants}"),
        "tight N": (report.tight_n, "ln(sets/δ) / least reach"),
        "least N": (report.least_n, f"the fewest games with a miss bound of {report.delta:g}"),
        "miss bound": (
            report.miss_bound,
            f"the expected number of sets that a gate of {report.games:,} misses",
        ),
        "missed share": (report.missed_share, f"of the {report.over}'s visits fall on those sets"),
    }
    return {
        name: [f"{figure(value, 5):<11} {meaning}"]
        for name, (value, meaning) in rows.items()
        if value is not None
    }


def _any_strategy(report: CoverageReport) -> str:
    if report.any_strategy_bound is not None:
        empty = ", which is 1 or more and so says nothing" * (report.any_strategy_bound >= 1)
        return f"{figure(report.any_strategy_bound, 5)}, as b^h times that with h = {report.horizon}{empty}"
    if report.sampled is None:
        return "no bound: games can be of any length"
    branching, horizon = report.sampled.branching, report.sampled.horizon
    least = any_strategy_bound(report.games, branching, horizon, report.delta)
    outcome = "it is 1 or more and says nothing" if least >= 1 else "it is not known"
    return f"b^h times that; b is at least {branching} and h at least {horizon}, so {outcome}"
