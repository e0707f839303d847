"""Results as JSON files."""

import json
import os
from pathlib import Path

import msgspec

from cwm.contract.errors import CwmError
from cwm.reports.model import FORMAT, Report
from cwm.storage.old_reports import migrated

#: The largest report file that is opened. A report takes a few kilobytes, so this holds a batch of thousands.
MAX_REPORT_BYTES = 64 << 20


def as_json(value: object) -> bytes:
    try:
        content = msgspec.json.encode(value)
    except UnicodeEncodeError:  # it holds a file's name that the locale could not decode
        content = json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
    return msgspec.json.format(content) + b"\n"


def read_reports(path: str | os.PathLike[str]) -> list[Report]:
    """The report in a file, or each of a batch."""
    try:
        with Path(path).open("rb") as file:  # a pipe or a device has no size to ask for
            content = file.read(MAX_REPORT_BYTES + 1)
    except OSError as error:
        raise CwmError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_REPORT_BYTES:
        raise CwmError(
            f"{path} is over {MAX_REPORT_BYTES >> 20} MiB, the limit for a report file. "
            "If it is a batch, check the modules in smaller batches"
        )
    return reports_in(content, os.fspath(path))


def reports_in(content: str | bytes, called: str) -> list[Report]:
    try:
        text = content.decode() if isinstance(content, bytes) else content
        stored = msgspec.json.decode(text.removeprefix("\N{BYTE ORDER MARK}"))
        items = stored if isinstance(stored, list) else [stored]
        for item in items:
            if isinstance(item, dict) and item.get("format", FORMAT) != FORMAT:
                raise CwmError(
                    f"{called} has format {item['format']!r}, and this cwm reads {FORMAT}. Upgrade cwm"
                )
        reports = list(map(migrated, msgspec.convert(items, list[Report]), items))
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise CwmError(f"{called} is not a report of `cwm check --json`: {error}") from None
    if not reports:
        raise CwmError(f"{called} holds no report")
    return reports
