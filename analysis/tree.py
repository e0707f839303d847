"""Random play as a tree, and as a Markov chain once equal nodes are merged."""

from collections.abc import Container, Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cwm.analysis._inputs import ImpossibleInput, whole
from cwm.contract.errors import CwmError

if TYPE_CHECKING:
    from scipy.sparse.linalg import SuperLU

#: The most nodes that are enumerated unless the caller says otherwise.
BUDGET = 200_000
_LONGEST_PROBE = 100
_MOST_SOLVING = 2 * 10**9

Item = TypeVar("Item")


class TooBig(CwmError):
    """There are more states than the budget allows."""


class Tree(Protocol):
    """Random play. Nodes and moves may be any values, and no method changes a node."""

    def roots(self) -> Sequence[tuple[Any, float]]:
        """Each first node, with its probability."""

    def moves(self, node: Any, /) -> Sequence[tuple[Any, float]]:
        """Each move, with its probability; none at the end."""

    def after(self, node: Any, move: Any, /) -> Any:
        """The node that a move leads to."""

    def key(self, node: Any, /) -> Hashable:
        """A value that is equal only for nodes with the same future."""


def possible(choices: Sequence[tuple[Item, float]]) -> list[tuple[Item, float]]:
    """The choices that can happen, once their probabilities are seen to add up."""
    chances = [chance for _, chance in choices]
    if chances and not (min(chances) >= 0 and abs(sum(chances) - 1) < 1e-6):
        raise ImpossibleInput(f"probabilities must be at least 0 and add up to 1, not {chances[:20]}")
    return [choice for choice in choices if choice[1]]


def roots_of(tree: Tree) -> list[tuple[Any, float]]:
    """The roots that can happen, of which there must be one."""
    if roots := possible(tree.roots()):
        return roots
    raise ImpossibleInput("the tree has no root")


def draw(choices: Sequence[tuple[Any, float]], dice: Random) -> int:
    """The index of a random choice."""
    return dice.choices(range(len(choices)), [chance for _, chance in choices])[0]


def _random_path(tree: Tree, roots: Sequence[tuple[Any, float]], dice: Random) -> list[Any]:
    path = [roots[draw(roots, dice)][0]]
    while len(path) < _LONGEST_PROBE and (moves := possible(tree.moves(path[-1]))):
        path.append(tree.after(path[-1], moves[draw(moves, dice)][0]))
    return path


def _looks_bigger_than(tree: Tree, budget: int) -> bool:
    """Whether random games meet too seldom for the nodes to fit the budget: the birthday argument.

    Among M nodes, two stretches of l nodes share one with a chance of about l / M or more. Even a vast game
    has narrow parts, such as its openings and its short games. So only the longer games count, and each
    quarter of them is judged alone.
    """
    dice, roots = Random(0), roots_of(tree)
    seen: list[set[Hashable]] = [set() for _ in range(4)]
    meetings = [0] * 4
    games = played = steps = 0
    while min(meetings) < 20 and steps < budget:
        path = _random_path(tree, roots, dice)
        played, steps = played + 1, steps + len(path)
        if len(path) < steps / played:
            continue
        games += 1
        for quarter, nodes in enumerate(seen):
            stretch = set(map(tree.key, path[len(path) * quarter // 4 : len(path) * (quarter + 1) // 4]))
            meetings[quarter] += not stretch or not nodes.isdisjoint(stretch)
            nodes |= stretch
            if len(nodes) * (games - 1) / 2 > budget * (10 + 2 * meetings[quarter]):
                return True
    return False


class Chain:
    """Every distinct node of a tree, and how likely one random game is to reach them. Nodes may recur."""

    def __init__(self, tree: Tree, budget: int) -> None:
        self._tree, self._budget = tree, whole("budget", budget, 1)
        if _looks_bigger_than(tree, self._budget):
            raise TooBig(f"too big to enumerate: random games point to well over {self._budget:,} states")
        self._numbers: dict[Hashable, int] = {}
        self.nodes: list[Any] = []
        #: The roots, and each node's children: indices into `nodes`, with probabilities.
        self.roots = [(self._number(node), chance) for node, chance in roots_of(tree)]
        self.children: list[list[tuple[int, float]]] = []
        for node in self.nodes:  # The list grows as it is read.
            moves = possible(tree.moves(node))
            self.children.append([(self._number(tree.after(node, move)), chance) for move, chance in moves])

    def _number(self, node: Any) -> int:
        number = self._numbers.setdefault(self._tree.key(node), len(self.nodes))
        if number == self._budget:
            raise TooBig(f"too big to enumerate: there are more than {self._budget:,} states")
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def reach(self, groups: Sequence[Sequence[int]]) -> list[float]:
        """For each group of nodes, the chance that a game meets it at least once."""
        repeatable = [self._may_repeat(group) for group in groups]
        solves = sum(len(group) for group, repeats in zip(groups, repeatable, strict=True) if repeats)
        if solves * len(self.nodes) > _MOST_SOLVING:
            raise TooBig(f"too big to solve: {solves:,} of the states can recur within a game")
        visits = self._visits(self.roots)
        return [
            min(1.0, self._first_visits(group, visits) if repeats else float(visits[group].sum()))
            for group, repeats in zip(groups, repeatable, strict=True)
        ]

    def longest(self, counted: Container[int]) -> int | None:
        """The most of these nodes that one game can meet. None where nodes can recur."""
        if len(self._heights) < len(self.nodes):
            return None
        most: dict[int, int] = {}
        for node in self._heights:
            most[node] = (node in counted) + max((most[child] for child, _ in self.children[node]), default=0)
        return max(most.values())

    def _may_repeat(self, group: Sequence[int]) -> bool:
        if not any(self.children[node] for node in group):
            return False
        heights = {self._heights.get(node) for node in group}
        return None in heights or len(heights) > 1

    def _first_visits(self, group: Sequence[int], visits: NDArray[np.float64]) -> float:
        """Every visit to a group follows a first one: solve for those."""
        onward = np.array([self._visits([(node, 1.0)])[group] for node in group])
        return float(np.linalg.solve(onward.T, visits[group]).sum())

    @cached_property
    def _heights(self) -> dict[int, int]:
        """The longest way to the end from each node that leads to no cycle, lowest first."""
        sorter = TopologicalSorter({node: dict(children) for node, children in enumerate(self.children)})
        with suppress(CycleError):  # The sorter still gives the nodes that no cycle blocks.
            sorter.prepare()
        heights: dict[int, int] = {}
        height = 0
        while ready := sorter.get_ready():
            heights |= dict.fromkeys(ready, height)
            sorter.done(*ready)
            height += 1
        return heights

    @cached_property
    def _rows(self) -> NDArray[np.intp]:
        """Each node's row in the equations. Without cycles, this order makes them triangular."""
        cyclic = [node for node in range(len(self.nodes)) if node not in self._heights]
        return np.argsort([*self._heights, *cyclic])

    @cached_property
    def _equations(self) -> "SuperLU[np.float64]":
        from scipy import sparse
        from scipy.sparse import csgraph, linalg

        size = len(self.nodes)
        edges = [(parent, *edge) for parent, children in enumerate(self.children) for edge in children]
        parents, children, chances = np.array(edges).reshape(-1, 3).T
        places = self._rows[children.astype(int)], self._rows[parents.astype(int)]
        flow = sparse.csc_array((chances, places), shape=(size, size))
        ends = self._rows[[not children for children in self.children]]
        if not ends.size or np.isinf(csgraph.dijkstra(flow, indices=ends, min_only=True)).any():
            raise ImpossibleInput("some games can never end, however they are played")
        equations = sparse.csc_array(sparse.eye_array(size) - flow)
        return linalg.splu(equations, permc_spec="NATURAL", diag_pivot_thresh=0)

    def _visits(self, starts: Sequence[tuple[int, float]]) -> NDArray[np.float64]:
        """The expected number of visits to each node."""
        inflow = np.zeros(len(self.nodes))
        for node, chance in starts:
            inflow[self._rows[node]] += chance
        return self._equations.solve(inflow)[self._rows]
