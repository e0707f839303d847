"""The cost of a fault at equilibrium, by OpenSpiel's CFR+ (Tammelin, 2014) and best response.

The functions take any turn-based OpenSpiel game. Each walks it once, and gives the C++ solvers that tree in
Gambit's EFG format, so that they never call back into Python.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple, TypeAlias

import msgspec

from cwm.analysis._inputs import ImpossibleInput, number, whole
from cwm.analysis.tree import BUDGET, TooBig

#: By information state, the probability of each action, both as OpenSpiel spells them.
Strategy: TypeAlias = Mapping[str, Mapping[str, float]]

_DEEPEST = 300


class Solution(msgspec.Struct, frozen=True):
    """The average strategy of CFR+, with each seat's payoff and its exploitability in the game solved."""

    strategy: dict[str, dict[str, float]]
    values: list[float]
    exploitability: float


class Exposure(msgspec.Struct, frozen=True):
    """How a strategy fares in a game that it may not have been made for."""

    #: What a best response gains, in the game's payoffs, averaged over the seats.
    exploitability: float
    info_sets: int
    #: The sets where the strategy has no legal action to offer, and a uniformly random one is played.
    unknown_sets: int
    #: The other sets where it gives weight to illegal actions. Those are dropped, and the rest scaled up.
    illegal_sets: int


def solve(game: Any, iterations: int = 300, budget: int = BUDGET) -> Solution:
    """Run CFR+. It nears an equilibrium where two players' payoffs have a constant sum."""
    import pyspiel

    iterations, tree = whole("iterations", iterations, 1), _Tree(game, budget)
    solver = pyspiel.CFRPlusSolver(tree.game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    policy = solver.tabular_average_policy()
    table = policy.policy_table()
    strategy = {
        name: dict(zip(known.actions, (chance for _, chance in sorted(table[tree.label(name)])), strict=True))
        for name, known in tree.sets.items()
    }
    values = pyspiel.expected_returns(tree.game.new_initial_state(), policy, -1, True)
    return Solution(strategy, list(values), tree.exploitability(strategy))


def exploit(game: Any, strategy: Strategy, budget: int = BUDGET) -> Exposure:
    """Measure a strategy against its best response in a game."""
    tree = _Tree(game, budget)
    if strategy.keys().isdisjoint(tree.sets):
        raise ImpossibleInput(
            "the strategy names none of the game's information states: if the two spell them differently, "
            "translate it first"
        )
    unknown = illegal = 0
    for name, known in tree.sets.items():
        played = {action for action, chance in strategy.get(name, {}).items() if chance}
        unknown += played.isdisjoint(known.actions)
        illegal += not played.isdisjoint(known.actions) and not played.issubset(known.actions)
    return Exposure(tree.exploitability(strategy), len(tree.sets), unknown, illegal)


def translate(strategy: Strategy, source: Any, target: Any, budget: int = BUDGET) -> Strategy:
    """A strategy for one game, renamed for another that has the same actions but its own observations.

    Each set of the target takes what the strategy plays after the first of its histories that the source has.
    """
    renamed: dict[str, Mapping[str, float]] = {}
    names = {path: _name(state) for state, path in _walk(source, budget) if state.is_player_node()}
    for state, path in _walk(target, budget):
        if state.is_player_node() and names.get(path) in strategy:
            renamed.setdefault(_name(state), strategy[names[path]])
    if not renamed:
        raise ImpossibleInput("the two games share no history: they must spell deals and actions alike")
    return renamed


def reach(
    game: Any, strategy: Strategy, perfect_recall: bool = True, budget: int = BUDGET
) -> dict[str, float]:
    """The expected visits to each set in a game of self-play, by information state or else by observation."""
    visits: dict[str, float] = defaultdict(float)
    chances: list[float] = [1.0]  # Of the states that the walk has yet to give, the next one last.
    for state, _ in _walk(game, budget):
        chance = chances.pop()
        if state.is_chance_node():
            chances += [chance * share for _, share in reversed(state.chance_outcomes())]
        elif state.is_player_node():
            shares = _shares(strategy, _name(state), _actions(state))
            chances += [chance * share for share in reversed(shares)]
            visits[_name(state) if perfect_recall else state.observation_string()] += chance
    return {name: chance for name, chance in visits.items() if chance}


def _name(state: Any) -> str:
    return str(state.information_state_string())


def _actions(state: Any) -> list[str]:
    return [state.action_to_string(action) for action in state.legal_actions()]


def _shares(strategy: Strategy, name: str, actions: list[str]) -> list[float]:
    """The strategy's probabilities among these actions; uniform if it plays none of them."""
    weights = [number("a probability", strategy.get(name, {}).get(action, 0), 0, 1) for action in actions]
    total = sum(weights)
    return [weight / total if total else 1 / len(actions) for weight in weights]


def _walk(game: Any, budget: int) -> Iterator[tuple[Any, tuple[str, ...]]]:
    """Every history in prefix order: its state, and its actions by name."""
    import pyspiel

    if not isinstance(game, pyspiel.Game) or game.get_type().dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL:
        raise ImpossibleInput("the game must be a turn-based pyspiel.Game: export rules, or use load_game")
    if not game.get_type().provides_information_state_string:
        raise ImpossibleInput(f"{game} has no information states, so it cannot be solved")
    budget = whole("budget", budget, 1)
    if _typical_size(game) > math.log(budget):
        raise TooBig(f"too big to solve: random games point to over {budget:,} histories")
    stack: list[tuple[Any, tuple[str, ...]]] = [(game.new_initial_state(), ())]
    while stack:
        state, path = stack.pop()
        budget -= 1
        if budget < 0 or len(path) > _DEEPEST:
            raise TooBig("too big to solve: there are more histories than the budget, or they are too long")
        yield state, path
        for action in reversed(state.legal_actions()):
            stack.append((state.child(action), (*path, state.action_to_string(action))))


def _typical_size(game: Any, probes: int = 30) -> float:
    """The entropy of random play, less a margin for error: at most ln(the number of histories)."""
    dice, entropy = Random(0), 0.0
    for _ in range(probes):
        state = game.new_initial_state()
        while (actions := state.legal_actions()) and state.move_number() <= _DEEPEST:
            entropy += math.log(len(actions))
            state.apply_action(dice.choice(actions))
    return 0.8 * entropy / probes


class _Set(NamedTuple):
    number: int
    seat: int
    actions: list[str]


class _Tree:
    """A game copied into OpenSpiel's EFG game, where sets and actions go by number."""

    def __init__(self, game: Any, budget: int) -> None:
        import pyspiel

        self.sets: dict[str, _Set] = {}
        self._counts: Counter[int] = Counter()  # Each seat numbers its own sets.
        lines = [self._line(state, count) for count, (state, _) in enumerate(_walk(game, budget), 1)]
        if not self.sets:
            raise ImpossibleInput("no player ever moves in this game")
        players = " ".join(f'"{seat}"' for seat in range(game.num_players()))
        self.game = pyspiel.load_efg_game("\n".join([f'EFG 2 R "" {{ {players} }}', *lines, ""]))

    def _line(self, state: Any, count: int) -> str:
        if state.is_terminal():
            return f't "" {count} "" {{ {" ".join(map(repr, state.returns()))} }}'
        if state.is_chance_node():
            outcomes = (f'"c{index}" {chance!r}' for index, (_, chance) in enumerate(state.chance_outcomes()))
            return f'c "" {count} "" {{ {" ".join(outcomes)} }} 0'
        seat, actions = state.current_player(), _actions(state)
        if (name := _name(state)) not in self.sets:
            self._counts[seat] += 1
            self.sets[name] = _Set(self._counts[seat], seat, actions)
        known = self.sets[name]
        if (known.seat, known.actions) != (seat, actions) or len(set(actions)) < len(actions):
            raise ImpossibleInput(f"one information state must have one mover and distinct actions: {name!r}")
        moves = " ".join(f'"a{index}"' for index in range(len(actions)))
        return f'p "" {seat + 1} {known.number} "" {{ {moves} }} 0'

    def label(self, name: str) -> str:
        """The EFG game's information state for a set."""
        known = self.sets[name]
        return f"{known.seat}-{known.seat}-{known.number}-"

    def exploitability(self, strategy: Strategy) -> float:
        """NashConv over the number of players."""
        import pyspiel

        table = {
            self.label(name): list(enumerate(_shares(strategy, name, known.actions)))
            for name, known in self.sets.items()
        }
        return max(0.0, float(pyspiel.nash_conv(self.game, table) / self.game.num_players()))
