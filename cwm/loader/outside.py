"""Watching all that a module keeps outside its arguments: globals, defaults, closures and attributes."""

import ast
import gc
import logging
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from enum import Enum
from functools import cached_property, partial
from random import Random
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    UnionType,
)
from typing import Any

import numpy as np

from cwm.contract.rules import RESAMPLE
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import FUNCTION, FUNCTIONS, Route
from cwm.loader.generators import SCRIPTED_LIBRARIES
from cwm.loader.identity import is_opaque
from cwm.loader.randomness import MOVING, names_in, unscripted_line
from cwm.loader.script import CACHED, Script

#: The most changes that one watch records.
_MOST_CHANGES = 48
#: Objects that are made of other objects, and hold nothing else.
_WRAPPERS = (
    CellType,
    MethodType,
    BuiltinMethodType,
    MethodWrapperType,
    MappingProxyType,
    partial,
    property,
    staticmethod,
    classmethod,
)
#: Objects that cannot be looked into, and need not be. The use of a random generator shows in the text.
_STEADY = (re.Pattern, range, slice, complex, Decimal, np.dtype, UnionType, Random, *_WRAPPERS)


class Outside:
    """What a script's functions can reach by name. Make it before any of them is called."""

    def __init__(self, script: Script, memos: Collection[str]) -> None:
        """`memos` names the dicts that are known to be caches with sound keys. Only their values are watched."""
        self._script, self._memos, self._calls = script, memos, 0
        functions = (node for node in ast.walk(script.tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
        used = {name for function in functions for name in names_in(function)}
        self._names = sorted((used | set(FUNCTIONS)) - {RESAMPLE})
        self._photograph()
        #: Its functions that are under a cache of `functools`, and whether it has any cache at all.
        self.cached = [value for value in self._whole.objects if isinstance(value, CACHED)]
        self.caches = bool(memos or self.cached)
        #: Why its answers may depend on more than their arguments, if there is a reason.
        self.doubt = self._unwatchable()

    @contextmanager
    def watched(self, items_a_call: int) -> Iterator[list[Route]]:
        """Give the routes at which something changed, looking as often as comparing so many items a call allows."""
        guard, routes = self._script.guard, list[Route]()

        def look() -> None:
            if len(routes) < _MOST_CHANGES and (name := self._changed()):
                self._photograph()
                if FUNCTIONS[guard.trail.view[FUNCTION]] != RESAMPLE:
                    self.doubt = self.doubt or f"{name} changes during play"
                    routes.append(guard.trail.route)

        def look_in_turn() -> None:
            self._calls += 1
            if self.caches and self._calls.bit_count() == 1:  # now and then, take in what they have gained
                look()
                self._photograph()
            elif self._calls % (1 + self._size // items_a_call) == 0:
                look()

        guard.after_call = look_in_turn
        try:
            yield routes
            look()
        finally:
            guard.after_call = None

    def _photograph(self) -> None:
        script, seen = self._script, set[int]()
        #: The dicts of the module, its classes and its imports, each with the prefix of its names.
        self._tables: list[tuple[str, Any]] = [
            ("" if module is script.module or not name else f"{name}.", vars(module))
            for name, module in script.modules.items()
        ]
        self._globals = {
            prefix + name: table[name]
            for prefix, table in self._tables
            for name in self._names
            if name in table
        }
        self._cells: list[tuple[str, Any, list[Any]]] = []
        self._snapshots: dict[str, Snapshot] = {}
        self._whole = Snapshot(())
        for name, value in self._globals.items():
            is_memo = name.rpartition(".")[2] in self._memos and type(value) is dict
            roots = value.values() if is_memo else [value]
            self._snapshots[name] = Snapshot(roots, partial(self._parts_of, name, seen))
            self._whole.include(self._snapshots[name])
        self._live = [table for _, table in self._tables]
        self._copies = list(map(dict, self._live))
        self._size = sum(map(len, self._copies + self._whole.copies)) + 10 * len(self._cells)

    def _parts_of(self, name: str, seen: set[int], value: Any) -> Iterable[Any] | None:
        """Follow the module's own functions and classes, and look into other modules only one level deep."""
        if id(value) in seen or isinstance(value, logging.Logger | cached_property):
            return None
        if isinstance(value, ModuleType) and value.__name__ in SCRIPTED_LIBRARIES:
            return None
        seen.add(id(value))
        own = self._script.defines(value)
        if isinstance(value, ModuleType) or (isinstance(value, type) and own):
            self._tables.append((f"{name}.", vars(value)))
            members = (
                item
                for key, item in vars(value).items()
                if callable(item) or not key.endswith(("__", "_abc_impl"))
            )
            return [*members, *value.__bases__] if isinstance(value, type) else None
        if isinstance(value, FunctionType) and (own or value.__closure__):
            return [value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())]
        if isinstance(value, CACHED):
            parts = (part.values() if type(part) is dict else [part] for part in gc.get_referents(value))
            return [item for part in parts for item in part if type(item).__name__ != "_lru_list_elem"]
        if isinstance(value, CellType):
            self._cells.append((name, value, gc.get_referents(value)))
        if isinstance(value, _WRAPPERS):
            return gc.get_referents(value)
        if isinstance(value, type | FunctionType) or (isinstance(value, Enum) and not own):
            return None
        return [type(value)]

    def _changed(self) -> str | None:
        """The name of something that has changed since the last photograph."""
        try:
            same = self._live == self._copies
        except Exception:  # an item was replaced by one that cannot be compared with it
            same = False
        if not same:
            for (owner, table), copy in zip(self._tables, self._copies, strict=True):
                for name in table.keys() | copy.keys():
                    # Python adds such names by itself, and so does importing part of a package.
                    if name.endswith(("__", "_value2member_map_")) or isinstance(table.get(name), ModuleType):
                        continue
                    if table.get(name, self) is not copy.get(name, self):
                        return f"{owner}{name}"
            self._copies = list(map(dict, self._live))
        for name, cell, content in self._cells:
            if list(map(id, gc.get_referents(cell))) != list(map(id, content)):
                return f"a variable that {name} closes over"
        if not self._whole.changed():
            return None
        name = next(name for name, snapshot in self._snapshots.items() if snapshot.changed())
        return f"something that {name} keeps" if callable(self._globals[name]) else name

    def _unwatchable(self) -> str | None:
        for name, snapshot in self._snapshots.items():
            for value in snapshot.objects:
                code = callable(value) or hasattr(type(value), "__get__")
                steady = isinstance(value, _STEADY) or _describes_a_spiel(value)
                if not code and not steady and is_opaque(value):
                    kind = type(value).__name__
                    return f"{name} holds an object of the type {kind}, which cannot be watched"
        drawing = self._script.drawing
        rules = (name for name in FUNCTIONS if name not in (RESAMPLE, "value_function", "choose", *MOVING))
        if function := next(filter(drawing.__contains__, rules), None):
            return f"{function} can draw at random or read a clock (line {drawing[function]})"
        if self._script.draws_in_play and (line := unscripted_line(self._script.tree)):
            return f"it can read a clock or draw from the system (line {line})"
        return None


def _describes_a_spiel(value: Any) -> bool:
    """Whether it is an OpenSpiel game or a part of its description, of which only Python attributes can change."""
    bases = [base.__name__ for base in type(value).__mro__ if base.__module__ == "pyspiel"]
    return not {"Game", "GameType", "GameInfo"}.isdisjoint(bases)
