"""Run folders, in which each finished unit is kept so that the same command can go on later.

A folder holds `run.json`, which says what run it is, and `units/`, with each reply under its job's hash.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cwm.contract.errors import CwmError, SetupError
from cwm.contract.files import is_draft, require_writable, write_atomically
from cwm.contract.settings import Runtime
from cwm.workers.jobs import Reply

#: Format 1 differs only in what its jobs are called.
FORMAT = 2
#: A longer text is recorded by its hash.
_LONGEST = 200
_HASHED = "sha256:"
_REMEDY = "Give --resume a new or empty folder"


class CannotResume(SetupError):
    """The folder cannot hold this run."""


class Manifest(Struct):
    format: int
    cwm: str
    #: All that the workers were set up with, by dotted name. None in a folder that holds other runs.
    setup: dict[str, Any] | None


class RunFolder:
    """The finished units of one pool. Any number of threads and processes may share it."""

    def __init__(self, folder: Path, setup: Any) -> None:
        """`setup` is plain data that says what run this is."""
        self.manifest = _claim(folder, dict(_flatten(msgspec.json.decode(msgspec.json.encode(setup)))))
        self._units = folder / "units"
        try:
            self._units.mkdir(exist_ok=True)
            require_writable(self._path(b""))
        except OSError as error:
            raise _unusable(self._units, error) from None
        except CwmError:
            raise CannotResume(f"cannot save the run in {folder}: it is not writable") from None

    def recall(self, job: bytes) -> Reply | None:
        """The reply to a job, unless it is missing or torn, which gzip's checksum tells."""
        return _read(self._path(job))

    def replies(self) -> Iterator[Reply]:
        return filter(None, map(_read, sorted(self._units.glob("*.json.gz"))))

    def keep(self, job: bytes, reply: Reply) -> None:
        try:
            write_atomically(self._path(job), gzip.compress(msgspec.json.encode(reply), 1, mtime=0))
        except OSError as error:
            raise _unusable(self._units, error) from None

    def _path(self, job: bytes) -> Path:
        return self._units / f"{sha256(job).hexdigest()[:32]}.json.gz"


def _read(path: Path) -> Reply | None:
    try:
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Reply)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        return None


def part(runtime: Runtime, name: str) -> Runtime:
    """The runtime for one of a command's several pools, which saves in a subfolder of its own."""
    if runtime.resume is None:
        return runtime
    _claim(Path(runtime.resume), None)
    readable = re.sub(r"\W+", "_", name, flags=re.ASCII)[-60:]
    digest = sha256(name.encode(errors="backslashreplace")).hexdigest()[:12]
    return replace(runtime, resume=str(Path(runtime.resume, f"{readable}-{digest}")))


@cache
def cwm_version() -> str:
    return version("cwm")


def _claim(folder: Path, setup: dict[str, Any] | None) -> Manifest:
    """Make a run folder, or see that this one is of the same run."""
    path, now = folder / "run.json", Manifest(FORMAT, cwm_version(), setup)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if all(map(is_draft, folder.iterdir())):
            write_atomically(path, msgspec.json.format(msgspec.json.encode(now)) + b"\n")
        stored = msgspec.json.decode(path.read_bytes()) if path.exists() else None
        if isinstance(stored, dict) and "cwm" in stored and stored.get("format", FORMAT) not in (1, FORMAT):
            raise CannotResume(
                f"{folder} has format {stored['format']!r}, and this cwm reads up to {FORMAT}. {_REMEDY}"
            )
        before = msgspec.convert(stored, Manifest)
    except (FileExistsError, msgspec.DecodeError, UnicodeError):
        raise CannotResume(f"{folder} is not a run folder of cwm. {_REMEDY}") from None
    except OSError as error:
        raise _unusable(folder, error) from None
    if changes := "; ".join(_changes(before, now)):
        raise CannotResume(f"cannot go on with the run in {folder}: {changes}. {_REMEDY}, or undo the change")
    return before


def _changes(before: Manifest, now: Manifest) -> Iterator[str]:
    if (before.setup is None) != (now.setup is None):
        yield f"it is a run of {'several checks' if before.setup is None else 'a single check'}"
    elif before.setup and now.setup:
        for name in before.setup | now.setup:
            if (old := before.setup.get(name)) == (new := now.setup.get(name)):
                continue
            what = re.sub(r"^settings\.", "setting ", name).replace(".", "'s ")
            if any(str(value).startswith(_HASHED) for value in (old, new)):
                yield f"the {what} has changed"
            else:
                old, new = ("unset" if value is None else repr(value) for value in (old, new))
                yield f"the {what} was {old} and is now {new}"


def _flatten(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{name}.{key}" if name else key)
    elif len(spelled := msgspec.json.encode(value)) > _LONGEST:
        yield name or "set-up", _HASHED + sha256(spelled).hexdigest()
    elif value is not None:
        yield name or "set-up", value


def _unusable(folder: Path, error: OSError) -> CannotResume:
    return CannotResume(f"cannot save the run in {folder}: {error.strerror}")
