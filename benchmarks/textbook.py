"""UCT as one would write it in plain Python: the peer that our planner is measured against.

    pypy3 benchmarks/textbook.py MODULE SIMULATIONS

As a script it prints its simulations a second, once the interpreter has warmed up. It needs only Python 3.9.
"""

from __future__ import annotations

import math
import sys
import time
from copy import copy, deepcopy
from operator import attrgetter
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, Callable  # noqa: UP035

CHANCE, OVER = -1, -4
#: What modules use without importing it.
PREAMBLE = (
    "import collections, copy, itertools, math, random; from copy import deepcopy; from typing import *"
)


def names_in(path: Path) -> dict[str, Any]:
    module = sys.modules["textbook_rules"] = ModuleType("textbook_rules")  # dataclasses look their module up
    exec(PREAMBLE, vars(module))
    exec(compile(path.read_text(), str(path), "exec"), vars(module))
    return vars(module)


class Game:
    """A module of either dialect, whose functions are called directly."""

    def __init__(self, path: Path) -> None:
        names = names_in(path)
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

    def fork(self, state: Any) -> Any:
        """A state that `apply_action` may use up."""
        return state

    def play_out(self, state: Any, dice: Random) -> Any:
        mover, is_terminal = self.mover, self.is_terminal
        legal_actions, apply_action = self.legal_actions, self.apply_action
        while not is_terminal(state) if is_terminal else mover(state) != OVER:
            state = apply_action(state, dice.choice(legal_actions(state)))
        return self.returns(state)


class Episode:
    """An environment in the middle of a game. `interface` knows the names of its methods."""

    def __init__(self, env: Any, interface: Any) -> None:
        self.env, self.interface, self.seen = env, interface, interface.reset(env)
        self.mover, self.paid = interface.mover(env), [0.0] * interface.players
        self.moves_left = interface.horizon.moves if interface.horizon else math.inf

    def actions(self) -> Any:
        return self.interface.actions(self.env, self.seen)

    def step(self, action: Any) -> Episode:
        self.seen, reward, over = self.interface.step(self.env, action, self.seen)
        payments = self.interface.payments(reward, self.mover, over)
        self.paid = [paid + payments[seat] for seat, paid in enumerate(self.paid)]
        self.moves_left -= 1
        self.mover = OVER if over or not self.moves_left else self.interface.mover(self.env)
        return self


class Environment(Game):
    """A class that is reset and stepped. It is copied once for a new node, and once for a whole rollout."""

    def __init__(self, path: Path, name: str, interface: Any) -> None:
        self.first = lambda: Episode(names_in(path)[name](), interface)
        self.mover, self.legal_actions = attrgetter("mover"), Episode.actions
        self.apply_action, self.returns, self.is_terminal = Episode.step, attrgetter("paid"), None

    def fork(self, state: Any) -> Any:
        """By its attributes, since a deep copy of an environment that uses EzPickle forgets the position."""
        twin = copy(state)
        twin.env = object.__new__(type(state.env))
        vars(twin.env).update(deepcopy(vars(state.env)))
        return twin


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
        return best_bound(self, self.children)


def best_bound(node: Node | Tally, actions: Any) -> Any:
    log = math.log(node.visits)

    def bound(action: Any) -> float:
        child = node.children[action]
        return child.total / child.visits + 1.41 * math.sqrt(log / child.visits)

    return max(actions, key=bound)


def choose(game: Game, state: Any, simulations: int, seed: int) -> Any:
    dice, root = Random(seed), Node(game, state)
    for _ in range(simulations):
        line, is_new = [root], False
        while line[-1].mover != OVER and not is_new:
            node = line[-1]
            action = node.pick(dice)
            if is_new := action not in node.children:
                node.children[action] = Node(game, game.apply_action(game.fork(node.state), action))
            line.append(node.children[action])
        leaf = line[-1]
        payoffs = (
            game.returns(leaf.state) if leaf.mover == OVER else game.play_out(game.fork(leaf.state), dice)
        )
        root.visits += 1
        for depth in range(1, len(line)):
            line[depth].visits += 1
            if line[depth - 1].mover != CHANCE:
                line[depth].total += payoffs[line[depth - 1].mover]
    return max(root.children, key=lambda action: root.children[action].visits)


class Tally:
    def __init__(self) -> None:
        self.children: dict[Any, Tally] = {}
        self.visits, self.total = 0, 0.0

    def pick(self, actions: list[Any], dice: Random) -> Any:
        if untried := [action for action in actions if action not in self.children]:
            return dice.choice(untried)
        return best_bound(self, actions)


def choose_in_open_loop(game: Game, start: Any, simulations: int, seed: int) -> Any:
    """For moves that draw at random. A node cannot keep a state, so each simulation makes its moves again."""
    dice, root = Random(seed), Tally()
    for _ in range(simulations):
        state, node, line = game.fork(start), root, []
        while (mover := game.mover(state)) != OVER and (node.visits or node is root):
            actions = list(game.legal_actions(state))
            action = dice.choice(actions) if mover == CHANCE else node.pick(actions, dice)
            if action not in node.children:
                node.children[action] = Tally()
            state, node = game.apply_action(state, action), node.children[action]
            line.append((node, mover))
        payoffs = game.play_out(state, dice)
        root.visits += 1
        for node, mover in line:
            node.visits += 1
            node.total += 0.0 if mover == CHANCE else payoffs[mover]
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
