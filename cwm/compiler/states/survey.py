"""Learning from sampled states which forms stand at each place."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from types import FunctionType
from typing import Any

import numpy as np

from cwm.compiler.inference.values import UNBOUND
from cwm.compiler.prelude import FREE, GONE
from cwm.compiler.reading.arrays import NUMPY_SCALARS, TypedArray, compiled_class
from cwm.compiler.reading.classes import is_equal_only_to_itself, is_named_tuple, is_plain_class
from cwm.compiler.states.forms import DEEPEST, SCALARS, SETS, TABLES, Form, Place, columns_of, scalar_form
from cwm.compiler.tables.pool import SMALL
from cwm.compiler.words import MOST_SLOTS
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import Stateless, attributes, spread

#: A dict or a tuple is laid out item by item if the samples show no more layouts, and no more items, than this.
_MOST_LAYOUTS, _MOST_ITEMS = 3, 16
#: Strings and tuples are pooled if they are this short, or if the samples show this few.
_SHORT, _FEW = 4, 200
#: The most items from which one place is learnt.
_MOST_LEARNT = 200_000
#: An attribute is taken for a constant if all the objects at a place share it, and they are at least this many.
_ENOUGH = 8
#: The most objects of the module's own that are told apart at one place, as the members of an enum are.
_MOST_NAMED = 64


class Survey:
    """What some states show. `actions` are strings that are known to be few, and `names` are the rules' globals."""

    def __init__(self, states: list[Any], actions: set[Any], names: Iterable[dict[str, Any]]) -> None:
        #: By id, the objects that outlive a game.
        self.lasting = _reached_from(names)
        self._actions = actions
        #: Ints lie from -bound up to bound.
        self.bound = SMALL
        #: The attributes that are the same int in every sample.
        self.steady: dict[Place, int] = {}
        #: The objects that every sample shares, such as an environment's tables and spaces.
        self.shared: list[Any] = []
        #: The forms of objects.
        self.objects: list[Form] = []
        self.root = self._place(states, 0)
        self.lasting |= Snapshot(self.shared).met

    def _place(self, values: Sequence[Any], depth: int) -> Place:
        groups: dict[type, list[Any]] = {}
        for value in {id(value): value for value in values}.values() if depth < DEEPEST else ():
            groups.setdefault(compiled_class(value), []).append(value)
        classes = sorted(groups, key=repr)
        return Place(depth, [form for cls in classes for form in self._forms(cls, groups[cls], depth + 1)])

    def _forms(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        if cls is int and max(map(abs, group)) >= 2**20:
            self.bound = 2**62
        if cls in SCALARS or cls is float:
            return [scalar_form(cls)]
        if issubclass(cls, Enum):
            return [Form(cls, "constant", constant=member) for member in cls]
        if issubclass(cls, Stateless):
            return [Form(cls, "constant", constant=one) for one in group] if len(group) <= _SHORT else []
        if cls in NUMPY_SCALARS:
            return [Form(cls, "fields", [self._place([one.item() for one in group], depth - 1)])]
        if issubclass(cls, TypedArray):
            shapes = {one.shape for one in group}
            cells = self._runs(
                [np.zeros(1, cls.scalar_class), *group], max(one.size for one in group), depth - 1
            )
            return [Form(cls, "array", cells, shape=shapes.pop() if len(shapes) == 1 else None)]
        if is_named_tuple(cls):
            return [Form(cls, "fields", [self._place(column, depth) for column in zip(*group, strict=True)])]
        if cls in SETS:
            return [Form(cls, "items", [_with_marks(self._place([*chain(*group)], depth), FREE, GONE)])]
        if cls in (str, bytes, list, tuple, deque, *TABLES):
            return self._collections(cls, group, depth)
        if not is_plain_class(cls):
            return []
        named = []
        if is_equal_only_to_itself(cls):
            methods = (part for part in vars(cls).values() if isinstance(part, FunctionType))
            self.lasting |= _reached_from([vars(cls), *(method.__globals__ for method in methods)])
            named = [one for one in group if id(one) in self.lasting]
        others = [one for one in group if not named or id(one) not in self.lasting]
        constants = [Form(cls, "constant", constant=one) for one in named[:_MOST_NAMED]]
        return constants + (self._objects(cls, others, depth) if others else [])

    def _collections(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        if cls is str and (max(map(len, group)) <= _SHORT or len(set(group) - self._actions) <= _FEW):
            return [Form(str, "word")]
        if forms := self._layouts(cls, group, depth):
            return forms
        lengths, factory = set(map(len, group)), getattr(group[0], "default_factory", None)
        places = self._runs(group, max(lengths), depth)
        length = (lengths.pop() or None) if len(lengths) == 1 else None
        if cls in TABLES and length and _have_fixed_keys(group):
            return [Form(cls, "table", places[1:], length, tuple(group[0]), factory)]
        return [Form(cls, "table" if cls in TABLES else "items", places, length, constant=factory)]

    def _runs(self, group: list[Any], longest: int, depth: int) -> list[Place]:
        columns = map(columns_of, spread(group, _MOST_LEARNT // (longest + 1) + 1))
        return [self._place([*chain(*parts)], depth) for parts in zip(*columns, strict=True)]

    def _layouts(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        """The forms that lay some dicts or tuples out item by item, if there are few."""
        layouts: dict[tuple[Any, ...], list[Any]] = {}
        for value in group if cls in (dict, tuple) else ():
            keys, items = (tuple(value), [*value.values()]) if cls is dict else (range(len(value)), value)
            mixed = cls is dict and any(type(item) is list for item in items)
            most = MOST_SLOTS if mixed else _MOST_ITEMS if cls is dict else _SHORT
            if not 0 < len(keys) <= most or {*map(type, keys)} - {int, str} or len(layouts) > _MOST_LAYOUTS:
                return []
            layouts.setdefault(tuple(keys), []).append(items)
        forms = []
        for keys, rows in layouts.items():
            places = [self._place(column, depth) for column in zip(*rows, strict=True)]
            ways = {frozenset(form.way for form in place.forms.value) for place in places}
            pooled = cls is tuple and ways == {frozenset(["word"])} and len(set(map(repr, rows))) <= _FEW
            way: Any = "word" if pooled and self.bound == SMALL else "fields"
            forms.append(Form(cls, way, places, len(keys), keys if cls is dict else None))
        return forms

    def _objects(self, cls: type, group: list[Any], depth: int) -> list[Form]:
        rows = [attributes(one) for one in group]
        names = _merged_order(Counter(map(tuple, rows)))
        if len(names) >= MOST_SLOTS or any(name.startswith("__") for name in names):
            return []
        places = [
            self._attribute([row[name] for row in rows if name in row], len(rows), depth) for name in names
        ]
        self.objects.append(Form(cls, "object", places, keys=names))
        return self.objects[-1:]

    def _attribute(self, values: list[Any], owners: int, depth: int) -> Place:
        first = values[0]
        if len(values) < owners:
            return _with_marks(self._place(values, depth), UNBOUND.value)
        if owners >= _ENOUGH and not _is_small_value(first) and all(value is first for value in values):
            self.shared.append(first)
            return Place(depth, [Form(compiled_class(first), "constant", constant=first)])
        place = self._place(values, depth)
        if owners >= _ENOUGH and all(type(value) is int and value == first for value in values):
            self.steady[place] = first
        return place


def _reached_from(namespaces: Iterable[Mapping[str, Any]]) -> dict[int, Any]:
    return Snapshot(value for names in namespaces for name, value in names.items() if name[:2] != "__").met


def _have_fixed_keys(tables: list[Any]) -> bool:
    """Whether some dicts all have the same keys in the same order, as a board has, and those can be pooled."""
    keys = list(tables[0])
    parts = [part for key in keys for part in (key if type(key) is tuple and len(key) <= _SHORT else [key])]
    are_plain = all(type(part) is str or (type(part) is int and abs(part) < SMALL) for part in parts)
    return are_plain and len(tables) >= _ENOUGH and all(list(table) == keys for table in tables)


def _is_small_value(value: Any) -> bool:
    """Whether a value is as well written out, since code may make another that is just the same."""
    if isinstance(value, tuple):
        return len(value) <= _SHORT and all(
            _is_small_value(item) and type(item) is not tuple for item in value
        )
    return isinstance(value, (*SCALARS, float, str, Enum, np.generic))


def _with_marks(place: Place, *marks: object) -> Place:
    place.forms.set((*place.forms.value, *(Form(object, "word", constant=mark) for mark in marks)))
    return place


def _merged_order(orders: Counter[tuple[str, ...]]) -> tuple[str, ...]:
    """An order of names that all of some orders keep to; or else the commonest of them."""
    earlier: dict[str, list[str]] = {name: [] for order in orders for name in order}
    for before, after in chain.from_iterable(map(pairwise, orders)):
        earlier[after].append(before)
    try:
        return tuple(TopologicalSorter(earlier).static_order())
    except CycleError:
        return orders.most_common(1)[0][0]
