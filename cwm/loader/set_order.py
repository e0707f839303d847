"""The order of a set of strings changes with Python's hash seed. This sees where code goes by it, and can change it."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

from cwm.contract.values import attributes

#: The global through which watched code hands over whatever it is about to go through.
ORDER = "__cwm_order__"
#: Callables that keep an argument as it is, so that a list keeps the order in which it was made.
_KEEPING = {"copy", "deepcopy", "append", "add", "insert", "get", "setdefault"}
#: Callables whose result does not show the order of an argument, unless they are given a `key`.
_BLIND = {
    *_KEEPING,
    *("len", "set", "frozenset", "sorted", "min", "max", "any", "all", "bool", "isinstance", "type", "id"),
    *("print", "union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset"),
    *("isdisjoint", "difference_update", "intersection_update"),
}
#: Callables that go through an argument, although a module may use their names for something else too.
_ORDERING = {
    *("list", "tuple", "iter", "enumerate", "zip", "map", "filter", "str", "sorted", "min", "max", "sum"),
    *("join", "extend", "chain", "product", "combinations", "permutations"),
}
_MAKERS = {"set", "frozenset", "hash", "keys", "items"}


class SetOrder:
    """In turn 0 each set is left as it is. Turn 1 reverses its sorted order, and later ones rotate that order."""

    def __init__(self, turn: int = 0) -> None:
        self._turn = turn
        #: By line, the size of the largest set there whose order depends on the hash seed.
        self.sizes: dict[int, int] = {}
        #: The lines that have taken a hash which depends on the seed.
        self.hashed: set[int] = set()

    def through(self, value: Any, line: int) -> Any:
        if not isinstance(value, set | frozenset) or len(value) < 2 or all(map(_has_steady_hash, value)):
            return value
        self.sizes[line] = max(self.sizes.get(line, 0), len(value))
        if not self._turn:
            return value
        items = sorted(value, key=repr, reverse=self._turn == 1)
        first = max(self._turn - 2, 0) % len(items)
        return (_OrderedSet if isinstance(value, set) else _OrderedFrozenset)(items[first:] + items[:first])

    def unpacking(self, value: Any, line: int) -> Any:
        """For a collection whose items are gone through too."""
        items = self.through(value, line)
        first = next(iter(items), None) if isinstance(items, list | tuple | set | frozenset | dict) else None
        return (self.through(item, line) for item in items) if isinstance(first, set | frozenset) else items

    def popping(self, value: Any, line: int) -> Any:
        ordered = self.through(value, line)
        return value if ordered is value else _Popping(value, next(iter(ordered)))

    def hashing(self, value: Any, line: int) -> Any:
        if not _has_steady_hash(value):
            self.hashed.add(line)
        return value


def turns_for(largest: int) -> range:
    """The turns that put each item of a set first, and last, and any two in both orders."""
    return range(1, largest + 2)


class _OrderedSet(set[Any]):
    """It may be handed to a callee that keeps it, and so has to do all that a set does."""

    def __init__(self, items: list[Any]) -> None:
        super().__init__(items)
        self._places = {item: place for place, item in enumerate(items)}

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda item: self._places.get(item, -1)))

    def __repr__(self) -> str:
        return f"{{{repr(list(self))[1:-1]}}}"


class _OrderedFrozenset(frozenset[Any]):
    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __repr__(self) -> str:
        return f"{{{repr(self._items)[1:-1]}}}"


class _Popping:
    def __init__(self, items: set[Any], first: Any) -> None:
        self._items, self._first = items, first

    def pop(self) -> Any:
        self._items.remove(self._first)
        return self._first


def _has_steady_hash(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_has_steady_hash, value))
    if is_dataclass(value):
        return all(map(_has_steady_hash, attributes(value).values()))
    return hasattr(value, "__float__") and (isinstance(value, int) or not isinstance(value, Enum))


def with_order_watched(tree: ast.Module) -> ast.Module:
    """The tree, with ORDER told of each value that is gone through, popped from or hashed."""
    nodes = list(ast.walk(tree))
    # Such callees are watched from within, and must get the set itself.
    own = {None, *map(_bound_name, nodes)} - _ORDERING
    calls = (node for node in nodes if isinstance(node, ast.Call) and node.args)
    blind = {id(call.args[0]) for call in calls if _is_blind(call) and _callee(call) not in _KEEPING}
    for node in nodes:
        match node:
            case ast.For():
                node.iter = _looped_over(node)
            case ast.ListComp() | ast.DictComp() | ast.GeneratorExp() if id(node) not in blind:
                for generator in node.generators:
                    generator.iter = _looped_over(generator)
            case ast.Assign([ast.Tuple() | ast.List()]) | ast.AugAssign(_, ast.Add()) | ast.YieldFrom():
                node.value = _told("through", node.value)
            case ast.Starred(ctx=ast.Load()) | ast.FormattedValue():
                node.value = _told("through", node.value)
            case ast.Call(ast.Name("hash"), [argument]) if not isinstance(argument, ast.Starred):
                node.args = [_told("hashing", argument)]
            case ast.Call(ast.Name("map"), [ast.Name("list" | "tuple") as kind, items]):
                node.args = [kind, _told("unpacking", items)]
            case ast.Call(ast.Attribute(owner, "pop") as method, []):
                method.value = _told("popping", owner)
            case ast.Call() if _callee(node) not in own and not _is_blind(node):
                node.args = [_told("through", argument) for argument in node.args]
    return tree


def may_use_sets(code: str) -> bool:
    """Code that cannot is spared the watch."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # running it will say so
        return any(map(_makes_a_set, ast.walk(ast.parse(code))))
    return False


def _makes_a_set(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, _, right):  # of a dict's views
            return any(isinstance(side, ast.Call) and _callee(side) in _MAKERS for side in (left, right))
    return isinstance(node, ast.Set | ast.SetComp) or (isinstance(node, ast.Name) and node.id in _MAKERS)


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()) | ast.arg(name):
            return name
    return None


def _callee(call: ast.Call) -> str | None:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def _is_blind(call: ast.Call) -> bool:
    is_plain_sum = _callee(call) == "sum" and len(call.args) == 1
    return is_plain_sum or (
        _callee(call) in _BLIND and all(keyword.arg != "key" for keyword in call.keywords)
    )


def _is_set_of_numbers(value: ast.expr) -> bool:
    """Python folds such a set where it is looped over, which gives it another order than it has elsewhere."""
    with suppress(ValueError, TypeError):
        return isinstance(value, ast.Set) and all(map(_has_steady_hash, ast.literal_eval(value)))
    return False


def _looped_over(loop: ast.For | ast.comprehension) -> ast.expr:
    return _told("unpacking" if isinstance(loop.target, ast.Tuple | ast.List) else "through", loop.iter)


def _told(method: str, value: ast.expr) -> ast.expr:
    is_no_set = isinstance(value, ast.Constant | ast.List | ast.Tuple | ast.ListComp | ast.Compare)
    if isinstance(value, ast.Starred) or (method != "hashing" and _is_set_of_numbers(value)):
        return value
    if is_no_set and method not in ("hashing", "unpacking"):
        return value
    function = ast.Attribute(ast.Name(ORDER, ast.Load()), method, ast.Load())
    call = ast.copy_location(ast.Call(function, [value, ast.Constant(value.lineno)], []), value)
    for part in (function, function.value, call.args[1]):
        ast.copy_location(part, value)
    return call
