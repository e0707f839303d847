"""The planners as Python sees them."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol, cast

import numpy as np

from cwm.contract.abi import OK, Words
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of, valuing
from cwm.contract.errors import CwmError, Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Action, Rules, State, text_of
from cwm.contract.settings import Settings
from cwm.contract.snapshot import Snapshot
from cwm.contract.streams import stream
from cwm.planners import ismcts, uct
from cwm.planners.beliefs import require_plannable, roots
from cwm.planners.direct import Direct, NotPlain
from cwm.planners.playout import ENDLESS
from cwm.planners.situations import History, at_history, at_state


class Steppable(Protocol):
    """What a search runs on: an Engine, or anything that stands in for one."""

    rules: Rules
    step: int
    context: int
    answer: Words

    def rows(self, count: int) -> Words: ...
    def put(self, state: State, row: Words) -> None: ...
    def error(self) -> BaseException: ...


def require_ok(status: int, engine: Steppable) -> None:
    """Raise what a native status stands for."""
    if status == ENDLESS:
        raise engine.rules.endless()
    if status != OK:
        raise engine.error()


@dataclass(frozen=True)
class MCTS:
    """UCT with uniformly random rollouts, or with `value` the module's value function in their place.

    Where information is hidden, it searches `samples` states that the mover might be in, each with all the
    simulations, and they vote.
    """

    simulations: int = 600
    samples: int = 4
    exploration: float = 1.41
    value: bool = False

    def __post_init__(self) -> None:
        for name in ("simulations", "samples"):
            if not isinstance(value := getattr(self, name), int | np.integer) or value < 1:
                raise CwmError(f"{name} must be a whole number of 1 or more, not {value!r}")
        if not 0 <= self.exploration < np.inf:
            raise CwmError(f"exploration must be 0 or more, not {self.exploration!r}")
        if self.value not in (True, False):
            raise CwmError("value must be True or False: the function itself is the module's value_function")

    def choose(self, rules: Rules, state: State, seed: int = 0) -> Action:
        """The action to take. Equal rules, states and seeds give equal actions."""
        require_plannable(rules)
        try:
            guesses = roots(at_state(rules, state, seed), self.samples, seed)
        except Fault as fault:
            raise CwmError(f"{rules.name} cannot plan from this state: {fault.located}") from fault
        action = self.best(guesses, seed)
        if rules.own_actions:  # one name may stand for another object in the states that were searched
            rules.legal_actions(guesses[0].state)
        return cast(
            Action, rules.own_actions.get(text_of(action) if type(action) is not int else action, action)
        )

    def choose_from(self, rules: Rules, player: int, history: History, seed: int = 0) -> Action:
        """The action to take, given `(observation, action)` for each of a player's turns, the last with None."""
        require_plannable(rules)
        return self.choose(rules, at_history(rules, player, history, seed).state, seed)

    def best(self, guesses: list[Cursor], seed: int) -> Action:
        """The action to take, given the states that the mover might be in."""
        rules = valuing(guesses[0].rules) if self.value else guesses[0].rules
        if engine_of(rules).is_slow and not self.value and (bare := rules.bare()):
            direct, before = Direct(rules, bare), Snapshot([bare.own(guess.state) for guess in guesses])
            try:
                return direct.action(self.decide(direct, guesses, seed))
            except NotPlain:
                before.restore()
        return engine_of(rules).action(self.decide(engine_of(rules), guesses, seed))

    def decide(self, engine: Steppable, guesses: list[Cursor], seed: int) -> int:
        """The code of the action that most searches favour; on a tie, the one with more visits in all."""
        rules, (middle, radius) = engine.rules, _scale(engine.rules)
        states, votes = engine.rows(self.simulations + 2), np.empty(2 * self.simulations + 1, np.int64)
        ballots: Counter[int] = Counter()
        visits: Counter[int] = Counter()
        for index, guess in enumerate(guesses):
            engine.put(guess.visit().state, states[0])
            status = uct.search(
                *_addresses(engine, states),
                len(rules.players),
                middle,
                radius,
                self.exploration,
                rules.valued,
                self.simulations,
                stream(seed, "search", index),
                votes,
                _leap(engine),
            )
            found = _visits(status, engine, votes)
            ballots[max(found, key=found.__getitem__)] += 1
            visits.update(found)
        return max(ballots, key=lambda action: (ballots[action], visits[action]))


@dataclass(frozen=True)
class ISMCTS(MCTS):
    """Information-set MCTS: one tree, whose simulations take turns among `samples` guessed states."""

    samples: int = 64

    def decide(self, engine: Steppable, guesses: list[Cursor], seed: int) -> int:
        middle, radius = _scale(engine.rules)
        states, votes = engine.rows(len(guesses) + 1), np.empty(2 * self.simulations + 1, np.int64)
        for guess, row in zip(guesses, states, strict=False):
            engine.put(guess.state, row)
        routes = [(guess.route.deal, *guess.route.steps) for guess in guesses]
        status = ismcts.search(
            *_addresses(engine, states),
            np.array([word for route in routes for word in route], np.int64),
            np.array([0, *accumulate(map(len, routes))], np.int64),
            middle,
            radius,
            self.exploration,
            engine.rules.valued,
            self.simulations,
            stream(seed, "search"),
            votes,
            _leap(engine),
        )
        found = _visits(status, engine, votes)
        return max(found, key=found.__getitem__)


def planner_for(settings: Settings, simulations: int) -> MCTS:
    """The built-in planner that some settings ask for."""
    exploration = MCTS.exploration if settings.exploration is None else settings.exploration
    if settings.planner == "ismcts":
        return ISMCTS(simulations, settings.ismcts_samples or ISMCTS.samples, exploration)
    return MCTS(simulations, settings.samples, exploration)


def _scale(rules: Rules) -> tuple[float, float]:
    low, high = facts_of(rules).payoff_range
    return (high + low) / 2, (high - low) / 2


def _addresses(engine: Steppable, states: Words) -> tuple[int, int, int, int, int, int]:
    """The first arguments of either search."""
    answer, trail = engine.answer.ctypes.data, engine.rules.trail.address
    return engine.step, engine.context, states.ctypes.data, states.strides[0], answer, trail


def _leap(engine: Steppable) -> int:
    return engine.leap if isinstance(engine, Direct) else 0


def _visits(status: int, engine: Steppable, votes: Words) -> Counter[int]:
    require_ok(status, engine)
    pairs = votes[1 : 1 + 2 * votes[0]].tolist()
    if not pairs:
        message = "gives a state that is over, or has chance to move, where a player must choose"
        raise engine.rules.fault("apply_action", "invalid", message)
    return Counter(dict(zip(pairs[::2], pairs[1::2], strict=True)))
