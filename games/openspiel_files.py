"""The files that an OpenSpiel game's parameters name, as in efg_game(filename=game.efg)."""

import os
import re
from pathlib import Path

from cwm.contract.copies import attached
from cwm.contract.errors import SetupError

MAX_FILE_BYTES = 32 << 20
_PARAMETER = re.compile(r"([(,]\s*(?:filename|\w+_file)\s*=\s*)([^\s,()][^,()]*?)(?=\s*[,)])")


def read_files(spec: str) -> tuple[tuple[str, bytes], ...]:
    """The name and content of each, to be sent to the workers."""
    return tuple((name, _read(name)) for _, name in _PARAMETER.findall(spec))


def with_copies(spec: str) -> str:
    """The spec that loads the game in this process."""
    return _PARAMETER.sub(lambda match: match[1] + attached.get(match[2], match[2]), spec)


def _read(name: str) -> bytes:
    """A missing file must not reach OpenSpiel: some games would play on with data of their own."""
    if not os.path.isfile(name):  # noqa: PTH113 (never raises)
        raise SetupError(f"the game's parameters name {name}, and there is no such file")
    try:
        with Path(name).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SetupError(f"cannot read {name}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise SetupError(f"{name} is over {MAX_FILE_BYTES >> 20} MiB, the limit for a game's file")
    return content
