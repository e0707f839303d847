"""Finding out what each line has to do with a wrong call, by making small edits to it and calling again."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from cwm.contract.parts import Path, differing
from cwm.contract.values import spread
from cwm.explain.edits import Candidate, Hint, candidates
from cwm.explain.lines import handed_back, suspicion_of
from cwm.explain.mutants import Mutants
from cwm.explain.trials import MOVE, Answer, Trial, Trials

#: In seconds: the work of trying edits, and of trying more after one has mended the fault.
_TRYING, _TRYING_ON = 3.0, 0.3
_ROUNDS = 3
#: The wrong calls on which each edit is scored, and the right ones for an edit that only half mends the first.
_WRONG, _RIGHT = 10, 40
_MOST_OMISSIONS, MOST_CURES = 200, 60
_ENOUGH_BROKEN = 3
#: What a wrong call counts for that does not run an edit's line; and the suspicion of a telling line.
_ELSEWHERE, _TELLING = 0.3, 0.9
#: The share of the wrong parts that an edit must mend, to be taken for the cure of one slip among several.
_MUCH = 0.4
#: After so many edits to one line, the next has half its turn.
_MANY_EDITS = 40


class Effect(NamedTuple):
    """What an edit does to the wrong calls, in their order, and to the right ones."""

    #: The share of the parts that it puts right, of those that were wrong or now are.
    mended: list[float]
    #: Whether no part is wrong any more.
    righted: list[bool]
    #: How much each counts. One that never runs the line may have a second cause, so it counts for less.
    weights: list[float]
    #: Roughly the share of right calls that it makes wrong.
    broken: float

    @property
    def is_harmless_cure(self) -> bool:
        """Whether it rights the first wrong call, and breaks no right one."""
        return self.righted[0] and not self.broken

    @property
    def is_harmless_step(self) -> bool:
        """Whether it puts right much of the wrong calls, the first among them, and breaks no right one."""
        return bool(self.mended[0]) and fmean(self.mended, self.weights) >= _MUCH and not self.broken

    @property
    def merit(self) -> float:
        """1 if it rights every wrong call and breaks nothing."""
        care = 0.75 / (1 + 10 * self.broken) if self.broken else 1
        mended, righted = fmean(self.mended, self.weights), fmean(self.righted, self.weights)
        return 0.2 * (mended + righted) + 0.3 * care * mended * (1 + righted)


class Experiments:
    """One wrong call, the calls that it is held against, and the effects of edits on them."""

    def __init__(
        self, trials: Trials, mutants: Mutants, call: Trial, others: Iterable[Trial], hints: list[Hint]
    ) -> None:
        """`others` are the trials whose errors, if they have any, no other finding explains."""
        self.trials, self.mutants, self.call = trials, mutants, call
        self._sort(others)
        self._scored, script = [call, *spread(self.wrong[1:], _WRONG - 1)], trials.script
        self.suspicion = suspicion_of(script.tree, self.wrong, self.beside or self.right)
        hints = [*hints, *(hint for trial in self._scored[:3] for hint in self._hints(trial))]
        edits = candidates(script.code, script.tree, set(self.suspicion), list(dict.fromkeys(hints)))
        self._untried = edits
        #: Of each edit that mends some part of a wrong call.
        self.effects: dict[Candidate, Effect] = {}
        #: The lines on which the wrong answer is seen to depend.
        self.bearing: set[int] = set()
        self._rounds = 0

    @property
    def has_cure(self) -> bool:
        """Whether some true edit rights every wrong call and breaks nothing, so that no rule is missing."""
        effects = (effect for one, effect in self.effects.items() if one.sort != "probe")
        return any(all(effect.righted) and not effect.broken for effect in effects)

    @property
    def lacks_exception(self) -> bool:
        """Whether edits right the wrong calls only by upsetting a rule that right ones need."""
        righting = [effect for effect in self.effects.values() if all(effect.righted)]
        return bool(righting) and all(effect.broken for effect in righting)

    def steps(self) -> list[Candidate]:
        """The edits that undo a common slip, mend much of the wrong answers, and break no right one.

        One that does no more than cutting something out has probably just switched a faulty rule off.
        """
        if not self.call.is_local or isinstance(self.call.answer, str):
            return []
        merits = {one: effect.merit for one, effect in self.effects.items() if effect.is_harmless_step}
        to_beat = max((merits[one] for one in merits if one.sort == "cut"), default=0)
        return [one for one in merits if one.is_common and one.sort == "change" and merits[one] > to_beat]

    def best_edits(self) -> dict[int, Candidate]:
        """By line."""
        ranked = sorted(self.effects, key=lambda one: (self.effects[one].merit, one.likelihood))
        return {one.line: one for one in ranked}

    def is_telling(self, statement: int) -> bool:
        """Whether nearly all wrong calls run a statement, and most right ones do not."""
        runs = sum(statement in trial.lines | trial.way for trial in self.beside[:_RIGHT])
        return self.suspicion.get(statement, 0) >= _TELLING and 2 * runs < len(self.beside[:_RIGHT])

    def leaves_alone(self, move: Trial, paths: Iterable[Path]) -> bool:
        """Whether a move leaves some fields as they were."""
        if move.method != MOVE or isinstance(move.answer, str):
            return False
        before = self.trials.fields.of(move.position.mine.state)
        return all(before.get(path, ...) == move.answer.get(path) for path in paths)

    def omissions(self) -> list[Trial]:
        """The wrong moves that only fail to change something, if they are many and no edit cures them."""
        idle = [one for one in self.wrong[:_MOST_OMISSIONS] if self.leaves_alone(one, one.errors)]
        is_common = 3 * len(idle) > len(self.wrong[:_MOST_OMISSIONS])
        return idle if is_common and not (self.has_cure or self.steps()) else []

    def run(self, effort: float) -> None:
        """Try edits until the work is spent, or soon after one has mended all. Each round favours what has helped."""
        meter, is_cured = self.trials.meter, any(map(self._cures_all, self.effects))
        while self._untried and self._rounds < _ROUNDS and effort and not is_cured:
            untried, limit = deque(self._in_order(self._untried)), meter.spent + _TRYING * effort / _ROUNDS
            while untried and meter.spent < limit:
                self._try(candidate := untried.popleft())
                if not is_cured and (is_cured := self._cures_all(candidate)):
                    for cut in [one for one in untried if one.cuts_clause_of(candidate)]:
                        untried.remove(cut)
                        self._try(cut)
                    limit = meter.spent + _TRYING_ON * effort
            self._untried, self._rounds = list(untried), self._rounds + 1

    def reconsider(self, others: Iterable[Trial]) -> None:
        """Judge the cures anew, against more trials, and allow another round."""
        cures = [candidate for candidate, effect in self.effects.items() if effect.is_harmless_cure]
        cures += [one for one in self.steps() if one not in cures]
        self._sort(others)
        self._rounds = min(self._rounds, _ROUNDS - 1)
        for candidate in cures[:MOST_CURES]:
            self._try(candidate)

    def _cures_all(self, candidate: Candidate) -> bool:
        effect = self.effects.get(candidate)
        if not effect or effect.broken or not all(effect.righted) or candidate.sort == "probe":
            return False
        with self.mutants.loaded(candidate):
            return all(self.mutants.errors(trial) == frozenset() for trial in self.samples)

    def _sort(self, trials: Iterable[Trial]) -> None:
        call, dice = self.call, Random(0)
        others = [trial for trial in trials if trial is not call and (call.is_behind or not trial.is_behind)]
        #: The call, and those that are wrong in the same way.
        self.wrong = [call, *(trial for trial in others if trial.is_like(call))]
        paths = {trial.lines: trial for trial in self.wrong[1:]}
        #: Those that a cure is held to: one for each way through the code, and some of the rest.
        self.samples = [call, *spread([*paths.values()], _RIGHT), *spread(self.wrong[1:], _RIGHT)]
        #: The others that answer, in the order in which an edit is soonest seen to break one.
        self.right = sorted(
            (one for one in others if not one.errors or (one.method == MOVE and not one.is_like(call))),
            key=lambda one: (one.method != call.method, dice.random() * one.stop.position.mine.depth),
        )
        self.right = [trial for trial in self.right if not isinstance(trial.answer, str)]
        #: Those of them that call the same function.
        self.beside = [trial for trial in self.right if trial.method == call.method]

    def _hints(self, trial: Trial) -> Iterator[Hint]:
        """The values that a call gives for the game's; and in a move, by how much it changes them."""
        if isinstance(trial.answer, str) or trial.expected is None:
            return
        before = self.trials.fields.of(trial.position.mine.state) if trial.method == MOVE else {}
        for path in sorted(trial.errors, key=repr)[:4]:
            got, expected, was = trial.answer.get(path), trial.expected.get(path), before.get(path)
            if isinstance(got, int | float) and isinstance(expected, int | float):
                yield got, expected
                if isinstance(was, int | float):
                    yield abs(got - was), abs(expected - was)

    def _in_order(self, edits: list[Candidate]) -> list[Candidate]:
        """The likeliest edits to the most suspect lines come first, but no line has all the turns."""
        most, earlier, priority = max(self.suspicion.values(), default=1), Counter[int](), []
        merits = {line: self.effects[one].merit for line, one in self.best_edits().items()}
        best, tree = max(merits.values(), default=0) or 1, self.trials.script.tree
        suspicion, merits = handed_back(tree, self.suspicion), handed_back(tree, merits)
        for one in sorted(edits, key=lambda one: (-one.likelihood, one.growth)):
            earlier[one.line] += 1
            doubt = 0.3 + suspicion[one.statement] / most + 3 * merits.get(one.line, 0) / best
            priority.append((one.likelihood * doubt / (1 + earlier[one.line] / _MANY_EDITS), one))
        return [one for _, one in sorted(priority, key=lambda entry: -entry[0])]

    def _try(self, candidate: Candidate) -> None:
        mutants, call = self.mutants, self.call
        with mutants.loaded(candidate):
            if candidate.line not in self.bearing and self._moves_a_wrong_part(mutants.answer(call)):
                self.bearing.add(candidate.line)
            if (first := mutants.errors(call)) is None or call.errors <= first:
                return
            left = [first, *map(mutants.errors, self._scored[1:])]
            mended = [
                0 if errors is None else len(trial.errors - errors) / len(trial.errors | errors)
                for trial, errors in zip(self._scored, left, strict=True)
            ]
            broken = self._broken(self.right[:_RIGHT] if first else self.right)
        runs = (mutants.bears_on(trial) for trial in self._scored)
        righted, weights = (
            [errors == frozenset() for errors in left],
            [1 if run else _ELSEWHERE for run in runs],
        )
        self.effects[candidate] = Effect(mended, righted, weights, broken)

    def _moves_a_wrong_part(self, answer: Answer | None) -> bool:
        """Odds that no longer add up to 1 have moved too."""
        call = self.call
        if isinstance(answer, dict) and isinstance(call.answer, dict):
            return not call.errors.isdisjoint(differing(answer, call.answer))
        return call.method == "chance_weights" and answer == "invalid"

    def _broken(self, right: list[Trial]) -> float:
        broken = asked = 0
        for trial in right:
            errors = self.mutants.errors(trial)
            asked, broken = asked + 1, broken + (errors is None or not errors <= trial.errors)
            if broken == _ENOUGH_BROKEN:
                break
        return broken / max(asked, 1)
