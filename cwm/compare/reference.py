"""Seeing that a user's reference keeps the contract, before a module is blamed for differing from it."""

from collections.abc import Iterable

from cwm.compare.authority import examine
from cwm.contract.terms import Reading, Terms
from cwm.contract.trail import Route
from cwm.pairing.deals import paired_deals
from cwm.pairing.pair import Pair
from cwm.pairing.sides import Sides


def require_sound_reference(sides: Sides, routes: Iterable[Route]) -> None:
    """Hold the reference against itself along some routes. Raises GameFault."""
    if sides.game and sides.game.source.script:
        terms = Terms(layout="same" if sides.game.written(None).layout else "own")
        game = sides.game.read(Reading(), None, None)
        pair = Pair(sides, terms, game, game, paired_deals(game.rules, game.rules, terms))
        for route in routes:
            examine(pair, Route(route.deal % len(pair.deals), route.steps))
