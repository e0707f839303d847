"""Plots of the danger curve, of cost against simulations, and of an experiment's figures beside the paper's."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from msgspec.structs import astuple

from cwm.analysis import clopper_pearson
from cwm.experiments import text
from cwm.experiments.danger import DangerReport, past_a_gate
from cwm.experiments.results import Panel, Result, Row
from cwm.reports.model import Report
from cwm.reports.plots import draw_costs, levels, mark_simulations
from cwm.reports.terms_text import assumptions
from cwm.reports.text import matchup, plays
from cwm.reports.words import one_line
from cwm.storage.outputs import Output
from cwm.storage.pictures import save

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def danger_plot(reports: list[DangerReport], output: Output) -> None:
    """Each module's curve with its band, and below that in payoffs if there are stakes."""
    first, is_batch = reports[0], bool(reports[1:])
    figure, panels = _figure(len(reports), stakes=any(report.danger_in_payoffs for report in reports))
    sizes = np.unique(np.geomspace(1, max(float(each.curve[-1].games) for each in reports), 300).round())
    lines, names = list[Artist](), list[str]()
    for at, report in enumerate(reports):
        colour = f"C{at}" if is_batch else _COLOURS[0]
        chips = report.play.chips if report.play else None
        costs = [astuple(report.play_cost), *filter(None, [chips])]
        for axes, cost in zip(panels, costs, strict=False):
            points = [past_a_gate(cost, report.rarity, size) for size in sizes.tolist()]
            estimates, lows, highs = np.array(points, np.float64).T  # None becomes NaN, which is not drawn
            [line] = axes.plot(sizes, estimates, color=colour)
            axes.fill_between(sizes, lows, highs, color=colour, alpha=0.13, lw=0)
        lines.append(line)
        names.append(fill(one_line(report.module or ""), 80) if is_batch else "danger")
        _draw_fit(panels[0], report, colour if is_batch else _COLOURS[1], is_labelled=not is_batch)
    needed = "" if is_batch or first.required_n is None else f", met at N = {text.figure(first.required_n)}"
    panels[0].axhline(first.target, color="grey", linestyle=":", label=f"target {first.target:g}{needed}")
    for axes, unit in zip(panels, ("play cost × (1 − rarity)ᴺ", "in the game's own payoffs"), strict=False):
        gate = f"this gate, N = {first.gate_games:,}"
        axes.axvline(max(first.gate_games, 1), color="grey", linestyle="--", label=gate)
        axes.set(xscale="log", ylabel=unit, ylim=(0, None))
    panels[-1].set_xlabel("random games in the gate, N")
    panels[0].set_title(_danger_heading(reports), parse_math=False)
    marks, meanings = panels[0].get_legend_handles_labels()
    _legend_below(figure, lines + marks, names + meanings, columns=1 if is_batch else 2)
    save(figure, output)


def _danger_heading(reports: list[DangerReport]) -> str:
    counts = " or ".join(f"{each:,}" for each in sorted(set(filter(None, map(text.simulations_of, reports)))))
    has_bands = any(point.low < point.high for report in reports for point in report.curve)
    details = [f"at {counts} simulations a move"] * bool(counts) + ["bands are 95% intervals"] * has_bands
    return f"{fill(one_line(text.danger_title(reports)), 70)}\n{'; '.join(details)}".rstrip()


def _draw_fit(axes: Axes, report: DangerReport, colour: str, *, is_labelled: bool) -> None:
    if fit := report.fit:
        shares = [astuple(clopper_pearson(passes, fit.gates)) for passes in fit.passes]
        harm, low, high = max(report.play_cost.estimate, 0) * np.array(shares).T
        label = f"cost × the share of {fit.gates} gates that passed (95%)" * is_labelled
        axes.errorbar(fit.sizes, harm, (harm - low, high - harm), fmt="o", color=colour, label=label)


def strength_plot(reports: list[Report], output: Output) -> None:
    """Each module's play cost against the planner's simulations, and below that in payoffs if there are stakes."""
    played = [play for report in reports for play in plays(report)]
    figure, panels = _figure(len(reports), stakes=any(play.chips for play in played))
    shifts = np.geomspace(0.87, 1.15, len(reports) + 2)[1:-1]
    for axes, unit in zip(panels, ("play cost, in points a game", "in the game's own payoffs"), strict=False):
        axes.axhline(0, color="grey", linewidth=0.8)
        lines = [
            draw_costs(axes, plays(report), f"C{at}", shifts[at], in_payoffs=axes is not panels[0])
            for at, report in enumerate(reports)
        ]
        mark_simulations(axes, played)
        axes.set_ylabel(f"{unit}\n({levels(played)} intervals)")
    panels[-1].set_xlabel("simulations a move")
    _legend_below(figure, lines, [_named(report) for report in reports])
    save(figure, output)


def _named(report: Report) -> str:
    remarks = ["0 by proof"] * bool(report.play and report.play.by_proof)
    remarks += [f"stopped by {report.stopped_by}"] * bool(report.stopped_by)
    remarks += ["on fitted terms"] * bool(assumptions(report.terms))
    return fill(one_line(matchup(report)), 80) + f"\n({one_line('; '.join(remarks))})" * bool(remarks)


def _figure(modules: int, *, stakes: bool) -> tuple[Figure, list[Axes]]:
    """A panel, a second for any stakes, and room for a legend."""
    figure = Figure(figsize=(7, 4.5 + 0.2 * modules + 2.2 * stakes), layout="constrained")
    panels = list(figure.subplots(1 + stakes, squeeze=False, sharex=True)[:, 0])
    for axes in panels:
        _tidy(axes)
    return figure, panels


def _legend_below(figure: Figure, lines: Sequence[Artist], names: Sequence[str], columns: int = 1) -> None:
    for name in figure.legend(
        lines, names, loc="outside lower center", ncols=columns, frameon=False
    ).get_texts():
        name.set_parse_math(False)


def result_plot(result: Result, panels: Sequence[Panel], output: Output) -> None:
    """Ours are filled dots, and the paper's are hollow squares."""
    figure = Figure(figsize=(max(4.6 * len(panels), 6.4), 4.8), layout="constrained")
    figure.suptitle(result.title + " (quick mode)" * result.quick)
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        cases = list(dict.fromkeys(row.case for row in result.rows if row.quantity in panel.quantities))
        for index, quantity in enumerate(panel.quantities):
            rows = [row for row in result.rows if row.quantity == quantity]
            shift = 0.2 * (index - (len(panel.quantities) - 1) / 2)
            places = [cases.index(row.case) + shift for row in rows]
            _draw(axes, rows, places, _COLOURS[index], f"{quantity}, " * (len(panel.quantities) > 1))
        axes.set_xticks(range(len(cases)), [fill(case, 14) for case in cases])
        axes.set(title=panel.title, xlabel=result.case, xlim=(-0.5, len(cases) - 0.5))
        if panel.log:
            axes.set_yscale("log")
        else:
            axes.axhline(0, color="grey", linewidth=0.8)
        _tidy(axes)
        axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, frameon=False)
    save(figure, output)


def _draw(axes: Axes, rows: list[Row], places: list[float], colour: str, prefix: str) -> None:
    ours = [(row.ours, row.low, row.high) for row in rows]
    paper = [(row.paper, row.paper_low, row.paper_high) for row in rows]
    for name, values, shift, marker in (("ours", ours, -0.05, "o"), ("paper", paper, 0.05, "s")):
        middle, low, high = np.array(values, float).T  # None becomes NaN, which is not drawn
        if not np.isnan(middle).all():
            x, errors = np.add(places, shift), (middle - low, high - middle)
            face = colour if values is ours else "white"
            axes.errorbar(x, middle, errors, fmt=marker, color=colour, mfc=face, label=prefix + name)


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
