"""Several modules and no game."""

import subprocess
import sys

import pytest

import cwm
from cwm.reports.html import page
from cwm.reports.table import render_table
from support import MODULES, QUICK, run_cwm, variant

FLAGS = ["--checks=hunt", "--jobs=1", "--engine=python"]


@pytest.fixture
def pile(tmp_path):
    def write(name, *edits):
        return variant(tmp_path, "trust/pile.py", *edits).rename(tmp_path / name)

    return write


@pytest.fixture
def three(pile):
    odd = pile("a_odd.py", ("n <= state", "n < 3 - (state['pile'] == 4) and n <= state"))
    return [
        odd,
        pile("b.py"),
        pile("c.py", ("[1.0, -1.0] if", "[1, 0] if"), ("else [-1.0, 1.0]", "else [0, 1]")),
    ]


def check(modules, **settings):
    return cwm.check(list(modules), **QUICK | {"checks": "hunt", "engine": "python"} | settings)


def test_the_odd_one_out_is_blamed_in_any_order(three):
    tables = set()
    for order in (three, three[::-1]):
        reports = dict(zip(order, check(order), strict=True))
        assert [(reports[path].group, len(reports[path].partings)) for path in three] == [
            (2, 1),
            (1, 0),
            (1, 0),
        ]
        assert 18 in reports[three[0]].partings[0].finding.lines
        assert {report.verdict for report in reports.values()} == {"pass"}
        tables.add(render_table(list(reports.values())).plain)
    (table,) = tables
    assert "2 of 3 agree" in table
    assert "2 of 3 agree" in page(list(reports.values()))


def test_in_a_tie_each_is_held_against_the_other_and_neither_is_trusted(three):
    reports = check(three[:2], require_agreement=True)
    assert [(report.verdict, report.partings[0].other) for report in reports] == [
        ("fail", str(three[1])),
        ("fail", str(three[0])),
    ]
    assert "No two agree" in render_table(reports).plain


def test_modules_that_cannot_be_compared_do_not_agree(pile):
    words = pile("words.py", ("[str(n) for", "['x' * n for"), ("int(action)", "len(action)"))
    reports = check([pile("plain.py"), words], require_agreement=True)
    assert [report.verdict for report in reports] == ["fail", "fail"]
    assert "could not be compared" in render_table(reports).plain


def test_a_parting_sets_the_status_on_request_and_can_be_replayed_and_tested(three, tmp_path):
    assert [report.verdict for report in check(three[1:], require_agreement=True)] == ["pass", "pass"]
    saved, test = tmp_path / "report.json", tmp_path / "test_odd.py"
    done = run_cwm("check", *three, *FLAGS, "--require-agreement", "--json", saved, "--emit-test", test)
    assert (done.returncode, "2 of 3 agree" in done.stdout) == (1, True)
    assert "a_odd.py:18" in run_cwm("replay", saved).stdout

    def passes():
        return (
            subprocess.run([sys.executable, "-m", "pytest", "-q", test], capture_output=True).returncode == 0
        )

    assert not passes()
    three[0].write_text(three[1].read_text())
    assert passes()


@pytest.mark.parametrize(
    ("modules", "settings", "message"),
    [
        ([], {}, "is empty"),
        ([7], {}, "a path or a name"),
        (["kuhn"], {"require_agreement": True}, "two or more"),
        (["kuhn", "kuhn"], {"require_agreement": True, "game": "kuhn"}, "needs no game"),
    ],
)
def test_bad_lists(modules, settings, message):
    with pytest.raises(cwm.CwmError, match=message):
        check(modules, **settings)


def test_classes_of_one_file_are_held_against_each_other():
    small, large = (f"{MODULES}/classes/methods_tictactoe.py:TicTacToe({side})" for side in (1, 2))
    reports = check([small, large], require_agreement=True)
    assert [(report.verdict, report.partings[0].other) for report in reports] == [
        ("fail", large),
        ("fail", small),
    ]
