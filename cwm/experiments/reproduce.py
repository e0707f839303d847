"""The list of the paper's experiments, and running one into a folder."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict

from cwm.contract.errors import CwmError
from cwm.contract.files import write_atomically
from cwm.experiments import paper
from cwm.experiments.plots import Panel, result_plot
from cwm.experiments.results import Result, Row
from cwm.experiments.runs import Reproduction
from cwm.reports.sheets import write_sheet
from cwm.reports.storage import write_json


class Experiment(NamedTuple):
    rows: Callable[[Reproduction], Iterator[Row]]
    title: str
    #: What a row's case is.
    case: str
    panels: Sequence[Panel]


EXPERIMENTS = {
    "headline": Experiment(
        paper.headline,
        "A module that lacks the rule at the cap, against the true game",
        "rules",
        [Panel("mean score", ["score"]), Panel("play cost", ["play cost"])],
    ),
    "caps": Experiment(
        paper.caps,
        "The danger law over the cap of army5x5a_material",
        "cap",
        [
            Panel("rarity", ["rarity"], log=True),
            Panel("play cost", ["play cost"]),
            Panel("danger at N = 40", ["danger at N = 40"]),
        ],
    ),
    "reach": Experiment(
        paper.reach,
        "How often random and competent play reach the cap",
        "cap",
        [Panel("share of games that last to the cap", ["random play", "planner"])],
    ),
    "tictactoe": Experiment(
        paper.tictactoe,
        "Tic-tac-toe against OpenSpiel's, by exhaustion",
        "kind",
        [Panel("number", ["compared", "wrong"])],
    ),
    "coverage": Experiment(
        paper.poker_coverage,
        "The random games that cover Kuhn and Leduc poker",
        "game",
        [
            Panel("games that suffice", ["loose_n", "tight_n", "least_n"], log=True),
            Panel("sets that the gate is expected to miss", ["miss_bound"], log=True),
        ],
    ),
    "raises": Experiment(
        paper.raises,
        "What 8,000 random games miss of the planner's play in Leduc",
        "raises",
        [
            Panel("information sets", ["all sets", "the planner's sets"]),
            Panel("share of visits on missed sets", ["visits missed"]),
        ],
    ),
    "equilibrium": Experiment(
        paper.equilibrium,
        "What the gate misses of equilibrium play",
        "game",
        [
            Panel("information sets", ["all sets", "the equilibrium's sets"]),
            Panel("share of visits on missed sets", ["visits missed"]),
        ],
    ),
    "beacon": Experiment(
        paper.beacon,
        "The flipped Beacon, which passes the gate and loses every game",
        "T",
        [
            Panel("rarity", ["rarity", "rarity by splitting"], log=True),
            Panel("after a gate of 2,000 games", ["miss chance", "danger"]),
        ],
    ),
    "masked": Experiment(
        paper.masked,
        "A module that hides nothing, on masked_tictactoe",
        "kind",
        [Panel("share that is right", ["accuracy"])],
    ),
}


def chosen(names: Sequence[str]) -> list[str]:
    """The experiments with these names, or all of them for none."""
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise CwmError(f"there is no experiment {unknown[0]!r}: choose among {', '.join(EXPERIMENTS)}")
    return list(dict.fromkeys(names or EXPERIMENTS))


def run(name: str, setup: Reproduction, folder: Path, picture: str = "png") -> Result:
    """Run an experiment, and write NAME.csv, NAME.json and its plot."""
    experiment = EXPERIMENTS[name]
    rows = list(experiment.rows(setup))
    quantities = [row.quantity for row in rows]
    rows.sort(key=lambda row: quantities.index(row.quantity))
    result = Result(
        name=name, title=experiment.title, case=experiment.case, quick=setup.quick, seed=setup.seed, rows=rows
    )
    write_json(folder / f"{name}.json", result)
    write_sheet(folder / f"{name}.csv", list(map(asdict, rows)))
    write_atomically(folder / f"{name}.{picture}", result_plot(result, experiment.panels, picture))
    return result
