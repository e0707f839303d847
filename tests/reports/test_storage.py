import json

import pytest

from cwm import CwmError
from cwm.reports.html import page
from cwm.reports.text import render
from cwm.storage.reports import as_json, read_reports
from support import ROOT, within

STORED = ROOT / "tests" / "stored" / "report-1.json"


def test_a_report_of_format_1_opens_whole(tmp_path):
    (report,) = read_reports(STORED)
    (tmp_path / "again.json").write_bytes(as_json(report))
    again = json.loads((tmp_path / "again.json").read_text())
    assert within(again, stored := json.loads(STORED.read_text())) == stored
    assert "infer_states is wrong at the start" in render(report).plain
    assert "kuhn__one_order.py" in page([report])


def test_a_later_format_is_refused_by_its_number(tmp_path):
    (tmp_path / "later.json").write_text(json.dumps(json.loads(STORED.read_text()) | {"format": 2}))
    with pytest.raises(CwmError, match="format 2"):
        read_reports(tmp_path / "later.json")
