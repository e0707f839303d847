"""The term for odds that a side has rounded, as people write 0.33 for a third."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from random import Random

from msgspec.structs import replace

from cwm.contract.cursor import Cursor, OffRoute
from cwm.contract.errors import Fault
from cwm.contract.rules import CHANCE, Rules
from cwm.contract.terms import MOST_ROUNDING, TOLERANCE, Terms
from cwm.contract.trail import Route
from cwm.dialects.common.adapters import innermost
from cwm.pairing.actions import Deals, together

#: In units of the last decimal. It is over ½, since people round one of the odds the other way to make a sum of 1.
_LEEWAY = 0.7


def allowing(terms: Terms, tolerance: float) -> Terms:
    """Terms under which odds may be so far apart, unless the user has said how far."""
    if tolerance <= terms.odds_tolerance or terms.sources.get("odds") == "user":
        return terms
    return replace(terms, odds_tolerance=tolerance, sources=terms.sources | {"odds": "fitted"})


def rounding_of_deals(module: Rules, game: Rules, odds: list[tuple[float, float]]) -> float:
    """How far the odds of paired deals differ, if the rounding of the chance moves that make them explains it."""
    mine, true = map(_unit_of_opening, map(innermost, (module, game)))
    return 0 if mine == true else _explained_by(mine or true, odds)


def _unit_of_opening(rules: Rules) -> float:
    game = Cursor.start(rules).at_random(Random(0))
    dealing = takewhile(lambda cursor: not cursor.over and cursor.mover == CHANCE, game)
    return max((rules.odds_rounding(cursor.state) for cursor in dealing), default=0)


def rounding_along(module: Rules, game: Rules, deals: Deals, routes: Iterable[Route]) -> float:
    """How far the odds differ in some games, counting only the differences that rounding explains."""
    tolerance = 0.0
    for route in routes if module.has_chance and game.has_chance else ():
        with suppress(Fault, OffRoute):
            for mine, truth in together(module, game, deals, route):
                if mine.mover == truth.mover == CHANCE:
                    tolerance = max(tolerance, _rounding_at(mine, truth))
    return tolerance


def _rounding_at(mine: Cursor, truth: Cursor) -> float:
    module, game = mine.rules, truth.rules
    unit = module.odds_rounding(mine.state) or game.odds_rounding(truth.state)
    if not unit or module.legal_actions(mine.state) != game.legal_actions(truth.state):
        return 0
    odds = list(zip(module.chance_weights(mine.state), game.chance_weights(truth.state), strict=True))
    is_written_alike = module.odds_rounding(mine.state) == game.odds_rounding(truth.state)
    return 0 if is_written_alike else _explained_by(unit, odds)


def _explained_by(unit: float, odds: list[tuple[float, float]]) -> float:
    """A tolerance for some odds of the module and the game, if rounding to a unit is all that parts them."""
    *errors, largest = sorted(abs(got - expected) for got, expected in odds)
    # One outcome may have been given whatever the others left over.
    is_rounding = max(errors, default=0) <= _LEEWAY * unit and largest <= max(_LEEWAY, len(errors) / 2) * unit
    is_close = all(abs(got - expected) <= MOST_ROUNDING * expected for got, expected in odds)
    if largest <= TOLERANCE or not (is_rounding and is_close):
        return 0
    return round(max(_LEEWAY * unit, 1.01 * largest), 12)
