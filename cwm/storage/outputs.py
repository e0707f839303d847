"""The one writer of what commands put out. It replaces nothing but an earlier output of the same kind."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from cwm.contract.errors import CwmError
from cwm.contract.files import replacing, require_writable

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2


@dataclass(frozen=True)
class Kind:
    """A sort of output."""

    #: As in "a table of checks".
    name: str
    #: Whether cwm wrote this file as such an output, by its content.
    recognises: Callable[[BinaryIO], object]
    #: The extensions that choose its format, if it has several.
    suffixes: Collection[str] = ()


@dataclass(frozen=True)
class Output:
    """A file that a command is to write."""

    path: Path
    kind: Kind

    def __str__(self) -> str:
        return str(self.path)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def descriptor(self) -> int | None:
        """The standard stream that this file is, as /dev/stdout is."""
        for descriptor in (STANDARD_OUTPUT, STANDARD_ERROR):
            with suppress(OSError):
                if os.path.samestat(self.path.stat(), os.fstat(descriptor)):
                    return descriptor
        return None

    def write(self, content: bytes) -> None:
        with self.open() as file:
            file.write(content)

    def append(self, content: bytes) -> None:
        with self.open(append=True) as file:
            file.write(content)

    @contextmanager
    def open(self, *, append: bool = False) -> Iterator[BinaryIO]:
        """Unless it is appended to, a regular file appears only once it is complete."""
        self.require_unoccupied()  # a user may have saved a file there while the work went on
        if descriptor := self.descriptor:
            with os.fdopen(descriptor, "wb", closefd=False) as file:
                yield file
        else:
            with self.path.open("ab") if append else replacing(self.path) as file:
                yield file

    def require_unoccupied(self) -> None:
        """Refuse a file that holds anything but an earlier output of this kind."""
        if self.descriptor or not self.path.is_file() or not self.path.stat().st_size:
            return
        with self.path.open("rb") as file:
            if not self.kind.recognises(file):
                raise CwmError(
                    f"cannot write {self}: it exists, and is not {self.kind.name} as cwm writes it. "
                    "Choose another name, or move that file away"
                )


def claim(outputs: Iterable[Output], inputs: Iterable[str | Path] = ()) -> None:
    """Before any work is spent, refuse an output that cannot be written, or whose writing would lose data."""
    used = {_identity(Path(name)) for name in inputs if os.path.isfile(name)}  # noqa: PTH113 (never raises)
    for output in outputs:
        if output.kind.suffixes and output.suffix not in output.kind.suffixes:
            raise CwmError(
                f"cannot write {output}: its name must end in one of {', '.join(output.kind.suffixes)}"
            )
        if not output.descriptor:
            require_writable(output.path)
        if output.path.exists() and not output.path.is_file():  # a pipe or a device holds nothing to lose
            continue
        if _identity(output.path) in used:
            raise CwmError(f"cannot write {output}: the command already uses that file. Choose another name")
        used.add(_identity(output.path))
        output.require_unoccupied()


def _identity(path: Path) -> Path | tuple[int, int]:
    """What all the names of a file share, whether they are symbolic links or hard ones."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
