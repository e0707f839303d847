"""Copies of files that belong to one process, for libraries that take only a path."""

import os
import sys
from tempfile import NamedTemporaryFile
from typing import IO

_open: list[IO[bytes]] = []
#: In a worker, which can open none of the user's files: by its name, the copy of each that it was sent.
attached: dict[str, str] = {}


def private_copy(content: bytes) -> str:
    """The path of a file with this content, which lasts as long as the process.

    On Linux it is in memory, so neither confinement nor the way that a folder is mounted keeps it from being used.
    """
    if sys.platform == "linux":
        _open.append(file := os.fdopen(os.memfd_create("cwm"), "wb"))
        path = f"/proc/self/fd/{file.fileno()}"
    else:
        _open.append(file := NamedTemporaryFile(prefix="cwm-"))  # noqa: SIM115 (it stays open)
        path = file.name
    file.write(content)
    file.flush()
    return path
