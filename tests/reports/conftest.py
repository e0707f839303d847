import copy

import pytest
from msgspec.structs import replace

import cwm
from cwm.api import task_for
from cwm.compare.authority import examine
from cwm.contract.settings import Settings
from cwm.contract.trail import Route
from cwm.reports.model import TreeStates
from cwm.storage.reports import read_reports
from support import MODULES, QUICK, ROOT, paired


@pytest.fixture(scope="package")
def _failed():
    return cwm.check(
        MODULES / "tictactoe__full_board_draw.py", "tictactoe", engine="python", **QUICK | {"hunt_games": 20}
    )


@pytest.fixture
def failed(_failed):
    """The report of a module that scores a win on the ninth move as a draw, at line 78."""
    return copy.deepcopy(_failed)


@pytest.fixture
def released():
    """A stored report that has none of the fields which later versions added."""
    return read_reports(ROOT / "tests" / "stored" / "report-1.json")[0]


@pytest.fixture
def graded(failed):
    """The failed report with made-up figures: play at two strengths, the weaker inconclusive, and a cut search."""
    weak = {"simulations": 20, "cost": -0.025, "low": -0.114, "high": 0.24, "inconclusive": (0.02, 400)}
    strong = {"simulations": 2000, "cost": 0.021, "low": 0.004, "high": 0.039, "inconclusive": None}
    failed.plays = [replace(failed.play, games=460, interval="sequence", **each) for each in (weak, strong)]
    failed.play, failed.settings = failed.plays[-1], replace(failed.settings, search_plies=6)
    failed.search.states_on_module, failed.search.states_on_game = TreeStates(1000, 20), TreeStates(500, 15)
    return failed


@pytest.fixture(scope="package")
def witness_of():
    """For a faulty sample module's label: a pair in this process, and the label's own witness."""
    pairs = {}

    def witness(label):
        task = task_for(MODULES / label["file"], label["game"], Settings(engine="python"))
        pair = pairs[task] = pairs.get(task) or paired(task)
        deal, actions = label["witness"].values()
        index = next(n for n, (_, true) in enumerate(pair.deals) if deal in (None, true["board"]))
        return pair, examine(pair, Route(index, tuple(actions)))

    return witness
