"""A real sample of each stored format opens."""

import json
import shutil

import pytest

import cwm
from cwm.reports.html import page
from cwm.reports.text import render
from cwm.storage.reports import as_json, read_reports
from support import MODULES, ROOT, within

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("report-1.json", "infer_states is wrong at the start"),
        ("report-1-of-0.2.json", "Every reachable state"),
    ],
)
def test_a_report_of_an_earlier_release_opens_whole(name, says):
    (report,), stored = read_reports(STORED / name), json.loads((STORED / name).read_text())
    assert within(json.loads(as_json(report)), stored) == stored
    assert says in render(report).plain
    assert report.module.name in page([report])


def test_it_loads_on_the_terms_that_it_was_checked_under(monkeypatch):
    """The module gives the score as it stands, so its bare file is refused."""
    monkeypatch.chdir(MODULES)
    rules = cwm.load(STORED / "report-1-of-0.2.json", "python")
    six = rules.apply_action(rules.initial_state(), "face 6")
    assert rules.returns(rules.apply_action(six, "keep")) == {0: 6}


def test_a_later_format_is_refused_by_its_number(tmp_path):
    stored = json.loads((STORED / "report-1.json").read_text())
    (tmp_path / "later.json").write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(cwm.CwmError, match="format 2"):
        read_reports(tmp_path / "later.json")


def test_a_run_folder_of_format_3_keeps_its_games(tmp_path, monkeypatch):
    """The sample has only the games, since no other unit outlasts a release."""

    def games():
        return {unit.name: unit.stat().st_mtime_ns for unit in tmp_path.glob("units/games-*")}

    shutil.copytree(STORED / "run-3", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(MODULES)
    counts = {"gate_games": 200, "search_games": 4, "play_games": 40, "simulations": 50, "hunt_games": 200}
    saved = games()
    report = cwm.check("tictactoe__full_board_draw.py", "tictactoe", resume=tmp_path, jobs=1, **counts)
    assert games() == saved
    assert (report.verdict, report.gate.games, report.search.games, report.play.games) == ("fail", 200, 4, 40)


def test_games_that_agreed_only_on_an_earlier_releases_terms_are_played_again(tmp_path, monkeypatch):
    """That release swapped the jack and the king, and so found nothing wrong."""
    shutil.copytree(STORED / "run-2-swapped", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(MODULES)
    flags = {"checks": "gate", "gate_games": 50, "resume": tmp_path, "jobs": 1}
    assert cwm.check("terms/kuhn__low_wins.py", "terms/kuhn.py", **flags).gate.wrong > 0
