"""Agents act on an environment's observation or an information state alone, so it must tell enough turns apart."""

from collections import defaultdict
from collections.abc import Iterator

from cwm.compare.authority import Position
from cwm.contract.knowledge import Memory, sight
from cwm.contract.rules import CHANCE
from cwm.contract.snapshot import Snapshot
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.contract.values import brief, is_default, leaves
from cwm.dialects.common.adapters import innermost
from cwm.pairing.pair import Pair


class Sights:
    """Is shown positions, and doubts a module that gives one observation where the game gives two."""

    def __init__(self, pair: Pair) -> None:
        self._pair, self._is_watching = pair, _may_merge(pair)
        #: By each sight on the module, hashes of the module's states and of the game's sights that went with it.
        self._met: defaultdict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))

    def add(self, position: Position) -> None:
        mine, truth = position
        if not self._is_watching or truth.over or truth.mover == CHANCE:
            return
        module, seen = mine.rules, mine.rules.observation(mine.state, mine.mover)
        states, true_sights = self._met[stream(repr((mine.mover, seen)))]
        states.add(stream(repr(module.identity(module.unwound(mine.state).state))))
        true_sights.add(stream(sight(truth.rules, truth.state, truth.mover)))
        # Where the module's state is the same, the game only shows something that has no bearing.
        if len(states) > 1 and len(true_sights) > 1:
            self._is_watching = False
            self._pair.doubt(
                "knowledge",
                f"The module gives the observation {brief(seen, 60)} in positions that the game tells apart. "
                "Say --observations own if that is meant.",
            )


class UnlikeSights:
    """Is shown positions, and keeps each at which a part of both sides' observations differs in a new way."""

    def __init__(self, pair: Pair) -> None:
        self._is_watching = pair.module.observes and pair.game.observes and not pair.same_layout
        self._met: set[str] = set()
        self.routes: list[Route] = []

    def add(self, position: Position) -> None:
        if not self._is_watching or position.truth.over or position.truth.mover == CHANCE:
            return
        seen = [side.rules.observation(side.state, side.mover) for side in position]
        mine, true = (dict(leaves(each)) for each in seen) if seen[0] != seen[1] else ({}, {})
        parts = ((place, mine.get(place), true.get(place)) for place in mine | true)
        unlike = {repr(part) for part in parts if part[1] != part[2]}
        if unlike - self._met:
            self._met |= unlike
            self.routes.append(position.route)


class Recall:
    """Is shown turns, and doubts a module whose information state has lost what the game's player remembers."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._is_watching = pair.module.observes_history and not (pair.alone or pair.settings.observations)
        #: By each information state of the module's, what the game's player knew when it was first met.
        self._firsts: dict[str, str] = {}

    def add(self, position: Position, memory: Memory) -> None:
        """`memory` is the mover's, on the game."""
        if not self._is_watching:
            return
        mine, known = position.mine, memory.latest if self._pair.game.observes_history else memory.story
        if self._firsts.setdefault(sight(mine.rules, mine.state, mine.mover), known) != known:
            self._is_watching, seen = False, mine.rules.observation(mine.state, mine.mover)
            self._pair.doubt(
                "knowledge",
                f"The module's information state is {brief(seen, 60)} after histories that its player can tell apart. "
                "Say --observations own if it is meant to forget.",
            )


def doubt_unread_parts(pair: Pair, position: Position) -> None:
    """Observations are compared as plain data, which leaves out what an iterator or a `defaultdict` can still tell."""
    if not pair.game.hidden or position.truth.over or position.truth.mover == CHANCE:
        return
    for side in (side for side in position if side.rules.observes):
        sights = [innermost(side.rules).own_observation(side.state, player) for player in side.rules.players]
        for part in Snapshot(sights).met.values():
            has_defaults = isinstance(part, defaultdict) and any(
                is_default(part, each) for each in part.values()
            )
            if has_defaults or isinstance(part, Iterator):
                what = "the keys of a defaultdict" if has_defaults else "an iterator"
                pair.doubt("knowledge", f"A part of an observation was not read in full: {what}.")


def _may_merge(pair: Pair) -> bool:
    """Where other rules hide something, their observations may hold a player's memory, which an agent keeps anyway."""
    module, game = pair.module, pair.game
    if pair.alone or pair.terms.same_observations or pair.settings.observations or module.observes_prose:
        return False
    if game.is_environment and game.observes:
        return module.is_environment and not game.observes_prose
    return module.is_environment and module.observes and not game.hidden
