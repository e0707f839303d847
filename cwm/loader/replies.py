"""Finding the Python in a file that may be a chat reply."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from cwm.contract.trail import FUNCTIONS

#: Many chat templates put the opening tag in the prompt, so a reply has only the closing one.
_THOUGHTS = re.compile(r"\A.*</(think|thinking|reasoning)>", re.DOTALL)
#: A fence may open at the end of a line of text, and close at the end of a line of code or before more text.
_OPENING = re.compile(r"[ \t]*(```+|~~~+)[ \t]*([\w+-]*)[^`]*|[^`]*(?:`[^`]+`[^`]*)*(```+)(\w*)\s*")
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_RULE = re.compile(rf"\bdef ({'|'.join(FUNCTIONS)}|step|getNextState|_apply_action)\(")
_TESTING = re.compile(r"^\s*(def test|(import|from) (pytest|unittest)\b)", re.MULTILINE)
_IMPORTED = re.compile(r"^from [\w.]+ import (\([^)]*\)|.*)", re.MULTILINE)
_ALIAS = re.compile(r"^([ \t]*)type[ \t]+(\w+)[ \t]*(?:\[[^=\n]*\])?[ \t]*=", re.MULTILINE)
#: What stands for a `type` statement before Python 3.12. Its value, too, is never worked out.
ALIAS_STAND_IN = " = list; lambda:"


class _Block(NamedTuple):
    #: The number of lines before it.
    start: int
    is_labelled: bool
    code: str

    @property
    def defined(self) -> set[str]:
        return set(_DEFINITION.findall(self.code))


def code_in(text: str) -> str:
    """The Python in a file that may be a chat reply, with every line keeping its number."""
    if _parses(code := _for_this_python(text)):
        return code
    spoken = _THOUGHTS.sub(lambda thoughts: "\n" * thoughts[0].count("\n"), text)
    lines: list[str] = []
    for block in _of_the_module(list(_blocks(spoken))):
        lines += [""] * (block.start - len(lines)) + block.code.split("\n")
    return _for_this_python("\n".join([*lines, ""]) or spoken)


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _for_this_python(code: str) -> str:
    if sys.version_info >= (3, 12) or not _ALIAS.search(code) or _parses(code):
        return code
    return _ALIAS.sub(rf"\1\2{ALIAS_STAND_IN}", code)


def _blocks(text: str) -> Iterator[_Block]:
    """The fenced blocks that are labelled as Python, or not at all."""
    lines = enumerate(text.split("\n"), 1)
    for start, line in lines:
        if opening := ("```" in line or "~~~" in line) and _OPENING.fullmatch(line[-1000:]):
            fence, label = opening[1] or opening[3], (opening[2] or opening[4] or "").lower()
            code = dedent("\n".join(_until_closed(fence, lines)))
            if label.startswith("py") or not label:
                yield _Block(start, bool(label), code)


def _until_closed(fence: str, lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    for _, line in lines:
        if line.lstrip().startswith(fence):
            return
        if line.rstrip().endswith(fence) and "#" not in line:
            yield line.rstrip().removesuffix(fence)
            return
        yield line


def _of_the_module(blocks: list[_Block]) -> list[_Block]:
    """Without pictures, tests, drafts that were written again, and the examples of use that follow the last `def`."""
    kept = [
        block for block in blocks if (block.is_labelled or block.defined) and not _only_uses(block, blocks)
    ]
    while kept and not kept[-1].defined:
        kept.pop()
    return [block for at, block in enumerate(kept) if not _is_draft(block, kept[at + 1 :])]


def _only_uses(block: _Block, blocks: list[_Block]) -> bool:
    """Whether a block has no rule of its own, and tests or imports what the others define."""
    elsewhere = {name for other in blocks if other is not block for name in other.defined}
    imported = set(re.findall(r"\w+", " ".join(_IMPORTED.findall(block.code))))
    return not _RULE.search(block.code) and bool(_TESTING.search(block.code) or imported & elsewhere)


def _is_draft(block: _Block, later: list[_Block]) -> bool:
    rewritten = {name for other in later for name in other.defined}
    return bool(later) and block.defined <= rewritten and not _parses(_for_this_python(block.code))
