"""From what a user names to the text of the rules. Nothing here runs their code."""

import ast
import os
import re
from bisect import bisect
from importlib.util import decode_source
from pathlib import Path
from textwrap import dedent

from msgspec import Struct

from cwm.contract.errors import CwmError, Fault
from cwm.contract.values import plain

OPENSPIEL = "openspiel:"

_FENCED = re.compile(
    r"^[ \t]*+(```++|~~~++)[ \t]*+([\w+-]*+).*+\n((?s:.*?))(?:^[ \t]*+\1.*$|\Z)", re.MULTILINE
)
_DEFINES = re.compile(r"^(def|class) ", re.MULTILINE)


class Origin(Struct, frozen=True):
    """Rules in a form that can travel: the name of a game, or the name and text of a file."""

    name: str
    text: str | None = None


def locate(spec: str | os.PathLike[str], max_bytes: int = 1_000_000) -> Origin:
    """Read a file, or pass a game's name through. A file that can hold no module raises Fault."""
    from cwm import games

    name = os.fspath(spec)
    if name.startswith(OPENSPIEL):
        return Origin(name)
    if isinstance(spec, str) and name.partition("(")[0].strip() in games.names():
        return Origin(games.find(name).spec)
    try:
        with Path(name).open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and re.fullmatch(r"\w+\s*(\(.*)?", name):
            games.find(name)  # raises, and suggests the game that was meant
        raise CwmError(f"cannot read {name}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise Fault("import", "load", f"is refused: the file is over the limit of {max_bytes:,} bytes")
    try:
        return Origin(plain(name), decode_source(content))
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Fault(
            "import", "load", f"fails: the file is not UTF-8 text ({error}). Save it as UTF-8"
        ) from None


def code_in(text: str) -> str:
    """The Python in a file that may be a chat reply, with every line keeping its number."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    else:
        return text
    breaks = [match.start() for match in re.finditer("\n", text)]
    blocks = [
        (match.start(3), match[2].lower().startswith("py"), dedent(match[3]))
        for match in _FENCED.finditer(text)
        if match[2].lower().startswith("py") or not match[2]
    ]
    # What follows the last definition is an example of use, and an unlabelled block without one is a picture.
    while blocks and not _DEFINES.search(blocks[-1][2]):
        blocks.pop()
    lines: list[str] = []
    for start, labelled, block in blocks:
        if labelled or _DEFINES.search(block):
            lines += [""] * (bisect(breaks, start - 1) - len(lines)) + block.removesuffix("\n").split("\n")
    return "\n".join([*lines, ""]) or text
