"""No command writes over anything but its own earlier output."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from synthesis.scripted import GAME, RIGHT, program, reply

from cwm import CwmError
from cwm.storage import kinds, pictures
from cwm.storage.outputs import Kind, Output, claim
from cwm.synthesis.modules import module_from
from support import MODULES, ROOT, run_cwm

KINDS = {name: kind for name, kind in (vars(kinds) | vars(pictures)).items() if isinstance(kind, Kind)}
#: By kind, the files that the releases wrote.
RELEASED = {
    "REPORT": "check.json",
    "PAGE": "check.html",
    "PATCH": "check.patch",
    "TESTS": "test_check.py",
    "REPORT_TABLE": "check.csv check.md check.tex",
    "STRENGTH_PLOT": "check.png check.svg check.pdf",
    "DANGER": "danger.json",
    "DANGER_TABLE": "danger.csv danger.md danger.tex",
    "DANGER_PLOT": "danger.png danger.svg danger.pdf",
    "COVERAGE": "coverage.json",
    "EXPERIMENT": "masked.json",
    "EXPERIMENT_TABLE": "masked.csv",
    "EXPERIMENT_PLOT": "masked.png masked.svg masked.pdf beacon.png",
    "REPRODUCTION": "reproduce.json",
    "REPRODUCTION_TABLE": "reproduce.csv reproduce.md reproduce.tex",
    "RECORDING": "record.jsonl",
    "RECORDING_SUMMARY": "record.json",
    "SYNTHESIS": "synth.json",
    "TRANSCRIPT": "rules.transcript.jsonl",
    "JUDGEMENT": "judge.json",
    "COMPETENCE": "competence.json",
    "HEAT_MAP": "competence.png competence.svg competence.pdf",
}
SMALL = "--gate-games 100 --play-games 4 --simulations 20 --checks gate,play --jobs 1"
#: For each command, its words without the outputs, and each flag with the file that it writes.
COMMANDS = {
    f"check wrong.py --game tictactoe {SMALL}": (
        "--json r.json --html r.html --table r.tex --plot r.pdf --patch r.patch --emit-test test_r.py"
    ),
    "report check.json": "--html r.html --table r.csv --plot r.png",
    "replay check.json": "--emit-test test_r.py",
    "record kuhn --games 3 --jobs 1": "--out r.jsonl --json r.json",
    "danger --rarity 0.01 --cost 0.1": "--json r.json --table r.md --plot r.svg",
    "coverage kuhn --jobs 1": "--json r.json --table r.tex",
    "reproduce masked --quick --out . --jobs 1": "--json r.json --table r.tex",
    "judge wrong.py --rules rules.txt --llm-command ./model": "--json r.json --transcript r.jsonl",
    f"synth --game {GAME} --llm-command ./model --jobs 1": "--out r.py --json r.json --transcript r.jsonl",
    "competence mnk(1,3,2) --wordings original --trials 1 --llm-command ./model --jobs 1": (
        "--json r.json --plot r.png --transcript r.jsonl"
    ),
}
USERS_OWN = {
    "moves.jsonl": '{"format": 1, "game": 0, "actions": [0, 3, 1, 4, 2], "returns": [1, -1]}\n',
    "compact.jsonl": '{"actions":[0,3,1,4,2],"returns":[1,-1]}\n',
    "chat.jsonl": '{"model":"m","prompt":"Hello","reply":"Hello"}\n',
    "results.csv": "module,game,verdict\nrules.py,kuhn,pass\n",
    "results.md": "# Results\n\n| module | verdict |\n| --- | --- |\n| rules.py | pass |\n",
    "results.tex": "\\begin{tabular}{ll}\n\\hline\nname & score \\\\\n\\hline\na & 1 \\\\\n\\hline\n\\end{tabular}\n",
    "results.json": '{"format": 1, "verdict": "pass", "module": "rules.py"}',
    "list.json": "[]",
    "deep.json": "[" * 100_000,
    "index.html": '<!doctype html>\n<html lang="en">\n<title>cwm</title>\n',
    "test_rules.py": '"""Regression tests written by me."""\n',
    "git.patch": "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,4 +1,4 @@\n a\n b\n c\n-d\n+e\n",
    "typed.patch": "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n a\n-d\n+e\n",
    "blank.txt": "\n",
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder for each of two releases, with what its commands wrote."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ROOT / "tests" / "stored" / "outputs.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch, released):
    """The current folder, with the inputs of every command."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(MODULES / "tictactoe__full_board_draw.py", "wrong.py")
    shutil.copy(released / "0.2" / "check.json", tmp_path)
    Path("rules.txt").write_text("Three in a row win.")
    Path("model").write_text(f"#!/bin/sh\nexec {program(reply(RIGHT), Grade='Grade: A')}\n")
    Path("model").chmod(0o755)
    return tmp_path


def kinds_of(path):
    def recognises(kind):
        with path.open("rb") as file:
            return kind.recognises(file)

    return [name for name, kind in KINDS.items() if recognises(kind)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def assert_refused(folder, words, name, why):
    before, done = contents(folder), run_cwm(*words.split())
    assert (done.returncode, done.stdout, contents(folder)) == (2, "", before)
    assert done.stderr.startswith(f"cwm: cannot write {name}: {why}") and "another name" in done.stderr


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_what_a_release_wrote_is_of_its_own_kind_and_of_no_other(released, release):
    files = list((released / release).iterdir())
    assert {file.name: kinds_of(file) for file in files} == {
        file.name: [kind for kind, names in RELEASED.items() if file.name in names.split()] for file in files
    }
    module = module_from(released / release / "rules.transcript.jsonl")
    claim([Output(released / release / "rules.py", module)])


@pytest.mark.parametrize("name", USERS_OWN)
def test_a_users_own_file_is_of_no_kind(tmp_path, name):
    (tmp_path / name).write_text(USERS_OWN[name])
    assert kinds_of(tmp_path / name) == []


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("size", [(6.4, 4.8), (7, 4.8)])
def test_a_users_own_plot_is_of_no_kind(tmp_path, suffix, size):
    figure, path = Figure(size), tmp_path / f"mine{suffix}"
    figure.subplots(subplot_kw={"xlabel": "hours", "ylabel": "danger"}).plot([1, 2])
    figure.savefig(path, dpi=120)
    assert kinds_of(path) == []
    path.write_bytes(path.read_bytes()[:200])
    assert kinds_of(path) == []


@pytest.mark.parametrize(
    ("name", "added"),
    [
        ("record.jsonl", USERS_OWN["compact.jsonl"]),
        ("check.tex", "\\caption{Mine}\n"),
        ("check.md", "\nMine\n"),
    ],
)
def test_an_output_that_a_user_has_added_to_is_theirs(released, tmp_path, name, added):
    (tmp_path / name).write_text((released / "0.2" / name).read_text() + added)
    assert kinds_of(tmp_path / name) == []


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_a_command_replaces_its_own_outputs_and_refuses_any_other_file(folder, command):
    words, names = f"{command} {COMMANDS[command]}", COMMANDS[command].split()[1::2]
    for name in names:
        Path(name).write_text("mine")
        assert_refused(folder, words, name, "it exists, and is not")
        Path(name).write_text("")
    for _ in range(2):
        done = run_cwm(*words.split())
        assert done.returncode in (0, 1), done.stderr
        assert all(Path(name).stat().st_size for name in names)


def test_the_demo_and_the_folder_of_experiments_are_guarded_too(folder):
    for name, words in {
        "masked.png": "reproduce beacon masked --out .",
        "r.json": "demo --json r.json",
    }.items():
        Path(name).write_text("mine")
        assert_refused(folder, words, name, "it exists, and is not")


def test_a_synthesized_module_is_the_users_once_they_edit_it(folder):
    words = f"synth --game {GAME} --llm-command ./model --jobs 1 --out r.py"
    assert run_cwm(*words.split()).returncode == 0
    Path("r.py").write_text(RIGHT + "# mine\n")
    assert_refused(folder, words, "r.py", "it exists, and is not a module from r.transcript.jsonl")
    Path("r.py").rename("r.best.py")
    assert_refused(folder, words, "r.best.py", "it exists")


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("words", "linked"),
    [
        ("check wrong.py --trajectories check.json --json", "check.json"),
        ("report check.json --html", "check.json"),
        ("report check.json --patch", "wrong.py"),
        ("record wrong.py:Game --out", "wrong.py"),
        ("record game.py --out", "empty.py"),
        ("record kuhn --out empty.py --json", "empty.py"),
    ],
)
def test_a_file_that_the_command_uses_is_refused_under_any_name(folder, link, words, linked):
    Path("game.py").write_text("import empty\n")
    Path("empty.py").touch()
    link(linked, "alias")
    assert_refused(folder, f"{words} alias", "alias", "the command already uses that file")


def test_two_outputs_cannot_be_one_new_file(folder):
    Path("alias").symlink_to("new")
    assert_refused(
        folder, "record kuhn --out new --json alias", "alias", "the command already uses that file"
    )


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    claim([output := Output(tmp_path / "r.json", kinds.REPORT)])
    output.path.write_text("mine")
    with pytest.raises(CwmError, match="it exists"):
        output.write(b"{}")
    assert output.path.read_text() == "mine"


def test_pipes_and_devices_are_written_to(folder):
    danger = ["danger", "--rarity", "0.01", "--cost", "0.1", "--json"]
    piped = run_cwm(*danger, "/dev/stdout")
    assert json.loads(piped.stdout)["required_n"] == 230 and "The danger law" in piped.stderr
    assert "The danger law" in run_cwm(*danger, os.devnull).stdout
    Path("log").write_text("mine\n")
    with Path("log").open("a") as log:
        subprocess.run([sys.executable, "-m", "cwm", *danger, "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text() == f"mine\n{piped.stdout}"
    os.mkfifo("pipe")
    with subprocess.Popen([sys.executable, "-m", "cwm", *danger, "pipe"]):
        assert Path("pipe").read_text() == piped.stdout


@pytest.mark.parametrize(
    ("sent", "status"),
    [(signal.SIGTERM, -signal.SIGTERM), (signal.SIGHUP, -signal.SIGHUP), (signal.SIGINT, 130)],
)
def test_a_signal_leaves_the_earlier_file_and_no_draft(released, tmp_path, sent, status):
    out = shutil.copy(released / "0.2" / "record.jsonl", tmp_path)
    before = contents(tmp_path)
    command = [
        sys.executable,
        "-m",
        "cwm",
        "record",
        "kuhn",
        "--games",
        "10000000",
        "--jobs",
        "1",
        "--out",
        out,
    ]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(contents_of_drafts(tmp_path)):
            time.sleep(0.05)
        process.send_signal(sent)
    assert (process.returncode, contents(tmp_path)) == (status, before)


def contents_of_drafts(folder):
    for draft in folder.glob(".*.part"):
        with suppress(FileNotFoundError):  # it only tried the folder
            yield draft.read_bytes()


def test_emitted_tests_are_kept_once_somebody_has_added_to_them(folder):
    words, tests = "replay check.json --emit-test test_r.py", Path("test_r.py")
    assert run_cwm(*words.split()).returncode == 0
    tests.write_bytes(tests.read_bytes().replace(b"\n", b"\r\n"))
    assert run_cwm(*words.split()).returncode == 0
    tests.write_text(tests.read_text() + "def test_mine():\n    assert True\n")
    assert_refused(folder, words, tests, "it exists")
