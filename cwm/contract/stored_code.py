"""Compiled code that is kept on disk, and costs only time when it is damaged or cannot be written.

Machine code is kept under the hash of the text that it was made from, by a process that has seen nothing but that
text. So whoever supplies a text decides only what is found under that very text.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cwm.contract.files import cache_folder, write_atomically

_MOST_PROGRAMS, _LARGEST_PROGRAM = 1000, 1 << 20
#: Threads that want the code of one text wait for each other, so that it is made once.
_LOCKS = [threading.Lock() for _ in range(256)]

#: In a confined worker, which can neither start a process nor reach the disk: how it asks its parent for the machine
#: code of a text. The answer is empty if the parent has none to give.
ask_parent: Callable[[str], bytes] | None = None


def machine_code(text: str, assemble: Callable[[str], bytes]) -> bytes:
    """The code that is kept for a text, or else what `assemble` gives, which is kept unless it is empty."""
    digest = sha256(text.encode(errors="surrogatepass")).digest()
    path = cache_folder() / "programs" / digest.hex()
    with _LOCKS[digest[0]]:
        if code := read(path):
            with suppress(OSError):
                os.utime(path)
        elif 0 < len(code := assemble(text)) <= _LARGEST_PROGRAM:
            write(path, code)
            _forget_oldest(path.parent)
    return code


def read(path: Path) -> bytes:
    """What was written to a file; or nothing, if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return b""
    checksum, payload = stored[:32], stored[32:]
    return payload if sha256(payload).digest() == checksum else b""


def write(path: Path, payload: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, sha256(payload).digest() + payload)


def _forget_oldest(folder: Path) -> None:
    with suppress(OSError):  # another process may be doing the same
        if len(paths := list(folder.iterdir())) > _MOST_PROGRAMS:
            for path in sorted(paths, key=lambda path: path.stat().st_mtime)[: -_MOST_PROGRAMS * 9 // 10]:
                path.unlink()
