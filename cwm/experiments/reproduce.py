"""Choosing among the paper's experiments, and running one into a folder."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from cwm.contract.errors import CwmError
from cwm.experiments.paper import EXPERIMENTS
from cwm.experiments.plots import result_plot
from cwm.experiments.results import Result
from cwm.experiments.runs import Reproduction
from cwm.reports.sheets import sheet
from cwm.storage import kinds, pictures
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json


def chosen(names: Sequence[str]) -> list[str]:
    """The experiments with these names, or all of them for none."""
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise CwmError(f"there is no experiment {unknown[0]!r}: choose among {', '.join(EXPERIMENTS)}")
    return list(dict.fromkeys(names or EXPERIMENTS))


def outputs_of(name: str, folder: Path, picture: str) -> tuple[Output, Output, Output]:
    """An experiment's JSON, table and plot."""
    return (
        Output(folder / f"{name}.json", kinds.EXPERIMENT),
        Output(folder / f"{name}.csv", kinds.EXPERIMENT_TABLE),
        Output(folder / f"{name}.{picture}", pictures.EXPERIMENT_PLOT),
    )


def run(name: str, setup: Reproduction, folder: Path, picture: str = "png") -> Result:
    """Run an experiment, and write NAME.csv, NAME.json and its plot."""
    experiment = EXPERIMENTS[name]
    rows = list(experiment.rows(setup))
    quantities = [row.quantity for row in rows]
    rows.sort(key=lambda row: quantities.index(row.quantity))
    result = Result(
        name=name, title=experiment.title, case=experiment.case, quick=setup.quick, seed=setup.seed, rows=rows
    )
    json, table, plot = outputs_of(name, folder, picture)
    json.write(as_json(result))
    table.write(sheet(list(map(asdict, rows)), table.suffix))
    result_plot(result, experiment.panels, plot)
    return result
