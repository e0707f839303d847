"""A rules text taken apart, and reworded by steps that cannot change its meaning."""

import re
from collections.abc import Callable
from itertools import count

_ITEM = r"[ \t]*(?:[-*•]|\d+[.)])\s"
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])\s+(?=[A-Z\"])|(?<=。)")

#: No new word is in any rules text that is reworded, and no old one is a name in the contract.
RENAMED = {
    "cell": "site",
    "disc": "stone",
    "pawn": "runner",
    "mover": "actor",
    "line": "run",
    "draw": "tie",
    "type": "colour",
    "status": "phase",
    "walking": "marching",
    "safe": "sound",
}


def clauses(rules: str) -> list[str]:
    """Each sentence, and each item of a list, led by the words that introduce the list."""
    found, lead = list[str](), ""
    # A wrapped line can look like an item, so a list starts only where a sentence may.
    for block in re.split(rf"\n\s*\n|(?<=[.:])\n(?={_ITEM})", re.sub(r"(?m)^#+ .*$", "", rules)):
        if re.match(_ITEM, block := block.strip()):
            if not lead and found and found[-1].endswith(":"):
                lead = found.pop() + " "
            found += [lead + " ".join(item.split()) for item in re.split(rf"(?m)^{_ITEM}", block)[1:]]
        elif block:
            found, lead = found + _sentences(block), ""
    return found


def _sentences(paragraph: str) -> list[str]:
    return list(filter(None, _SENTENCE_END.split(" ".join(paragraph.split()))))


def _reordered(rules: str) -> str:
    """The conventions speak of the rules below them, so they stay first. A list stays with its lead."""
    conventions, *others = re.split(r"\n\n(?!- )", rules)
    return "\n\n".join([conventions, *reversed(others)])


def _numbered(rules: str) -> str:
    numbers = count(1)
    return "\n".join(
        part
        if part.startswith("- ")
        else "\n".join(f"Rule {next(numbers)}. {one}" for one in _sentences(part))
        for part in rules.split("\n\n")
    )


def _renamed(rules: str) -> str:
    return re.sub(rf"\b({'|'.join(RENAMED)})(?=s?\b)", lambda word: RENAMED[word[1]], rules)


WORDINGS: dict[str, Callable[[str], str]] = {
    "original": str,
    "reordered": _reordered,
    "numbered": _numbered,
    "renamed": _renamed,
}
