"""What a module's text, and the statements that its right and wrong calls run, say about each line.

The score is Ochiai's, as used for fault localisation by Abreu, Zoeteweij and van Gemund (2007).
"""

import ast
import math
from collections import Counter
from collections.abc import Iterable, Iterator

from cwm.contract.trail import FUNCTIONS
from cwm.explain.edits import parts
from cwm.explain.trials import Trial
from cwm.loader.marks import is_marked

_TELLING = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.UnaryOp, ast.Slice, ast.AugAssign, ast.Call)
_WEIGHTS = ("p", "weights", "cum_weights")


def suspicion_of(tree: ast.Module, failing: list[Trial], passing: list[Trial]) -> dict[int, float]:
    """From 0 to 1, for each statement that bears on the first failing trial, by its first line."""
    first = failing[0]
    score = _ochiai([trial.way for trial in failing], (trial.way for trial in passing))
    for line, value in _ochiai([trial.lines for trial in failing], (t.lines for t in passing)).items():
        score[line] = max(value, score.get(line, 0))
    score = {line: value for line, value in score.items() if line in first.lines or line in first.way}
    for node in ast.walk(tree):  # a branch that only failing calls take puts its test in doubt too
        if isinstance(node, ast.If) and node.lineno in score:
            branches = (score.get(block[0].lineno, 0) for block in (node.body, node.orelse) if block)
            score[node.lineno] = max(score[node.lineno], 0.99 * max(branches))
    return on_import(tree, score) | score


def _ochiai(failing: list[frozenset[int]], passing: Iterable[frozenset[int]]) -> dict[int, float]:
    failed, passed = (Counter(line for lines in runs for line in lines) for runs in (failing, passing))
    return {line: count / math.sqrt(len(failing) * (count + passed[line])) for line, count in failed.items()}


def on_import(tree: ast.Module, score: dict[int, float]) -> dict[int, float]:
    """The statements that made, on import, the constants and tables that suspect ones read. They share the doubt."""
    read: dict[str, float] = {}
    for statement in statements(tree):
        for name in _names(node for *_, node in parts(statement)):
            read[name] = max(read.get(name, 0), score.get(statement.lineno, 0))
    doubt: dict[str, float] = {}
    found: dict[int, float] = {}
    for top in reversed([*tree.body, *_constructing(tree)]):
        if isinstance(top, ast.FunctionDef):
            share = doubt.get(top.name, 0)
        else:
            share = max((max(read.get(name, 0), doubt.get(name, 0)) for name in _made_by(top)), default=0)
        if share:
            found |= {node.lineno: 0.8 * share for node in statements(top)}
            doubt |= {name: max(share, doubt.get(name, 0)) for name in _names(ast.walk(top))}
    return found


def handed_back(tree: ast.Module, score: dict[int, float]) -> dict[int, float]:
    """The same scores, but a statement that sets a local name has most of that of any later one that reads it."""
    score = dict(score)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        read = dict[str, float]()
        for statement in sorted(statements(function), key=lambda one: -one.lineno):
            names = [node for *_, node in parts(statement) if isinstance(node, ast.Name)]
            owed = (0.9 * read.get(name.id, 0) for name in names if isinstance(name.ctx, ast.Store))
            own = score[statement.lineno] = max(score.get(statement.lineno, 0), *owed, 0)
            read |= {name.id: max(own, read.get(name.id, 0)) for name in names}
    return score


def _constructing(tree: ast.Module) -> Iterator[ast.stmt]:
    """The statements of each `__init__`, and of each factory that is called on import. They make tables too."""
    called = _names(node for top in tree.body if isinstance(top, ast.Assign) for node in ast.walk(top.value))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            is_factory = node.name in called and any(isinstance(one, ast.FunctionDef) for one in node.body)
            if is_factory or node.name == "__init__":
                yield from node.body


def _made_by(statement: ast.stmt) -> set[str]:
    """The names that a top-level statement binds or fills."""
    match statement:
        case ast.ClassDef(name):
            return {name}
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return _names(ast.walk(target)) - {"self"}
        case ast.For() | ast.While() | ast.AugAssign() | ast.Expr():
            return _names(ast.walk(statement)) - {"self"}
    return set()


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes if (name := getattr(node, "id", None) or getattr(node, "attr", None))}


def statements(tree: ast.AST) -> list[ast.stmt]:
    """Those that do something, however deep they lie."""
    idle = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.stmt) and not isinstance(node, idle))
    return list(filter(is_marked, nodes))


def weights(statement: ast.stmt) -> Counter[int]:
    """For each line of a statement that holds more than a bracket, the operations on it that could be a slip."""
    nodes = [statement, *(node for *_, node in parts(statement))]
    lines = Counter({line: 0 for node in nodes if (line := getattr(node, "lineno", 0))})
    lines.update(node.lineno for node in nodes if isinstance(node, _TELLING))
    table = getattr(statement, "value", None)
    entries = getattr(table, "elts", None) or getattr(table, "values", None)
    if entries and entries[0].lineno > statement.lineno:
        del lines[statement.lineno]
    return lines


def rule_lines(tree: ast.Module) -> set[int]:
    """The statements of the functions that the contract's functions can reach by name."""
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    names, reached = set(FUNCTIONS), list[ast.FunctionDef]()
    while fresh := [node for node in definitions if node.name in names and node not in reached]:
        reached += fresh
        names |= _names(node for function in fresh for node in ast.walk(function))
    inside = (node for function in reached for statement in function.body for node in ast.walk(statement))
    return {node.lineno for node in inside if isinstance(node, ast.stmt) and is_marked(node)}


def sources_of_draw(tree: ast.Module, line: int) -> list[int]:
    """The lines that make the odds of a draw: its weights, and whatever sets the items that it is given."""
    every = statements(tree)
    draws = (node for one in every for *_, node in parts(one) if isinstance(node, ast.Call))
    calls = [call for call in draws if call.lineno <= line <= (call.end_lineno or 0)]
    named = (each.value for call in calls for each in call.keywords if each.arg in _WEIGHTS)
    given = [*named, *(each for call in calls for each in call.args)]
    found = [each.lineno for each in given if isinstance(each, ast.List | ast.Tuple)]
    for _ in range(2):
        read = ((name, node.lineno) for node in given for name in sorted(_names(ast.walk(node)) - {"self"}))
        setters = list(filter(None, (_setter(tree, *each) for each in read)))
        found += [min(weights(setter)) for setter in setters]
        given = [setter.value for setter in setters if setter.value]
    return [each for each in dict.fromkeys(found) if each != line]


def _setter(tree: ast.Module, name: str, line: int) -> ast.Assign | ast.AnnAssign | None:
    """The last assignment to a name before a line, or else the first. Those of empty values only make room."""
    assignments = (one for one in statements(tree) if isinstance(one, ast.Assign | ast.AnnAssign))
    setters = [
        one
        for one in sorted(assignments, key=lambda one: one.lineno)
        if name in _made_by(one) and one.value and ast.unparse(one.value) not in ("[]", "None")
    ]
    return next((one for one in reversed(setters) if one.lineno < line), next(iter(setters), None))
