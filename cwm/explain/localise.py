"""The first step: from a wrong call to the lines that are likeliest to be at fault.

Three sorts of evidence are added up for each line. Do wrong calls run it more than right ones? Does some edit to it
put the wrong parts of the answers right, and spare the rest? Does it name the value or the field that is wrong?
"""

import ast
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from cwm.explain.edits import Candidate, parts
from cwm.explain.experiments import Effect, Experiments
from cwm.explain.lines import sources_of_draw, statements, suspicion_of, weights
from cwm.explain.mutants import Mutants
from cwm.explain.trials import MOVE, START, TURN, Trial

#: What each sort of evidence counts for. Being run by wrong calls counts for 1.
_MENDING, _BEARING, _NAMING_A_VALUE, _NAMING_A_FIELD, _WITHHOLDING, _EDITED = 2.0, 0.25, 0.5, 0.15, 0.3, 0.3
#: The evidence of mending that a line has if each wrong call is righted by some edit to it, whatever that breaks.
_PLIABLE = 0.45
#: The merit of an edit that mends well enough for its line to come before the place of a missing rule.
_WELL = 0.4
_LISTED = 8


class Suspects(NamedTuple):
    call: Trial
    #: Likeliest first.
    lines: list[int]
    #: The first lines of the statements that the likeliest line is part of.
    starts: set[int]
    #: Whether hardly any right call runs them.
    are_telling: bool
    #: The best edits to the first two lines, if they mend most of the wrong calls.
    remedies: list[Candidate]

    def explain(self, other: Trial, mutants: Mutants) -> bool:
        """Whether another wrong call has the same cause."""
        is_run = not self.starts or bool(self.starts & (other.lines | other.way))
        if is_run and (self.are_telling or (other.is_like(self.call) and not self.remedies)):
            return True
        if not self.call.is_local and self.starts & other.way:  # a spoilt state can make any answer wrong
            return not other.is_local and self.starts.isdisjoint(self.call.lines)
        for remedy in self.remedies:
            with mutants.loaded(remedy):
                if (errors := mutants.errors(other)) is not None and other.errors - errors:
                    return True
        return False

    def move(self) -> int | None:
        """After how many moves the state goes wrong, if not in the call itself."""
        stop = self.call.stop
        if self.call.method in (MOVE, START) and self.call.is_local:
            return len(stop.position.route.steps) + 1
        if self.call.method != START and self.starts & self.call.lines:
            return None
        while stop.before and not self.starts & stop.moved:
            stop = stop.before
        return len(stop.position.route.steps) if self.starts & stop.moved & self.call.way else None


def localise(experiments: Experiments, *, stopped_at: list[int], edited: tuple[int, ...] = ()) -> Suspects:
    """The line at which the call raised or drew, if it did, comes first. Those already `edited` are less suspect."""
    tree, call, effects = experiments.trials.script.tree, experiments.call, experiments.effects
    ranked, best = _ranked(experiments, edited), experiments.best_edits()
    merit = effects[best[ranked[0]]].merit if ranked and ranked[0] in best else 0
    guards = [] if stopped_at or experiments.has_cure else _guards(tree, ranked[:1])
    lines = list(dict.fromkeys([*stopped_at, *ranked[:1], *guards, *ranked]))
    if call.action is None and (draw := experiments.trials.pair.module.drawn_at(call.position.mine.state)):
        lines = list(dict.fromkeys([*lines[: 1 + bool(merit)], *sources_of_draw(tree, draw)[:2], *lines]))
    starts = {one.lineno for one in statements(tree) if weights(one).keys() & lines[:1]}
    if home := home_of_missing_rule(experiments):
        lines.insert(int(merit > _WELL), home.lineno)
    is_elsewhere = call.method in (MOVE, START) or (starts.isdisjoint(call.lines) and not call.is_local)
    # Any number of edits avoid a crash or turn a yes into a no, so their merit then tells little.
    is_mended = experiments.has_cure or (merit > _WELL and call.method not in TURN)
    is_placed = is_mended and not isinstance(call.answer, str)
    lines.insert(4 if is_placed or is_elsewhere else 2, _answered_at(experiments))
    if experiments.lacks_exception and call.is_local and not stopped_at:
        lines = list(dict.fromkeys(lines))
        lines.insert(2, _home_of_exception(experiments))
    remedies = [best[line] for line in lines[:2] if line in best]
    return Suspects(
        call,
        [line for line in dict.fromkeys(lines) if line][:_LISTED],
        starts,
        any(map(experiments.is_telling, starts)),
        [one for one in remedies if fmean(effects[one].mended) > 0.5 or effects[one].is_harmless_cure],
    )


def home_of_missing_rule(experiments: Experiments) -> ast.stmt | None:
    """Where a move fails to change something: the last statement of the block that such moves run most often."""
    if not (omissions := experiments.omissions()):
        return None
    tree = experiments.trials.script.tree
    doubt = suspicion_of(tree, omissions, experiments.beside)
    functions = [
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _changes_state(node)
    ]
    run = (one for function in functions for one in statements(function) if one.lineno in omissions[0].lines)
    actions = [one for one in run if isinstance(one, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr)]
    return max(actions, key=lambda one: (doubt[one.lineno], one.lineno), default=None)


def _home_of_exception(experiments: Experiments) -> int:
    """It belongs before the rule takes effect: at the `if` or loop around the telling store, or around the answer."""
    call, tree, doubt = experiments.call, experiments.trials.script.tree, experiments.suspicion
    if call.method == MOVE:
        run = (one for one in statements(tree) if one.lineno in call.lines)
        stores = (one.lineno for one in run if _stores_a_part(node for *_, node in parts(one)))
        line = max(stores, key=lambda line: (round(doubt.get(line, 0), 2), -line), default=0)
    else:
        line = _answered_at(experiments)
    blocks = (one for one in statements(tree) if isinstance(one, ast.If | ast.For))
    return next((one.lineno for one in blocks if one.body[0].lineno == line), line)


def _stores_a_part(nodes: Iterable[ast.AST]) -> bool:
    return any(
        isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store) for node in nodes
    )


def _changes_state(function: ast.FunctionDef) -> bool:
    return function.name == MOVE or _stores_a_part(ast.walk(function))


def _ranked(experiments: Experiments, edited: tuple[int, ...]) -> list[int]:
    """Among equals, the lines that decide or compute come before those that pass things on."""
    suspicion, mending, named = dict(experiments.suspicion), _mending(experiments), _naming(experiments)
    for edit in experiments.effects:  # an `elif` can be at fault for not being run
        suspicion.setdefault(edit.line, suspicion[edit.statement])
    most, merits = max(suspicion.values(), default=1), dict[int, tuple[float, int]]()
    for statement in statements(experiments.trials.script.tree):
        if not (doubt := suspicion.get(statement.lineno)):
            continue
        for line, weight in weights(statement).items():
            mends = max(mending[line], _PLIABLE * experiments.is_telling(statement.lineno))
            merit = doubt / most + _MENDING * mends + _BEARING * (line in experiments.bearing)
            merits[line] = round(merit + named.get(line, 0) - _EDITED * (line in edited), 3), weight
        # Where it helps to skip a branch that only wrong calls take, the slip may be within it.
        if isinstance(statement, ast.If) and suspicion.get(inner := statement.body[0].lineno, 0) >= doubt:
            mending[inner] = max(mending[inner], 0.9 * mending[statement.lineno])
    return sorted(merits, key=lambda line: (*merits[line], -line), reverse=True)


def _mending(experiments: Experiments) -> defaultdict[int, float]:
    """From 0 to 1, by line. A slip that no one edit undoes still has, for each wrong call, some edit that does."""
    by_line = defaultdict[int, list[Effect]](list)
    for candidate, effect in experiments.effects.items():
        by_line[candidate.line].append(effect)
    mending = defaultdict[int, float](float)
    for line, effects in by_line.items():
        righted = map(any, zip(*(one.righted for one in effects), strict=True))
        pliable = fmean(list(righted), effects[0].weights)
        mending[line] = max(_PLIABLE * pliable, *(one.merit for one in effects))
    # Where no edit does much, a little tells.
    scale = min(_PLIABLE / (max(mending.values(), default=0) or 1), 3)
    return defaultdict(float, {line: merit * max(scale, 1) for line, merit in mending.items()})


def _naming(experiments: Experiments) -> dict[int, float]:
    """The lines that spell out a wrong value of the answer, that store to a wrong field, or skip doing so."""
    call, lines = experiments.call, dict[int, float]()
    answer = {} if isinstance(call.answer, str) else call.answer
    values = [answer.get(path) for path in call.errors]
    values = [value for value in values if isinstance(value, float) or (isinstance(value, int) and value > 4)]
    values += [
        path[0] for path in call.errors if call.method == "legal_actions" and path and type(path[0]) is str
    ]
    values = [value for value in values if value not in (0, 1)]
    names = {key for field in call.fields for key in field}
    unchanged = {key for path in call.errors if experiments.leaves_alone(call, [path]) for key in path}
    for statement in statements(experiments.trials.script.tree):
        if statement.lineno not in experiments.suspicion:
            continue
        if names & _stored(statement):
            lines.setdefault(statement.lineno, _NAMING_A_FIELD)
        for *_, node in parts(statement):
            if isinstance(node, ast.Constant) and node.value in values:
                lines[node.lineno] = _NAMING_A_VALUE
        if isinstance(statement, ast.If) and statement.lineno in call.lines:
            skipped = (one for one in statement.body if one.lineno not in call.lines)
            if any(unchanged & _stored(one) for one in skipped):
                lines.setdefault(statement.lineno, _WITHHOLDING)
    return lines


def _stored(statement: ast.stmt) -> set[str]:
    """The words in what a statement assigns to."""
    targets = (node for parent, field, node in parts(statement) if parent is statement and "target" in field)
    return {word for target in targets for word in _words(target)}


def _words(node: ast.AST) -> set[str]:
    found = (getattr(part, field, None) for part in ast.walk(node) for field in ("id", "attr", "value"))
    return {word for word in found if type(word) is str}


def _answered_at(experiments: Experiments) -> int:
    """A missing rule has no line. It may belong at a `return` that only wrong calls reach, or the function's own."""
    call, trials, returns = experiments.call, experiments.trials, [(False, False, 0)]
    name = trials.pair.module.function_name(call.method)
    for function in ast.walk(trials.script.tree):
        for one in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            if isinstance(one, ast.Return) and one.lineno in call.lines:
                is_telling = experiments.is_telling(one.lineno)
                returns.append((is_telling, getattr(function, "name", "") == name, one.lineno))
    return max(returns)[-1]


def _guards(tree: ast.Module, lines: list[int]) -> list[int]:
    """The `if` whose branch has a line. It is to blame if that is run too often."""
    tests = (one for one in statements(tree) if isinstance(one, ast.If))
    return [test.lineno for test in tests if any(one.lineno in lines for one in test.body[:3])]
