"""UCT as one would write it in plain Python: the peer that our planner is measured against.

    pypy3 benchmarks/textbook.py MODULE SIMULATIONS

As a script it prints its simulations a second, once the interpreter has warmed up. It needs only Python 3.9.
"""

from __future__ import annotations

import math
import sys
import time
from pathlib import Path
from random import Random
from typing import Any, Callable  # noqa: UP035

CHANCE, OVER = -1, -4
#: What modules use without importing it.
PREAMBLE = (
    "import collections, copy, itertools, math, random; from copy import deepcopy; from typing import *"
)


class Game:
    """A module of either dialect, whose functions are called directly."""

    def __init__(self, path: Path) -> None:
        names: dict[str, Any] = {"__name__": __name__ + "_rules"}
        sys.modules[names["__name__"]] = sys.modules[__name__]  # dataclasses look their module up
        exec(PREAMBLE, names)
        exec(compile(path.read_text(), str(path), "exec"), names)
        self.apply_action, self.is_terminal = names["apply_action"], None
        if "get_current_player" in names:
            self.first, self.mover = names["get_initial_state"], names["get_current_player"]
            self.legal_actions, self.returns = names["get_legal_actions"], names["get_rewards"]
        else:
            self.first, self.is_terminal = names["initial_state"], (is_terminal := names["is_terminal"])
            self.mover = lambda state: OVER if is_terminal(state) else state["current_player"]
            self.legal_actions, self.returns = names["legal_actions"], names["returns"]

    def opening(self) -> tuple[Any, list[Any]]:
        """A state where a player first moves, and chance's actions on the way."""
        state, actions, dice = self.first(), [], Random(0)
        while self.mover(state) == CHANCE:
            actions.append(dice.choice(sorted(self.legal_actions(state))))
            state = self.apply_action(state, actions[-1])
        return state, actions


class Node:
    def __init__(self, game: Game, state: Any) -> None:
        self.state, self.mover = state, game.mover(state)
        self.actions = [] if self.mover == OVER else list(game.legal_actions(state))
        self.children: dict[Any, Node] = {}
        self.visits, self.total = 0, 0.0

    def pick(self, dice: Random) -> Any:
        """Chance's action, an untried one, or else the one with the best bound."""
        if self.mover == CHANCE:
            return dice.choice(self.actions)
        if self.actions:
            return self.actions.pop(dice.randrange(len(self.actions)))
        log = math.log(self.visits)

        def bound(action: Any) -> float:
            child = self.children[action]
            return child.total / child.visits + 1.41 * math.sqrt(log / child.visits)

        return max(self.children, key=bound)


def choose(game: Game, state: Any, simulations: int, seed: int) -> Any:
    dice, root = Random(seed), Node(game, state)
    mover, is_terminal = game.mover, game.is_terminal
    legal_actions, apply_action = game.legal_actions, game.apply_action
    for _ in range(simulations):
        line, is_new = [root], False
        while line[-1].mover != OVER and not is_new:
            node = line[-1]
            action = node.pick(dice)
            if is_new := action not in node.children:
                node.children[action] = Node(game, apply_action(node.state, action))
            line.append(node.children[action])
        state = line[-1].state
        while not is_terminal(state) if is_terminal else mover(state) != OVER:
            state = apply_action(state, dice.choice(legal_actions(state)))
        payoffs = game.returns(state)
        root.visits += 1
        for depth in range(1, len(line)):
            line[depth].visits += 1
            if line[depth - 1].mover != CHANCE:
                line[depth].total += payoffs[line[depth - 1].mover]
    return max(root.children, key=lambda action: root.children[action].visits)


def rate(search: Callable[[int], object], simulations: int, seconds: float) -> float:
    """Simulations a second of this process's CPU time, over at least some seconds."""
    start, moves = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        search(moves)
        moves += 1
    return moves * simulations / spent


if __name__ == "__main__":
    rules, count = Game(Path(sys.argv[1])), int(sys.argv[2])
    start, _ = rules.opening()
    rates = [rate(lambda seed: choose(rules, start, count, seed), count, 1) for _ in range(3)]
    print(max(rates))
