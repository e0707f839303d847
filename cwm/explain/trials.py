"""The calls on which a module's lines are judged: those that it gets wrong, and like ones that it does not."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cwm.compare.authority import Position, advance, faults_at, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.contract.parts import Parts, Path, differing, leaves, name_of
from cwm.contract.rules import CHANCE, OVER, Action, Rules, State, code
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import plain, spread
from cwm.dialects.common.adapters import innermost
from cwm.explain.fields import Fields
from cwm.loader.script import Script
from cwm.pairing.pair import Pair
from cwm.pairing.records import Unrecorded

TURN = ("is_terminal", "current_player")
MOVE, START = "apply_action", "initial_states"
#: How many of a route's last moves are tried.
LAST = 100
_SIBLINGS = 12
#: In seconds: the work of playing the games from which fields are linked.
_LINKING = 0.1
#: The one part of an answer that cannot be taken apart.
WHOLE: frozenset[Path] = frozenset([()])

#: An answer by its parts, or the kind of fault with which the call fails.
Answer = Parts | str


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
    #: In such a layout, whether a wrong answer on the way may have come of a state that is still spoilt.
    is_behind: bool
    #: The fields that differ from the game's, and the position with the game's values in them.
    astray: frozenset[Path]
    repaired: Position

    @property
    def last_run(self) -> frozenset[int]:
        """The statements of the last move that ran any."""
        return self.moved or (self.before.last_run if self.before else frozenset())


class Trial(NamedTuple):
    """A question about a position, or a move from it, and what the module does with it."""

    stop: Stop
    method: str
    action: Action | None
    #: Whether the call is given a state that is known to be right. If not, the moves before it may be to blame.
    is_local: bool
    answer: Answer
    #: The game's answer, unless only the comparison itself can tell whether one is right.
    expected: Parts | None
    #: The parts of the answer that are wrong.
    errors: frozenset[Path]
    #: The statements that the call ran.
    lines: frozenset[int]

    @property
    def position(self) -> Position:
        return self.stop.repaired if self.is_local else self.stop.position

    @property
    def way(self) -> frozenset[int]:
        """The statements of earlier moves that may bear on it."""
        return frozenset() if self.is_local else self.stop.way

    @property
    def is_behind(self) -> bool:
        return self.stop.is_behind and not self.is_local

    @property
    def is_stored(self) -> bool:
        """Whether an earlier move worked its answer out, so that to repair the state now would not change it."""
        return self.action is None and not self.is_local and self.lines == self.stop.last_run

    @property
    def fields(self) -> set[Path]:
        """For a wrong move, the names of the fields that it gets wrong."""
        return set(map(name_of, self.errors)) if self.method in (MOVE, START) else set()

    def is_like(self, other: "Trial") -> bool:
        """Whether it is wrong in the way that another is: in the same function, and in a move, the same field."""
        shares_field = not other.fields or bool(self.fields & other.fields)
        fails_alike = isinstance(self.answer, str) == isinstance(other.answer, str)
        return bool(self.errors) and self.method == other.method and shares_field and fails_alike


class Trials:
    """The trials along the routes that it is given."""

    def __init__(self, pair: Pair, script: Script, meter: Meter) -> None:
        self.pair, self.script, self.meter = pair, script, meter
        self._marks = np.frombuffer(script.ran, np.uint8)
        self.fields = Fields(pair, list(self._games()), self._count_faults)
        self.ran()
        #: The module's deals as it lists them, before any pairing.
        self.deals = list(map(pair.module.key, innermost(pair.module).initial_states()))
        self._dealing = self.ran()
        self._stops: dict[Route, Stop] = {}
        self._questions: dict[Route, list[Trial]] = {}
        #: By the route that they end, the moves and the deals.
        self._moves: dict[Route, list[Trial]] = {}
        #: The wrong calls that are right once the state is repaired.
        self._symptoms: dict[Route, list[Trial]] = {}

    def __iter__(self) -> Iterator[Trial]:
        return (trial for known in (self._questions, self._moves) for at in known.values() for trial in at)

    def add(self, route: Route, last: int = LAST) -> Stop | None:
        """Ask about the last positions of a route, and try the moves that lead to them. Gives the last one."""
        stop, moves = None, LAST if self.fields.links else last
        self.ran()
        with suppress(Fault, OffRoute):
            for position in walk(self.pair, route):
                stop, ahead = self._stop(position, stop), route.steps[len(position.route.steps) :]
                if len(ahead) < last:
                    self._ask(stop)
                if 0 < len(ahead) <= moves and ahead[0] != IMAGINE:
                    self._move(stop, position.truth.visit().legal(ahead[0]))
                self.ran()
        return stop

    def add_siblings(self, stop: Stop) -> None:
        """The same for some of the moves from a position."""
        truth = stop.position.truth.visit()
        with suppress(Unrecorded, Fault):
            for action in [] if truth.over else spread(truth.rules.legal_actions(truth.state), _SIBLINGS):
                with suppress(ModuleFault, OffRoute):
                    self._move(stop, action)
                    self._ask(self._stop(advance(self.pair, stop.position, code(action)), stop))

    def behind(self, witness: Witness, last: int = 1) -> list[Trial]:
        """The wrong calls that bring a witness about: its own, or else the moves that spoilt its state."""
        self.add(route := witness.route, last)

        def shown(*tables: dict[Route, list[Trial]]) -> list[Trial]:
            wrong = (trial for table in tables for trial in table.get(route, ()) if trial.errors)
            name = self.pair.module.function_name
            return [trial for trial in wrong if name(trial.method) == witness.finding.function][-1:]

        if own := shown(self._questions, self._moves):
            return (self._spoiling(own[0]) if own[0].is_stored else []) or own
        return [call for symptom in shown(self._symptoms) for call in self._spoiling(symptom) or [symptom]]

    def answer(self, state: State, method: str, action: Action | None) -> Answer:
        """The module's answer."""
        self.meter.count(1 + 2 * (method == "infer_states") + bool(self.fields.links))
        try:
            parts = self._parts(self.pair.module, state, method, action)
        except ModuleFault as fault:
            return fault.kind
        if self.pair.terms.module.gathered and method in ("legal_actions", "chance_weights"):
            self.meter.count(4 * len(parts))  # each result of the draws has been played out
        return parts

    def errors(self, trial: Trial, answer: Answer, position: Position) -> frozenset[Path]:
        """The wrong parts of another answer to a trial, which an edited copy gave at its own position."""
        if trial.expected is None or isinstance(answer, str):
            is_wrong = isinstance(answer, str) or trial.method in self._wrong(position, trial.action)
            return WHOLE if is_wrong else frozenset()
        return self._differing(trial.method, answer, trial.expected)

    def ran(self) -> frozenset[int]:
        """The statements that have run since this was last asked."""
        lines = frozenset(np.flatnonzero(self._marks).tolist())
        self._marks[:] = 0
        self.script.forget()
        return lines

    def _games(self) -> Iterator[list[Position]]:
        limit = self.meter.spent + _LINKING
        for number, sample in enumerate(facts_of(self.pair.game).samples):
            if number > 1 and self.meter.spent > limit:
                return
            game = list[Position]()
            with suppress(Fault, OffRoute):
                game.extend(walk(self.pair, sample.route))
            self.meter.count(4 * len(game) + 4)
            yield game

    def _count_faults(self, position: Position) -> int:
        """The wrong answers at a position, and whether the first move from it fails."""
        try:
            truth = position.truth.visit()
            actions = [] if truth.over else truth.rules.legal_actions(truth.state)[:1]
            return sum(len(self._wrong(position, action)) for action in (None, *actions))
        except Exception:
            return 1

    def _spoiling(self, symptom: Trial) -> list[Trial]:
        """The wrong moves since the state was last right: if any, those to the fields that a symptom depends on."""
        stop, moves = symptom.stop, list[Trial]()

        def is_needed(name: Path) -> bool:
            others = [path for path in stop.astray if name_of(path) != name]
            return symptom.method in self._wrong(self.fields.repaired(stop.position, others), symptom.action)

        needed = set(filter(is_needed, set(map(name_of, stop.astray))))
        at: Stop | None = stop
        while at and at.astray:
            moves[:0] = [move for move in self._moves.get(at.position.route, ()) if move.errors]
            at = at.before
        return [move for move in moves if move.fields & needed] or moves

    def _parts(self, rules: Rules, state: State, method: str, action: Action | None) -> Parts:
        """Either side's answer, in the module's terms. As much of it is given as can be compared."""
        pair, is_game = self.pair, rules is not self.pair.module
        match method:
            case "apply_action" | "initial_states":
                after = state if action is None else rules.apply_action(state, action)
                if pair.same_layout:
                    return leaves(plain(after))
                if is_game or not self.fields.links:
                    return self.fields.expected(after) if is_game else {}
                return {
                    path: part for path, part in self.fields.of(after).items() if path in self.fields.links
                }
            case "is_terminal" | "current_player":
                if (is_over := rules.is_terminal(state)) or method == "is_terminal":
                    return {(): OVER if is_over else None}
                mover = rules.current_player(state)
                return {(): mover if mover == CHANCE else rules.players.index(mover)}
            case "legal_actions":
                return {(action,): count for action, count in Counter(rules.legal_actions(state)).items()}
            case "chance_weights":
                odds = zip(rules.legal_actions(state), rules.chance_weights(state), strict=True)
                return {(outcome,): weight for outcome, weight in odds}
            case "returns":
                paid = list(rules.returns(state).values())
                if is_game:
                    paid = [pair.scale.as_module_pays(each, over=rules.is_terminal(state)) for each in paid]
                return {(seat,): round(each, 8) for seat, each in enumerate(paid)}
            case "observation":
                seen = [rules.observation(state, player) for player in rules.players]
                if pair.terms.same_observations:
                    return leaves(seen[rules.players.index(rules.current_player(state))])
                return leaves(seen) if pair.same_views else {}
        guesses = ((who, rules.infer_states(rules.observation(state, who), who)) for who in rules.players)
        return {(who, rules.key(guess)): 1 for who, states in guesses for guess in states}

    def _expected(self, position: Position, method: str, action: Action | None) -> Parts | None:
        pair, truth = self.pair, position.truth.visit()
        self.meter.count(1)
        with suppress(Unrecorded, Fault):
            if not pair.alone and (method != "legal_actions" or pair.game.lists_all(truth.state)):
                return self._parts(pair.game, truth.state, method, action)
        return None

    def _differing(self, method: str, answer: Parts, expected: Parts) -> frozenset[Path]:
        paths = differing(answer, expected)
        if method == "chance_weights":
            agree = self.pair.terms.odds_agree
            return frozenset(path for path in paths if not agree(answer.get(path, 0), expected.get(path, 0)))
        is_linked = method in (MOVE, START) and not self.pair.same_layout
        return paths.intersection(expected if answer else ()) if is_linked else paths

    def _wrong(self, position: Position, action: Action | None) -> set[str]:
        """By the comparison with the game: the questions that are answered wrongly, or else whether the move is."""
        if action is not None:
            self.meter.count(2)
            with suppress(ModuleFault):
                advance(self.pair, position, code(action))
                return set()
            self.meter.count(20)
            return {MOVE}
        position.truth.visit()
        functions = {fault.function for fault in faults_at(self.pair, position)}
        self.meter.count(4 + 20 * len(functions))
        return {one for one in self._methods(position) if self.pair.module.function_name(one) in functions}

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
        if (route := position.route) in self._stops:
            return self._stops[route]
        moved = self.ran() if before else self._dealt(position)
        way = frozenset() if self.pair.same_layout else moved | (before.way if before else frozenset())
        earlier = (
            known.get(before.position.route, ()) for known in (self._questions, self._symptoms) if before
        )
        is_behind = bool(before and before.is_behind) or any(one.errors for at in earlier for one in at)
        astray = self.fields.astray(position)
        repaired = self.fields.repaired(position, astray) if astray else position
        # It cannot be repaired, and stays as spoilt as it was.
        if before and self.fields.is_mid_call(position):
            astray = before.astray
        self.meter.count(2 * bool(self.fields.links) + 2 * bool(astray))
        stop = self._stops[route] = Stop(position, before, moved, way, is_behind, astray, repaired)
        if self.fields.links and not before:
            self._moves[route] = [self._try(stop, START, None, is_wrong=False, is_local=False)]
        return stop

    def _dealt(self, position: Position) -> frozenset[int]:
        """The statements that make a deal, with those of chance's opening moves."""
        own = innermost(self.pair.module)
        if opening := self.pair.module.opening(position.mine.state):
            state = own.initial_state()
            for action in opening:
                state = own.apply_action(state, action)
        return self._dealing | self.ran()

    def _ask(self, stop: Stop) -> None:
        if (route := stop.position.route) not in self._questions:
            self._questions[route] = self._calls(stop, self._methods(stop.position), None, route)

    def _move(self, stop: Stop, action: Action | None) -> None:
        if action is not None and (route := stop.position.route.then(code(action))) not in self._moves:
            self._moves[route] = self._calls(stop, [MOVE], action, route)
        self.ran()

    def _calls(self, stop: Stop, methods: list[str], action: Action | None, route: Route) -> list[Trial]:
        """The trials of some calls, without those that only a spoilt state makes wrong."""
        wrong = self._wrong(stop.position, action)
        if stop.astray and stop.repaired is stop.position and not wrong:
            return []
        still = self._wrong(stop.repaired, action) if stop.astray else wrong
        if symptoms := [one for one in methods if one in wrong - still]:
            tried = (self._try(stop, one, action, is_wrong=True, is_local=False) for one in symptoms)
            self._symptoms.setdefault(route, []).extend(_without_bystanders(list(tried)))
        is_clean_move = action is not None and bool(self.fields.links) and not still
        if not (is_local := self.pair.same_layout or self.fields.are_complete or is_clean_move):
            methods, still = [one for one in methods if one not in symptoms], wrong
        if still.intersection(TURN):  # then nothing else was compared
            methods = [method for method in methods if method in TURN]
        trials = [self._try(stop, one, action, is_wrong=one in still, is_local=is_local) for one in methods]
        return _without_bystanders(trials)

    def _try(
        self, stop: Stop, method: str, action: Action | None, *, is_wrong: bool, is_local: bool
    ) -> Trial:
        position = stop.repaired if is_local else stop.position
        position.mine.visit()
        self.ran()
        answer, lines = self.answer(position.mine.state, method, action), self.ran()
        if not lines:  # the answer was worked out by the move that led here
            lines, is_local, position = stop.last_run, is_local and self.pair.same_layout, stop.position
        is_linked = method in (MOVE, START) and bool(self.fields.links)
        expected: Any = self._expected(position, method, action) if is_wrong or is_linked else answer
        if isinstance(answer, str) or expected is None:
            errors, expected = WHOLE if is_wrong else frozenset[Path](), expected if is_wrong else None
        elif not (errors := self._differing(method, answer, expected)) and is_wrong:
            errors, expected = WHOLE, None
        return Trial(stop, method, action, is_local, answer, expected, errors, lines)


def _without_bystanders(trials: list[Trial]) -> list[Trial]:
    """One function may answer two questions. Where one answer is seen to be wrong, the other is not blamed."""
    if any(trial.errors and trial.expected is not None for trial in trials):
        return [
            one for one in trials if not one.errors or one.expected is not None or isinstance(one.answer, str)
        ]
    return trials
