"""A check as an assertion, for a project's own tests."""

from typing import Any

from cwm.api import check
from cwm.loading import Spec
from cwm.reports.model import Report
from cwm.reports.text import render

__all__ = ["assert_safe"]


def assert_safe(module: Spec, game: Spec | None = None, **settings: Any) -> Report:
    """Check a module as `cwm.check` does, and give the report if its verdict is `proved` or `pass`.

    A `fail` raises AssertionError, with the report as its message. A check that cannot be made raises CwmError.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    report = check(module, game, **settings)
    if report.verdict == "fail":
        raise AssertionError(render(report).plain)
    return report
