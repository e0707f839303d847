"""Pearson's test of whether two samples are drawn with the same odds."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc


class Pearson(NamedTuple):
    statistic: float
    freedom: int

    @classmethod
    def of(cls, first: Counter[Hashable], second: Counter[Hashable]) -> "Pearson":
        table = np.array([[counts[sort] for sort in first | second] for counts in (first, second)], float)
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1)
        statistic = ((table - expected) ** 2 / np.maximum(expected, 1e-12)).sum()
        return cls(float(statistic), max(table.shape[1] - 1, 0))

    @classmethod
    def of_all(cls, tests: Sequence["Pearson"]) -> "Pearson":
        """One test for several that are independent."""
        return cls(sum(test.statistic for test in tests), sum(test.freedom for test in tests))

    @property
    def chance(self) -> float:
        """That equal odds would give samples as far apart."""
        return float(chdtrc(max(self.freedom, 1), self.statistic))
