"""Rules in a form that can travel to a worker."""

import os
from dataclasses import dataclass, field
from hashlib import sha256

from msgspec import Struct

from cwm.contract.errors import CwmError
from cwm.loader.imports import File

Spec = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """A module's text, which may stand wherever a file's path does. Reports call it `name`, or else by its hash."""

    text: str = field(repr=False)
    name: str = ""

    def __post_init__(self) -> None:
        if not (isinstance(self.text, str) and isinstance(self.name, str)):
            raise CwmError("a Source takes a module's text as a str, and then perhaps a name")

    def __fspath__(self) -> str:
        return self.name or f"source_{sha256(self.text.encode(errors='replace')).hexdigest()[:10]}.py"


class Origin(Struct, frozen=True, omit_defaults=True):
    """Rules in a form that can travel: the name of a game, or the name and text of a file."""

    name: str
    text: str | None = None
    #: The files that it imports. Inside the program, line numbers run on through them from the end of `text`.
    files: tuple[File, ...] = ()
    #: The name by which those files would import it.
    home: str = ""
    #: The class that the user chose, with any arguments.
    call: str = ""
    #: The name and content of each file that a library's game reads.
    data: tuple[tuple[str, bytes], ...] = ()
