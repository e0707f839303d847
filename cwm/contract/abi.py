"""The native form of rules: one function, which makes a move and describes the new position.

    step(context, source, action, target, answer, flags) -> status

Every argument and the result are 64-bit integers. `source` and `target` are addresses of states, and may be
equal. `answer` is the address of ANSWER_WORDS words. Compiled modules, tuned kernels and callbacks into CPython
all have this signature, so the planner cannot tell them apart.
"""

import ctypes
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cwm.contract.rules import CHANCE as CHANCE
from cwm.contract.rules import MAX_PLAYERS
from cwm.contract.rules import OVER as OVER

Words: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]
Step = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 7)

# The action that makes no move: it copies the state and describes it. A state that was written from outside
# gets this step first, which is when an engine fills in its private words.
STAY = -(2**63)

# Flags. Without any, a step asks only what a planner needs.
AUDIT = 1  # also the payoffs before the end, or zeros where the rules do not report them early
VIEWS = 2  # also each player's observation and inferred states, before the end
KEYED = 4  # the state's words must identify it, even where it has no board
EARLY = 8  # with AUDIT: also those of rules that need not report them
UNSORTED = 16  # a player's actions may be listed in any order; chance's stay ascending

# Statuses.
OK = 0
FAULT = 1

# The words of a state. The cells are a flat board or what a Codec writes, followed by all else its engine keeps.
HELD = 0  # not 0 where the state lives in CPython; under KEYED, a hash of what its cells leave out
PLAYER = 1
LENGTH = 2
CELLS = 3

# The words of an answer.
MOVER = 0  # the seat to move, counted from 0; or CHANCE or OVER
COUNT = 1  # the number of legal actions; 0 after the end
VIEW_COUNT = 2  # the number of view digests; written only under VIEWS
PAYOFFS = 3  # a float for each seat; written at the end, under AUDIT, and else by valued rules at a turn
# Ascending, repeats kept; then as many float weights at a chance node, or else the view digests.
ACTIONS = PAYOFFS + MAX_PLAYERS
ANSWER_WORDS = 1 << 18

DIGEST_FACTOR = 0x2545F4914F6CDD1D


def address_of(function: Any) -> int:
    """Where native code finds a ctypes function, such as a Step. Its owner must keep it alive."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def digest(viewer: int, mover: int, cells: Iterable[int]) -> int:
    """A view digest: of an observation if `mover` is 0, else of an inferred state with that current player.

    Viewers are 1 and 2. An answer lists the digests in any order, and may repeat them.
    """
    value = (4 * viewer + mover) * DIGEST_FACTOR
    for cell in cells:
        value = ((value + cell) * DIGEST_FACTOR + 1) & (2**64 - 1)
        value ^= value >> 29
    return value - 2**64 if value >= 2**63 else value
