"""Ending on a signal without leaving half a file."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from cwm.contract.files import discard_drafts


@contextmanager
def tidy_termination() -> Iterator[None]:
    """SIGTERM and SIGHUP still end the process at once. One that is ignored, as under nohup, stays so."""
    fatal = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, _terminate)
    try:
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _terminate(number: int, frame: object) -> None:
    discard_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # the first process of a container is spared by its own signal
