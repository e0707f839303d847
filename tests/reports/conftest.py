import copy
import dataclasses

import pytest

import cwm
from cwm.api import task_for
from cwm.compare.authority import examine
from cwm.contract.settings import Settings
from cwm.contract.trail import Route, Trail
from cwm.pairing.pair import Amendments, pair_up
from cwm.running import run
from support import MODULES, QUICK


@pytest.fixture(scope="package", autouse=True)
def without_shrinking():
    """Shrinking an interpreted module's witness takes most of a small check, and nothing here needs it."""
    plan = run.plan
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "plan", lambda *given: dataclasses.replace(plan(*given), shrink_positions=0))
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
    """For a faulty sample module's label: a pair in this process, and the label's own witness."""
    pairs = {}

    def witness(label):
        task = task_for(MODULES / label["file"], label["game"], Settings(engine="python"))
        pair = pairs[task] = pairs.get(task) or pair_up(task, Trail(), Amendments())
        deal, actions = label["witness"].values()
        index = next(n for n, (_, true) in enumerate(pair.deals) if deal in (None, true["board"]))
        return pair, examine(pair, Route(index, tuple(actions)))

    return witness
