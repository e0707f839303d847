"""Counts of positions compared, in a form that adds up in constant memory."""

from collections import Counter
from itertools import zip_longest
from typing import Any

import numpy as np
from msgspec import Struct, field

from cwm.analysis import accuracy_interval
from cwm.compare.twin import Twin
from cwm.reports.model import Count


class Tally(Struct):
    #: Positions checked in a game, positions wrong in it, and the number of such games.
    games: list[tuple[int, int, int]] = field(default_factory=list)
    by_depth: list[tuple[int, int]] = field(default_factory=list)
    tree: tuple[int, int] = (0, 0)
    wrong_views: int = 0

    @classmethod
    def of(cls, twin: Twin, games: list[tuple[int, int]]) -> "Tally":
        """A twin's counts, given the positions checked and wrong in each of its games."""
        depths = twin.by_depth[: np.flatnonzero(twin.by_depth[:, 0]).max(initial=0) + 1]
        return cls(
            games=[(*game, count) for game, count in Counter(games).items()],
            by_depth=[(checked, wrong) for checked, wrong in depths.tolist()],
            tree=(int(twin.record["tree_checked"]), int(twin.record["tree_wrong"])),
            wrong_views=int(twin.record["wrong_views"]),
        )

    def __add__(self, other: "Tally") -> "Tally":
        depths = zip_longest(self.by_depth, other.by_depth, fillvalue=(0, 0))
        return Tally(
            games=[(*game, count) for game, count in (self._histogram() + other._histogram()).items()],
            by_depth=[(first[0] + second[0], first[1] + second[1]) for first, second in depths],
            tree=(self.tree[0] + other.tree[0], self.tree[1] + other.tree[1]),
            wrong_views=self.wrong_views + other.wrong_views,
        )

    @property
    def count(self) -> Count:
        return Count(sum(checked for checked, _ in self.by_depth), sum(wrong for _, wrong in self.by_depth))

    @property
    def wrong_games(self) -> int:
        return sum(count for _, wrong, count in self.games if wrong)

    def accuracy(self) -> dict[str, Any]:
        """The fields of an Accuracy. Some position must have been checked."""
        interval = accuracy_interval(dict(sorted(self._histogram().items())))
        return {
            "games": sum(count for _, _, count in self.games),
            "wrong_games": self.wrong_games,
            "checked": self.count.checked,
            "wrong": self.count.wrong,
            "accuracy": interval.estimate,
            "low": interval.low,
            "high": interval.high,
            "by_depth": [Count(*counts) for counts in self.by_depth],
        }

    def _histogram(self) -> Counter[tuple[int, int]]:
        return Counter({(checked, wrong): count for checked, wrong, count in self.games})
