import shutil

import pytest
from typer.testing import CliRunner

from cwm import CwmError
from cwm.cli import app
from support import MODULES


@pytest.mark.parametrize(
    "flags", ["--out game.py", "--out games.jsonl --json ./game.py", "--out games.jsonl --json games.jsonl"]
)
def test_recording_writes_over_neither_its_game_nor_its_own_file(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(MODULES / "tictactoe__plain.py", "game.py")
    with pytest.raises(CwmError, match="already uses that file"):
        CliRunner().invoke(app, ["record", "game.py", *flags.split()], catch_exceptions=False)
    assert [path.name for path in tmp_path.iterdir()] == ["game.py"]
    assert (tmp_path / "game.py").read_bytes() == (MODULES / "tictactoe__plain.py").read_bytes()


def test_the_file_of_a_class_is_not_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(MODULES / "classes" / "methods_tictactoe.py", "game.py")
    with pytest.raises(CwmError, match="already uses that file"):
        CliRunner().invoke(app, ["record", "game.py:TicTacToe", "--out", "game.py"], catch_exceptions=False)
