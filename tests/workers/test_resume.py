"""Run folders."""

import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from workers.rigs import CWM, PLAIN, SMALL, flags, rigged, wait_for

import cwm
from cwm.contract.settings import Runtime
from cwm.storage.reports import read_reports
from cwm.storage.runs import CannotResume, part
from cwm.workers.local import LocalWorkers
from support import MODULES, ROOT

STORED = ROOT / "tests" / "stored"
SETTINGS = SMALL | {"gate_games": 60, "hunt_games": 120}
WRONG = rigged("returns", "return {1: 0, 2: 0}", "0 not in state['board']")


def units_in(folder):
    return sorted(folder.glob("units/*.json.gz"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    module = tmp_path_factory.mktemp("unbroken") / "rules.py"
    module.write_text(WRONG)
    report = cwm.check(module, "tictactoe", **SETTINGS)
    assert report.findings
    return report


def resume(report, folder, **changes):
    return cwm.check(report.module.name, "tictactoe", resume=folder, **SETTINGS | changes)


def test_an_interrupted_run_ends_as_an_unbroken_one_and_redoes_nothing(tmp_path, unbroken, monkeypatch):
    for stop, jobs in (("search", 2), ("hunt", 1), ("explain", 3)):

        def interrupt(stage, done, total, stop=stop):
            if stage == stop:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            resume(unbroken, tmp_path, progress=interrupt, jobs=jobs)
    assert resume(unbroken, tmp_path) == unbroken
    monkeypatch.delattr(LocalWorkers, "do")
    assert resume(unbroken, tmp_path, jobs=2) == unbroken


def test_a_killed_run_goes_on_even_if_its_last_writes_are_torn(tmp_path, unbroken):
    command = [
        *CWM,
        "check",
        unbroken.module.name,
        "--game=tictactoe",
        "--resume",
        tmp_path,
        *flags(SETTINGS),
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: len(units_in(tmp_path)) >= 3)
        process.kill()
    empty, cut, flipped, *_ = units_in(tmp_path)
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(bytes(byte ^ (index == 40) for index, byte in enumerate(flipped.read_bytes())))
    assert resume(unbroken, tmp_path, jobs=2) == unbroken


def test_a_run_that_ended_in_a_crash_resumes_to_the_same_report(tmp_path, write):
    module = write(rigged("apply_action", "os._exit(3)", "action == 4", "import os"))
    first, second = (cwm.check(module, "tictactoe", resume=tmp_path / "run", **SMALL) for _ in range(2))
    assert first == second
    assert first.findings[0].kind == "crash"


def test_what_has_changed_is_named_and_the_folder_is_left_alone(tmp_path, write):
    folder, module = tmp_path / "run", write("#" * 300)
    cwm.check(module, "tictactoe", resume=folder, **SMALL)
    before = contents(folder)

    def refusal(game="tictactoe", **changes):
        with pytest.raises(CannotResume) as raised:
            cwm.check(module, game, resume=folder, **SMALL | changes)
        return str(raised.value)

    assert "the setting seed was 0 and is now 5" in refusal(seed=5)
    assert "the setting max_cost was unset and is now 0.1" in refusal(max_cost=0.1)
    assert "the game's name was 'tictactoe' and is now 'connect4'" in refusal("connect4")
    write("#" * 301)
    assert "the module's text has changed" in refusal()
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("notes.txt", "mine", "is not a run folder"),
        ("run.json", '{"epochs": 3, "format": "png"}', "is not a run folder"),
        ("run.json", "{", "is not a run folder"),
        ("run.json", '{"format": 4, "cwm": "9"}', "has format 4"),
    ],
)
def test_another_folder_is_refused_and_left_alone(tmp_path, write, name, content, says):
    path = write(content, name)
    with pytest.raises(CannotResume, match=says):
        cwm.check(PLAIN, resume=tmp_path)
    with pytest.raises(CannotResume, match=says):
        part(Runtime(resume=str(tmp_path)), "first")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == content


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(write, monkeypatch):
    monkeypatch.delattr(LocalWorkers, "do")
    file = write("mine", "file")
    with pytest.raises(CannotResume, match="is not a run folder"):
        cwm.check(PLAIN, resume=file)
    with pytest.raises(CannotResume, match="cannot save the run in"):
        cwm.check(PLAIN, resume=file / "run")


def test_a_kill_during_the_very_first_write_leaves_a_usable_folder(tmp_path, write):
    write("{", f".{'0' * 32}.part")
    assert cwm.check("tictactoe", resume=tmp_path, checks="gate", **SMALL).verdict == "pass"


def test_each_part_of_a_command_has_its_own_subfolder(tmp_path):
    runtime = Runtime(jobs=3, resume=str(tmp_path))
    parts = [part(runtime, name) for name in ("a/rules.py", "a_rules.py", "../..", "a/rules.py")]
    assert len(set(parts)) == 3
    assert {(each.jobs, Path(each.resume).parent) for each in parts} == {(3, tmp_path)}
    assert part(Runtime(), "a") == Runtime()
    with pytest.raises(CannotResume, match="several checks"):
        cwm.check(PLAIN, resume=tmp_path)


def jobs_done(monkeypatch):
    """The names of the jobs that workers are given from now on."""
    names, do = [], LocalWorkers.do

    def counting(workers, job, unwanted):
        names.extend(inner["function"].rpartition(":")[2] for inner in json.loads(job)["arguments"][1:])
        return do(workers, job, unwanted)

    monkeypatch.setattr(LocalWorkers, "do", counting)
    return names


def resume_stored(tmp_path, monkeypatch):
    monkeypatch.chdir(MODULES)
    counts = {"gate_games": 200, "search_games": 4, "play_games": 40, "simulations": 50, "hunt_games": 200}
    return cwm.check("tictactoe__full_board_draw.py", "tictactoe", resume=tmp_path, jobs=1, **counts)


@pytest.mark.parametrize("stored", ["run-1", "run-2"])
def test_a_folder_of_an_earlier_version_keeps_its_games(tmp_path, monkeypatch, stored):
    shutil.copytree(STORED / stored, tmp_path, dirs_exist_ok=True)
    done, (before,) = jobs_done(monkeypatch), read_reports(STORED / "run-1-report.json")
    report = resume_stored(tmp_path, monkeypatch)
    assert (report.gate, report.hunt) == (before.gate, before.hunt)
    assert (report.search.checked, report.search.wrong) == (before.search.checked, before.search.wrong)
    assert (report.play.wins, report.play.losses, report.play.t) == (
        before.play.wins,
        before.play.losses,
        pytest.approx(before.play.t),
    )
    assert [(f.message, f.actions, f.lines[0]) for f in report.findings] == [
        (f.message, f.actions, f.lines[0]) for f in before.findings
    ]
    assert not {"random_games", "searched_games", "played_rounds"} & set(done)
    assert "enumerate_states" in done  # the proof
    assert any("Its games were kept" in note for note in report.notes)


def test_games_are_played_again_where_an_earlier_finding_no_longer_holds(tmp_path, monkeypatch):
    shutil.copytree(STORED / "run-1", tmp_path, dirs_exist_ok=True)
    for unit in units_in(tmp_path):  # as if the earlier version had blamed the first position
        text = re.sub(rb'"path":\[0,\[[\d,]*\]\]', b'"path":[0,[]]', gzip.decompress(unit.read_bytes()))
        unit.write_bytes(gzip.compress(text))
    done = jobs_done(monkeypatch)
    report = resume_stored(tmp_path, monkeypatch)
    assert "played_rounds" in done
    assert any("played again" in note for note in report.notes)


def test_an_earlier_folders_weak_planner_does_not_judge_a_limit_on_the_cost(tmp_path, monkeypatch):
    shutil.copytree(STORED / "run-1-weak", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(MODULES)
    settings = {"engine": "python", "checks": "play", "play_games": 2, "max_cost": 0.5}
    report = cwm.check("connect4__only_column_zero.py", "connect4", resume=tmp_path, jobs=1, **settings)
    assert report.play.simulations == 600


def test_no_unit_depends_on_what_its_worker_did_before(unbroken, monkeypatch):
    take = LocalWorkers._take
    monkeypatch.setattr(LocalWorkers, "_take", lambda workers: take(workers, fresh=True))
    assert resume(unbroken, None) == unbroken
