"""The backstop on a check's time. Budgets are counts of work, and this only matters where they were priced wrongly."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings

_DEFAULT_SECONDS = 60
#: The share of the limit, and the most seconds, that are kept for explaining what was found.
_RESERVE, _MOST_RESERVED = 0.2, 9
INTERRUPTED = "Ctrl-C"


class OutOfTime(CwmError):
    """The clock has stopped."""


class Clock:
    def __init__(self, limit: float = inf, *, is_default: bool = False) -> None:
        """A default limit does not count the time of what the user asked for."""
        self._limit, self._is_default = limit, is_default
        self._reserve = min(_RESERVE * limit, _MOST_RESERVED)
        self._deadline = time.monotonic() + limit - self._reserve
        #: What stopped the check, if anything has.
        self.stopped_by: str | None = None
        self._is_interrupted = False

    @classmethod
    def of(cls, settings: Settings) -> "Clock":
        default = _DEFAULT_SECONDS * max(settings.effort or 1, 1)
        return cls(settings.time_limit or default, is_default=settings.time_limit is None)

    def check(self) -> None:
        if self._is_interrupted or time.monotonic() > self._deadline:
            self.stopped_by = self.stopped_by or f"the time limit of {self._limit:g} s"
            raise OutOfTime(f"it was stopped by {self.stopped_by}")

    def interrupt(self) -> None:
        """Stop now, from any thread."""
        self.stopped_by, self._is_interrupted = INTERRUPTED, True

    def use_reserve(self, share: float) -> None:
        """Once it has stopped, allow a share of the time that was kept back."""
        self._deadline, self._is_interrupted = time.monotonic() + share * self._reserve, False

    @contextmanager
    def paused(self, is_asked_for: bool = True) -> Iterator[None]:
        if not (is_asked_for and self._is_default):
            yield
            return
        left, self._deadline = self._deadline - time.monotonic(), inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left
