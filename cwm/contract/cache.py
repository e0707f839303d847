"""A disk cache for Numba code that is keyed by content, and costs only time when it is damaged.

Numba's own cache goes by the date of one file, so it keeps the old code of what a function calls in another,
and it raises on a damaged or unwritable folder. Nothing public lets another cache stand in for it, so this
file and `native` use its private parts, and Numba is pinned to a range.
"""

import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from cwm.contract import stored_code
from cwm.contract.files import cache_folder


def _ingredients(value: Any, seen: set[int]) -> Iterator[str]:
    """The text of everything that goes into a function's code: itself, what it calls, and its constants."""
    value = getattr(value, "py_func", value)
    if not isinstance(value, FunctionType):
        if emit := getattr(value, "emit", None):
            yield from _ingredients(emit, seen)
        elif isinstance(value, ModuleType):
            yield inspect.getsource(value) if value.__name__.startswith("cwm.") else value.__name__
        else:
            yield repr(value.tolist() if isinstance(value, np.ndarray) else value)
    elif id(value) not in seen and not value.__module__.startswith("numba"):
        seen.add(id(value))
        yield inspect.getsource(value)
        used = inspect.getclosurevars(value)
        for item in (*used.nonlocals.values(), *(used.globals[name] for name in sorted(used.globals))):
            yield from _ingredients(item, seen)


class CodeCache:
    """One function's compiled code, in one checksummed file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        decorators = Path(__file__).with_name("native.py").read_text(encoding="utf-8")
        self._sources = "".join([decorators, *_ingredients(function, set())]).encode()

    def load_overload(self, _signature: Any, context: Any) -> Any:
        context.refresh()
        payload = stored_code.read(self._path(context.codegen()))
        return CompileResult._rebuild(context, *pickle.loads(payload)) if payload else None

    def save_overload(self, _signature: Any, result: Any) -> None:
        stored_code.write(self._path(result.codegen), dumps(result._reduce()))

    def _path(self, codegen: Any) -> Path:
        machine = repr((sys.version, numba.__version__, codegen.magic_tuple())).encode()
        return cache_folder() / f"{self._name}-{sha256(machine + self._sources).hexdigest()[:24]}"
