"""`cwm replay` and `cwm report`."""

import sys

import pytest
from msgspec.structs import replace

from cwm.cli import main
from cwm.contract.finding import Frame
from cwm.reports.replay import position
from cwm.storage.reports import as_json


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Store reports, run a command on them, and give its status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(name, reports, *flags):
        (tmp_path / "report.json").write_bytes(as_json(reports))
        monkeypatch.setattr(sys, "argv", ["cwm", name, "report.json", *flags])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, "".join(capsys.readouterr())

    return run


def named(report, name):
    return replace(report, module=replace(report.module, name=name))


def titles(text):
    return [line.partition(" of")[0] for line in text.split("\n") if line.startswith(("Move", "The start"))]


def test_piped_it_prints_every_position_and_ends_on_the_fault(command, failed):
    status, text = command("replay", named(failed, "gone.py"))
    assert status == 0
    assert titles(text) == ["The start", *(f"Move {ply}" for ply in range(1, 10))]
    assert (
        "  expected  {1: 1.0, 2: -1.0}\n  got       {1: 0.0, 2: 0.0}\n  gone.py:78 - if winner is None"
        in text
    )


def test_on_a_terminal_it_goes_where_it_is_told(command, failed, monkeypatch):
    replies = iter(["", "5", "b", "what", "e", "q"])
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    _, text = command("replay", failed)
    assert titles(text) == ["The start", "Move 1", "Move 5", "Move 4", "Move 4", "Move 9"]
    assert "expected" in text
    assert "expected" not in command("replay", failed)[1]


def test_differences_are_marked_only_in_the_same_layout(failed):
    frame = Frame(1, 4, "X . .\n. . .", "X . .\n. O .")
    rows = position(failed, failed.findings[0], frame, 80).plain.split("\n")
    assert rows[1:] == [
        "  module      game",
        "  X . .       X . .",
        "  . . .       . O .",
        "    ^           ^",
    ]
    assert "\n  game\n" in position(failed, failed.findings[0], frame, 12).plain
    failed.settings = replace(failed.settings, layout="own")
    assert "^" not in position(failed, failed.findings[0], frame, 80).plain


def test_a_board_cannot_steer_the_terminal(command, failed):
    failed.findings[0].frames = [Frame(0, "\x1b[2J", "\x1b[2J[bold]", None)]
    _, text = command("replay", failed)
    assert "\x1b" not in text
    assert "[bold]" in text


def test_a_module_and_a_finding_are_chosen_from_a_batch(command, failed):
    second = replace(
        named(failed, "b/two.py"), findings=[*failed.findings, replace(failed.findings[0], frames=[])]
    )
    batch = [named(failed, "a/one.py"), second]
    _, text = command("replay", batch, "--module", "two", "--finding", "2")
    assert text.startswith("b/two.py against tictactoe, finding 2 of 2")
    assert command("report", batch)[1].startswith("2 modules")
    _, text = command("report", batch, "--module", "one.py")
    assert text.startswith("FAIL  a/one.py") and "cwm replay report.json --module a/one.py" in text


def test_the_page_and_the_test_are_written(command, failed, tmp_path):
    assert command("report", failed, "--html", "page.html")[0] == 0
    assert (tmp_path / "page.html").read_text(encoding="utf-8").startswith("<!doctype html>")
    assert command("replay", failed, "--emit-test", "test_it.py")[0] == 0
    assert "def test_1_returns_mismatch(" in (tmp_path / "test_it.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("replay --finding 0", "no finding 0"),
        ("replay --finding 2", "has 1 finding"),
        ("replay --module other", "Choose among gone.py"),
        ("replay --emit-test test_it.py", "cannot find gone.py"),
        ("report --html report.json", "Choose another name"),
        ("report --html nowhere/page.html", "there is no folder"),
    ],
)
def test_a_wrong_call_is_explained(command, failed, arguments, complaint):
    name, *flags = arguments.split()
    status, text = command(name, named(failed, "gone.py"), *flags)
    assert status == 2
    assert complaint in text
