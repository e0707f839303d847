"""Modules of more than one file."""

import subprocess
import sys
from hashlib import sha256

import pytest

import cwm
from cwm.contract.errors import MODULE, Fault
from cwm.contract.terms import Reading
from cwm.contract.trail import Trail
from cwm.dialects.common.locate import locate
from cwm.dialects.common.recognise import recognise
from cwm.loader.imports import with_files
from cwm.pairing.sides import Side
from cwm.reports.github import annotations
from cwm.reports.html import page
from cwm.reports.regression import pytest_source
from cwm.reports.text import render
from cwm.workers.confinement import NO_LANDLOCK

RULES = """\
{imports}
def initial_state(): return {{"board": [0] * 9, "current_player": 1}}
def is_terminal(state): return bool(winner(state["board"])) or all(state["board"])
def legal_actions(state): return [] if is_terminal(state) else [i for i in range(9) if not state["board"][i]]
def apply_action(state, action):
    board = state["board"][:]
    board[action] = state["current_player"]
    return {{"board": board, "current_player": 3 - state["current_player"]}}
def returns(state): return [{{1: 0, 2: 0}}, {{1: 1, 2: -1}}, {{1: -1, 2: 1}}][winner(state["board"])]
"""
LINES = """\
def winner(board):
    for start, step in [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)]:
        if board[start] and board[start] == board[start + step] == board[start + 2 * step]:
            return board[start]
    return 0
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.mark.parametrize(
    ("imports", "files"),
    [
        ("from lines import winner", {"a/lines.py": LINES}),
        ("from .lines import *", {"a/lines.py": LINES}),
        ("from . import lines\nwinner = lines.winner", {"a/lines.py": LINES, "a/__init__.py": ""}),
        ("from lines import winner", {"lines.py": LINES, "a/__init__.py": ""}),
        ("import kit.lines\nwinner = kit.lines.winner", {"lib/kit/lines.py": LINES}),
        ("from kit import winner", {"a/kit/__init__.py": "from .lines import *", "a/kit/lines.py": LINES}),
        ("import lines\ndef winner(b): return lines.winner(b)", {"a/lines.py": "import rules\n" + LINES}),
        (
            "import os, sys\nsys.path.append(os.path.dirname(__file__))\nfrom lines import winner",
            {"a/lines.py": LINES},
        ),
    ],
)
def test_each_way_to_import_a_neighbour(write, monkeypatch, imports, files):
    monkeypatch.setattr(sys, "path", sys.path[:])
    write({"a/rules.py": RULES.format(imports=imports), "lib/unused.py": "", **files})
    rules = cwm.load("a/rules.py", "python", path="lib")
    assert rules.returns({"board": [2, 2, 2, 1, 1, 0, 1, 0, 0], "current_player": 1}) == {1: -1, 2: 1}
    assert {file.path for file in locate("a/rules.py", folders=["lib"]).files} <= files.keys()
    assert "lines" not in sys.modules


def test_what_only_a_script_would_import_stays_behind(write):
    write(
        {
            "rules.py": "import cwm\nif __name__ == '__main__':\n    import viewer",
            "viewer.py": "",
            "cwm.py": "",
        }
    )
    assert locate("rules.py").files == ()


def test_a_change_outside_the_arguments_is_seen_in_an_imported_file(write):
    counting = "CALLS = []\n" + LINES.replace("    for", "    CALLS.append(1)\n    for")
    write({"rules.py": RULES.format(imports="from lines import winner"), "lines.py": counting})
    side = Side(recognise(locate("rules.py"), Trail(), MODULE))
    side.written(False)
    loaded = side.read(Reading(), None, None)
    with loaded.outside.watched(1000):
        loaded.rules.is_terminal(loaded.rules.initial_state())
    assert loaded.outside.doubt == "lines.CALLS changes during play"


def test_bad_imports_name_their_cause(write):
    write({"rules.py": RULES.format(imports="from lines import winner")})
    with pytest.raises(Fault, match=r"No module named 'lines'\. Confinement .* --path DIR"):
        recognise(locate("rules.py"), Trail(), MODULE)
    with pytest.raises(cwm.CwmError, match="--path takes a folder, and nowhere is none"):
        cwm.load("rules.py", path="nowhere")
    write({"lines.py": "\ndef winner(:"})
    with pytest.raises(Fault, match="syntax error") as caught:
        recognise(origin := locate("rules.py"), Trail())
    assert with_files(caught.value.located, origin.files).endswith("(line 2 of lines.py)")


def test_a_slip_in_an_imported_file_is_shown_there_and_its_test_passes_once_mended(write, tmp_path):
    slip = LINES.replace("return board[start]", "return 3 - board[start]")
    write({"rules.py": RULES.format(imports="from lines import winner"), "lines.py": slip})
    report = cwm.check("rules.py", "tictactoe", checks="gate", gate_games=30, engine="python", jobs=1)
    (imported,) = report.module.imports
    assert (imported.name, imported.sha256) == ("lines.py", sha256(slip.encode()).hexdigest())
    assert report.module.where(report.findings[0].lines[0]) == "lines.py:4"
    assert "lines.py:4 - return 3 - board[start]" in str(render(report))
    assert "lines.py:4</a>" in page([report])
    assert "file=lines.py,line=4," in next(annotations([report], tmp_path))

    write({"test_it.py": pytest_source([report], tmp_path / "test_it.py")})
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_it.py"]
    assert "passed" not in subprocess.run(command, capture_output=True, text=True, check=False).stdout
    write({"lines.py": LINES})
    assert "passed" in subprocess.run(command, capture_output=True, text=True, check=False).stdout


def test_a_neighbour_that_no_import_names_cannot_be_read(write, tmp_path):
    peek = f"from lines import winner\nopen({str(tmp_path / 'other.py')!r})"
    write({"rules.py": RULES.format(imports=peek), "lines.py": LINES, "other.py": ""})
    report = cwm.check("rules.py", checks="gate", jobs=1)
    if NO_LANDLOCK in report.unconfined:
        pytest.skip("this system has no Landlock")
    assert "PermissionError" in report.findings[0].message


def test_a_file_with_brackets_in_its_name_is_no_game_with_parameters(write):
    write({"connect4 (1).py": RULES.format(imports=LINES)})
    assert locate("connect4 (1).py").text
    assert locate("connect4 (1).py:Rules(6)").call == "Rules(6)"
    with pytest.raises(cwm.CwmError, match=r"cannot read rules\(2\).py"):
        locate("rules(2).py")
