"""Finding the Python in a file that may be a chat reply."""

import ast
import re
from bisect import bisect
from contextlib import suppress
from textwrap import dedent

_FENCED = re.compile(
    r"^[ \t]*+(```++|~~~++)[ \t]*+([\w+-]*+).*+\n((?s:.*?))(?:^[ \t]*+\1.*$|\Z)", re.MULTILINE
)
_DEFINES = re.compile(r"^(def|class) ", re.MULTILINE)


def code_in(text: str) -> str:
    """The Python in a file that may be a chat reply, with every line keeping its number."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        ast.parse(text)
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
