"""Where files go, and writing them so that no reader ever meets half of one."""

import atexit
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import BinaryIO
from uuid import uuid4

from cwm.contract.errors import CwmError

#: The half-written files of every thread, and the lock under which one is begun.
_drafts: set[Path] = set()
_drafting = RLock()


def cache_folder() -> Path:
    """Where compiled code is kept."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    return Path(os.environ.get("CWM_CACHE") or Path(home, "cwm"))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    with _draft(path) as draft:
        with draft.open("r+b") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A new, empty file beside `path`, which is removed afterwards."""
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with _drafting:
            _drafts.add(draft)
            draft.touch()
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        _drafts.discard(draft)


@atexit.register
def discard_drafts() -> None:
    """Remove every half-written file, as the process ends. No other thread can begin one afterwards."""
    _drafting.acquire()
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def is_draft(path: Path) -> bool:
    """Whether this is the half-written file that a SIGKILL in `replacing` leaves behind."""
    return re.fullmatch(r"\.[0-9a-f]{32}\.part", path.name) is not None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file's content in one step."""
    with replacing(path) as file:
        file.write(content)


def require_writable(path: Path) -> None:
    """Refuse an output path before any work is spent on it."""
    try:
        if path.is_dir():
            raise CwmError(f"cannot write {path}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise CwmError(f"cannot write {path}: permission denied")
        if path.is_file() or not path.exists():
            with _draft(path.resolve()):
                pass
    except (OSError, RuntimeError) as error:  # the latter is a loop of links
        reason = getattr(error, "strerror", str(error)).lower()
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not path.parent.is_dir():
            reason = f"there is no folder {path.parent}"
        raise CwmError(f"cannot write {path}: {reason}") from None
