"""Choosing among the paper's experiments, and running one into a folder."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from cwm.contract.errors import CwmError
from cwm.experiments.paper import EXPERIMENTS
from cwm.experiments.plots import result_plot
from cwm.experiments.results import Result
from cwm.experiments.runs import Reproduction
from cwm.reports.sheets import write_sheet
from cwm.storage.reports import write_json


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
    result_plot(result, experiment.panels, folder / f"{name}.{picture}")
    return result
