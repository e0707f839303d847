"""Reading a reply for its module, its critique and its score."""

import re
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from cwm.loader.replies import code_in

#: Many chat templates put the opening tag in the prompt, so a reply has only the closing one.
_THOUGHTS = re.compile(r"\A(.*</think>|\s*<think>.*)", re.DOTALL)
#: The token that ends a turn, which a server with the wrong template leaves in the text.
_CLOSING = re.compile(r"(<[|｜][^<>\n]{1,40}[|｜]>|</s>|<eos>|<end_of_turn>)\s*\Z")
_FENCED = re.compile(r"^[ \t]*(```+|~~~+).*?(^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_LABEL = r"^(?:#+ )?\**(?:self-|final )?"
_CRITIQUE = re.compile(_LABEL + r"critique\**(?::\**|$)", re.IGNORECASE | re.MULTILINE)
_SCORE = re.compile(
    _LABEL + r"score\b[*:\s$]*(?:\\boxed\{)?(?:(1/2|½|0?\.50?)|([01])(?:\.0)?)[}$*. ]*(?:\(.*\))?$",
    re.IGNORECASE | re.MULTILINE,
)


class Draft(NamedTuple):
    code: str | None
    critique: str
    score: float | None


def spoken(text: str) -> str:
    """A reply without the reasoning that some servers put before it, or the token that they put after it."""
    return _CLOSING.sub("", _THOUGHTS.sub("", text)).strip()


def read_draft(text: str, file: str | UnsetType = UNSET) -> Draft:
    """Where an agent left a file, that is the module, whatever its reply quotes."""
    text = spoken(text)
    prose = _FENCED.sub(lambda block: "`" * len(block[0]), text)
    critique, score = _CRITIQUE.search(prose), [None, *_SCORE.finditer(prose)][-1]
    # A critique may quote code, which is no part of the module.
    before = min((label.start() for label in (critique, score) if label), default=len(text))
    codes = (code_in(part + "\n").strip("\n") + "\n" for part in (text[:before], text))
    end = score.start() if critique and score and score.start() > critique.start() else len(text)
    written = next((code for code in codes if re.search(r"^\s*def \w+\(", code, re.MULTILINE)), None)
    return Draft(
        written if file is UNSET else file if file.strip() else None,
        text[critique.end() : end].strip() if critique else "",
        score and (0.5 if score[1] else float(score[2])),
    )
