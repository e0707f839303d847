"""Checking text that is in no file, and the forms of a report."""

from html import unescape

import pytest

import cwm
from support import MODULES, ROOT

RIGHT = (MODULES / "tictactoe__plain.py").read_text()
WRONG = (MODULES / "tictactoe__full_board_draw.py").read_text()
GATE = {"checks": "gate", "gate_games": 100, "effort": 0.1, "jobs": 1}


def test_text_is_checked_and_loaded_as_a_file_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = cwm.check(cwm.Source(WRONG.replace("\n", "\r\n"), "attempt 3"), cwm.Source(RIGHT), **GATE)
    assert (report.verdict, report.module.name, report.findings[0].lines[0]) == ("fail", "attempt 3", 78)
    assert cwm.load(report, "python").legal_actions(cwm.load(cwm.Source(RIGHT), "python").initial_state())
    assert not any(tmp_path.iterdir())


def test_texts_are_held_against_each_other():
    sources = [cwm.Source(text) for text in (RIGHT, WRONG, RIGHT + "\n")]
    assert [report.group for report in cwm.check(sources, **GATE)] == [1, 2, 1]


def test_text_imports_only_from_the_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "helpers_of_mine.py").write_text(RIGHT)
    source = cwm.Source("from helpers_of_mine import *")
    assert [cwm.check(source, "tictactoe", path=path, **GATE).verdict for path in (None, ".")] == [
        "fail",
        "pass",
    ]


@pytest.mark.parametrize("text", ["", "connect4", "x = '\ud800'", "def ("])
def test_text_that_is_no_module_fails(text):
    assert cwm.check(cwm.Source(text), "connect4", **GATE).ground == "The module does not load."


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cwm.check(RIGHT, "tictactoe"), r"cwm\.Source\(text\)"),
        (lambda: cwm.Source(RIGHT.encode()), "as a str"),
        (lambda: cwm.check([cwm.Source(RIGHT, "a"), cwm.Source(WRONG, "a")]), "the same name"),
        (lambda: cwm.Report.from_json("{}"), "not a report"),
        (lambda: cwm.Report.from_json(ROOT), "read_reports"),
    ],
)
def test_a_wrong_call_is_told_what_to_do(call, words):
    with pytest.raises(cwm.CwmError, match=words):
        call()


def test_a_report_goes_to_json_and_back(failed, released):
    again = cwm.Report.from_json(failed.to_json())
    assert (again.to_json(), again.to_text(verbose=True)) == (failed.to_json(), failed.to_text(verbose=True))
    assert cwm.Report.from_json((ROOT / "tests" / "stored" / "report-1.json").read_bytes()) == released
    with pytest.raises(cwm.CwmError, match="batch of 2"):
        cwm.Report.from_json(f"[{failed.to_json()}, {failed.to_json()}]")


def test_a_report_shows_as_a_line_as_text_and_as_a_page(failed):
    assert repr(failed).startswith("<Report fail: ") and len(repr(failed)) < 100 + len(failed.module.name)
    assert str(failed) == failed.to_text() and str(failed).startswith("FAIL ")
    frame = failed._repr_html_()
    assert frame.count("<") == 2 and failed.to_html().partition("<head>")[2] in unescape(frame)
