"""Run folders."""

import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest
from workers.rigs import CWM, PLAIN, SMALL, flags, rigged, wait_for

import cwm
from cwm.contract.settings import Runtime
from cwm.workers import saved
from cwm.workers.jobs import Reply
from cwm.workers.local import LocalWorkers
from cwm.workers.saved import CannotResume, RunFolder, part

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


def test_what_has_changed_is_named_and_the_folder_is_left_alone(tmp_path, write, monkeypatch):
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
    monkeypatch.setattr(saved, "cwm_version", lambda: "99")
    assert "the version of cwm was" in refusal()
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("notes.txt", "mine", "is not a run folder"),
        ("run.json", '{"epochs": 3, "format": "png"}', "is not a run folder"),
        ("run.json", "{", "is not a run folder"),
        ("run.json", '{"format": 2, "cwm": "9"}', "has format 2"),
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


def test_a_stored_folder_of_format_1_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "cwm_version", lambda: "0.1.0")
    folder = shutil.copytree(Path(__file__).with_name("run_format_1"), tmp_path / "run")
    setup = b'{"arguments": [{"module": {"name": "rules.py"}, "settings": {"seed": 1}}]}'
    reply = RunFolder(folder, setup).recall(b"a job")
    assert reply == Reply(msgspec.Raw(b"[1,2]"), unconfined=("no memory limit",))


def test_no_unit_depends_on_what_its_worker_did_before(unbroken, monkeypatch):
    take = LocalWorkers._take
    monkeypatch.setattr(LocalWorkers, "_take", lambda workers: take(workers, fresh=True))
    assert resume(unbroken, None) == unbroken
