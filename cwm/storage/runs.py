"""Run folders, in which each finished unit is kept so that the same command can go on later.

A folder holds `run.json`, which says what run it is, and `units/`, with the reply to each job.
"""

import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cwm.contract.errors import SetupError
from cwm.contract.files import is_draft, write_atomically
from cwm.contract.finding import Witness
from cwm.contract.settings import Runtime
from cwm.storage import old_runs
from cwm.storage.units import Basis, Units

FORMAT = 3
#: How many of the saved findings are examined again.
_REVIEWED = 200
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
    #: What the saved games rest on. None before any is played.
    basis: Basis | None = None


class RunFolder:
    """The finished units of one pool. Any number of threads and processes may share it."""

    def __init__(self, folder: Path, setup: Any) -> None:
        """`setup` is plain data that says what run this is."""
        self._folder, self.units = folder, Units(folder / "units")
        self._manifest = _claim(folder, dict(_flatten(msgspec.json.decode(msgspec.json.encode(setup)))))
        try:
            self.units.create()
            if self._manifest.format < FORMAT:
                assert self._manifest.setup is not None
                basis = old_runs.migrate(self.units, self._manifest.setup)
                self._update(format=FORMAT, basis=basis)
                old_runs.clear_away(self.units)
        except OSError as error:
            raise _unusable(folder, error) from None

    def recall(self, name: str) -> bytes | None:
        return self.units.read(name)

    def keep(self, name: str, reply: bytes) -> None:
        try:
            self.units.write(name, reply)
        except OSError as error:
            raise _unusable(self._folder, error) from None

    @property
    def begun_by(self) -> str | None:
        """The version of cwm that began the run, if that is another."""
        return None if self._manifest.cwm == cwm_version() else self._manifest.cwm

    def witnesses(self) -> list[Witness]:
        """The findings of the saved games, one for each message."""
        replies = (self.units.read(name) or b"" for name in self.units.of_games())
        saved = (msgspec.json.decode(reply)["value"] for reply in replies if b'"witnesses":[{' in reply)
        distinct = {each["finding"]["message"]: each for result in saved for each in result["witnesses"]}
        return msgspec.convert(list(distinct.values())[:_REVIEWED], list[Witness])

    def review(self, basis: Basis, findings_hold: bool) -> bool:
        """Drop the saved games unless they still stand, and give whether they do."""
        stand = findings_hold and (self._manifest.basis is None or self._manifest.basis.allows(basis))
        for name in () if stand else self.units.of_games():
            self.units.remove(name)
        if basis != self._manifest.basis:
            self._update(basis=basis)
        return stand

    def _update(self, **changes: Any) -> None:
        self._manifest = replace(self._manifest, **changes)
        _write(self._folder, self._manifest)


def _write(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / "run.json", msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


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
            _write(folder, now)
        stored = msgspec.json.decode(path.read_bytes()) if path.exists() else None
        if (
            isinstance(stored, dict)
            and "cwm" in stored
            and stored.get("format", FORMAT) not in range(1, FORMAT + 1)
        ):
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
