"""Rarity: the chance that one random game shows a fault."""

import math
from collections.abc import Hashable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

import msgspec

from cwm.analysis._inputs import ImpossibleInput, fraction, whole
from cwm.analysis.intervals import Interval, around, clopper_pearson, t_interval
from cwm.analysis.tree import BUDGET, Chain, Tree, draw, possible, roots_of

#: Splitting stops following games this long, or this unlikely.
_DEEPEST, _LIGHTEST = 2000, 1e-100


class FaultTree(Tree, Protocol):
    """Random play in which some nodes show a fault. Nothing is asked about what follows one."""

    def faulty(self, node: Any, /) -> bool:
        """Whether the fault shows here."""


class _UntilFault:
    """A tree that ends at each fault. A node is the inner one, and whether it is faulty."""

    def __init__(self, tree: FaultTree) -> None:
        self._tree = tree

    def roots(self) -> list[tuple[tuple[Any, bool], float]]:
        return [((node, self._tree.faulty(node)), chance) for node, chance in roots_of(self._tree)]

    def moves(self, node: tuple[Any, bool]) -> Sequence[tuple[Any, float]]:
        return [] if node[1] else self._tree.moves(node[0])

    def after(self, node: tuple[Any, bool], move: Any) -> tuple[Any, bool]:
        child = self._tree.after(node[0], move)
        return child, self._tree.faulty(child)

    def key(self, node: tuple[Any, bool]) -> Hashable:
        return self._tree.key(node[0]), node[1]


def exact_rarity(tree: FaultTree, budget: int = BUDGET) -> float:
    """The rarity, by enumeration. Raises TooBig beyond `budget` distinct nodes."""
    chain = Chain(_UntilFault(tree), budget)
    faults = [number for number, (_, faulty) in enumerate(chain.nodes) if faulty]
    return chain.reach([faults])[0] if faults else 0.0


def rarity_floor(tree: FaultTree, paths: Iterable[tuple[int, Sequence[Any]]]) -> float:
    """A certain lower bound, from paths found by any means: each the index of a root, and moves.

    A path counts as far as its first fault, and only once. One that shows no fault adds nothing.
    """
    roots = tree.roots()
    hits: dict[Hashable, float] = {}
    for root, moves in paths:
        node, chance = roots[whole("the index of a root", root, 0, len(roots) - 1)]
        taken = [root]
        for move in moves:
            if tree.faulty(node):
                break
            choices = tree.moves(node)
            matches = [index for index, (choice, _) in enumerate(choices) if choice == move]
            if not matches:
                raise ImpossibleInput(f"move {len(taken)} of a path, {move!r}, cannot be played there")
            taken.append(matches[0])
            chance *= sum(choices[index][1] for index in matches)
            node = tree.after(node, move)
        if tree.faulty(node):
            hits[tuple(taken)] = chance
    return min(1.0, math.fsum(hits.values()))


class Splitting(msgspec.Struct, frozen=True):
    """What splitting found."""

    #: Where `settled`, the estimate from the replicates. Otherwise the same as `sampled`.
    rarity: Interval
    #: Whether every replicate met the fault, and they differ, so that their spread measures the error.
    settled: bool
    #: Clopper-Pearson on the first particles, which are plain random games. It assumes nothing.
    sampled: Interval


def split_rarity(
    tree: FaultTree, particles: int = 200, replicates: int = 10, seed: int = 0, confidence: float = 0.95
) -> Splitting:
    """The rarity by fixed-effort multilevel splitting, where a game's level is its length.

    This reaches faults that are rare because few random games last long enough. It cannot help with one
    that is rare among games of its length, and then gives only what plain sampling would.
    """
    particles, replicates = whole("particles", particles, 2), whole("replicates", replicates, 2)
    fraction("confidence", confidence)
    runs = [_replicate(_UntilFault(tree), particles, Random(f"{seed} {run}")) for run in range(replicates)]

    games, hits = particles * replicates, sum(run.plain_hits for run in runs)
    at_most = clopper_pearson(hits + sum(run.plain_unfinished for run in runs), games, confidence).high
    sampled = msgspec.structs.replace(clopper_pearson(hits, games, confidence), high=at_most)
    found = [run.found for run in runs]
    if not min(found) or math.isclose(min(found), max(found)):
        return Splitting(sampled, False, sampled)
    # The replicates are skewed to the right, so the upper limit is taken on a log scale.
    mean = t_interval(found, confidence)
    high = mean.estimate * math.exp(min(mean.high / mean.estimate - 1, 700)) + max(run.left for run in runs)
    return Splitting(around(mean.estimate, max(mean.low, 0), min(high, 1)), True, sampled)


class _Run(NamedTuple):
    #: The probability of the games that showed the fault, and of those that were left unfinished.
    found: float
    left: float
    plain_hits: int
    plain_unfinished: int


def _replicate(tree: _UntilFault, size: int, dice: Random) -> _Run:
    """Advance all particles a move at a time, and replace those that end by copies of the others.

    Copies go at the back, so the first `plain` particles are those that have run from the start.
    """
    roots = tree.roots()
    particles = [roots[draw(roots, dice)][0] for _ in range(size)]
    weight, found, plain, plain_hits = 1.0, 0.0, size, 0
    for _ in range(_DEEPEST):
        found += weight * sum(faulty for _, faulty in particles) / size
        plain_hits += sum(faulty for _, faulty in particles[:plain])
        distinct = {id(node): node for node in particles}
        moves = {identity: possible(tree.moves(node)) for identity, node in distinct.items()}
        plain = sum(bool(moves[id(node)]) for node in particles[:plain])
        alive = [node for node in particles if moves[id(node)]]
        weight *= len(alive) / size
        if not plain and weight < max(found * 1e-6, _LIGHTEST):
            break
        copies, extra = divmod(size, len(alive))
        steps = [
            (id(node), draw(moves[id(node)], dice)) for node in alive * copies + dice.sample(alive, extra)
        ]
        children = {
            (parent, index): tree.after(distinct[parent], moves[parent][index][0])
            for parent, index in dict.fromkeys(steps)
        }
        particles = [children[step] for step in steps]
    return _Run(found, weight, plain_hits, plain)
