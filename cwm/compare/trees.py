"""The paper's measure of a search: each distinct state in the planner's trees, with every legal action tried there."""

from typing import Any

import numpy as np
from msgspec import Struct, field
from numba import carray

from cwm.compare.twin import Twin
from cwm.compare.twin_step import FAULTED, OTHER_STATE, enter, twin_at
from cwm.contract.abi import ACTIONS, COUNT, KEYED, OK
from cwm.contract.native import call, helper, pointer, step_function, words
from cwm.contract.trail import DEPTH, MOVES, TREE
from cwm.planners.playout import move

#: The most states that one job keeps.
_MOST_STATES = 1 << 17
#: The steps that trying actions may take beyond those of the search itself.
_SPARE_STEPS = 20_000

_RECORD = np.dtype(
    [(name, "i8") for name in ("step", "twin", "tries", "row", "answer", "table", "wrong", "states")]
)


class States(Struct):
    """By their hashes, so that those of several jobs can be joined."""

    met: set[int] = field(default_factory=set)
    wrong: set[int] = field(default_factory=set)

    def __add__(self, other: "States") -> "States":
        return States(self.met | other.met, self.wrong | other.wrong)


@helper
def _has_wrong_move(own: Any, state: int, answer: int) -> bool:
    """Whether some legal action fails or, in the same layout, gives another state."""
    tries, wrong = twin_at(own.tries), False
    for index in range(words(answer)[COUNT]):
        depth = words(tries.trail)[DEPTH]
        move(own.step, own.tries, state, words(answer)[ACTIONS + index], own.row, own.answer, tries.trail)
        words(tries.trail)[DEPTH] = depth
        wrong |= tries.aspect == FAULTED or tries.aspect == OTHER_STATE
    words(tries.trail)[MOVES] += words(answer)[COUNT]
    return wrong


@step_function
def _tree_step(context: int, source: int, action: int, target: int, answer: int, flags: int) -> int:
    own = carray(pointer(context), 1, _RECORD)[0]
    twin = twin_at(own.twin)
    counted = words(source)[0] and words(twin.trail)[DEPTH] <= words(twin.trail)[TREE]
    status = call(own.step, own.twin, source, action, target, answer, flags | (KEYED if counted else 0))
    affordable = own.states < _MOST_STATES and twin_at(own.tries).checked < twin.checked // 2 + _SPARE_STEPS
    if counted and status == OK and affordable:
        slot, new = enter(
            words(own.table), 4 * _MOST_STATES, own.twin, target, twin.game_leads, not twin.game_leads
        )
        if new:
            own.states += 1
            words(own.wrong)[slot // 2] = twin.aspect != 0 or _has_wrong_move(own, target, answer)
    return status


class TreeTwin:
    """Stands in for a twin in a search, and looks at each new state of a tree as it is reached."""

    def __init__(self, twin: Twin) -> None:
        self.rules, self.answer = twin.rules, twin.answer
        self.rows, self.put, self.error = twin.rows, twin.put, twin.error
        #: The twin on which the actions are tried, so that they stay out of the search's own counts.
        self.tries = Twin(twin.pair, game_leads=twin.game_leads, audit=False)
        self._table, self._wrong = np.zeros(4 * _MOST_STATES, np.int64), np.zeros(2 * _MOST_STATES, np.int64)
        arrays = (self.tries.rows(1), self.tries.answer, self._table, self._wrong)
        self._record = np.array(
            [(twin.step, twin.context, self.tries.context, *(a.ctypes.data for a in arrays), 0)], _RECORD
        )
        self.step, self.context = _tree_step.address, self._record.ctypes.data

    def states(self) -> States:
        hashes = self._table[::2]
        return States(set(hashes[hashes != 0].tolist()), set(hashes[self._wrong != 0].tolist()))
