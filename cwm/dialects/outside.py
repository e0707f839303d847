"""Watching all that a module keeps outside its arguments: globals, defaults, closures and attributes."""

import ast
import gc
import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from cwm.contract.trail import FUNCTION, FUNCTIONS, Route
from cwm.dialects.histories import RESAMPLE
from cwm.dialects.randomness import drawing_functions
from cwm.dialects.script import CACHED, Script
from cwm.dialects.snapshot import Snapshot

#: The most changes that one watch records.
_MOST_CHANGES = 48
_WRAPPERS = (MethodType, partial, property, staticmethod, classmethod)


class Outside:
    """What a script's functions can reach by name. Make it before any of them is called."""

    def __init__(self, script: Script, harmless: Collection[str]) -> None:
        """`harmless` names the dicts that are known to be caches, and to change no answer."""
        self._script = script
        functions = (node for node in ast.walk(script.tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
        used = {
            node.id for function in functions for node in ast.walk(function) if isinstance(node, ast.Name)
        }
        self._names = sorted((used | set(FUNCTIONS)) - {*harmless, RESAMPLE})
        self._photograph()
        kept = [value for _, snapshot in self._snapshots for value in snapshot.objects]
        #: Whether it has caches. Their keys are sound, but a caller might change a value that they hold.
        self.caches = bool(harmless) or any(isinstance(value, CACHED) for value in kept)
        #: Why its answers may depend on more than their arguments, if there is a reason.
        self.doubt = self._unwatchable()

    @contextmanager
    def watched(self, items_a_call: int) -> Iterator[list[Route]]:
        """Give the routes at which something changed, looking as often as comparing so many items a call allows."""
        guard, routes = self._script.guard, list[Route]()
        stride, calls = 1 + self._size // items_a_call, 0

        def look() -> None:
            if len(routes) < _MOST_CHANGES and (name := self._changed()):
                self._photograph()
                if FUNCTIONS[guard.trail.view[FUNCTION]] != RESAMPLE:
                    self.doubt = self.doubt or f"{name} changes during play"
                    routes.append(guard.trail.route)

        def look_in_turn() -> None:
            nonlocal calls
            if (calls := calls + 1) % stride == 0:
                look()

        guard.after_call = look_in_turn
        try:
            yield routes
            look()
        finally:
            guard.after_call = None

    def _photograph(self) -> None:
        namespace, seen = self._script.namespace, set[int]()
        self._tables: list[tuple[str, Any]] = [("", namespace)]
        self._cells: list[tuple[str, Any, list[Any]]] = []
        self._snapshots = [
            (name, Snapshot([namespace[name]], partial(self._parts_of, name, seen)))
            for name in self._names
            if name in namespace
        ]
        self._live = [table for _, table in self._tables]
        self._copies = [dict(table) for table in self._live]
        self._whole = Snapshot(())
        for _, snapshot in self._snapshots:
            self._whole.include(snapshot)
        self._size = sum(map(len, self._copies + self._whole.copies)) + 10 * len(self._cells)

    def _parts_of(self, name: str, seen: set[int], value: Any) -> Iterable[Any] | None:
        """Follow the module's own functions and classes, and look into other modules only one level deep."""
        if id(value) in seen or isinstance(value, logging.Logger):
            return None
        seen.add(id(value))
        own = getattr(value, "__module__", None) == self._script.module.__name__
        if isinstance(value, ModuleType) or (isinstance(value, type) and own):
            self._tables.append((f"{name}.", vars(value)))
            return [*vars(value).values(), *value.__bases__] if isinstance(value, type) else None
        if isinstance(value, FunctionType) and (own or value.__closure__):
            return [value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())]
        if isinstance(value, CellType):
            self._cells.append((name, value, gc.get_referents(value)))
        if isinstance(value, (CellType, *_WRAPPERS)):
            return gc.get_referents(value)
        if isinstance(value, type | FunctionType) or (isinstance(value, Enum) and not own):
            return None
        return [type(value)]

    def _changed(self) -> str | None:
        """The name of something that has changed since the last photograph."""
        try:
            same = self._live == self._copies
        except Exception:
            same = False
        if not same:
            for (owner, table), copy in zip(self._tables, self._copies, strict=True):
                for name in table.keys() | copy.keys():
                    # Python adds such names by itself, and so does importing part of a package.
                    automatic = name.startswith(("__", "_value2member")) or isinstance(
                        table.get(name), ModuleType
                    )
                    if table.get(name, self) is not copy.get(name, self) and not automatic:
                        return f"{owner}{name}"
            self._copies = [dict(table) for table in self._live]
        for name, cell, content in self._cells:
            if list(map(id, gc.get_referents(cell))) != list(map(id, content)):
                return f"a variable that {name} closes over"
        if self._whole.changed():
            return next(self._holder(name) for name, snapshot in self._snapshots if snapshot.changed())
        return None

    def _holder(self, name: str) -> str:
        return f"something that {name} keeps" if callable(self._script.namespace.get(name)) else name

    def _unwatchable(self) -> str | None:
        for name, snapshot in self._snapshots:
            if any(isinstance(value, Iterator) for value in snapshot.objects):
                return f"{name} holds an iterator, whose progress cannot be watched"
        drawing = drawing_functions(self._script.tree)
        if function := next((name for name in FUNCTIONS if name in drawing and name != RESAMPLE), None):
            return f"{function} can draw at random or read a clock (line {drawing[function]})"
        return None
