"""Taking states and answers apart, so that two of them can be compared part by part."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from enum import Enum
from typing import Any, TypeAlias

from cwm.contract.values import attributes, frozen, is_array, plain

#: The keys, indices and attributes that lead to a part.
Path: TypeAlias = tuple[Hashable, ...]
Parts: TypeAlias = dict[Path, Any]
#: By key, the shape of each part of a value. None for a value that is taken whole.
Shape: TypeAlias = "dict[Hashable, Shape] | None"

_DEEPEST, _MOST_CHILDREN = 6, 1000


def children(value: Any) -> Mapping[Any, Any] | None:
    """What a container or an object holds, by key, index or attribute."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, list | tuple) or (is_array(value) and value.ndim):
        return dict(enumerate(value))
    if value is None or isinstance(value, int | float | str | Enum) or callable(value):
        return None
    return attributes(value) or None


def within(value: Any, depth: int = _DEEPEST) -> Iterator[Any]:
    """A value, and all that it holds."""
    yield value
    inner = children(value) or {}
    held = value if isinstance(value, set | frozenset) else (*inner, *inner.values())
    for child in held if depth else ():
        yield from within(child, depth - 1)


def shape_of(values: Sequence[Any], depth: int = _DEEPEST) -> Shape:
    """The parts that all of some values have. A list that grows is one part, and a board is one for each cell."""
    held = [_named(value) for value in values]
    if not depth or not held or not all(held) or len(held[0]) > _MOST_CHILDREN:
        return None
    shared = [key for key in held[0] if all(key in each for each in held)]
    if depth < _DEEPEST and any(len(each) > len(shared) for each in held):
        return None
    return {key: shape_of([each[key] for each in held], depth - 1) for key in shared}


def agreed(first: Shape, second: Shape) -> tuple[Shape, Shape]:
    """Two shapes, each with those parts taken whole that the other takes whole."""
    if first is None or second is None:
        return None, None
    shared = {key: agreed(first[key], second[key]) for key in first if key in second}
    mine, theirs = ({key: both[side] for key, both in shared.items()} for side in (0, 1))
    return first | mine, second | theirs


def parts_of(value: Any, shape: Shape, path: Path = ()) -> Parts:
    """The very objects at the ends of a shape. Where a value does not fit it, they are left out."""
    if shape is None:
        return {path: value}
    held, found = _named(value), Parts()
    for key, inner in shape.items() if not path or len(held) == len(shape) else ():
        if key in held:
            found |= parts_of(held[key], inner, (*path, key))
    return found


def leaves(value: Any, path: Path = ()) -> Parts:
    """The numbers and strings in plain data."""
    if not isinstance(value, dict | list) or not value:
        return {path: frozen(value)}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {inner: leaf for key, item in items for inner, leaf in leaves(item, (*path, key)).items()}


def comparable(value: Any) -> Hashable:
    """A value that is equal to another module's, if they mean the same."""
    return value if type(value) in (int, str, bool) else frozen(plain(value))


def differing(first: Parts, second: Parts) -> frozenset[Path]:
    return frozenset(path for path in first | second if first.get(path, ...) != second.get(path, ...))


def replaced(value: Any, path: Path, part: Any) -> Any:
    """A copy of a value with another part. The value is left as it is."""
    if not path:
        is_sequence = type(value) in (list, tuple) and type(part) in (list, tuple)
        return type(value)(part) if is_sequence else part
    held = children(value) or {}
    key = next(key for key in held if _name(key) == path[0])
    new = replaced(held[key], path[1:], part)
    if isinstance(value, tuple):
        items = {**held, key: new}.values()
        return getattr(value, "_make", tuple)(items)
    other = copy(value)
    if isinstance(value, Mapping | list) or is_array(value):
        other[key] = new
    else:
        object.__setattr__(other, key, new)
    return other


def name_of(path: Path) -> Path:
    """The field that a part is of: its path up to the first index."""
    return path[: next((place for place, key in enumerate(path) if type(key) is not str), len(path))]


def spelled(path: Path) -> str:
    """A path for a reader, as in coins[0] or board.rows[2]."""
    words = (f".{key}" if type(key) is str and key.isidentifier() else f"[{key!r}]" for key in path)
    return "".join(words).removeprefix(".")


def _named(value: Any) -> Mapping[Hashable, Any]:
    return {_name(key): child for key, child in (children(value) or {}).items()}


def _name(key: Any) -> Hashable:
    return key if type(key) is str else comparable(key)


def counterparts(old: Iterable[dict[str, Any]], new: Iterable[dict[str, Any]]) -> dict[int, Any]:
    """A memo with which `deepcopy` turns one module's classes and sentinels into another's of the same names."""
    named = {name: value for names in new for name, value in names.items()}
    memo: dict[int, Any] = {}
    for name, value in (item for names in old for item in names.items()):
        if name in named and (isinstance(value, type) or type(value) is object):
            memo[id(value)] = named[name]
            if isinstance(value, type) and issubclass(value, Enum):
                members = value.__members__.items()
                memo |= {id(member): getattr(named[name], key, member) for key, member in members}
    return memo


def in_classes_of(namespace: dict[str, Any], value: Any) -> Any:
    """A user's value from their own import of a file, in the classes that cwm's import of it has by the same names."""
    kinds = {type(part) for part in within(value)}
    others = {kind.__name__: kind for kind in kinds if namespace.get(kind.__name__, kind) is not kind}
    return deepcopy(value, counterparts([others], [namespace])) if others else value
