"""Single-observer information-set MCTS (Cowling, Powley and Whitehouse, 2012).

One tree of action sequences is shared by all the sampled states. Each simulation descends it in one of them,
among the actions that are legal there, and an action's bound counts how often it was available.
"""

import math
from typing import Any

import numpy as np

from cwm.contract.abi import ACTIONS, CHANCE, COUNT, MOVER, OK, OVER, PAYOFFS, STAY, Words
from cwm.contract.native import below, call, entry, helper, mix, reals, words
from cwm.contract.trail import DEAL, DEPTH, STEPS, TREE
from cwm.planners.playout import move, random_index, roll_out

# A node's children form a list. Node 0 is the root, so as a child or sibling it means "none".
NODE = np.dtype(
    [(name, "i8") for name in ("action", "mover", "parent", "child", "sibling", "visits", "available", "key")]
    + [("total", "f8")]
)


@helper
def _child(nodes: Any, parent: int, mover: int, action: int) -> int:
    child: int = nodes[parent].child
    while child and (nodes[child].action != action or nodes[child].mover != mover):
        child = nodes[child].sibling
    return child


@helper
def _select(nodes: Any, parent: int, answer: int, exploration: float, dice: int) -> int:
    """The index in the answer of a random untried action, or else of the one with the best bound."""
    if words(answer)[MOVER] == CHANCE:
        return random_index(answer, dice)
    best, most, untried = 0, -math.inf, 0
    for index in range(words(answer)[COUNT]):
        child = _child(nodes, parent, words(answer)[MOVER], words(answer)[ACTIONS + index])
        if child == 0:
            untried, dice = untried + 1, mix(dice)
            if below(dice, untried) == 0:
                best, most = index, math.inf
            continue
        node = nodes[child]
        node.available += 1
        bound = node.total / node.visits + exploration * math.sqrt(math.log(node.available) / node.visits)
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
    paths: Words,
    starts: Words,
    middle: float,
    radius: float,
    exploration: float,
    valued: int,
    simulations: int,
    dice: int,
    votes: Words,
    leap: int,
) -> int:
    """Search from `len(starts) - 1` states, which are followed by a spare one. See `uct.search`.

    `paths[starts[i]:starts[i + 1]]` holds the deal and the steps that lead to state i.
    """
    nodes: Any = np.zeros(simulations + 1, NODE)
    roots, size = len(starts) - 1, 1
    scratch, nodes[0].key = states + roots * stride, dice
    for simulation in range(simulations):
        root = simulation % roots
        depth = starts[root + 1] - starts[root] - 1
        for index in range(depth):
            words(trail)[STEPS + index] = paths[starts[root] + 1 + index]
        words(trail)[DEAL], words(trail)[DEPTH], words(trail)[TREE] = paths[starts[root]], depth, depth
        status = call(step, context, states + root * stride, STAY, scratch, answer, 0)

        node, leaf = 0, False
        while status == OK and words(answer)[MOVER] != OVER and not leaf:
            dice = mix(nodes[node].key + simulation)  # keyed to the tree, as in `uct`
            mover = words(answer)[MOVER]
            action = words(answer)[ACTIONS + _select(nodes, node, answer, exploration, ~dice)]
            parent, node = node, _child(nodes, node, mover, action)
            if node == 0:
                node, size, leaf = size, size + 1, True
                new = nodes[node]
                new.action, new.mover, new.parent, new.available = action, mover, parent, 1
                new.key = mix(mix(nodes[parent].key) ^ action)
                new.sibling, nodes[parent].child = nodes[parent].child, node
            words(trail)[TREE] += 1
            status = move(step, context, scratch, action, scratch, answer, trail)
        if status == OK:
            status = roll_out(step, leap, context, scratch, scratch, answer, trail, ~nodes[node].key, valued)
        if status != OK:
            return status

        while node:
            nodes[node].visits += 1
            if nodes[node].mover != CHANCE:
                nodes[node].total += (reals(answer)[PAYOFFS + nodes[node].mover] - middle) / radius
            node = nodes[node].parent

    votes[0], child = 0, nodes[0].child
    while child:
        votes[1 + 2 * votes[0]], votes[2 + 2 * votes[0]] = nodes[child].action, nodes[child].visits
        votes[0], child = votes[0] + 1, nodes[child].sibling
    return OK
