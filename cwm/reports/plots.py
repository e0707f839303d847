"""The plots of a report, as SVG to put in a page, and what other plots share with them.

The SVG holds numbers and our own words, never a user's text.
"""

import io
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator
from msgspec.structs import astuple

from cwm.analysis import Interval, clopper_pearson, danger_curve
from cwm.reports.model import Gate, Play, Report
from cwm.reports.text import plays, strength
from cwm.reports.words import count

# Each is replaced with the page's variable of that name, so that the plots follow a dark scheme.
_COLOURS = {"muted": "#000001", "rule": "#000002", "accent": "#000003", "bad": "#000004", "doubt": "#000005"}
_MUTED, _RULE, _ACCENT, _BAD, _DOUBT = _COLOURS.values()
_COUNTS = EngFormatter(sep="")
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


class Plot(NamedTuple):
    """Where there is nothing to draw, the caption says why."""

    title: str
    caption: str
    svg: str | None = None


def plots(report: Report) -> Iterator[Plot]:
    is_played = report.play and not report.play.by_proof
    if is_played and report.plays[1:]:
        yield _by_strength(report.plays, in_payoffs=False)
        if any(play.chips for play in report.plays):
            yield _by_strength(report.plays, in_payoffs=True)
    if report.play and report.play.curve:
        yield _play_cost(plays(report)[-1])
    if is_played and report.gate and report.verdict != "proved":
        yield _danger(plays(report)[-1], report.gate)
    if any(check and check.by_depth for check in (report.gate, report.search)):
        yield _by_depth(report)


def draw_costs(axes: Axes, played: list[Play], colour: str, shift: float = 1, *, in_payoffs: bool) -> Artist:
    """Each cost with any interval, over the simulations. `shift` moves them aside, by a factor."""

    def figures(play: Play) -> tuple[float | None, ...]:
        is_in_games = not in_payoffs or play.by_proof  # 0 in either
        return (play.cost, play.low, play.high) if is_in_games else play.chips or (None,) * 3

    places = np.multiply([play.simulations or 1 for play in played], shift)
    cost, low, high = np.array(list(map(figures, played)), float).T  # None becomes NaN, which is not drawn
    axes.vlines(places, low, high, color=colour)
    return axes.plot(places, cost, "o-", color=colour, linewidth=1)[0]


def mark_simulations(axes: Axes, played: list[Play]) -> None:
    counts = sorted({play.simulations or 1 for play in played})
    axes.set(xscale="log", xticks=counts, xlim=(counts[0] / 1.6, counts[-1] * 1.6))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:,.0f}")


def levels(played: list[Play]) -> str:
    return " or ".join(f"{100 * level:g}%" for level in sorted({play.confidence for play in played}))


def _by_strength(played: list[Play], *, in_payoffs: bool) -> Plot:
    def draw(axes: Axes) -> None:
        axes.axhline(0, color=_MUTED, linewidth=0.8)
        draw_costs(axes, played, _ACCENT, in_payoffs=in_payoffs)
        mark_simulations(axes, played)

    caption = f"Each bar is a {levels(played)} interval. A weak planner can hide what a fault costs."
    if in_payoffs and not any(play.payoff_range for play in played):
        caption = "There are no intervals, since the payoffs have no known bounds."
    title = "The same in the game's own payoffs" if in_payoffs else "Cost by the planner's strength"
    return Plot(
        title, caption, _svg(draw, "simulations a move", f"{'payoff lost' if in_payoffs else 'cost'} a game")
    )


def _play_cost(play: Play) -> Plot:
    games, cost, low, high = np.array(play.curve).T

    def draw(axes: Axes) -> None:
        axes.axhline(0, color=_MUTED, linewidth=0.8)
        axes.fill_between(games, low, high, color=_ACCENT, alpha=0.18, linewidth=0)
        axes.plot(games, cost, color=_ACCENT)
        axes.plot([play.games] * 2, [play.low, play.high], color=_ACCENT, linewidth=2.5, clip_on=False)
        axes.plot(play.games, play.cost, "o", color=_ACCENT, clip_on=False)
        # The first games say nothing, and would squeeze the rest into a line.
        reach = 1.5 * max(play.high - play.low, 0.005)
        axes.set_ylim(max(min(play.low - reach, -reach / 3), -1), min(max(play.high, 0) + reach, 1))

    band = f"The band is a {levels([play])} confidence sequence, which holds at every point at once."
    caption = f"At {strength(play)}. {band} The bar is the result."
    return Plot("Play cost", caption, _svg(draw, "games played", "cost a game"))


def _danger(play: Play, gate: Gate) -> Plot:
    title = "Danger: the cost past a gate"
    if gate.source != "random" or gate.planner_games == gate.games or (gate.planner_games and gate.wrong):
        why = "it needs the fault's rarity in random games, which this gate does not give"
        return Plot(title, f"Not drawn: {why}.")
    sampled = gate.games - gate.planner_games
    rarity = clopper_pearson(gate.wrong_games, sampled)
    figures, unit = (play.cost, play.low, play.high), "danger"
    if play.chips and play.chips[1] is not None and play.chips[2] is not None:
        figures, unit = (play.chips[0], play.chips[1], play.chips[2]), "danger, in payoffs"
    cost = Interval(figures[0], min(figures), max(figures))
    largest = max(4 * sampled, 10 / (rarity.estimate or rarity.high))
    sizes = np.unique(np.geomspace(1, largest, 80).astype(int))
    estimate, low, high = np.array([astuple(each) for each in danger_curve(cost, rarity, sizes.tolist())]).T

    def draw(axes: Axes) -> None:
        axes.fill_between(sizes, low, high, color=_BAD, alpha=0.16, linewidth=0)
        line, style = (estimate, "-") if gate.wrong_games else (high, "--")
        axes.plot(sizes, line, style, color=_BAD)
        axes.axvline(sampled, color=_MUTED, linewidth=0.8, linestyle=":")
        axes.set(xscale="log", ylim=(0, 1.25 * max(high[0], 0.001)))
        axes.xaxis.set_minor_locator(NullLocator())
        label, upright = "this gate\N{NO-BREAK SPACE}", axes.get_xaxis_transform()
        axes.text(sampled, 0.98, label, color=_MUTED, ha="right", va="top", transform=upright)

    caption = (
        f"Play cost × (1 − rarity)ᴺ, with a fault in {gate.wrong_games:,} of {count(sampled, 'random game')}. "
        "The band joins two 95% intervals, so it holds at 90% or more."
        if gate.wrong_games
        else f"Only a bound: the gate saw nothing in {count(sampled, 'random game')}, so a fault may be too rare "
        f"for any gate. The danger is then at most the play cost's upper limit, {max(cost.high, 0):.3f}."
    )
    return Plot(title, f"At {strength(play)}. {caption}", _svg(draw, "N, the gate's random games", unit))


def _by_depth(report: Report) -> Plot:
    def draw(axes: Axes) -> None:
        for name, check, colour, style in (
            ("gate", report.gate, _ACCENT, "-"),
            ("search", report.search, _DOUBT, "--"),
        ):
            if check and check.by_depth:
                shares = [1 - at.wrong / at.checked if at.checked else math.nan for at in check.by_depth]
                marker = "." if len(shares) < 30 else ""
                axes.plot(shares, style, color=colour, label=name, marker=marker)
        lowest = min(axes.dataLim.y0, 0.99)
        axes.set_ylim(lowest - (1 - lowest) / 12, 1 + (1 - lowest) / 12)
        axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6) + 0:g}%")
        axes.legend(frameon=False, labelcolor=_MUTED)

    caption = "The share of positions that were right, by the number of moves that led to them."
    return Plot("Accuracy by depth", caption, _svg(draw, "moves made", "accuracy"))


def _svg(draw: Callable[[Axes], None], across: str, up: str) -> str:
    with mpl.rc_context(
        {"svg.fonttype": "none", "svg.hashsalt": "cwm", "font.size": 9, "text.usetex": False}
    ):
        figure = Figure(figsize=(3.6, 2.5))
        axes = figure.add_axes((0.22, 0.18, 0.75, 0.79))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
        draw(axes)
        axes.xaxis.set_major_formatter(_COUNTS)
        axes.set_xlabel(across, color=_MUTED)
        axes.set_ylabel(up, color=_MUTED)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, pad=5, labelcolor=_MUTED)
        axes.grid(axis="y", color=_RULE)
        axes.set_axisbelow(True)
        text = io.StringIO()
        figure.savefig(text, format="svg", transparent=True, metadata=_NO_METADATA)
    svg = text.getvalue()
    for name, colour in _COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return svg[svg.index("<svg") :]
