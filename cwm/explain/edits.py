"""Small edits to a module's text, each of which would undo a common slip.

An edit stays within one line, so that every line keeps its number and its author's style.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

from cwm.contract.finding import Edit

#: What a word or an operator is commonly written in place of.
_SLIPS = """
    <: <=, >, ==, !=;  <=: <, >=, ==;  >: >=, <, ==, !=;  >=: >, <=, ==;  ==: !=, >=, <=, >, <;  !=: ==, >, <;
    in: not in;  not in: in;  is: is not;  is not: is;  and: or;  or: and;  True: False;  False: True;
    +: -, *;  -: +;  *: +, //;  /: //, *;  //: %, /, *;  %: //;  <<: >>;  >>: <<;  |: &, ^;  &: |;  ^: |, &;
    =: +=, -=, |=;  +=: -=, =;  -=: +=, =;  |=: =, &=, ^=;
    break: continue;  continue: break;  if: elif, while;  elif: if;
    min: max;  max: min, sum;  any: all;  all: any;  sum: len, max;  len: sum;  copy: deepcopy;
    combinations: permutations;  permutations: combinations;  keys: values;  values: keys
"""
_MEANT = {word: meant.split(", ") for word, meant in (slip.strip().split(": ") for slip in _SLIPS.split(";"))}
#: How likely an edit of each sort is to be the one, which sets the order of trying them.
_LIKELY, _POSSIBLE, _UNLIKELY = 1.0, 0.5, 0.2
_MOST_ALIKE = 10
_OPERATOR = re.compile(r"not in|is not|[^\s()]+")
_IF = re.compile(rb"(el)?if\b")
_NEEDLESS = re.compile(
    r" and (True\b|\(True\))|(\bTrue|\(True\)) and | or (False\b|\(False\))|(\bFalse|\(False\)) or "
)
_SHALLOW_COPY = re.compile(r"^(?:dict|list)\((.*)\)$|\.copy\(\)$|\[:\]$")
_SILLY = re.compile(r"(?<![\w\])])-0(\.0)?(?![\w.])|--\d")
#: New texts for a piece of a line, with the likelihood of each.
_Texts = Iterator[tuple[float, str]]


class Candidate(NamedTuple):
    edit: Edit
    likelihood: float
    #: The index of the top-level statement that it is in, and the first line of the innermost one.
    top: int
    statement: int


def candidates(code: str, tree: ast.Module, statements: set[int]) -> list[Candidate]:
    """The edits to the statements that start on some lines."""
    source, found = _Source(code, tree), dict[Edit, Candidate]()
    for index, top in enumerate(tree.body):
        for statement in ast.walk(top):
            if isinstance(statement, ast.stmt) and statement.lineno in statements:
                for likelihood, edit in source.edits(statement, top):
                    if edit.new != edit.old and not _SILLY.search(edit.new):
                        found.setdefault(edit, Candidate(edit, likelihood, index, statement.lineno))
    return list(found.values())


def parts(node: ast.AST) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    """Each node of a statement, after its parent and its field there. Inner statements are left out."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not isinstance(child, ast.stmt) and field != "annotation":
                yield node, field, child
                yield from parts(child)


class _Source:
    """A module's text, and the names and values in it that could have been meant in place of another."""

    def __init__(self, code: str, tree: ast.Module) -> None:
        self._lines = code.encode().split(b"\n")  # a node's columns count bytes
        nodes = list(ast.walk(tree))
        constants: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
        self._numbers = sorted({value for value in constants if type(value) in (int, float)})
        self._strings = {value for value in constants if type(value) is str and len(value) < 30}
        self._fields = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - {
            name for kind in (list, dict, set, str) for name in dir(kind)
        }
        self._functions = {top.name for top in tree.body if isinstance(top, ast.FunctionDef)}
        imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        self._deep_copies = [name for name in ("deepcopy", "copy.deepcopy") if name.split(".")[0] in imported]
        self._globals = _bound(top for top in tree.body if isinstance(top, ast.Assign | ast.AnnAssign))

    def edits(self, statement: ast.stmt, top: ast.stmt) -> Iterator[tuple[float, Edit]]:
        variables = _bound([top])
        for parent, field, node in [(top, "", statement), *parts(statement)]:
            binds = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Tuple)
            for line, start, end in self._operators(node):
                for word in _MEANT.get(self._lines[line - 1][start:end].decode(), ()):
                    yield (
                        _POSSIBLE if binds else _LIKELY,
                        self._edit(line, start, end, word),
                    )
            if isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
                texts = (
                    *self._instead(node, variables, statement is top),
                    *self._in_place(node, parent, field),
                )
                for likelihood, text in texts:
                    yield likelihood, self._edit(node.lineno, node.col_offset, node.end_col_offset, text)

    def _edit(self, line: int, start: int, end: int | None, text: str) -> Edit:
        old = self._lines[line - 1]
        new = (old[:start] + text.encode() + old[end:]).decode(errors="replace")
        return Edit(line, old.decode(), new if _NEEDLESS.search(old.decode()) else _NEEDLESS.sub("", new))

    def _text(self, node: Any) -> str:
        line: bytes = self._lines[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset].decode(errors="replace")

    def _operators(self, node: Any) -> Iterator[tuple[int, int, int]]:
        """The line and columns of each of a node's own operators."""
        if isinstance(node, ast.If):
            # An `elif` that should be an `if` does not run where that matters, so it goes with the test before it.
            for test in (node, *node.orelse[:1]):
                if word := _IF.match(self._lines[test.lineno - 1], test.col_offset):
                    yield test.lineno, *word.span()
        elif isinstance(node, ast.Compare | ast.BoolOp | ast.BinOp | ast.Assign | ast.AugAssign):
            operands: list[Any] = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
            for before, after in pairwise(operands):
                for line in {before.end_lineno, after.lineno}:
                    start = before.end_col_offset if line == before.end_lineno else 0
                    end = after.col_offset if line == after.lineno else None
                    if found := _OPERATOR.search(self._lines[line - 1][:end].decode("latin-1"), start):
                        yield line, *found.span()

    def _instead(self, node: ast.AST, variables: set[str], is_setting: bool) -> _Texts:
        """The edits that suit what a node is. A setting, at the top level, may be further off."""
        text = self._text(node)
        yield from ((_LIKELY, word) for word in _MEANT.get(text, ()))
        match node:
            case ast.Constant(int(value) | float(value)) if type(value) is not bool:
                yield from _other_numbers(value, self._numbers, is_setting)
            case ast.Constant(str(value)) if value in self._strings and text[1:-1] == value:
                yield from _alike(value, self._strings, text[0] + "{}" + text[0])
            case ast.Name(name, ast.Load()) if text == name:
                if name in self._functions:
                    yield from _alike(name, self._functions)
                elif name in variables | self._globals:
                    yield from _alike(name, variables if name in variables else self._globals)
                elif not hasattr(builtins, name):
                    yield from _alike(name, variables | self._globals)
            case ast.Attribute(_, name):
                start = text.removesuffix(name)
                yield from ((_LIKELY, start + word) for word in _MEANT.get(name, ()))
                if name in self._fields:
                    yield from ((chance, start + word) for chance, word in _alike(name, self._fields))
            case ast.UnaryOp(_, operand):
                yield _LIKELY, re.sub(r"^(not\b *|.)", "", text)
                if isinstance(operand, ast.Constant) and text.startswith("-"):
                    yield _LIKELY, "0.0" if "." in text else "0"
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.Tuple(items) | ast.List(items)]):
                for kept in combinations(map(self._text, items), len(items) - 1) if items[1:] else ():
                    yield _LIKELY, f"{self._text(left)} {_among(kept, negated=isinstance(test, ast.NotIn))}"
            case ast.BinOp(left, _, right):
                yield from ((_LIKELY, self._text(side)) for side in (left, right))
            case ast.Call(_, [*_, first, second]) | ast.Dict(_, [first, second]):
                yield _POSSIBLE, self._swapped(node, first, second)
            case ast.Tuple([first, second]) | ast.List([first, second]):
                yield _POSSIBLE, self._swapped(node, first, second)
            case ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
                yield _POSSIBLE, "pass"

    def _in_place(self, node: ast.AST, parent: ast.AST, field: str) -> _Texts:
        """The edits that suit where a node stands: in a condition, as a number, in a table, or under a new name."""
        text = self._text(node)
        if isinstance(parent, ast.BoolOp):
            yield _LIKELY, str(isinstance(parent.op, ast.And))
        if isinstance(parent, ast.BoolOp) or field in ("test", "ifs"):
            yield from ((_POSSIBLE, word) for word in ("True", "False"))
            if not isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
                yield _LIKELY, f"not {text}"
        elif isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript) and field != "func":
            if isinstance(parent, ast.Assign) and field == "value":
                yield from (
                    (_UNLIKELY, form.format(text)) for form in ("{}.copy()", "[row[:] for row in {}]")
                )
                copied = _SHALLOW_COPY.sub(r"\1", text)
                chance = _UNLIKELY if copied == text else _LIKELY
                yield from ((chance, f"{name}({copied})") for name in self._deep_copies)
            if not isinstance(parent, ast.Subscript | ast.Attribute) or field == "slice":
                is_bound = (
                    isinstance(parent, ast.Slice) or self._text(getattr(parent, "func", node)) == "range"
                )
                forms = ["{} + 1", "{} - 1", *["1 - {}", "3 - {}", "-{}"] * (not isinstance(node, ast.BinOp))]
                yield from ((_POSSIBLE if is_bound else _UNLIKELY, form.format(text)) for form in forms)
        if field == "elts" and node is (items := vars(parent)["elts"])[-1]:
            yield from ((_LIKELY, f"{text}, {entry}") for entry in _missing(items))

    def _swapped(self, node: Any, first: Any, second: Any) -> str:
        line = self._lines[node.lineno - 1]
        start, *middle, end = (
            line[one:other].decode(errors="replace")
            for one, other in (
                (node.col_offset, first.col_offset),
                (first.end_col_offset, second.col_offset),
                (second.end_col_offset, node.end_col_offset),
            )
        )
        return f"{start}{self._text(second)}{middle[0]}{self._text(first)}{end}"


def _other_numbers(value: float, known: list[float], is_setting: bool) -> _Texts:
    far = [*known, *(value + step for step in (*range(-6, 7), 10, -10, 20) if is_setting)]
    for likelihood, others in (
        (_LIKELY, [value + 1, value - 1, 0, -value]),
        (_POSSIBLE, [value + 2, value - 2, 2 * value, value / 2, 1]),
        (_POSSIBLE if is_setting else _UNLIKELY, far),
    ):
        yield from ((likelihood, repr(type(value)(other))) for other in others if other != value)


def _among(items: tuple[str, ...], *, negated: bool) -> str:
    """The test for being one of some items, as a person would write it."""
    if items[1:]:
        return f"{'not in' if negated else 'in'} ({', '.join(items)})"
    return f"{(('==', '!='), ('is', 'is not'))[items[0] == 'None'][negated]} {items[0]}"


def _bound(statements: Iterable[ast.stmt]) -> set[str]:
    nodes = [node for statement in statements for node in ast.walk(statement)]
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _alike(word: str, others: set[str], form: str = "{}") -> _Texts:
    """The words that are most like one, of which the first few are likelier."""

    def unlikeness(other: str) -> tuple[float, str]:
        return abs(len(other) - len(word)) / 10 - SequenceMatcher(None, word, other).ratio(), other

    for place, other in enumerate(sorted(others - {word}, key=unlikeness)[:_MOST_ALIKE]):
        yield _POSSIBLE if place < 3 else _UNLIKELY, form.format(other)


def _missing(items: list[ast.expr]) -> list[Any]:
    """The entries that a table may lack: numbers in its range, mirrored steps, or evenly spaced cells."""
    entries: list[Any] = []
    with suppress(ValueError, TypeError):
        given = [ast.literal_eval(item) for item in items]
        if all(type(entry) is int for entry in given):
            entries = list(range(min(given) - 1, max(given) + 2)[:30]) * (len(given) > 2)
        elif (size := len(given[0])) == 2:
            entries = sorted(
                {
                    (x * a, y * b)
                    for one in given
                    for a, b in (one, one[::-1])
                    for x, y in product((1, -1), repeat=2)
                }
                | {(0, 1), (1, 0), (1, 1)}
            )
        elif size > 2 and (last := max(map(max, given))) < 25:
            entries = [
                tuple(range(first, last + 1, gap)[:size]) for first in range(last) for gap in range(1, last)
            ]
            entries = [entry for entry in entries if len(entry) == size]
        return [entry for entry in entries if entry not in given]
    return []
