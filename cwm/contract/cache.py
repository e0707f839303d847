"""A disk cache for Numba code that is keyed by content, and costs only time when it is damaged.

Numba's own cache goes by the date of one file, so it keeps the old code of what a function calls in another,
and it raises on a damaged or unwritable folder.
"""

import inspect
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from cwm.contract.files import cache_folder, write_atomically


def _sources(module: str) -> set[bytes]:
    """The text of a module and of all the modules of ours that it takes names from, directly or not."""
    texts: dict[str, bytes] = {}
    waiting = {module}
    while waiting:
        name = waiting.pop()
        texts[name] = Path(inspect.getfile(sys.modules[name])).read_bytes()
        imported = re.findall(r"^from (cwm[\w.]*) import", texts[name].decode(), re.MULTILINE)
        waiting |= set(imported) - texts.keys()
    return set(texts.values())


class CodeCache:
    """One function's compiled code, in one checksummed file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._sources = b"".join(sorted(_sources(function.__module__)))

    def load_overload(self, _signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = self._path(context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:32], stored[32:]
        if sha256(payload).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, _signature: Any, result: Any) -> None:
        payload = dumps(result._reduce())
        path = self._path(result.codegen)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, sha256(payload).digest() + payload)

    def _path(self, codegen: Any) -> Path:
        machine = repr((sys.version, numba.__version__, codegen.magic_tuple())).encode()
        return cache_folder() / f"{self._name}-{sha256(machine + self._sources).hexdigest()[:24]}"
