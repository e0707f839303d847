"""Coverage: how many random games it takes to meet every information set of a small game."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from cwm.analysis._inputs import ImpossibleInput, fraction, numbers, whole
from cwm.analysis.tree import BUDGET, Chain, TooBig
from cwm.contract.knowledge import Memories, first_memories, remember, view
from cwm.contract.rules import CHANCE, Action, Rules, State


class Coverage(msgspec.Struct, frozen=True):
    """What it takes to meet every set in random games, with probability 1 - delta."""

    info_sets: int
    min_reach: float
    branching: int
    depth: int
    #: The chance of the least likely deal.
    min_deal: float
    #: Numbers of games that suffice: from b^d, from the least reach, and from every reach.
    loose_n: int
    tight_n: int
    least_n: int
    #: The expected number of sets that `games` games miss, which bounds the chance of missing any.
    miss_bound: float
    games: int
    delta: float


class InfoSets(msgspec.Struct, frozen=True):
    """A game's information sets, by name."""

    #: The chance that a random game reaches each, and the fewest player moves that do.
    reach: dict[str, float]
    depth: dict[str, int]
    branching: int
    min_deal: float
    #: The distinct states, those at the end included, and the moves between them.
    states: int
    transitions: int
    #: The most player moves in a game. None where states recur, so that no game is the longest.
    horizon: int | None

    def coverage(self, games: int, delta: float = 0.05, only: Iterable[str] | None = None) -> Coverage:
        """The bounds over all the sets, or `only` over those named."""
        games, delta = whole("games", games), fraction("delta", delta)
        names = list(self.reach) if only is None else self._known(only)
        if not names:
            raise ImpossibleInput("there is no information set to cover")
        reach, depth = [self.reach[name] for name in names], max(self.depth[name] for name in names)
        if min(reach) < 1e-300:
            raise TooBig("too deep to bound: a random game reaches some set with a chance under 1e-300")
        log_sets = math.log(len(names) / delta)
        tight = math.ceil(log_sets / min(reach))
        return Coverage(
            info_sets=len(names),
            min_reach=min(reach),
            branching=self.branching,
            depth=depth,
            min_deal=self.min_deal,
            loose_n=math.ceil(self.branching**depth * Fraction(log_sets) / Fraction(self.min_deal)),
            tight_n=tight,
            least_n=_least_games(reach, delta, tight),
            miss_bound=miss_bound(reach, games),
            games=games,
            delta=delta,
        )

    def missed_share(self, visits: Mapping[str, float], games: int) -> float:
        """The expected share of a policy's visits that fall on sets which so many random games miss."""
        reach = np.array([self.reach[name] for name in self._known(visits)])
        weights = numbers("visits", list(visits.values()), 0)
        if not weights.any():
            raise ImpossibleInput("some set must have visits")
        return float(np.average(_missed(reach, games), weights=weights))

    def _known(self, names: Iterable[str]) -> list[str]:
        distinct = list(dict.fromkeys(names))
        if unknown := [name for name in distinct if name not in self.reach]:
            raise ImpossibleInput(
                f"the game has no information set {unknown[0]!r}: name sets with info_set, "
                "and with the same perfect_recall"
            )
        return distinct


def miss_bound(reach: ArrayLike, games: int) -> float:
    """The sum of (1 - π)^N over sets that a random game reaches with chances π."""
    return float(_missed(reach, games).sum())


def _missed(reach: ArrayLike, games: int) -> NDArray[np.float64]:
    return np.exp(special.xlog1py(float(whole("games", games)), -numbers("reaches", reach, 0, 1)))


def _least_games(reach: Sequence[float], delta: float, enough: int) -> int:
    chances, too_few = np.array(reach), 0
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if miss_bound(chances, middle) <= delta else (middle, enough)
    return enough


def info_set(rules: Rules, state: State, actions: Iterable[Action] = (), perfect_recall: bool = False) -> str:
    """The name of the mover's set, after any actions from a state. Perfect recall starts from the deal."""
    play = _RandomPlay(rules, perfect_recall)
    node = play.start(state)
    for action in actions:
        node = play.after(node, action)
    if (name := play.name(node)) is None:
        raise ImpossibleInput("no player is to move there, so it is in no information set")
    return name


def info_sets(rules: Rules, perfect_recall: bool = False, budget: int = BUDGET) -> InfoSets:
    """Enumerate the mover's sets. Raises TooBig, most often at once, beyond `budget` states."""
    play = _RandomPlay(rules, perfect_recall)
    chain = Chain(play, budget)
    members: dict[str, list[int]] = defaultdict(list)
    for number, node in enumerate(chain.nodes):
        if (name := play.name(node)) is not None:
            members[name].append(number)
    decisions = {number for group in members.values() for number in group}
    ways = _shortest_ways(chain, decisions)
    return InfoSets(
        reach=dict(zip(members, chain.reach(list(members.values())), strict=True)),
        depth={name: min(ways[number].moves for number in group) for name, group in members.items()},
        branching=max((len(chain.children[number]) for number in decisions), default=0),
        min_deal=1 / max((ways[number].odds for number in decisions), default=1),
        states=len(chain.nodes),
        transitions=sum(map(len, chain.children)),
        horizon=chain.longest(decisions),
    )


class _Way(NamedTuple):
    moves: int
    #: 1 / the probability that the deal and chance go this way.
    odds: float


def _shortest_ways(chain: Chain, decisions: set[int]) -> dict[int, _Way]:
    """The way to each node with the fewest player moves, and of those the likeliest."""
    ways: dict[int, _Way] = {}
    queue = sorted((_Way(0, 1 / chance), root) for root, chance in chain.roots)
    while queue:
        way, node = heapq.heappop(queue)
        if node in ways:
            continue
        ways[node] = moves, odds = way
        for child, chance in chain.children[node]:
            onward = _Way(moves + 1, odds) if node in decisions else _Way(moves, odds / chance)
            heapq.heappush(queue, (onward, child))
    return ways


class _Node(NamedTuple):
    state: State
    memories: Memories


class _RandomPlay:
    """Uniformly random play as a tree. Only with perfect recall does a node hold memories."""

    def __init__(self, rules: Rules, perfect_recall: bool) -> None:
        self._rules, self._recall = rules, perfect_recall

    def start(self, deal: State) -> _Node:
        return _Node(deal, first_memories(self._rules, deal) if self._recall else ())

    def roots(self) -> list[tuple[_Node, float]]:
        deals = self._rules.initial_states()
        return [(self.start(deal), 1 / len(deals)) for deal in deals]

    def moves(self, node: _Node) -> list[tuple[Action, float]]:
        if self._rules.is_terminal(node.state):
            return []
        actions = self._rules.moves(node.state)
        if self._rules.current_player(node.state) == CHANCE:
            return list(zip(actions, self._rules.chance_weights(node.state), strict=True))
        return [(action, 1 / len(actions)) for action in actions]

    def after(self, node: _Node, action: Action) -> _Node:
        state = self._rules.apply_action(node.state, action)
        if not self._recall:
            return _Node(state, ())
        mover = self._rules.current_player(node.state)
        return _Node(state, remember(self._rules, node.memories, mover, action, state))

    def key(self, node: _Node) -> Hashable:
        return self._rules.key(node.state), node.memories

    def name(self, node: _Node) -> str | None:
        """The mover's set. None at the end, and where chance moves."""
        rules = self._rules
        if rules.is_terminal(node.state) or (mover := rules.current_player(node.state)) == CHANCE:
            return None
        if self._recall:
            return node.memories[rules.players.index(mover)].story
        return view(rules, node.state, mover)
