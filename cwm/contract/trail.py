"""Where the work stands, kept in words that a parent process can still read when the worker is dead."""

import ctypes
from array import array
from mmap import mmap
from typing import NamedTuple

# The words of a trail.
CALLER = 0  # the side whose rules are being called; 0 between calls
FUNCTION = 1  # an index into FUNCTIONS
CALLS = 2  # the number of calls so far, so that a watcher can tell a long call from many
DEAL = 3
DEPTH = 4  # the number of steps
TREE = 5  # the depth at which the search left its tree for a rollout
LIMIT = 6  # the most steps that a game may take
ROLLOUTS = 7  # the meter: how many random games have been played out, and with how many moves
MOVES = 8
STEPS = 9

#: A step which says that the next one is no action, but an index into the states that the mover infers.
IMAGINE = 1 - 2**63

#: The exit status of a worker that has passed its memory limit.
OUT_OF_MEMORY = 113

FUNCTIONS = (
    *("import", "initial_state", "initial_states", "legal_actions", "apply_action", "is_terminal", "returns"),
    *("observation", "infer_states", "get_initial_state", "get_current_player", "get_legal_actions"),
    *("get_rewards", "get_observations", "get_player_name", "resample_history", "to_game"),
    *("get_chance_outcomes", "value_function", "choose"),
)


class Route(NamedTuple):
    """A way to a position: the index of a deal, and the codes of the actions."""

    deal: int = 0
    steps: tuple[int, ...] = ()

    def then(self, *steps: int) -> "Route":
        return Route(self.deal, self.steps + steps)


class Trail:
    """The route to the position that the rules are being asked about, and the call in progress."""

    def __init__(self, limit: int = 10_000, descriptor: int = -1) -> None:
        memory = mmap(descriptor, self.size(limit))
        self.limit = limit
        #: Where a sample game is cut short.
        self.sample_limit = limit
        #: The share of their usual size to which samples are cut, for rules that are very slow.
        self.patience = 1.0
        self.view = memoryview(memory).cast("q")
        #: Where native code finds the same words.
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        self.view[LIMIT] = limit

    def affordable(self, usual: int, least: int = 1) -> int:
        """How large a sample may be, given its usual size."""
        return max(int(usual * self.patience), least)

    @staticmethod
    def size(limit: int) -> int:
        """The bytes needed. A route can pass the limit by the two steps that imagine a state."""
        return 8 * (STEPS + limit + 2)

    def follow(self, route: Route) -> None:
        self.view[STEPS : STEPS + len(route.steps)] = array("q", route.steps)
        self.view[DEAL] = route.deal
        self.view[DEPTH] = self.view[TREE] = len(route.steps)

    def push(self, step: int) -> None:
        self.view[STEPS + self.view[DEPTH]] = step
        self.view[DEPTH] += 1

    @property
    def route(self) -> Route:
        return Route(self.view[DEAL], tuple(self.view[STEPS : STEPS + self.view[DEPTH]]))
