"""The user's own planner: a file with `choose(rules, state, seed)`, whose questions are written down as it asks."""

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from numbers import Integral
from typing import Any, NamedTuple

from cwm.compare.authority import examine
from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import CALLER, FUNCTION, FUNCTIONS, MOVES, ROLLOUTS, Route
from cwm.contract.values import brief, plain, spread
from cwm.dialects.common.adapters import Adapter
from cwm.dialects.common.answers import require_functions
from cwm.loader.imports import with_files
from cwm.loader.script import Script
from cwm.pairing.pair import Pair
from cwm.planners.beliefs import roots
from cwm.planners.mcts import MCTS, planner_for

#: On the trail, the caller that is neither the module nor the game.
PLANNER = 3
#: For one choice: the most moves that may be tried, and the most that are written down.
_MOST_MOVES, _MOST_KEPT = 5_000_000, 200_000
#: When `choose` fails on the module, so many of its latest questions are examined for the cause.
_EXAMINED = 200
_CHOOSE = FUNCTIONS.index("choose")


class Question(NamedTuple):
    """A position that the planner reached: the index of the state that it began from, and the steps from there."""

    root: int
    steps: tuple[int, ...] = ()


class Questioned(Adapter):
    """The rules that `choose` is given. They know the way to each state that they gave."""

    def __init__(self, roots: list[Cursor]) -> None:
        super().__init__(roots[0].rules)
        self._roots, self._moves = roots, 0
        self.derived["facts"] = facts_of(self.inner)
        self._ways = {self.key(root.state): Question(index) for index, root in enumerate(roots)}
        self._legal: dict[Hashable, list[Action]] = {}
        self.questions = {Question(0): None}
        #: What the rules raised at a position of a real game, and its route. The planner may have caught it.
        self.failure: tuple[Fault, Route] | None = None

    def route(self, question: Question) -> Route:
        return self._roots[question.root].route.then(*question.steps)

    def is_terminal(self, state: State) -> Any:
        return self._ask(self.inner.is_terminal, state)

    def current_player(self, state: State) -> Any:
        return self._ask(self.inner.current_player, state)

    def legal_actions(self, state: State) -> Any:
        return list(self._ask(self.inner.legal_actions, state))

    def chance_weights(self, state: State) -> Any:
        return self._ask(self.inner.chance_weights, state)

    def returns(self, state: State) -> Any:
        return self._ask(self.inner.returns, state)

    def observation(self, state: State, player: int) -> Any:
        return self._ask(self.inner.observation, state, player)

    def infer_states(self, observation: Any, player: int) -> Any:
        return self._called(self.inner.infer_states, observation, player)

    def apply_action(self, state: State, action: Action) -> State:
        self._moves += 1
        self.trail.view[MOVES] += 1
        if self._moves > _MOST_MOVES:
            raise CwmError(f"it tries over {_MOST_MOVES:,} moves for one choice")
        key = self.key(state)
        way = self._ways.get(key) if len(self.questions) < _MOST_KEPT else None
        if (legal := self._legal.get(key)) is None:
            legal = [] if self.is_terminal(state) else self.legal_actions(state)
        if (chosen := _among(legal, action)) is None:
            raise CwmError(f"it tries {brief(plain(action))}, where the legal actions are {brief(legal)}")
        if way is None:
            return self._called(self.inner.apply_action, state, chosen)
        self._legal[key], question = legal, Question(way.root, (*way.steps, code(chosen)))
        if len((route := self.route(question)).steps) > self.trail.limit:
            raise self._failed(self.endless(), way)
        self.questions[Question(way.root)] = self.questions[question] = None
        self.trail.follow(route)
        try:
            after = self._called(self.inner.apply_action, state, chosen)
        except Fault as fault:
            raise self._failed(fault, question) from None
        self._ways.setdefault(self.key(after), question)
        return after

    def _ask(self, method: Callable[..., Any], state: State, *rest: Any) -> Any:
        try:
            return self._called(method, state, *rest)
        except Fault as fault:
            if (way := self._ways.get(self.key(state))) and all(player in self.players for player in rest):
                self._failed(fault, way)
            raise

    def _called(self, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(*arguments)
        finally:  # the time limit is the planner's again
            self.trail.view[FUNCTION], self.trail.view[CALLER] = _CHOOSE, PLANNER

    def _failed(self, fault: Fault, question: Question) -> Fault:
        self.failure = self.failure or (fault, self.route(question))
        return fault


def _among(legal: list[Action], action: object) -> Action | None:
    """The legal action that the planner means, which may have been through NumPy."""
    meant = int(action) if isinstance(action, Integral) else str(action)
    return meant if meant in legal else None


class OwnPlanner:
    """Each side has its own copy of the file, so that nothing remembered from one side serves the other."""

    samples = 1

    def __init__(self, pair: Pair) -> None:
        self._pair, self._scripts = pair, dict[int, Script]()

    def best(self, guesses: list[Cursor], seed: int) -> Action:
        return self.think(guesses[:1], seed)[0]

    def think(self, roots: list[Cursor], seed: int) -> tuple[Action, list[Question]]:
        """Its choice in the first of some states, and its questions, each after the one that it goes on from."""
        rules, state = roots[0].visit().rules, roots[0].state
        legal, script, given = rules.moves(state), self._script(rules), Questioned(roots)
        before = Snapshot([state])
        rules.trail.view[ROLLOUTS] += 1
        try:
            action = script.guard.call("choose", script.module.choose, given, state, seed % 2**32)
        except Fault as fault:
            before.restore()
            self._blame_the_rules(given)
            raise self._broken(f"on {rules.name}, {fault.located}") from None
        before.restore()
        if given.failure:
            self._blame_the_rules(given)
        if (chosen := _among(legal, action)) is None:
            raise self._broken(
                f"on {rules.name}, choose gives {brief(plain(action))}, where the legal actions are {brief(legal)}"
            )
        return chosen, sorted(given.questions)

    def _blame_the_rules(self, given: Questioned) -> None:
        """Raise the fault of the rules, if one led the planner astray."""
        pair = self._pair
        if given.failure:
            pair.trail.follow(given.failure[1])
            raise given.failure[0]
        for question in list(given.questions)[-_EXAMINED:] if given.inner is pair.module else ():
            if witness := examine(pair, given.route(question)):
                pair.trail.follow(witness.route)
                raise pair.module.fault(*witness.sort, witness.finding.message)

    def _script(self, rules: Rules) -> Script:
        if rules.side not in self._scripts:
            file = self._pair.task.planner
            assert file and file.text is not None
            try:
                script = Script(file, rules.trail, PLANNER)
                require_functions(script.guard, script.module, ["choose"])
            except Fault as fault:
                raise self._broken(f"{fault.located}. It must define choose(rules, state, seed)") from None
            for module in script.modules.values():  # so that what it remembers goes with this planner
                del sys.modules[module.__name__]
            self._scripts[rules.side] = script
        return self._scripts[rules.side]

    def _broken(self, problem: str) -> SetupError:
        file = self._pair.task.planner
        assert file
        return broken_planner(self._pair.settings.planner, with_files(problem, file.files))


def broken_planner(name: str, problem: object) -> SetupError:
    return SetupError(f"the planner {name} is broken, so the module was not judged: {problem}")


def planner_of(pair: Pair, simulations: int) -> MCTS | OwnPlanner:
    """A fresh planner for one job."""
    return OwnPlanner(pair) if pair.settings.own_planner else planner_for(pair.settings, simulations)


def moves_a_choice(pair: Pair) -> float:
    """How many moves the user's planner tries for a choice on the game, once it has been there before."""
    planner, game, view = OwnPlanner(pair), pair.game, pair.trail.view
    sample = max(facts_of(game).samples, key=lambda sample: len(sample.actions))
    line = Cursor.start(game, sample.deal).along(sample.route.steps[:-1])
    turns, tried = spread([cursor for cursor in line if cursor.mover != CHANCE], 3), 0
    with suppress(Fault):  # the checks will meet it
        for turn in turns:
            planner.best(roots(turn, 1, 0), 0)
            before = view[MOVES]
            planner.best(roots(turn, 1, 1), 1)
            tried += view[MOVES] - before
    return tried / max(len(turns), 1)
