"""The term for the scale on which a module pays."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules
from cwm.contract.terms import Scale
from cwm.contract.trail import Route
from cwm.pairing.actions import Deals

#: The share of the sample payoffs that another scale must fit.
_MOST_FIT = 0.7
#: In kinds of result. Where one player's losses are paid on each of two scales, the game's own is meant.
_HEAD_START = 0.5


class Payoffs:
    """What the module and the game pay in the game's sample games, and in some `rarer` ones."""

    def __init__(self, module: Rules, game: Rules, deals: Deals, rarer: Iterable[Route] = ()) -> None:
        finished = [sample.route for sample in facts_of(game).samples if sample.ended]
        self.games = len(finished)
        #: A lone player holds rewards that add up against the 0 of playing on, so no offset to them is harmless.
        self._allows_offset = len(game.players) > 1 or not (module.pays_as_it_goes or game.pays_as_it_goes)
        self._sampled, self._rarer = (
            _payoffs(module, game, deals, finished),
            _payoffs(module, game, deals, rarer),
        )

    def fit(self, scale: Scale) -> tuple[float, float]:
        """The shares of the sample payoffs, and of the rarer ones, that a scale fits."""
        return _share(self._sampled, scale), _share(self._rarer, scale)

    def best_scale(self) -> Scale:
        """The increasing scale that they show.

        One that fits most samples will do, so that a wrong result is reported as that, and not as every result.
        But any two results fit some scale, so it must also fit more kinds of result, however rare, than the game's
        own does. The rarer games stand for the kinds that no sample has.
        """
        sampled, kinds = self._sampled, {true for _, true in self._sampled}
        rare = Counter({point: count for point, count in self._rarer.items() if point[1] not in kinds})
        points = sampled + rare if not kinds or len(kinds | {true for _, true in rare}) > 2 else sampled
        paid = Counter(true for _, true in points.elements())

        def merit(scale: Scale) -> tuple[float, bool, float]:
            fitted = sum(
                count / paid[true] for (got, true), count in points.items() if scale.agree([got], [true])
            )
            return (
                round(fitted + _HEAD_START * (scale == Scale()), 6),
                scale == Scale(),
                _share(sampled or rare, scale),
            )

        candidates = (
            scale for scale in _candidates(points) if self._allows_offset or not round(scale.offset, 9)
        )
        likely = (scale for scale in candidates if _share(sampled or rare, scale) >= _MOST_FIT)
        return max([Scale(), *likely], key=merit)


def _candidates(points: Counter[tuple[float, float]]) -> Iterator[Scale]:
    # Where all the samples are draws they show no factor, and 1, ½, 0 is the commonest.
    yield Scale(2.0, -1.0)
    commonest = sorted(point for point, _ in points.most_common(6))
    for (low, true_low), (high, true_high) in combinations(commonest, 2):
        if low < high and true_low < true_high:
            factor = (true_high - true_low) / (high - low)
            yield Scale(factor, true_low - factor * low)


def _share(points: Counter[tuple[float, float]], scale: Scale) -> float:
    fitted = sum(count for (got, true), count in points.items() if scale.agree([got], [true]))
    return fitted / points.total() if points else 1


def _payoffs(
    module: Rules, game: Rules, deals: Deals, routes: Iterable[Route]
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
