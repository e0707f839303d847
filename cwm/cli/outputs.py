"""Refusing, before any work is spent, an output that would lose a file or has no known format."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from cwm.contract.errors import CwmError


def require_distinct(outputs: Sequence[Path | None], inputs: Sequence[str | Path | None] = ()) -> None:
    """Refuse to write over an input, or two outputs to one file."""
    for at, output in enumerate(outputs):
        if output:
            used = (*outputs[:at], *inputs) if output.is_file() else outputs[:at]
            require_none_of(output, used, "the command already uses that file. Choose another name")


def require_none_of(output: Path, files: Iterable[str | Path | None], why: str) -> None:
    names = [str(name) for name in files if name]
    without_class = [re.sub(r"(?<=\.py):.+", "", name) for name in names]
    if output.resolve() in {Path(name).resolve() for name in names + without_class}:
        raise CwmError(f"cannot write {output}: {why}")


def require_suffix(output: Path, suffixes: Collection[str]) -> None:
    if output.suffix.lower() not in suffixes:
        raise CwmError(f"cannot write {output}: its name must end in one of {', '.join(suffixes)}")
