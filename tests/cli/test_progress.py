import subprocess
import sys

from cwm.cli.terminal import Standing, progress_bars
from support import MODULES


def after(*calls):
    standing = Standing()
    for second, *call in calls:
        standing.note(*call, now=second)
    return str(standing)


def test_the_time_left_follows_a_changing_total():
    calls = (10, "play", 0, 100), (40, "play", 50, 100), (70, "play", 100, 1000)
    assert after(*calls[:2]) == "play 50 of 100, about 30 seconds left"
    assert after(*calls) == "play 100 of 1,000, about 9 minutes left"


def test_a_batch_says_how_far_it_is_and_a_stage_may_have_no_total_or_no_parts():
    calls = (0, "modules", 0, 4), (20, "modules", 1, 4), (35, "gate", 12_345, 0)
    assert after(*calls) == "modules 1 of 4, about 60 seconds left; gate 12,345"
    assert after((0, "load", 0, 1)) == "load"


def test_a_terminal_gets_bars(monkeypatch, capsys):
    for name, value in (("FORCE_COLOR", "1"), ("TERM", "xterm")):
        monkeypatch.setenv(name, value)
    with progress_bars() as progress:
        progress("play", 25, 100)
    assert "25/100" in capsys.readouterr().err


def test_lines_keep_coming_while_a_module_takes_its_time(tmp_path):
    module = tmp_path / "slow.py"
    module.write_text("import time\ntime.sleep(3600)\n" + (MODULES / "tictactoe__plain.py").read_text())
    command = [sys.executable, "-m", "cwm", "check", module, "--jobs", "1", "--max-call-seconds", "3600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        first, second = process.stderr.readline(), process.stderr.readline()
        process.terminate()
    assert first < second and first.endswith("] load\n") and second.endswith("] load\n")
