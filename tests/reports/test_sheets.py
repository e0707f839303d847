import csv

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from cwm import CwmError
from cwm.cli import app
from cwm.reports.sheets import report_rows, sheet
from cwm.storage.reports import as_json


@pytest.fixture
def written():
    return lambda suffix, rows: sheet(rows, suffix).decode()


def test_a_check_has_a_row_for_each_count_of_simulations(written, graded, released):
    released.play = None
    weak, strong, unplayed = csv.DictReader(written(".csv", report_rows([graded, released])).splitlines())
    assert [weak[name] for name in ("simulations", "cost", "inconclusive")] == ["20", "-0.025", "yes"]
    assert [strong[name] for name in ("simulations", "high", "states_on_game")] == ["2000", "0.039", "0.97"]
    assert [unplayed[name] for name in ("verdict", "cost", "states_on_game")] == ["fail", "", ""]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", "  =A1"])
def test_csv_text_is_never_a_formula(written, formula):
    text = written(".csv", [{"name": formula, "note": f"a;{formula}", "cost": -0.5}])
    assert list(csv.reader(text.splitlines()))[1] == [f"'{formula}", f"a;'{formula}", "-0.5"]


def test_markdown_shows_text_as_it_is(written):
    name = r"a|b \| __c__ *d* `e` [f](g) <img src=x> &amp; ~~h~~ $i$"
    text = written(".md", [{"name": name, "empty": None, "share": 0.99999}])
    tokens = MarkdownIt("js-default", {"html": True}).parse(text)
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.children]
    assert cells == [[("text", cell)] for cell in ("name", "share", name, "0.99999")]


def test_a_stored_report_gives_a_table_and_a_plot_but_is_never_overwritten(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.md").write_bytes(as_json(graded))
    done = CliRunner().invoke(app, ["report", "report.md", "--table", "t.csv", "--plot", "p.svg"])
    assert done.stdout == "Wrote t.csv\nWrote p.svg\n"
    assert all(words in (tmp_path / "p.svg").read_text() for words in ("2,000", "simulations a move"))
    with pytest.raises(CwmError, match="already uses that file"):
        CliRunner().invoke(app, ["report", "report.md", "--table", "report.md"], catch_exceptions=False)
