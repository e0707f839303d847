import copy
import dataclasses

import pytest

import cwm
from cwm import vetting
from cwm.api import task_for
from cwm.checks.bench import Bench
from cwm.checks.examine import examine
from cwm.contract.settings import Settings
from cwm.contract.trail import Path, Trail
from support import MODULES, QUICK


@pytest.fixture(scope="package", autouse=True)
def without_shrinking():
    """Shrinking an interpreted module's witness takes most of a small check, and nothing here needs it."""
    plan = vetting.plan
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vetting, "plan", lambda *given: dataclasses.replace(plan(*given), shrink_positions=0))
        yield


@pytest.fixture(scope="package")
def _failed(without_shrinking):
    return cwm.check(
        MODULES / "tictactoe__full_board_draw.py", "tictactoe", engine="python", **QUICK | {"hunt_games": 20}
    )


@pytest.fixture
def failed(_failed):
    """The report of a module that scores a win on the ninth move as a draw, at line 78."""
    return copy.deepcopy(_failed)


@pytest.fixture(scope="package")
def witness_of():
    """For a faulty sample module's label: a bench in this process, and the label's own witness."""
    benches = {}

    def witness(label):
        task = task_for(MODULES / label["file"], label["game"], Settings(engine="python"))
        bench, (deal, actions) = benches.setdefault(task, Bench(task, Trail())), label["witness"].values()
        index = next(n for n, (_, true) in enumerate(bench.pair.deals) if deal in (None, true["board"]))
        return bench, examine(bench.pair, Path(index, tuple(actions)))

    return witness
