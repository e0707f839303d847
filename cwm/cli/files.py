"""The files that a command reads and writes."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cwm.contract.errors import CwmError
from cwm.storage.outputs import STANDARD_OUTPUT, Output, claim

Name = str | Path | None


def claim_files(outputs: Iterable[Output | None], inputs: Iterable[Name] = ()) -> None:
    """Refuse a bad output. One that is piped or redirected from standard output gets that stream to itself."""
    wanted = [output for output in outputs if output]
    # Finding the inputs can take a moment, and only a file that exists can be one.
    at_risk = any(os.path.isfile(output.path) for output in wanted)  # noqa: PTH113 (never raises)
    claim(wanted, filter(None, inputs) if at_risk else ())
    if any(output.descriptor == STANDARD_OUTPUT and not output.path.is_char_device() for output in wanted):
        sys.stdout = sys.stderr


def with_imports(*names: Name, folders: Sequence[Path] = ()) -> Iterator[str]:
    """The files behind some names, such as `game.py:Game`, and all that those import."""
    from cwm.dialects.common.locate import locate

    for name in map(str, filter(None, names)):
        file = re.sub(r"(?<=\.py):.+", "", name)
        yield from (name, file)
        if file.endswith(".py") and os.path.isfile(file):  # noqa: PTH113 (never raises)
            with suppress(CwmError):  # the command will report it
                yield from (imported.path for imported in locate(file, folders=folders).files)
