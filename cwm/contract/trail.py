"""Where the work stands, kept in words that a parent process can still read when the worker is dead."""

from array import array
from mmap import mmap
from typing import NamedTuple

import numpy as np

from cwm.contract.abi import STAY

# The words of a trail.
CALLER = 0  # which of the rules is being called, counted from 1; 0 between calls
FUNCTION = 1  # an index into FUNCTIONS
CALLS = 2  # the number of calls so far, so that a watcher can tell a long call from many
DEAL = 3
DEPTH = 4  # the number of steps
TREE = 5  # the depth at which the search left its tree for a rollout
LIMIT = 6  # the most steps that a game may take
STEPS = 7

#: A step which says that the next one is no action, but an index into the states that the mover infers.
IMAGINE = STAY + 1

#: The exit status of a worker that has passed its memory limit.
OUT_OF_MEMORY = 113

FUNCTIONS = (
    *("import", "initial_state", "initial_states", "legal_actions", "apply_action", "is_terminal", "returns"),
    *("observation", "infer_states", "get_initial_state", "get_current_player", "get_legal_actions"),
    *("get_rewards", "get_observations", "get_player_name", "resample_history", "to_game"),
)


class Path(NamedTuple):
    """A way to a position: the index of a deal, and the codes of the actions."""

    deal: int = 0
    steps: tuple[int, ...] = ()

    def then(self, *steps: int) -> "Path":
        return Path(self.deal, self.steps + steps)


class Trail:
    """The path to the position that the rules are being asked about, and the call in progress."""

    def __init__(self, limit: int = 10_000, descriptor: int = -1) -> None:
        memory = mmap(descriptor, self.size(limit))
        self.limit = limit
        #: Where a sample game is cut short.
        self.sample_limit = limit
        self.words = np.frombuffer(memory, np.int64)
        #: The same words, quicker to use from Python.
        self.view = memoryview(memory).cast("q")
        self.view[LIMIT] = limit

    @staticmethod
    def size(limit: int) -> int:
        """The bytes needed. A path can pass the limit by the two steps that imagine a state."""
        return 8 * (STEPS + limit + 2)

    def follow(self, path: Path) -> None:
        self.view[STEPS : STEPS + len(path.steps)] = array("q", path.steps)
        self.view[DEAL] = path.deal
        self.view[DEPTH] = self.view[TREE] = len(path.steps)

    def push(self, step: int) -> None:
        self.view[STEPS + self.view[DEPTH]] = step
        self.view[DEPTH] += 1

    @property
    def path(self) -> Path:
        return Path(self.view[DEAL], tuple(self.view[STEPS : STEPS + self.view[DEPTH]]))
