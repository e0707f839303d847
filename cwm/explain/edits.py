"""Small edits to a module's text, each of which would undo a common slip.

An edit stays within one line, so that every line keeps its number and its author's style.
"""

import ast
import builtins
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import chain, combinations, pairwise, product
from typing import Any, Literal, NamedTuple

from cwm.contract.finding import Edit
from cwm.contract.values import spread

#: What a word or an operator is commonly written in place of.
_SLIPS = """
    <: <=, >, ==, !=;  <=: <, >=, ==;  >: >=, <, ==, !=;  >=: >, <=, ==;  ==: !=, >=, <=, >, <;  !=: ==, >, <;
    in: not in;  not in: in;  is: is not;  is not: is;  and: or;  or: and;  True: False;  False: True;
    +: -, *;  -: +;  *: +;  **: *;  /: //;  //: %, /;  %: //;  <<: >>;  >>: <<;  |: &, ^;  &: |;  ^: |, &;
    =: +=, -=, |=;  +=: -=, =;  -=: +=, =;  |=: =, &=, ^=;
    break: continue;  continue: break;  if: elif, while;  elif: if;
    min: max;  max: min, sum;  any: all;  all: any;  sum: len, max;  len: sum;  copy: deepcopy;
    combinations: permutations;  permutations: combinations;  keys: values;  values: keys;
    add: append;  append: add, extend;  extend: append
"""
_MEANT = {word: meant.split(", ") for word, meant in (slip.strip().split(": ") for slip in _SLIPS.split(";"))}
#: How likely an edit of each sort is to be the one, which sets the order of trying them.
_HINTED, _OPERATOR_SLIP, _LIKELY, _SIBLING, _POSSIBLE, _UNLIKELY = 2.0, 1.1, 1.0, 0.9, 0.5, 0.2
#: The most words or numbers that are tried in place of one, and the most among which they are sought.
_MOST_ALIKE, _MOST_COMPARED = 10, 60
#: The most nodes of one statement that are edited, besides those that a hint names. A table may have millions.
_MOST_NODES = 300
_OPERATOR = re.compile(r"not in|is not|[^\s()]+")
_IF = re.compile(rb"(el)?if\b")
_NEEDLESS = re.compile(
    r" and (True\b|\(True\))|(\bTrue|\(True\)) and | or (False\b|\(False\))|(\bFalse|\(False\)) or "
)
_SHALLOW_COPY = re.compile(r"^(?:dict|list)\((.*)\)$|\.copy\(\)$|\[:\]$")
_SILLY = re.compile(r"(?<![\w\])])-0(\.0)?(?![\w.])|[-+]-\d")
#: New texts for a piece of a line, with the likelihood of each.
_Texts = Iterator[tuple[float, str]]


#: An edit changes a rule, or cuts one out. A probe only shows what its line bears on, and is never offered.
Sort = Literal["change", "cut", "probe"]
#: A value that the module gives, and the game's in its place.
Hint = tuple[Any, Any]


class Candidate(NamedTuple):
    """Another text for some bytes of a line. Candidates share their line, which may be very long."""

    line: int
    old: bytes
    start: int
    end: int
    text: str
    sort: Sort
    likelihood: float
    #: The index of the top-level statement that it is in, and the first line of the innermost one.
    top: int
    statement: int

    @property
    def edit(self) -> Edit:
        old = self.old.decode()
        new = (self.old[: self.start] + self.text.encode() + self.old[self.end :]).decode(errors="replace")
        return Edit(self.line, old, new if _NEEDLESS.search(old) else _NEEDLESS.sub("", new))

    @property
    def growth(self) -> int:
        """By how much it lengthens its line. To put an entry right is better than to add another beside it."""
        return max(len(self.text) - (self.end - self.start), 0)

    def cuts_clause_of(self, edit: "Candidate") -> bool:
        is_around = self.line == edit.line and self.start <= edit.start and edit.end <= self.end
        return is_around and self.text in ("True", "False") and (self.sort, edit.sort) == ("cut", "change")

    @property
    def is_common(self) -> bool:
        """Whether it undoes a slip that is often made, and so needs less evidence than one that merely fits."""
        return self.likelihood >= _LIKELY

    @property
    def is_sensible(self) -> bool:
        before, after = self.old[max(self.start - 2, 0) : self.start], self.old[self.end : self.end + 2]
        text = self.text.encode()
        around = (before + text + after).decode(errors="replace")
        return text != self.old[self.start : self.end] and not _SILLY.search(around)


def candidates(
    code: str, tree: ast.Module, statements: set[int], hints: Sequence[Hint] = ()
) -> list[Candidate]:
    """The edits to the statements that start on some lines."""
    source, found = _Source(code, tree, hints), dict[object, Candidate]()
    for index, top in enumerate(tree.body):
        variables = _bound([top])
        for statement in ast.walk(top):
            if isinstance(statement, ast.stmt) and statement.lineno in statements:
                for line, start, end, text, sort, chance in source.changes(statement, top, variables):
                    old = source.lines[line - 1]
                    one = Candidate(line, old, start, end, text, sort, chance, index, statement.lineno)
                    known = found.get(change := (line, start, end, text))
                    if one.is_sensible and (not known or (known.sort == sort and known.likelihood < chance)):
                        found[change] = one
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

    def __init__(self, code: str, tree: ast.Module, hints: Sequence[Hint]) -> None:
        self._hints = hints
        self.lines = code.encode().split(b"\n")  # a node's columns count bytes
        nodes = list(ast.walk(tree))
        constants: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
        self._numbers = sorted({value for value in constants if type(value) in (int, float)})
        self._strings = sorted({value for value in constants if type(value) is str and len(value) < 30})
        tables = (getattr(node, "elts", None) or getattr(node, "keys", ()) for node in nodes)
        #: The strings that each short table lists together, as it does the suits of cards.
        self._families = [
            {item.value for item in items if isinstance(item, ast.Constant) and type(item.value) is str}
            for items in tables
            if len(items) <= _MOST_ALIKE
        ]
        self._fields = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - {
            name for kind in (list, dict, set, str) for name in dir(kind)
        }
        self._functions = {top.name for top in tree.body if isinstance(top, ast.FunctionDef)}
        imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        self._deep_copies = [name for name in ("deepcopy", "copy.deepcopy") if name.split(".")[0] in imported]
        self._globals = _bound(top for top in tree.body if isinstance(top, ast.Assign | ast.AnnAssign))

    def changes(self, statement: ast.stmt, top: ast.stmt, variables: set[str]) -> Iterator[Any]:
        """For each edit: its line, start, end, text, sort and likelihood."""
        for parent, field, node in [(top, "", statement), *self._chosen(list(parts(statement)))]:
            binds = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Tuple)
            for line, start, end in self._operators(node):
                for word in _MEANT.get(self.lines[line - 1][start:end].decode(), ()):
                    yield line, start, end, word, "change", _POSSIBLE if binds else _OPERATOR_SLIP
            if isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
                instead = self._instead(node, variables, statement is top)
                for sort, texts in (
                    ("cut", self._cuts(node, parent, field)),
                    ("change", chain(instead, self._in_place(node, parent, field))),
                    ("change", self._conditions(node, parent, field, variables)),
                    ("probe", _probes(node, parent, field, self._text(node))),
                ):
                    for likelihood, text in texts:
                        yield node.lineno, node.col_offset, node.end_col_offset, text, sort, likelihood

    def _chosen(self, nodes: list[tuple[ast.AST, str, ast.AST]]) -> list[tuple[ast.AST, str, ast.AST]]:
        if len(nodes) <= _MOST_NODES:
            return nodes
        given = [got for got, _ in self._hints]
        named = [part for part in nodes if isinstance(part[2], ast.Constant) and part[2].value in given]
        return spread(named, _MOST_NODES) + spread(nodes, _MOST_NODES)

    def _text(self, node: Any) -> str:
        line: bytes = self.lines[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset].decode(errors="replace")

    def _operators(self, node: Any) -> Iterator[tuple[int, int, int]]:
        """The line and columns of each of a node's own operators."""
        if isinstance(node, ast.If):
            # An `elif` that should be an `if` does not run where that matters, so it goes with the test before it.
            for test in (node, *node.orelse[:1]):
                if word := _IF.match(self.lines[test.lineno - 1], test.col_offset):
                    yield test.lineno, *word.span()
        elif isinstance(node, ast.Compare | ast.BoolOp | ast.BinOp | ast.Assign | ast.AugAssign):
            operands: list[Any] = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
            for before, after in pairwise(operands):
                for line in {before.end_lineno, after.lineno}:
                    start = before.end_col_offset if line == before.end_lineno else 0
                    end = after.col_offset if line == after.lineno else None
                    if found := _OPERATOR.search(self.lines[line - 1][:end].decode("latin-1"), start):
                        yield line, *found.span()

    def _instead(self, node: ast.AST, variables: set[str], is_setting: bool) -> _Texts:
        """The edits that suit what a node is. A setting, at the top level, may be further off."""
        text = self._text(node)
        yield from ((_LIKELY, word) for word in _MEANT.get(text, ()))
        match node:
            case ast.Constant(int(value) | float(value)) if type(value) is not bool:
                yield from _hinted_numbers(value, self._hints)
                yield from _other_numbers(value, self._numbers, is_setting)
            case ast.Constant(str(value)) if len(value) < 30 and text[1:-1] == value:
                yield from _alike(value, self._strings, text[0] + "{}" + text[0])
                siblings = {other for family in self._families if value in family for other in family}
                yield from (
                    (_SIBLING, text.replace(value, other))
                    for other in sorted(siblings)[:_MOST_ALIKE]
                    if value
                )
            case ast.Name(name, ast.Load()) if text == name:
                if name in self._functions:
                    yield from _alike(name, sorted(self._functions))
                elif name in variables | self._globals:
                    yield from _alike(name, sorted(variables if name in variables else self._globals))
                elif not hasattr(builtins, name):
                    yield from _alike(name, sorted(variables | self._globals))
            case ast.Attribute(_, name):
                start = text.removesuffix(name)
                yield from ((_LIKELY, start + word) for word in _MEANT.get(name, ()))
                if name in self._fields:
                    yield from ((chance, start + word) for chance, word in _alike(name, sorted(self._fields)))
            case ast.UnaryOp(_, operand):
                yield _LIKELY, re.sub(r"^(not\b *|.)", "", text)
                if isinstance(operand, ast.Constant) and text.startswith("-"):
                    yield _LIKELY, "0.0" if "." in text else "0"
                elif text.startswith("+"):
                    yield _LIKELY, f"-{text[1:]}"
            case ast.Call(_, [*_, first, second]) | ast.Dict(_, [first, second]):
                yield _POSSIBLE, self._swapped(node, first, second)
            case ast.Tuple([first, second]) | ast.List([first, second]):
                yield _POSSIBLE, self._swapped(node, first, second)
            case ast.Tuple(items) | ast.List(items) if len(items) <= _MOST_ALIKE:
                if all(isinstance(item, ast.Constant) for item in items):
                    yield from ((_POSSIBLE, self._swapped(node, *pair)) for pair in pairwise(items))

    def _cuts(self, node: ast.AST, parent: ast.AST, field: str) -> _Texts:
        """The edits that leave out a statement, a condition, or a part of an expression."""
        if isinstance(parent, ast.BoolOp):
            yield _LIKELY, str(isinstance(parent.op, ast.And))
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.Tuple(items) | ast.List(items)]):
                if 1 < len(items) <= _MOST_ALIKE:
                    for kept in combinations(map(self._text, items), len(items) - 1):
                        among = _among(kept, negated=isinstance(test, ast.NotIn))
                        yield _LIKELY, f"{self._text(left)} {among}"
            case ast.BinOp(first, _, second) | ast.IfExp(_, first, second):
                yield from ((_LIKELY, self._text(side)) for side in (first, second))
            case ast.Subscript(whole, ast.Slice(), ast.Load()):
                yield _LIKELY, self._text(whole)
            case ast.Call(
                ast.Name("min" | "max" | "abs" | "int" | "round" | "set" | "sorted"), arguments, []
            ):
                yield from ((_POSSIBLE, self._text(argument)) for argument in arguments[:2])
            case ast.Call(_, arguments, [_, *_] as keywords):
                for before, keyword in pairwise([*arguments[-1:], *keywords]):
                    yield _POSSIBLE, self._without(node, before, keyword)
            case ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
                yield _POSSIBLE, "pass"

    def _without(self, node: Any, before: Any, part: Any) -> str:
        line: bytes = self.lines[node.lineno - 1]
        kept = line[node.col_offset : before.end_col_offset] + line[part.end_col_offset : node.end_col_offset]
        return kept.decode(errors="replace")

    def _in_place(self, node: ast.AST, parent: ast.AST, field: str) -> _Texts:
        """The edits that suit where a node stands: in a condition, as a number, in a table, or under a new name."""
        text = self._text(node)
        if isinstance(parent, ast.BoolOp) or field in ("test", "ifs"):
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
                called = getattr(getattr(parent, "func", None), "id", None)
                is_bound = isinstance(parent, ast.Slice) or called == "range"
                forms = ["{} + 1", "{} - 1", *["1 - {}", "3 - {}", "-{}"] * (not isinstance(node, ast.BinOp))]
                yield from ((_POSSIBLE if is_bound else _UNLIKELY, form.format(text)) for form in forms)
        if field == "elts" and isinstance(parent, ast.List) and isinstance(node, ast.Constant):
            yield _UNLIKELY, f"{text}, {text}"
        if field == "elts" and node is (items := vars(parent)["elts"])[-1]:
            yield from ((_LIKELY, f"{text}, {entry}") for entry in _missing(items))

    def _conditions(self, node: ast.AST, parent: ast.AST, field: str, variables: set[str]) -> _Texts:
        """The edits that add a condition on one of the function's variables."""
        is_operand, text = isinstance(parent, ast.BoolOp), self._text(node)
        if not (is_operand or field in ("test", "ifs")) or isinstance(node, ast.BoolOp | ast.IfExp):
            return
        joins = ["{} and {}"]
        if is_operand and isinstance(vars(parent)["op"], ast.And):
            joins *= node is vars(parent)["values"][-1]
        else:
            joins += ["{} or {}"] * (not is_operand or node is vars(parent)["values"][-1])
        for join, name in product(joins, sorted(variables)[: 2 * _MOST_ALIKE]):
            yield from ((_UNLIKELY, join.format(text, test)) for test in (name, f"not {name}"))

    def _swapped(self, node: Any, first: Any, second: Any) -> str:
        line = self.lines[node.lineno - 1]
        start, *middle, end = (
            line[one:other].decode(errors="replace")
            for one, other in (
                (node.col_offset, first.col_offset),
                (first.end_col_offset, second.col_offset),
                (second.end_col_offset, node.end_col_offset),
            )
        )
        return f"{start}{self._text(second)}{middle[0]}{self._text(first)}{end}"


def _probes(node: ast.AST, parent: ast.AST, field: str, text: str) -> _Texts:
    """The edits that force a condition, or blank a value."""
    if isinstance(parent, ast.BoolOp) or field in ("test", "ifs"):
        yield from ((_LIKELY, word) for word in ("True", "False"))
    elif (type(parent), field) in ((ast.Assign, "value"), (ast.Dict, "values")):
        yield _UNLIKELY if isinstance(node, ast.Constant) else _POSSIBLE, "0"
        if isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.ListComp):
            yield _UNLIKELY, f"[0] * len({text})"
    elif field == "elts" and not isinstance(node, ast.Constant):
        yield _UNLIKELY, "0"


def _hinted_numbers(value: float, hints: Sequence[Hint]) -> _Texts:
    """The numbers that would give the game's value, if this one is the module's, is added to it or is a factor."""
    for got, expected in hints:
        if type(got) in (int, float) and type(expected) in (int, float):
            others = [
                value + expected - got,
                value - expected + got,
                value * expected / got if got else value,
            ]
            for other in (round(other, 9) for other in others[: 1 if value == got else 3]):
                whole = type(value) is int and other == int(other)
                yield _HINTED if value == got else _POSSIBLE, repr(int(other) if whole else float(other))


def _other_numbers(value: float, known: list[float], is_setting: bool) -> _Texts:
    place = bisect(known, value)
    nearest = known[max(place - _MOST_ALIKE, 0) : place + _MOST_ALIKE]
    far = [*nearest, *(value + step for step in (*range(-6, 7), 10, -10, 20) if is_setting)]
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


def _alike(word: str, others: list[str], form: str = "{}") -> _Texts:
    """Of some sorted words, those that are most like one. The first few are likelier."""

    def unlikeness(other: str) -> tuple[float, str]:
        return abs(len(other) - len(word)) / 10 - SequenceMatcher(None, word, other).ratio(), other

    at = bisect(others, word)
    near = set(others[max(at - _MOST_COMPARED, 0) : at + _MOST_COMPARED]) - {word}
    for place, other in enumerate(sorted(near, key=unlikeness)[:_MOST_ALIKE]):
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
        return [entry for entry in entries if entry not in given][:_MOST_NODES]
    return []
