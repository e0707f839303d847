"""What the released version reported is still reported. CWM_TEST_ALL=1 tries every pin, and otherwise one in six."""

import json
import os

import pytest
from pinned.pins import HERE, MODULES, pin

from support import within

PINS = [json.loads(line) for line in (HERE / "reports.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    "before", PINS[:: 1 if os.environ.get("CWM_TEST_ALL") else 6], ids=lambda pin: str(pin["case"])
)
def test_a_pinned_report_is_unchanged(before, monkeypatch):
    monkeypatch.chdir(MODULES)
    assert within(pin(*before["case"]), before) == before
