"""Seeing whether a module's objects have changed, without copying them.

A module is given its own objects, as a plain caller would give them. Copies would hide a result that is shared
between calls, and would break a comparison by `is`.
"""

from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from types import ModuleType
from typing import Any

from cwm.contract.values import Stateless, cached_names, is_array, is_default, slots_of

#: Types whose values can neither change nor hold anything.
ATOMS = frozenset({str, int, float, bool, bytes, type(None)})
_CONTAINERS = (list, dict, set, deque, bytearray, array)
_UNSET = object()


def _parts_of_data(value: Any) -> Iterable[Any] | None:
    """Follow objects, but not code."""
    return None if callable(value) or isinstance(value, Enum | ModuleType) else ()


class Snapshot:
    """A shallow copy of everything changeable that some values lead to.

    Comparing is quick, since a container and its copy hold the very same items.
    """

    def __init__(
        self, roots: Iterable[Any], parts_of: Callable[[Any], Iterable[Any] | None] = _parts_of_data
    ) -> None:
        """`parts_of` gives what an object leads to besides its items and attributes, or None to skip it."""
        self.containers: list[Any] = []
        self.copies: list[Any] = []
        #: The objects that were met, other than plain containers.
        self.objects: list[Any] = []
        self._slots: list[tuple[Any, Any, Any]] = []
        self._arrays: list[tuple[Any, Any]] = []
        #: The cached properties that have yet to be read, which is no change: an object's dict, its copy, and a name.
        self._caches: list[tuple[dict[str, Any], dict[str, Any], str]] = []
        #: Whether a `defaultdict` has gained a key by being read.
        self.grew = False
        #: Everything that was met, other than atoms, by id.
        self.met: dict[int, Any] = {}
        waiting, seen = list(roots), self.met
        for value in waiting:
            if (kind := type(value)) in ATOMS or id(value) in seen:
                continue
            seen[id(value)] = value
            if kind is list or kind is dict:
                self.containers.append(value)
                self.copies.append(value.copy())
                items = value.values() if kind is dict else value
            else:
                items = value if kind is tuple else self._open(value, parts_of)
            if not ATOMS.issuperset(map(type, items)):
                waiting += items

    def _open(self, value: Any, parts_of: Callable[[Any], Iterable[Any] | None]) -> list[Any]:
        if isinstance(value, Stateless) or (parts := parts_of(value)) is None:
            return []
        self.objects.append(value)
        found = list(parts)
        if base := next((base for base in _CONTAINERS if isinstance(value, base)), None):
            self.containers.append(value)
            self.copies.append(value[:] if base is array else base(value))
        elif is_array(value):
            self._arrays.append((value, value.copy()))
        if isinstance(value, (*_CONTAINERS, tuple, frozenset)):
            found += value.values() if isinstance(value, dict) else value
        if type(getattr(value, "__dict__", None)) is dict and not isinstance(value, ModuleType):
            self.containers.append(fields := vars(value))
            self.copies.append(fields.copy())
            self._caches += [
                (fields, self.copies[-1], name) for name in cached_names(type(value)) - fields.keys()
            ]
            found += fields.values()
        for slot in slots_of(type(value)):
            self._slots.append((value, slot, _in_slot(value, slot)))
            found.append(self._slots[-1][-1])
        return found

    def include(self, other: "Snapshot") -> None:
        for name in ("containers", "copies", "objects", "_slots", "_arrays", "_caches"):
            getattr(self, name).extend(getattr(other, name))

    def changed(self) -> bool:
        for fields, copy, name in self._caches:
            if name in fields:
                copy.setdefault(name, fields[name])
        try:
            if self.containers != self.copies and not self._only_defaults_were_added():
                return True
        except Exception:  # an item was replaced by one that cannot be compared with it
            return True
        return bool(self._slots or self._arrays) and (
            any(_in_slot(owner, slot) is not item for owner, slot, item in self._slots)
            or any(cells.tobytes() != copy.tobytes() for cells, copy in self._arrays)
        )

    def _only_defaults_were_added(self) -> bool:
        """Reading a `defaultdict` adds a key to it. That is taken into the copy, and `grew` says so."""
        for table, copy in list(zip(self.containers, self.copies, strict=True)):
            if isinstance(table, defaultdict):
                added = {
                    key: table[key] for key in table.keys() - copy.keys() if is_default(table, table[key])
                }
                copy.update(added)
                self.include(Snapshot(added.values()))
                self.grew |= bool(added)
        return self.containers == self.copies

    def restore(self) -> None:
        """Undo any change in place, since other states may share the objects."""
        for container, copy in zip(self.containers, self.copies, strict=True):
            if isinstance(container, list | bytearray | array):
                container[:] = copy
            else:
                container.clear()
                (container.extend if isinstance(container, deque) else container.update)(copy)
        for owner, slot, item in self._slots:
            slot.__set__(owner, item)
            if item is _UNSET:
                slot.__delete__(owner)
        for cells, copy in self._arrays:
            with suppress(ValueError, TypeError):  # it is read-only, or a scalar
                cells[...] = copy


def _in_slot(owner: Any, slot: Any) -> Any:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return _UNSET
