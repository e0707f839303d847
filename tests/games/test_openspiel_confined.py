"""OpenSpiel's games that want more of the machine than a worker has."""

import json
import shutil
from pathlib import Path

import pyspiel
import pytest

import cwm
from support import MODULES, run_cwm

EFG = "openspiel:efg_game(filename=my game.efg)"
GATE = {"checks": "gate", "gate_games": 20, "jobs": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my game.efg").write_text(pyspiel.get_kuhn_poker_efg_data())


@pytest.mark.parametrize("engine", ["native", "python"])
def test_a_game_is_read_from_its_file(engine):
    Path("other.efg").write_text(pyspiel.get_kuhn_poker_efg_data().replace("-2.0 2.0", "-3.0 3.0", 1))
    report = cwm.check(EFG, EFG, engine=engine, **GATE)
    assert (report.verdict, report.engine.game, report.game.name) == ("pass", engine, EFG)
    other = cwm.check("openspiel:efg_game(filename=other.efg)", EFG, engine=engine, checks="hunt", jobs=1)
    assert other.verdict == "fail"


def test_the_module_gains_no_file_by_it():
    Path("secret.txt").write_text("mine")
    source = Path(shutil.copy(MODULES / "strings" / "kuhn_poker.py", "rules.py"))
    source.write_text(f"{source.read_text()}\nopen({str(Path('secret.txt').absolute())!r})\n")
    report = cwm.check(source, EFG, **GATE)
    if report.unconfined:
        pytest.skip("this system lacks a layer of confinement")
    assert "PermissionError" in report.findings[0].message


def test_a_missing_file_is_refused_where_openspiel_would_play_on_without_it():
    with pytest.raises(cwm.CwmError, match=r"name gone\.txt, and there is no such file"):
        cwm.check("kuhn", "openspiel:bargaining(instances_file=gone.txt)", **GATE)


def test_a_run_is_not_resumed_with_another_file():
    cwm.check(EFG, EFG, resume="run", **GATE)
    Path("my game.efg").write_text(pyspiel.get_sample_efg_data())
    with pytest.raises(cwm.CwmError, match="data has changed"):
        cwm.check(EFG, EFG, resume="run", **GATE)


@pytest.mark.parametrize("game", ["bridge", "zerosum(game=bridge(dealer_vul=true))"])
def test_bridge_is_refused_with_a_remedy_that_works(game):
    refused = run_cwm("record", f"openspiel:{game}", "--out", "games.jsonl", "--jobs", 1)
    assert refused.returncode == 2 and "starts other programs" in refused.stderr
    remedy = refused.stderr.split()[-1]
    assert run_cwm("record", remedy, "--out", "games.jsonl", "--games", 1, "--jobs", 1).returncode == 0
    assert len(json.loads(Path("games.jsonl").read_text())["returns"]) == 4
