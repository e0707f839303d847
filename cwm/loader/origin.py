"""Rules in a form that can travel to a worker."""

import os

from msgspec import Struct

from cwm.loader.imports import File

Spec = str | os.PathLike[str]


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
