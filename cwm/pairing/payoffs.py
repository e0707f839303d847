"""Finding the scale on which a module pays."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules, State
from cwm.contract.trail import Route

#: Payoffs this close are equal: the same sum can be taken in another order.
TOLERANCE = 1e-9
#: The share of the sample payoffs that another scale must fit.
_MOST_FIT = 0.7
#: In kinds of result. Where one player's losses are paid on each of two scales, the game's own is meant.
_HEAD_START = 0.5


class Scale(NamedTuple):
    """The game's final payoffs are `factor` times the module's, plus `offset`."""

    factor: float = 1.0
    offset: float = 0.0

    def agree(self, mine: Iterable[float], true: Iterable[float], *, over: bool = True) -> bool:
        return all(
            abs(self.factor * got + self.offset * over - expected) <= TOLERANCE * (1 + abs(expected))
            for got, expected in zip(mine, true, strict=True)
        )

    def as_module_pays(self, true: float, *, over: bool) -> float:
        return true if self == Scale() else round((true - self.offset * over) / self.factor, 12) + 0.0

    @property
    def notes(self) -> tuple[str, ...]:
        note = f"Final payoffs are on another scale: the game's are {self.factor:g} × the module's {self.offset:+g}."
        return (note,) * (self != Scale())


def fit_scale(
    module: Rules, game: Rules, deals: list[tuple[State, State]], rarer: Iterable[Route] = ()
) -> tuple[Scale, float]:
    """The increasing scale that the game's sample games show, and the share of their payoffs that it fits.

    A scale that fits most of them will do, so that a wrong result is reported as that, and not as every result.
    But any two results fit some scale, so it must also fit more kinds of result, however rare, than the game's own
    does. The `rarer` games stand for the kinds that no sample has.
    """
    sampled = _payoffs(
        module, game, deals, (sample.route for sample in facts_of(game).samples if sample.ended)
    )
    kinds = {true for _, true in sampled}
    rare = Counter(point for point in _payoffs(module, game, deals, rarer) if point[1] not in kinds)
    points = sampled + rare if not kinds or len(kinds | {true for _, true in rare}) > 2 else sampled
    paid = Counter(true for _, true in points.elements())

    def fitting(scale: Scale) -> list[tuple[float, float]]:
        return [(got, true) for got, true in points if scale.agree([got], [true])]

    def share(scale: Scale) -> float:
        usual = sampled or rare
        return sum(usual[point] for point in fitting(scale)) / usual.total() if usual else 1

    def merit(scale: Scale) -> tuple[float, bool, float]:
        kinds_fitted = sum(points[point] / paid[point[1]] for point in fitting(scale))
        return round(kinds_fitted + _HEAD_START * (scale == Scale()), 6), scale == Scale(), share(scale)

    # Where all the samples are draws they show no factor, so the commonest scale is tried too: 1, ½, 0.
    scales = [Scale(2.0, -1.0)]
    commonest = sorted(point for point, _ in points.most_common(6))
    for (low, true_low), (high, true_high) in combinations(commonest, 2):
        if low < high and true_low < true_high:
            factor = (true_high - true_low) / (high - low)
            scales.append(Scale(factor, true_low - factor * low))
    best = max([Scale(), *(scale for scale in scales if share(scale) >= _MOST_FIT)], key=merit)
    return best, share(best)


def _payoffs(
    module: Rules, game: Rules, deals: list[tuple[State, State]], routes: Iterable[Route]
) -> Counter[tuple[float, float]]:
    """What the module and the game pay each player, where both end a game at the end of a route."""
    points: Counter[tuple[float, float]] = Counter()
    known = {sample.route: sample.states[-1] for sample in facts_of(game).samples if sample.ended}
    for route in routes:
        first, true_first = deals[route.deal]
        mine, true = Cursor(module, first, Route(route.deal)), Cursor(game, true_first, Route(route.deal))
        truth = Cursor(game, known[route], route) if route in known else true.reach(route.steps)
        with suppress(ModuleFault):
            if (end := mine.reach(route.steps)) and truth and end.over and truth.over:
                points.update(
                    zip(module.returns(end.state).values(), game.returns(truth.state).values(), strict=True)
                )
    return points
