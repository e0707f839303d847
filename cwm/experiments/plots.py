"""Plots of the danger curve, of cost against simulations, and of an experiment's figures beside the paper's."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from msgspec.structs import astuple

from cwm.analysis import clopper_pearson, danger_curve
from cwm.experiments import text
from cwm.experiments.danger import DangerReport
from cwm.experiments.results import Panel, Result, Row
from cwm.reports.model import Report
from cwm.reports.plots import draw_costs, levels, mark_simulations
from cwm.reports.text import matchup, plays
from cwm.reports.words import one_line
from cwm.storage.outputs import Output
from cwm.storage.pictures import save

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def danger_plot(report: DangerReport, output: Output) -> None:
    """The curve with its band, and any gates that were run to fit it."""
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes, cost = figure.subplots(), report.play_cost
    sizes = np.unique(np.geomspace(1, float(report.curve[-1].games), 300).round())
    curve = danger_curve(cost, report.rarity, sizes.tolist())
    estimates, lows, highs = np.array(list(map(astuple, curve))).T
    axes.plot(sizes, estimates, color=_COLOURS[0], label="danger")
    if (lows < highs).any():
        axes.fill_between(sizes, lows, highs, color=_COLOURS[0], alpha=0.15, lw=0, label="95% interval")
    if fit := report.fit:
        shares = [astuple(clopper_pearson(passes, fit.gates)) for passes in fit.passes]
        harm, low, high = max(cost.estimate, 0) * np.array(shares).T
        label = f"cost × the share of {fit.gates} gates that passed (95%)"
        axes.errorbar(fit.sizes, harm, (harm - low, high - harm), fmt="o", color=_COLOURS[1], label=label)
    needed = "" if report.required_n is None else f", met at N = {text.figure(report.required_n)}"
    axes.axhline(report.target, color="grey", linestyle=":", label=f"target {report.target:g}{needed}")
    gate = report.gate_games
    axes.axvline(max(gate, 1), color="grey", linestyle="--", label=f"this gate, N = {gate:,}")
    axes.set(xscale="log", xlabel="random games in the gate, N")
    axes.set(ylabel="play cost × (1 − rarity)ᴺ", ylim=(0, None))
    simulations = text.simulations_of(report)
    strength = f"\nat {simulations:,} simulations a move" if simulations else ""
    axes.set_title(fill(one_line(text.danger_title(report)), 70) + strength, parse_math=False)
    _finish(axes)
    save(figure, output)


def strength_plot(reports: list[Report], output: Output) -> None:
    """Each module's play cost against the planner's simulations."""
    figure = Figure(figsize=(7, 4.5 + 0.2 * len(reports)), layout="constrained")
    axes, played = figure.subplots(), [play for report in reports for play in plays(report)]
    axes.axhline(0, color="grey", linewidth=0.8)
    shifts = np.geomspace(0.87, 1.15, len(reports) + 2)[1:-1]
    lines = [draw_costs(axes, plays(report), f"C{at}", shifts[at]) for at, report in enumerate(reports)]
    mark_simulations(axes, played)
    axes.set(xlabel="simulations a move", ylabel=f"play cost, in points a game ({levels(played)} intervals)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    names = [fill(one_line(matchup(report)), 80) for report in reports]
    for name in figure.legend(lines, names, loc="outside lower center", frameon=False).get_texts():
        name.set_parse_math(False)
    save(figure, output)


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
        _finish(axes)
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


def _finish(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, frameon=False)
