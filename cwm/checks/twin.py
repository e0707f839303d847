"""The twin step as Python sees it: an engine whose states are pairs, with counts and suspects to collect."""

from functools import cached_property

import numpy as np

from cwm.checks import twin_step
from cwm.checks.pair import Pair
from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.native import call, entry
from cwm.contract.rules import State
from cwm.contract.trail import Path


@entry
def _step(step: int, context: int, state: int, action: int, answer: int, flags: int) -> int:
    return call(step, context, state, action, state, answer, flags)


class Twin:
    """A state is (the module's, the game's); the follower's is None once it has fallen out of step."""

    def __init__(self, pair: Pair, *, game_leads: bool = True, audit: bool = True) -> None:
        """With `audit`, every step also compares what a planner asks only at its root, or never."""
        self.pair, self.game_leads = pair, game_leads
        self.rules = pair.game if game_leads else pair.module
        self._engines = pair.module.engine, pair.game.engine
        self._offsets = 1, 1 + pair.module.engine.width
        self.width = self._offsets[1] + pair.game.engine.width
        self._audit = abi.AUDIT | abi.VIEWS * pair.same_views
        self.answer, self._echo = np.zeros((2, abi.ANSWER_WORDS), np.int64)
        self._rows, self._current = np.zeros((0, self.width), np.int64), np.zeros(self.width, np.int64)
        #: Positions compared, and wrong, by depth.
        self.by_depth = np.zeros((twin_step.DEPTHS, 2), np.int64)
        self._suspects = np.zeros(twin_step.SUSPECTS, twin_step.SUSPECT)
        self._paths = np.zeros((twin_step.SUSPECTS, pair.trail.limit + 2), np.int64)
        sides = zip(self._engines, self._offsets, strict=True)
        self._sides = np.array(
            [(e.step, e.context, 8 * at, self._echo.ctypes.data) for e, at in sides], twin_step.SIDE
        )
        memory = np.zeros(1, twin_step.TWIN)
        self.step, self.context = twin_step.twin_step.address, memory.ctypes.data
        #: The native record, with the running counts.
        self.record = memory[0]
        for name, value in {
            "module": self._sides[0:].ctypes.data,
            "game": self._sides[1:].ctypes.data,
            "game_leads": game_leads,
            "trail": pair.trail.words.ctypes.data,
            "flags": self._audit * audit,
            "players": len(pair.game.players),
            "same_layout": pair.same_layout,
            "solo": pair.solo,
            "pays_at_end": pair.solo and pair.same_layout,
            "factor": pair.payoff_map[0],
            "offset": pair.payoff_map[1],
            "by_depth": self.by_depth.ctypes.data,
            "suspects": self._suspects.ctypes.data,
            "paths": self._paths.ctypes.data,
            "path_words": self._paths.shape[1],
        }.items():
            self.record[name] = value

    def rows(self, count: int) -> Words:
        if len(self._rows) < count:
            self._rows = np.zeros((count, self.width), np.int64)
        return self._rows

    def put(self, state: tuple[State, State], row: Words) -> None:
        row[0] = all(side is not None for side in state)
        for engine, offset, side in zip(self._engines, self._offsets, state, strict=True):
            if side is not None:
                engine.put(side, row[offset:])

    def error(self) -> BaseException:
        return self.rules.engine.error()

    @cached_property
    def deals(self) -> Words:
        """Each deal as a twin state."""
        rows = np.zeros((len(self.pair.deals), self.width), np.int64)
        for deal, row in zip(self.pair.deals, rows, strict=True):
            self.put(deal, row)
        return rows

    def start(self, deal: int) -> tuple[State, State] | None:
        """Begin a game, and compare all of its first position. Gives the states, while they are in step."""
        self.put(self.pair.deals[deal], self._current)
        return self.move(Path(deal))

    def move(self, path: Path) -> tuple[State, State] | None:
        """Go on by the last step of a path, and compare all of the position."""
        self.pair.trail.follow(path)
        address, action = self._current.ctypes.data, path.steps[-1] if path.steps else abi.STAY
        _step(self.step, self.context, address, action, self.answer.ctypes.data, self._audit)
        if not self._current[0]:
            return None
        mine, truth = (e.get(address + 8 * at) for e, at in zip(self._engines, self._offsets, strict=True))
        return mine, truth

    def replay(self, path: Path) -> None:
        """Compare every position of a game that the referee allowed."""
        in_step = self.start(path.deal)
        for depth in range(len(path.steps)):
            in_step = in_step and self.move(Path(path.deal, path.steps[: depth + 1]))

    def counts(self) -> Words:
        """So far: the positions compared and wrong, then the same for those in a search tree."""
        return np.array([self.record[name] for name in ("checked", "wrong", "tree_checked", "tree_wrong")])

    def suspects(self) -> dict[Path, int]:
        """The shortest path to each sort of disagreement so far, with its aspect."""
        return {
            Path(int(suspect["deal"]), tuple(steps[: suspect["depth"]].tolist())): int(suspect["aspect"])
            for suspect, steps in zip(self._suspects, self._paths, strict=True)
            if suspect["aspect"]
        }
