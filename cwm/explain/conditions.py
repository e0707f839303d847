"""The condition under which a call goes wrong: a test or two that all wrong calls meet, and no right one."""

import ast
import re
from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import Any

from cwm.contract.parts import spelled
from cwm.contract.values import brief, cut, spread
from cwm.explain.experiments import Experiments
from cwm.explain.lines import statements
from cwm.explain.trials import Trial

#: A condition is given only if so many games show it, since among few a false one is easily found.
_LEAST_GAMES, _LEAST_RIGHT = 5, 20
_MOST_CALLS, _MOST_TESTS = 400, 40

#: By what each is called, the values that a test can read in a call.
_Facts = dict[str, Any]


def condition(experiments: Experiments, wrong: list[Trial], right: list[Trial]) -> str | None:
    """In words, as in "sheep[0] >= 2 and `me == 1`"."""
    routes = (trial.stop.position.route for trial in wrong)
    games = {(deal, steps[: (len(steps) + 1) // 2]) for deal, steps in routes}
    if len(games) < _LEAST_GAMES or len(right) < _LEAST_RIGHT:
        return None
    branches = [one for one in statements(experiments.trials.script.tree) if isinstance(one, ast.If)]
    met, unmet = (
        [_facts(experiments, trial, branches) for trial in spread(calls, _MOST_CALLS)]
        for calls in (wrong, right)
    )
    experiments.trials.meter.count(len(met) + len(unmet))
    excluded = {words: rows for words, rows in _tests(met, unmet) if rows}
    tests = sorted(excluded, key=lambda words: -len(excluded[words]))[:_MOST_TESTS]
    for chosen in (*combinations(tests, 1), *combinations(tests, 2)):
        if len(set().union(*(excluded[words] for words in chosen))) == len(unmet):
            return " and ".join(chosen)
    return None


def _facts(experiments: Experiments, trial: Trial, branches: list[ast.If]) -> _Facts:
    facts: _Facts = {}
    for path, value in experiments.trials.fields.of(trial.position.mine.state).items():
        if isinstance(value, tuple):
            facts[f"len({spelled(path)})"] = len(value) - (value[:1] == ("dict",))
        elif path:
            facts[spelled(path)] = value
    if trial.action is not None:
        facts["the move"] = trial.action
        facts["the move's first word"] = re.split(r"[\W\d]", str(trial.action))[0]
    for branch in branches:
        if branch.lineno in trial.lines and branch.body[0].lineno > branch.lineno:
            facts[f"`{cut(ast.unparse(branch.test), 60)}`"] = branch.body[0].lineno in trial.lines
    return facts


def _tests(met: list[_Facts], unmet: list[_Facts]) -> Iterator[tuple[str, set[int]]]:
    """Each test that all of some calls meet, with those of the others that do not."""
    for name in met[0]:
        values: set[Hashable] = {facts.get(name, ...) for facts in met}
        others = list(enumerate(facts.get(name, ...) for facts in unmet))
        if len(values) == 1:
            [value] = values
            words = f"{name} is {brief(value, 40)}"
            if name.startswith("`"):
                words = name if value else f"not {name}"
            yield words, {row for row, other in others if other != value}
        elif len(numbers := [value for value in values if isinstance(value, int | float)]) == len(values):
            low, high = min(numbers), max(numbers)
            counted = [(row, other) for row, other in others if isinstance(other, int | float)]
            yield f"{name} >= {low:g}", {row for row, other in counted if other < low}
            yield f"{name} <= {high:g}", {row for row, other in counted if other > high}
