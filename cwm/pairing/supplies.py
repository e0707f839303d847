"""What a game gives a class that lists no actions, or has no way to start."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.terms import Supplies
from cwm.contract.values import frozen, in_natural_order
from cwm.dialects.common.adapters import Adapter
from cwm.pairing.gathering import TooManyResults, results_of

#: The most ways to start that are gone through.
_MOST_STARTS = 3000


def supplies_of(game: Rules) -> Supplies:
    if "supplies" not in game.derived:
        actions = tuple(in_natural_order(listed_actions(game)))
        game.derived["supplies"] = replace(
            game.customs,
            actions=actions,
            starts=_starts(game),
            players=len(game.players),
            offers_all=game.customs.offers_all
            if game.is_environment
            else all(len(listing) == len(actions) for listing in _listings(game)),
        )
    supplies: Supplies = game.derived["supplies"]
    return supplies


def listed_actions(rules: Rules) -> set[Action]:
    """All that the players may do in the sample games."""
    return set().union(*_listings(rules))


def _listings(rules: Rules) -> Iterator[list[Action]]:
    turns = (state for sample in facts_of(rules).samples for state in sample.turns)
    return (rules.legal_actions(state) for state in turns if rules.current_player(state) != CHANCE)


def _starts(game: Rules) -> tuple[tuple[Any, float], ...]:
    """What the player of an environment for one may see first, with its odds."""
    if not (game.is_environment and game.observes and len(game.players) == 1):
        return ()
    odds = defaultdict[Any, float](float)
    with suppress(TooManyResults):
        for result in results_of(game, game.initial_state(), _MOST_STARTS):
            odds[frozen(game.observation(result.state, 0))] += result.odds
    return tuple(odds.items())


class Restricted(Adapter):
    """A game without the rare actions that the other side was never told of, and so cannot be blamed for lacking."""

    def __init__(self, inner: Rules, actions: Collection[Action]) -> None:
        super().__init__(inner)
        self._actions = frozenset(actions)

    def legal_actions(self, state: State) -> list[Action]:
        actions = self.inner.legal_actions(state)
        if self.inner.is_terminal(state) or self.inner.current_player(state) == CHANCE:
            return actions
        return [action for action in actions if action in self._actions] or actions

    def compilable(self) -> None:
        return None

    def recount(self, history: list[Action]) -> list[Action]:
        return history
