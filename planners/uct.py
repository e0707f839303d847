"""UCT (Kocsis and Szepesvári, 2006), for any rules that have a native step.

Random numbers are keyed to the place in the tree, and not drawn in a row. So two searches on rules that differ in a
few positions stay alike everywhere else, and a comparison of the two needs far fewer games.
"""

import math
from typing import Any

import numpy as np

from cwm.contract.abi import ACTIONS, CHANCE, COUNT, MOVER, OK, OVER, PAYOFFS, STAY, Words
from cwm.contract.native import below, call, entry, helper, mix, reals, words
from cwm.contract.trail import DEPTH, TREE
from cwm.planners.playout import ENDLESS, move, record, roll_out

# A node's edges lie together, the tried ones first. Node 0 is the root, so as a child it means "none yet".
NODE = np.dtype([(name, "i8") for name in ("mover", "first", "count", "tried", "visits", "key")])
#: Odd, so that a node's visits all get different numbers.
_STRIDE = 0x2545F4914F6CDD1D
# `value` is the mover's mean scaled payoff, or chance's weight. `doubt` is 1 / sqrt(the child's visits).
EDGE = np.dtype([("value", "f8"), ("doubt", "f8"), ("action", "i8"), ("child", "i8")])
# What depends only on a number of visits, n: exploration * sqrt(log(n)), 1 / n, and sqrt(1 / n).
TERMS = np.dtype([("weight", "f8"), ("share", "f8"), ("doubt", "f8")])


@helper
def _open(node: Any, edges: Any, first: int, answer: int, key: int) -> None:
    """Fill in a new node and its edges from the answer that describes its state."""
    count = words(answer)[COUNT]
    node.mover, node.first, node.count, node.tried, node.visits = words(answer)[MOVER], first, count, 0, 0
    node.key = key
    for index in range(count):
        edge = edges[first + index]
        edge.action, edge.child = words(answer)[ACTIONS + index], 0
        edge.value = reals(answer)[ACTIONS + count + index] if node.mover == CHANCE else 0.0


@helper
def _select(node: Any, edges: Any, weight: float) -> int:
    """The edge to take: chance's by weight, else a random untried one, else the one with the best bound."""
    first: int = node.first
    dice = mix(node.key + node.visits * _STRIDE)
    if node.mover == CHANCE:
        left = below(dice, 1 << 31) / (1 << 31)
        for index in range(first, first + node.count - 1):
            left -= edges[index].value
            if left < 0:
                return index
        return first + int(node.count) - 1
    if node.tried < node.count:
        index = first + int(node.tried)
        other = index + below(dice, node.count - node.tried)
        edges[index].action, edges[other].action = edges[other].action, edges[index].action
        node.tried += 1
        return index
    best, most = first, -math.inf
    for index in range(first, first + node.count):
        bound = edges[index].value + weight * edges[index].doubt
        if bound > most:
            best, most = index, bound
    return best


@entry
def search(
    step: int,
    context: int,
    states: int,
    stride: int,
    answer: int,
    trail: int,
    players: int,
    middle: float,
    radius: float,
    exploration: float,
    valued: int,
    simulations: int,
    dice: int,
    votes: Words,
    leap: int,
) -> int:
    """Search from the first of `simulations + 2` states, which lie `stride` bytes apart, and give a status.

    Payoffs are scaled by `middle` and `radius`. `votes` gets the number of tried root actions, and then an
    action and its visits for each. `leap` is 0, or as for `roll_out`.
    """
    nodes: Any = np.empty(simulations + 1, NODE)
    payoffs = np.empty((simulations + 1, players))  # by node: how its first simulation ended, scaled
    line = np.empty(simulations + 1, np.int64)  # the edges from the root to the leaf
    terms: Any = np.zeros(simulations + 1, TERMS)
    for visits in range(1, simulations + 1):
        term = terms[visits]
        term.weight, term.share = exploration * math.sqrt(math.log(visits)), 1 / visits
        term.doubt = math.sqrt(term.share)
    scratch, root_depth = states + (simulations + 1) * stride, words(trail)[DEPTH]
    status = call(step, context, states, STAY, states, answer, 0)
    if status != OK:
        return status
    used, size = words(answer)[COUNT], 1
    # Most nodes are about as wide as the root. Room that has to grow takes fresh pages in every search.
    edges: Any = np.empty(used + min(used + 8, 64) * simulations, EDGE)
    _open(nodes[0], edges, 0, answer, dice)

    for _ in range(simulations):
        words(trail)[DEPTH] = root_depth
        node, length, leaf, key = 0, 0, False, 0
        while nodes[node].mover != OVER and not leaf:
            line[length] = _select(nodes[node], edges, terms[nodes[node].visits].weight)
            edge = edges[line[length]]
            length += 1
            if edge.child:
                node = edge.child
                if not record(trail, edge.action):
                    return ENDLESS
                continue
            words(trail)[TREE] = root_depth + length
            status = move(
                step, context, states + node * stride, edge.action, states + size * stride, answer, trail
            )
            if status != OK:
                return status
            key = mix(mix(nodes[node].key) ^ edge.action)
            edge.child = node = size
            size, leaf = size + 1, True

        if leaf:
            if used + words(answer)[COUNT] > len(edges):
                edges = np.concatenate((edges, np.empty(len(edges) + words(answer)[COUNT], EDGE)))
            _open(nodes[node], edges, used, answer, key)
            used += nodes[node].count
            status = roll_out(
                step, leap, context, states + node * stride, scratch, answer, trail, ~key, valued
            )
            if status != OK:
                return status
            for seat in range(players):
                payoffs[node, seat] = (reals(answer)[PAYOFFS + seat] - middle) / radius

        end, node = node, 0
        nodes[0].visits += 1
        for depth in range(length):
            edge, mover = edges[line[depth]], nodes[node].mover
            node = edge.child
            nodes[node].visits += 1
            if mover != CHANCE:
                term = terms[nodes[node].visits]
                edge.value += (payoffs[end, mover] - edge.value) * term.share
                edge.doubt = term.doubt

    words(trail)[DEPTH] = root_depth
    votes[0] = nodes[0].tried
    for index in range(nodes[0].tried):
        votes[1 + 2 * index], votes[2 + 2 * index] = edges[index].action, nodes[edges[index].child].visits
    return OK
