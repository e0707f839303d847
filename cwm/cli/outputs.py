"""Refusing, before any work is spent, an output that would lose a file or cannot be drawn."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cwm.contract.errors import CwmError

_PICTURES = (".png", ".svg", ".pdf")


def require_distinct(outputs: Sequence[Path | None], inputs: Sequence[str | Path | None] = ()) -> None:
    """Refuse to write over an input, or two outputs to one file."""
    for at, output in enumerate(outputs):
        if output:
            used = (*outputs[:at], *inputs) if output.is_file() else outputs[:at]
            require_none_of(output, used, "the command already uses that file. Choose another name")


def require_none_of(output: Path, files: Iterable[str | Path | None], why: str) -> None:
    if output.resolve() in {Path(name).resolve() for name in files if name}:
        raise CwmError(f"cannot write {output}: {why}")


def require_picture(plot: Path | None) -> None:
    if plot and plot.suffix.lower() not in _PICTURES:
        raise CwmError(f"cannot draw {plot}: its name must end in one of {', '.join(_PICTURES)}")
