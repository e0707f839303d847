"""UCT as one would write it in plain Python: the peer that our planner is measured against."""

import math
from itertools import pairwise
from random import Random
from typing import Any


class Node:
    def __init__(self, rules: Any, state: Any) -> None:
        self.state = state
        self.untried = [] if rules.is_terminal(state) else list(rules.legal_actions(state))
        self.children: list[tuple[int, Node]] = []
        self.visits, self.total = 0, 0.0

    def best_child(self) -> "Node":
        log = math.log(self.visits)
        children = (child for _, child in self.children)
        return max(children, key=lambda node: node.total / node.visits + 1.41 * math.sqrt(log / node.visits))


def choose(rules: Any, state: Any, simulations: int, seed: int) -> int:
    """`rules` is anything with the board dialect's functions, called directly."""
    dice, root = Random(seed), Node(rules, state)
    for _ in range(simulations):
        line = [root]
        while line[-1].children and not line[-1].untried:
            line.append(line[-1].best_child())
        if (leaf := line[-1]).untried:
            action = leaf.untried.pop(dice.randrange(len(leaf.untried)))
            line.append(Node(rules, rules.apply_action(leaf.state, action)))
            leaf.children.append((action, line[-1]))
        state = line[-1].state
        while not rules.is_terminal(state):
            state = rules.apply_action(state, dice.choice(rules.legal_actions(state)))
        payoffs = rules.returns(state)
        root.visits += 1
        for parent, child in pairwise(line):
            child.visits += 1
            child.total += payoffs[parent.state["current_player"]]
    return max(root.children, key=lambda entry: entry[1].visits)[0]
