"""The findings' edits as a patch for `git apply`. It is made from the files' bytes, whatever their line ends."""

import os
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from cwm.contract.errors import CwmError
from cwm.reports.model import Report

#: `git apply` and `patch` pass over it.
PREFACE = b"Edits found by cwm. Read them before you apply them.\n\n"


def patch_for(reports: list[Report]) -> tuple[bytes, Path]:
    """The patch, which is empty if there is no edit, and the folder to apply it in: this one, or one above."""
    edited: dict[Path, list[bytes]] = {}
    for report in reports:
        edited = _edited(report) | edited  # modules may share a file, and only the first one's edits fit it
    folder = Path(os.path.commonpath([Path.cwd(), *edited]))
    changes = b"".join(line for path in edited for line in _diff(path, edited[path], folder))
    return changes and PREFACE + changes, folder


def _edited(report: Report) -> dict[Path, list[bytes]]:
    """The lines of each file that has an edit."""
    edited: dict[Path, list[bytes]] = {}
    for edit in (finding.edit for finding in report.findings if finding.edit):
        file, number = report.module.place(edit.line)
        path = Path(file.name).resolve()
        try:
            content = path.read_bytes() if path.is_file() else b""
            if decode_source(content) != file.source:
                raise ValueError
        except (OSError, SyntaxError, ValueError):
            raise CwmError(
                f"no patch was written: {file.name} is gone, or has changed since the check"
            ) from None
        encoding = detect_encoding(BytesIO(content).readline)[0].removesuffix("-sig")
        lines, at = edited.setdefault(path, content.splitlines(keepends=True)), slice(number - 1, number)
        lines[at] = [
            line.replace(edit.old.encode(encoding), edit.new.encode(encoding), 1) for line in lines[at]
        ]
    return edited


def _diff(path: Path, lines: list[bytes], folder: Path) -> Iterator[bytes]:
    old, new = (BytesIO(content).readlines() for content in (path.read_bytes(), b"".join(lines)))
    names = [_quoted(side + os.fsencode(path.relative_to(folder))) for side in (b"a/", b"b/")]
    for line in diff_bytes(unified_diff, old, new, names[0], names[1]):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _quoted(name: bytes) -> bytes:
    """A file's name as git writes it: between quotes, and in octal, where it has a space or worse."""
    spelled = b"".join(
        b"%c" % byte if 32 < byte < 127 and byte not in b'"\\' else b"\\%03o" % byte for byte in name
    )
    return name if spelled == name else b'"%s"' % spelled
