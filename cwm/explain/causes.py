"""The search for one witness's cause: its suspect lines, and the small edits that would mend it."""

import ast
from collections import deque
from collections.abc import Iterable
from itertools import zip_longest
from random import Random

from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.contract.trail import Route
from cwm.contract.values import spread
from cwm.explain.edits import Candidate, candidates
from cwm.explain.lines import on_import, statements, suspicion, weights
from cwm.explain.mutants import Mutants
from cwm.explain.trials import TURN, Trial, Trials

_LISTED = 8
#: In seconds: the work of gathering trials, of trying edits, and of trying more after one has mended the fault.
_GATHERING, _TRYING, _TRYING_ON = 0.4, 2.5, 0.4
#: How many of a route's last positions are asked about.
_LAST = 100
#: The most wrong trials on which an edit is scored, and one that breaks nothing.
_ALIKE, _WRONG = 8, 40
#: The score of an edit that changes the wrong answer and no right one, and of one that mends it and breaks many.
_BEARS_ON, _BLUNT = 0.2, 0.3
#: Of the wrong answers that an edit changes, the share that it must mend. The rest may have a second cause.
_MOSTLY = 0.6
#: The suspicion of a line that hardly any right call runs.
_TELLING = 0.9
#: The games that are played beyond a fault, and their most moves.
_FEW_GAMES, _ONWARD = 4, 300


class Cause:
    """What trials and edits show about one wrong answer."""

    def __init__(self, trials: Trials, first: Trial, others: list[Witness], effort: float) -> None:
        self._trials, self._first, self._meter, self._effort = trials, first, trials.meter, effort
        self._gather(others)
        self._ends_early = trials.ends_early(first)
        self._onward = self._games_beyond()
        tree, passing = trials.script.tree, [one for one in self._passing if one.method == first.method]
        self._suspicion = suspicion(tree, self._alike, passing)
        self._mutants = Mutants(trials, set(on_import(tree, self._suspicion)))
        self._untried = deque(
            sorted(
                candidates(trials.script.code, tree, set(self._suspicion)),
                key=lambda one: -one.likelihood * (0.3 + self._suspicion[one.statement]),
            )
        )
        self._allowance = _TRYING * effort
        #: By line, the score of its best edit.
        self._best: dict[int, tuple[float, Candidate]] = {}
        #: The edits that mend the first trial and break none: whether nothing speaks against each, and its merit.
        self._mending: dict[Candidate, tuple[bool, float]] = {}
        self.edit()

    @classmethod
    def of(cls, trials: Trials, witness: Witness, others: list[Witness], effort: float) -> "Cause | None":
        """None if no one question shows the fault."""
        first = trials.failing(witness, _LAST)
        return first and cls(trials, first, others, effort)

    def edit(self) -> Candidate | None:
        """The edit that mends the first wrong answer and most others, and changes no right one."""
        start = self._meter.spent
        limit = start if self._has_clean_edit else start + self._allowance
        while self._untried and self._meter.spent < limit:
            self._try(self._untried.popleft())
            if self._has_clean_edit:
                limit = min(limit, self._meter.spent + _TRYING_ON * self._effort)
        self._allowance -= self._meter.spent - start
        return max(self._mending, key=self._mending.__getitem__, default=None)

    @property
    def _has_clean_edit(self) -> bool:
        return any(is_clean for is_clean, _ in self._mending.values())

    def is_evident(self, rivals: set[int]) -> bool:
        """Whether many wrong answers, and an edit, point to a line of the wrong call, and less to some others."""
        doubt = max(self._suspicion.get(start, 0) for start in rivals)
        return len(self._alike) >= _ALIKE and any(
            self._best.get(line, (0,))[0] >= _BLUNT and self._suspicion.get(start, 0) > doubt
            for line in self.lines()[:1]
            for start in self._starts(line) & self._first.lines
        )

    def learn(self, witnesses: Iterable[Witness]) -> None:
        """Judge the edits anew, with the trials on the way to some more witnesses."""
        limit = self._meter.spent + 2 * _GATHERING
        for witness in witnesses:
            if self._meter.spent < limit:
                self._trials.add(witness.route, _LAST)
        self._sort()
        for candidate in sorted(self._mending, key=self._mending.__getitem__, reverse=True):
            del self._mending[candidate]
            self._best.pop(candidate.line, None)
            if self._meter.spent < limit + _GATHERING or not self._mending:
                self._try(candidate)

    def reject(self, candidate: Candidate) -> None:
        self._mending.pop(candidate, None)
        self._best[candidate.line] = _BLUNT, candidate

    def lines(self) -> list[int]:
        """The likeliest lines. Among equals, those that decide or compute come before those that pass things on."""
        merits: dict[int, tuple[float, int]] = {}
        mends = {line: score for line, (score, _) in self._best.items()}
        for statement in statements(self._trials.script.tree):
            if score := self._suspicion.get(statement.lineno):
                for line, weight in weights(statement).items():
                    evidence = max(mends.get(line, 0), _BLUNT * (score >= _TELLING))
                    merits[line] = round(score + 2 * evidence, 3), weight
                # Where it helps to skip a branch that only wrong calls take, the slip may be within it.
                if isinstance(statement, ast.If):
                    inner = statement.body[0].lineno
                    if self._suspicion.get(inner, 0) >= score:
                        mends[inner] = max(mends.get(inner, 0), 0.9 * mends.get(statement.lineno, 0))
        return sorted(merits, key=lambda line: (*merits[line], -line), reverse=True)

    def suspects(self, known: list[int], *, is_mended: bool) -> list[int]:
        """Some lines and then the likeliest. A missing rule has none, and belongs where the answer was given."""
        ranked = self.lines()
        guards = self._guards(ranked[0]) if ranked and not known else []
        ranked = list(dict.fromkeys([*known, *ranked[:1], *guards, *ranked]))
        is_spoilt = self._first.stop.way and ranked and not self._starts(ranked[0]) & self._first.lines
        ranked.insert(4 if is_mended or is_spoilt else 2, self._answered_at())
        return [line for line in dict.fromkeys(ranked) if line][:_LISTED]

    def explains(self, witness: Witness) -> bool:
        """Whether another witness runs the likeliest line where right calls do not, or is mended by the same edit."""
        if not (trial := self._trials.failing(witness)):
            return False
        likeliest = self.lines()[:2]
        if any(self._suspicion.get(line, 0) >= _TELLING and line in trial.lines for line in likeliest[:1]):
            return True
        for line in filter(self._best.__contains__, likeliest):
            with self._mutants.loaded(self._best[line][1]):
                if self._mutants.mends(trial):
                    return True
        return False

    def spoilers(self, witness: Witness) -> set[int]:
        """The likeliest statement, if it had a hand in the state that another witness asks about."""
        trial, likeliest = self._trials.failing(witness), self.lines()[:1]
        return self._starts(likeliest[0]) & trial.stop.way if trial and likeliest else set()

    def move(self, line: int) -> int | None:
        """The last move that ran a line, if the wrong call did not."""
        starts = self._starts(line)
        stop = None if starts & self._first.lines else self._first.stop
        while stop and not starts & stop.moved & stop.way:
            stop = stop.before
        return len(stop.position.route.steps) if stop else None

    def _answered_at(self) -> int:
        """A `return` that only wrong calls reach, or else the one at which the function itself answered."""
        name, returns = self._trials.pair.module.function_name(self._first.method), [(False, False, 0)]
        for function in ast.walk(self._trials.script.tree):
            for one in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
                if isinstance(one, ast.Return) and one.lineno in self._first.lines:
                    is_telling = self._suspicion.get(one.lineno, 0) >= _TELLING
                    returns.append((is_telling, getattr(function, "name", "") == name, one.lineno))
        return max(returns)[-1]

    def _guards(self, line: int) -> list[int]:
        """The `if` whose branch starts with a line. It is to blame if that is run too often."""
        tests = (one for one in statements(self._trials.script.tree) if isinstance(one, ast.If))
        return [test.lineno for test in tests if test.body[0].lineno == line]

    def _starts(self, line: int) -> set[int]:
        """The first lines of the statements that a line is part of."""
        return {one.lineno for one in statements(self._trials.script.tree) if line in weights(one)}

    def _gather(self, others: list[Witness]) -> None:
        trials, stop, limit = self._trials, self._first.stop, self._meter.spent + _GATHERING * self._effort
        for near in filter(None, (stop if self._first.action is not None else None, stop.before)):
            trials.add_siblings(near)
        for witness, game in zip_longest(others, facts_of(trials.pair.game).samples):
            if witness:
                trials.add(witness.route, 3)
            if game:
                trials.add(game.route, _LAST)
            if self._meter.spent > limit:
                break
        self._sort()

    def _games_beyond(self) -> list[Route]:
        """Many edits avoid a crash, a wrong turn or an early end, and no trial lies beyond those. These games do."""
        if self._ends_early:
            truth = self._first.stop.position.truth
            ends = [[*truth.at_random(Random(seed), _ONWARD)][-1] for seed in range(_FEW_GAMES)]
            self._meter.count(sum(end.depth - truth.depth for end in ends))
            return [max(ends, key=lambda end: end.depth).route]
        if isinstance(self._first.answer, str) or self._first.method in TURN:
            return [game.route for game in facts_of(self._trials.pair.game).samples[:_FEW_GAMES]]
        return []

    def _sort(self) -> None:
        """Right answers come in the order in which an edit is soonest seen to change one."""
        first, dice = self._first, Random(0)
        self._passing = sorted(
            (trial for trial in self._trials if not trial.wrong),
            key=lambda trial: (trial.method != first.method, dice.random() * trial.stop.position.mine.depth),
        )
        wrong = [trial for trial in self._trials if trial.wrong and trial is not first]
        wrong = [trial for trial in wrong if not trial.stop.behind or first.stop.behind]
        self._wrong = [first, *spread(wrong, _WRONG)]
        self._alike = [first, *(trial for trial in wrong if trial.method == first.method)]

    def _may_be_offered(self, candidate: Candidate) -> bool:
        """A rule that raises is to be mended, and not cut out."""
        return candidate.sort == "change" or (candidate.sort == "cut" and self._first.answer != "raises")

    def _try(self, candidate: Candidate) -> None:
        mutants, line = self._mutants, candidate.line
        best = self._best.get(line, (0,))[0]
        with mutants.loaded(candidate):
            mended = mutants.mends(self._first)
            if mended is None or (not mended and best >= _BEARS_ON):
                return
            broken, lucky = mutants.breaks(self._passing)
            care = 0.6 / (1 + 20 * broken) if broken else 1
            score = _BLUNT + (1 - _BLUNT) * care if mended else _BEARS_ON * care
            if mended and not broken and self._may_be_offered(candidate):
                outcomes = [bool(mutants.mends(trial)) for trial in self._wrong if mutants.changes(trial)]
                if sum(outcomes) >= _MOSTLY * len(outcomes):
                    reach = mutants.reach(self._onward)
                    is_clean = not lucky and (reach == 1 or not self._ends_early)
                    self._mending[candidate] = is_clean, sum(outcomes) + reach
            if mended and score > best:
                alike = spread(self._alike, _ALIKE)
                score *= sum(bool(mutants.mends(trial)) for trial in alike) / len(alike)
            if score > best:
                self._best[line] = score, candidate
