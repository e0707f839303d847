import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import cwm
from cwm import games
from cwm.cli import app, main
from cwm.reports.text import render
from cwm.reports.words import percent
from cwm.storage.reports import read_reports
from support import MODULES, QUICK, ROOT, run_cwm, variant

FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in QUICK.items()]
RIGHT, WRONG = MODULES / "tictactoe__plain.py", MODULES / "tictactoe__full_board_draw.py"


@pytest.fixture
def command(monkeypatch, capsys):
    """Run the command line in this process, and give its status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cwm", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_a_fail_exits_with_1_and_writes_the_fixed_fields(tmp_path):
    done = run_cwm("check", WRONG, "--game", "tictactoe", *FLAGS, "--json", tmp_path / "report.json")
    assert done.returncode == 1
    assert f"First finding in {WRONG}, while the check goes on: returns is wrong" in done.stderr
    assert done.stdout.startswith("FAIL ")
    assert "returns is wrong after 9 moves" in done.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["format"], report["verdict"], report["engine"]["module"]) == (1, "fail", "native")
    assert {"games", "checked", "wrong", "accuracy"} <= report["gate"].keys() & report["search"].keys()
    assert {"games", "wins", "draws", "losses", "forfeits", "cost", "low", "high"} <= report["play"].keys()
    fields = {"function", "kind", "message", "deal", "actions", "expected", "got", "lines"}
    assert fields <= report["findings"][0].keys()


def test_a_check_that_did_not_run_is_null(command, tmp_path):
    status, _, _ = command(
        "check", RIGHT, "--game", "tictactoe", "--checks", "gate", "--json", tmp_path / "r.json"
    )
    report = json.loads((tmp_path / "r.json").read_text())
    assert (status, report["verdict"], report["search"], report["play"], report["hunt"]) == (
        0,
        "pass",
        None,
        None,
        None,
    )


def test_several_modules_give_a_table_a_list_a_page_and_a_test(command, tmp_path, monkeypatch):
    outputs = (
        "--json",
        tmp_path / "r.json",
        "--html",
        tmp_path / "r.html",
        "--emit-test",
        tmp_path / "test_r.py",
        f"--table={tmp_path / 'r.md'}",
        f"--plot={tmp_path / 'r.pdf'}",
    )
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(ROOT))
    status, output, errors = command("check", WRONG, RIGHT, "--game", "tictactoe", *FLAGS, *outputs)
    assert status == 1
    assert output.index(RIGHT.name) < output.index(WRONG.name)
    assert [report.verdict for report in read_reports(tmp_path / "r.json")] == ["fail", "pass"]
    assert WRONG.name in (tmp_path / "r.html").read_text()
    assert "def test_" in (tmp_path / "test_r.py").read_text()
    assert "| tictactoe | fail |" in (tmp_path / "r.md").read_text().splitlines()[3]
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert f"\n::error file=tests/modules/{WRONG.name},line=78," in output
    assert (WRONG.name in errors, RIGHT.name in errors) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py", "--game", "kuhn"], "cannot read missing.py"),
        ([RIGHT, "missing.py", "--game", "tictactoe"], "cannot read missing.py"),
        ([RIGHT, "--game", "conect4"], "connect4"),
        ([RIGHT, "--game", "beacon(steps=3)"], "steps"),
        ([RIGHT, "--game", "tictactoe", "--checks", "gates"], "choose among"),
        ([RIGHT, "--game", "tictactoe", "--json", "no/such/folder.json"], "there is no folder"),
        ([RIGHT, "--game", "tictactoe", "--json", RIGHT], "already uses that file"),
        ([RIGHT, "--game", "tictactoe", "--table", "costs.xlsx"], "must end in one of .csv, .md, .tex"),
        ([RIGHT, "--game", "tictactoe", "--table", "no/such/costs.csv"], "there is no folder"),
        ([RIGHT, "--game", "tictactoe", "--table", "costs.md", "--json", "costs.md"], "already uses"),
        ([RIGHT, "--game", "tictactoe", "--plot", "costs.gif"], "must end in one of .png, .svg, .pdf"),
        ([RIGHT, "--game", "tictactoe", "--plot", "costs.png", "--checks", "gate"], "the play check"),
        ([RIGHT, "--game", MODULES / "labels.json"], "reference"),
        ([RIGHT, "--trajectories", "missing.jsonl"], "cannot read missing.jsonl"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(command, arguments, message):
    status, output, errors = command("check", *arguments)
    assert (status, output) == (2, "")
    assert message in errors
    assert "Traceback" not in errors


def test_games_lists_them_all_and_prints_a_prompt():
    listed = CliRunner().invoke(app, ["games"]).stdout
    assert [line.split()[0].partition("(")[0] for line in listed.splitlines()] == games.names()
    prompt = CliRunner().invoke(app, ["games", "beacon(T=5)"]).stdout
    assert games.find("beacon(T=5)").text() in prompt
    assert "infer_states(obs, player)" in prompt


def test_help_does_not_load_numba():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cwm", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "check" in done.stdout
    assert "numba" not in done.stderr


def test_a_modules_text_cannot_steer_the_terminal(tmp_path):
    edit = (
        "def returns(state):\n",
        "def returns(state):\n    raise ValueError('\\x1b[2J[red]\\x9b')  # \x1b[1m\n",
    )
    text = render(cwm.check(variant(tmp_path, RIGHT.name, edit), "tictactoe", **QUICK)).plain
    assert r"\x1b[2J[red]\x9b" in text
    assert not {"\x1b", "\x9b"} & set(text)


@pytest.mark.parametrize(
    ("share", "text"), [(1, "100%"), (0, "0%"), (0.9624, "96.2%"), (0.9999996, "99.99996%")]
)
def test_a_share_is_never_rounded_to_perfect(share, text):
    assert percent(share).startswith(text.rstrip("%"))
    assert (percent(share) == "100%") == (share == 1)


def test_the_demo_tells_the_story(command, tmp_path):
    status, output, _ = command("demo", "--json", tmp_path / "demo.json")
    army, beacon = read_reports(tmp_path / "demo.json")
    assert not status
    assert 45 < int(output.split("it passes ")[1].split(".")[0]) < 95  # about a third of 200
    assert (army.verdict, army.engine.module, army.search.mu) == ("fail", "native", 1)
    assert army.play.low > 0
    assert (beacon.gate.wrong, beacon.play.cost) == (0, 0.5)


def test_the_public_names_are_the_documented_ones():
    import cwm.planners

    page = (ROOT / "docs" / "interface.md").read_text()
    for package in (cwm, cwm.planners):
        for name in package.__all__:
            assert getattr(package, name)
            assert f"{package.__name__}.{name}" in page
