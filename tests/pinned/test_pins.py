"""What the released version reported is still reported."""

import json

import pytest
from pinned.pins import HERE, MODULES, pin

from support import within

PINS = [json.loads(line) for line in (HERE / "reports.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("before", PINS, ids=lambda pin: str(pin["case"]))
def test_a_pinned_report_is_unchanged(before, monkeypatch):
    monkeypatch.chdir(MODULES)
    assert within(pin(*before["case"]), before) == before
