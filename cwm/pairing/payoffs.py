"""Finding the scale on which a module pays."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from math import isclose
from typing import NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import Rules, State
from cwm.contract.trail import Route

#: Payoffs this close are equal: the same sum can be taken in another order.
TOLERANCE = 1e-9
#: The share of the sample payoffs that another scale must fit.
_MOST_FIT = 0.7


class Scale(NamedTuple):
    """The game's final payoffs are `factor` times the module's, plus `offset`."""

    factor: float = 1.0
    offset: float = 0.0

    def agree(self, mine: Iterable[float], true: Iterable[float], *, over: bool = True) -> bool:
        return all(
            abs(self.factor * got + self.offset * over - expected) <= TOLERANCE * (1 + abs(expected))
            for got, expected in zip(mine, true, strict=True)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        note = f"Final payoffs are on another scale: the game's are {self.factor:g} × the module's {self.offset:+g}."
        return (note,) * (self != Scale())


def fit_scale(module: Rules, game: Rules, deals: list[tuple[State, State]]) -> tuple[Scale, float]:
    """The increasing scale that the game's sample games show, and the share of their payoffs that it fits.

    A scale that fits most of them will do, so that a wrong result is reported as that, and not as every result.
    """
    points: Counter[tuple[float, float]] = Counter()
    for sample in game.facts.samples:
        end = Cursor(module, deals[sample.deal][0], Route(sample.deal)).reach(sample.route.steps)
        with suppress(ModuleFault):
            if end and sample.ended and end.over:
                mine, true = module.returns(end.state), game.returns(sample.states[-1])
                points.update(zip(mine.values(), true.values(), strict=True))

    def share(scale: Scale) -> float:
        fitting = (
            count
            for (got, expected), count in points.items()
            if isclose(scale.factor * got + scale.offset, expected, rel_tol=1e-10, abs_tol=1e-10)
        )
        return sum(fitting) / points.total() if points else 1

    # Where all the samples are draws they show no factor, so the commonest scale is tried too: 1, ½, 0.
    scales = [Scale(), Scale(2.0, -1.0)]
    commonest = sorted(point for point, _ in points.most_common(6))
    for (low, true_low), (high, true_high) in combinations(commonest, 2):
        if low < high and true_low < true_high:
            factor = (true_high - true_low) / (high - low)
            scales.append(Scale(factor, true_low - factor * low))
    best = max(scales, key=share)
    best = best if share(best) >= _MOST_FIT else Scale()
    return best, share(best)
