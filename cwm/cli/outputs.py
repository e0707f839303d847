"""Keeping a command from writing over what it reads."""

from collections.abc import Iterable
from pathlib import Path

from cwm.contract.errors import CwmError


def require_apart(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    read = {Path(name).resolve() for name in inputs if name}
    for output in filter(None, outputs):
        if output.resolve() in read and output.is_file():
            raise CwmError(f"cannot write {output}: it is one of the files to read")
