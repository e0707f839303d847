"""The questions on which a module's lines are judged: those that it gets wrong, and like ones that it does not."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cwm.compare.authority import Position, advance, faults_at, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import ModuleFault
from cwm.contract.finding import Witness
from cwm.contract.rules import CHANCE, Action, State, code
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import frozen, spread
from cwm.dialects.common.adapters import innermost
from cwm.loader.script import Script
from cwm.pairing.pair import Pair
from cwm.pairing.records import Unrecorded

_SIBLINGS = 12
TURN = ("is_terminal", "current_player")


@dataclass
class Meter:
    """Work in seconds of one core. It is reckoned from counts, so it is the same on every machine."""

    #: What a move or a question costs in CPython, on the mean of the two sides.
    step: float
    spent: float = 0

    def count(self, steps: float) -> None:
        self.spent += steps * self.step


class Stop(NamedTuple):
    """A position on a route."""

    position: Position
    before: "Stop | None"
    #: The statements that the last move ran; and, in a layout of the module's own, that all of them did.
    moved: frozenset[int]
    way: frozenset[int]
    #: In such a layout, the first wrong answer on the way, which may have come of a state that is still spoilt.
    behind: "Trial | None"


class Trial(NamedTuple):
    """A question about a position, or a move from it, and what the module does with it."""

    stop: Stop
    method: str
    action: Action | None
    answer: Hashable
    wrong: bool
    #: The statements that the call ran.
    lines: frozenset[int]


class Trials:
    """The trials along the routes that it is given."""

    def __init__(self, pair: Pair, script: Script, meter: Meter) -> None:
        self.pair, self.script, self.meter = pair, script, meter
        self._marks = np.frombuffer(script.ran, np.uint8)
        self._ran()
        #: The module's deals as it lists them, before any pairing.
        self.deals = list(map(pair.module.key, innermost(pair.module).initial_states()))
        self._dealing = self._ran()
        self._questions: dict[Route, list[Trial]] = {}
        self._moves: dict[Route, list[Trial]] = {}

    def __iter__(self) -> Iterator[Trial]:
        return (trial for known in (self._questions, self._moves) for at in known.values() for trial in at)

    def add(self, route: Route, last: int) -> None:
        """Ask about the last positions of a route, and try the moves that lead to them."""
        stop = None
        self._ran()
        with suppress(ModuleFault, OffRoute):
            for position in walk(self.pair, route):
                stop, ahead = self._stop(position, stop), route.steps[len(position.route.steps) :]
                if len(ahead) < last:
                    self._ask(stop)
                if 0 < len(ahead) <= last and ahead[0] != IMAGINE:
                    self._move(stop, position.truth.visit().legal(ahead[0]))
                self._ran()

    def add_siblings(self, stop: Stop) -> None:
        """The same for some of the moves from a position."""
        truth = stop.position.truth.visit()
        with suppress(Unrecorded):
            for action in [] if truth.over else spread(truth.rules.legal_actions(truth.state), _SIBLINGS):
                with suppress(ModuleFault, OffRoute):
                    self._move(stop, action)
                    self._ask(self._stop(advance(self.pair, stop.position, code(action)), stop))

    def failing(self, witness: Witness, last: int = 1) -> Trial | None:
        """The trial that shows what a witness does, if one does."""
        self.add(route := witness.route, last)
        trials = [*self._questions.get(route, ()), *self._moves.get(route, ())][::-1]
        name = self.pair.module.function_name
        return next(
            (one for one in trials if one.wrong and name(one.method) == witness.finding.function), None
        )

    def ends_early(self, trial: Trial) -> bool:
        """Whether the module's mistake is to end a game that the reference can play on."""
        mine, truth = trial.stop.position
        with suppress(ModuleFault):
            return bool(self.pair.task.game) and trial.method in TURN and mine.over and not truth.visit().over
        return False

    def answer(self, state: State, method: str, action: Action | None) -> Hashable:
        """As much of the module's answer as a mended copy must give too, if it is right."""
        rules = self.pair.module
        self.meter.count(1)
        try:
            if action is not None:
                after = rules.apply_action(state, action)
                return rules.key(after) if self.pair.same_layout else None
            if method == "infer_states":
                guesses = (rules.infer_states(rules.observation(state, who), who) for who in rules.players)
                self.meter.count(2)
                return tuple(frozenset(map(rules.key, states)) for states in guesses)
            if method == "observation":
                seen = [rules.observation(state, player) for player in rules.players]
                return frozen(seen) if self.pair.same_views else None
            listed = rules.legal_actions(state) if method == "chance_weights" else []
            return frozen([*listed, getattr(rules, method)(state)])
        except ModuleFault as fault:
            return fault.kind

    def wrong_methods(self, position: Position, action: Action | None) -> set[str]:
        """By the comparison with the game: the questions that are answered wrongly, or else whether the move is."""
        if action is not None:
            self.meter.count(2)
            with suppress(ModuleFault):
                advance(self.pair, position, code(action))
                return set()
            self.meter.count(20)
            return {"apply_action"}
        position.truth.visit()
        functions = {fault.function for fault in faults_at(self.pair, position)}
        methods = self._methods(position)
        self.meter.count(4 + 20 * len(functions))
        wrong = {method for method in methods if self.pair.module.function_name(method) in functions}
        return set(methods) if wrong.intersection(TURN) else wrong

    def _methods(self, position: Position) -> list[str]:
        module, truth = self.pair.module, position.truth
        apart = module.function_name("is_terminal") != module.function_name("current_player")
        asked = {"is_terminal": apart, "current_player": not module.stores_mover}
        with suppress(Unrecorded, ModuleFault):  # without a game, the module itself says what is asked
            asked["returns"] = (over := truth.over) or module.pays_at_end
            if not over:
                asked |= {"current_player": not self.pair.same_layout, "legal_actions": True}
                chance = truth.mover == CHANCE
                asked |= {"chance_weights": chance, "observation": module.observes and not chance}
                asked["infer_states"] = self.pair.same_views
        return [method for method in asked if asked[method]]

    def _stop(self, position: Position, before: Stop | None) -> Stop:
        self.meter.count(2)
        moved = self._ran() if before else self._dealing
        if self.pair.same_layout or not before:
            return Stop(position, before, moved, frozenset() if self.pair.same_layout else moved, None)
        wrong = (trial for trial in self._questions.get(before.position.route, ()) if trial.wrong)
        return Stop(position, before, moved, before.way | moved, before.behind or next(wrong, None))

    def _ask(self, stop: Stop) -> None:
        if stop.position.route not in self._questions:
            wrong, methods = self.wrong_methods(stop.position, None), self._methods(stop.position)
            if wrong.intersection(TURN):  # then nothing else was compared
                methods = [method for method in methods if method in TURN]
            self._questions[stop.position.route] = [self._try(stop, one, None, wrong) for one in methods]

    def _move(self, stop: Stop, action: Action | None) -> None:
        if action is not None and (route := stop.position.route.then(code(action))) not in self._moves:
            wrong = self.wrong_methods(stop.position, action)
            self._moves[route] = [self._try(stop, "apply_action", action, wrong)]
        self._ran()

    def _try(self, stop: Stop, method: str, action: Action | None, wrong: set[str]) -> Trial:
        self._ran()
        answer = self.answer(stop.position.mine.state, method, action)
        return Trial(stop, method, action, answer, method in wrong, self._ran())

    def _ran(self) -> frozenset[int]:
        """The statements that have run since this was last asked."""
        lines = frozenset(np.flatnonzero(self._marks).tolist())
        self._marks[:] = 0
        self.script.forget()
        return lines
