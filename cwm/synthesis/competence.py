"""Competence-based evaluation: a model is competent only if it succeeds at every size, in every wording."""

from collections.abc import Callable
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from cwm import games
from cwm.analysis import Interval, clopper_pearson
from cwm.contract.errors import CwmError
from cwm.contract.streams import stream
from cwm.synthesis.ledger import FORMAT, Ledger, Usage
from cwm.synthesis.models import Model
from cwm.synthesis.referee import Referee
from cwm.synthesis.refinement import Recipe, Refinement
from cwm.synthesis.wordings import WORDINGS

SIZES = {
    "mnk": ("3,3,3", "4,4,3", "6,6,4", "9,9,5"),
    "connect4": ("4,4", "6,7", "8,9"),
    "trike": ("3", "6", "9"),
    "beacon": ("2", "8", "32"),
}


class Cell(Struct, kw_only=True):
    """The syntheses of one game in one wording. With no trial, it has no rate."""

    game: str
    wording: str
    trials: int = 0
    accepted: int = 0
    rate: Interval | None = None
    #: Why the first trial that failed did.
    problem: str | None = None


class Grid(Struct, kw_only=True):
    format: int = FORMAT
    model: str
    #: None where nothing failed, but not every trial was run.
    competent: bool | None = None
    #: The trials that each cell is due.
    trials: int
    cells: list[Cell]
    #: For each family that fails somewhere, its first failing cell, from the smallest game up.
    first_breaks: list[Cell] = []
    recipe: Recipe
    usage: Usage


def lay_out(names: list[str], wordings: list[str]) -> list[Cell]:
    """The cells, each family's smallest game first. A bare name stands for all its default sizes."""
    specs = [spec for name in names for spec in [f"{name}({size})" for size in SIZES.get(name, ())] or [name]]
    found = list(dict.fromkeys(map(games.find, specs)))
    if strangers := [game.name for game in found if game.name not in SIZES]:
        raise CwmError(f"{strangers[0]} is not on the grid. Choose among {', '.join(SIZES)}")
    if not wordings or set(wordings) - WORDINGS.keys():
        raise CwmError(f"bad wordings {','.join(wordings)!r}: choose among {', '.join(WORDINGS)}")
    found.sort(key=_size)
    return [Cell(game=_in_full(game), wording=way) for game, way in product(found, dict.fromkeys(wordings))]


def _size(game: games.Game) -> tuple[int, ...]:
    parameters = (getattr(game, parameter.name) for parameter in game.parameters())
    return list(SIZES).index(game.name), len(game.initial_state()["board"]), *parameters


def _in_full(game: games.Game) -> str:
    return f"{game.name}({','.join(f'{p.name}={getattr(game, p.name)}' for p in game.parameters())})"


def fill(grid: Grid, model: Model, ledger: Ledger, jobs: int | None, watch: Callable[[Cell], None]) -> None:
    """Run the trials, as far as the budget goes. A trial has the same sample games in every wording."""
    referees = {cell.game: Referee(cell.game, grid.recipe.seed, jobs) for cell in grid.cells}
    for cell, trial in product(grid.cells, range(grid.trials)):
        rules = WORDINGS[cell.wording](games.find(cell.game).text())
        recipe = replace(grid.recipe, seed=stream(grid.recipe.seed, "trial", trial))
        result = Refinement(model, ledger, referees[cell.game], rules, recipe).run()
        if result.outcome == "budget":
            return
        cell.trials += 1
        cell.accepted += result.outcome == "accepted"
        cell.rate = clopper_pearson(cell.accepted, cell.trials)
        if result.outcome != "accepted":
            grid.competent = False
            problem = result.best.findings[0] if result.best else "no reply held a module"
            cell.problem = cell.problem or problem
            if all(_family(cell) != _family(other) for other in grid.first_breaks):
                grid.first_breaks.append(cell)
        watch(cell)
    grid.competent = not grid.first_breaks


def _family(cell: Cell) -> str:
    return cell.game.partition("(")[0]
