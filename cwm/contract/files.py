"""Where files go, and writing them so that no reader ever meets half of one."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from cwm.contract.errors import CwmError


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
    draft = _draft(path)
    try:
        with draft.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    return path.with_name(f".{uuid4().hex}.part")


def is_draft(path: Path) -> bool:
    """Whether this is the half-written file that a kill in `replacing` leaves behind."""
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
            draft = _draft(path.resolve())
            draft.touch()
            draft.unlink()
    except (OSError, RuntimeError) as error:  # the latter is a loop of links
        reason = getattr(error, "strerror", str(error)).lower()
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not path.parent.is_dir():
            reason = f"there is no folder {path.parent}"
        raise CwmError(f"cannot write {path}: {reason}") from None
