"""For a project's own tests: a check as an assertion, and what emitted tests are written with."""

from typing import Any

from cwm.contract.values import ranking
from cwm.loader.origin import Spec
from cwm.reports.model import Report
from cwm.reports.text import render
from cwm.testing.module import Module
from cwm.testing.under_test import as_json, expect, expect_close, expect_in_any_order

__all__ = ["Module", "as_json", "assert_safe", "expect", "expect_close", "expect_in_any_order", "ranking"]


def assert_safe(module: Spec, game: Spec | None = None, **settings: Any) -> Report:
    """Check a module as `cwm.check` does, and give the report if its verdict is `proved` or `pass`.

    A `fail` raises AssertionError, with the report as its message. A check that cannot be made raises CwmError.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    from cwm.api import check  # emitted tests do without Numba, which this loads

    report = check(module, game, **settings)
    if report.verdict == "fail":
        raise AssertionError(render(report).plain)
    return report
