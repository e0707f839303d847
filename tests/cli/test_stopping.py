"""A check that the clock or Ctrl-C stops gives its verdict on what was done."""

import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import msgspec
import pytest

import cwm
from cwm.contract.settings import Runtime, settings_from
from cwm.running.clock import Clock, OutOfTime
from cwm.running.request import Request
from cwm.schedule.vet import check_module
from support import MODULES, QUICK

RIGHT, WRONG = MODULES / "tictactoe__plain.py", MODULES / "tictactoe__full_board_draw.py"
ENDLESS_PLAY = ["--game=tictactoe", "--checks=gate,play", "--play-games=1000000000", "--simulations=20"]


def interrupted(pattern, *arguments):
    """Press Ctrl-C, as a user would, once a line of progress matches."""
    command = [sys.executable, "-m", "cwm", "check", *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        next(line for line in process.stderr if re.search(pattern, line))
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130 and "Traceback" not in err
    return out, err


def out_of_time(module, stage, after, **settings):
    """The report of a check whose time runs out once so much of a stage is done."""
    clock = Clock(3600)

    def progress(name, done, total):
        if name == stage and done >= after:
            clock.use_reserve(0)

    return check_module(
        module, Request("tictactoe", settings_from(settings)), Runtime(1), progress, clock=clock
    )


def test_ctrl_c_prints_the_verdict_and_writes_every_output(tmp_path):
    outputs = {"json": "r.json", "html": "r.html", "table": "r.csv", "emit-test": "test_r.py"}
    flags = [f"--{flag}={tmp_path / name}" for flag, name in outputs.items()]
    out, _ = interrupted(r"play [1-9]", WRONG, *ENDLESS_PLAY, "--effort=0.01", "--jobs=1", *flags)
    assert out.startswith("FAIL ") and "stopped by Ctrl-C" in out
    [report] = cwm.read_reports(tmp_path / "r.json")
    assert (report.stopped_by, report.play.interval) == ("Ctrl-C", "sequence")
    assert report.settings.play_limit == report.play.games > 0
    assert all("Ctrl-C" in (tmp_path / name).read_text() for name in ("r.html", "r.csv"))
    assert "def test_" in (tmp_path / "test_r.py").read_text()


def test_ctrl_c_in_a_batch_keeps_what_was_begun_and_counts_the_rest(tmp_path):
    (broken := tmp_path / "broken.py").write_text("def (")
    saved = tmp_path / "r.json"
    out, err = interrupted(r"play [1-9]", broken, RIGHT, WRONG, *ENDLESS_PLAY, "--jobs=1", "--json", saved)
    assert "PASS (stopped)" in out and "with 1 of 3 modules not checked" in err
    assert [(each.verdict, each.stopped_by) for each in cwm.read_reports(saved)] == [
        ("fail", None),
        ("pass", "Ctrl-C"),
    ]


def test_modules_that_ctrl_c_kept_from_being_compared_do_not_agree():
    is_voting = []

    def interrupt(stage, done, total):
        if is_voting:
            raise KeyboardInterrupt
        is_voting.extend([True] * ((stage, done) == ("modules", total)))

    with pytest.raises(cwm.Interrupted) as stopped:
        cwm.check([RIGHT, "tictactoe"], checks="gate", require_agreement=True, progress=interrupt, **QUICK)
    assert [(each.verdict, each.group) for each in stopped.value.reports] == [("fail", None)] * 2


def test_the_settings_of_a_check_that_ran_out_of_time_repeat_it():
    report = out_of_time(RIGHT, "play", 50, checks="gate,play", play_games=10**9, simulations=20)
    assert (report.verdict, report.stopped_by) == ("pass", "the time limit of 3600 s")
    again = cwm.check(RIGHT, "tictactoe", jobs=1, **msgspec.to_builtins(report.settings))
    assert (again.gate, again.play, again.stopped_by) == (report.gate, report.play, None)


def test_what_the_clock_cut_off_is_never_a_proof_nor_a_score():
    report = out_of_time(RIGHT, "proof", 0)
    assert (report.verdict, report.search, report.play) == ("pass", None, None)
    assert "coverage" in report.not_checked and "time limit" in report.not_run["play"]


def test_a_cost_that_was_not_shown_in_time_is_not_accepted():
    report = out_of_time(WRONG, "proof", 0, max_cost=0.4, effort=0.01)
    assert (report.verdict, report.play) == ("fail", None)


def test_a_check_that_got_nowhere_has_no_verdict():
    with pytest.raises(cwm.CwmError, match="no check was finished within the time limit"):
        cwm.check(RIGHT, "tictactoe", time_limit=1e-6, jobs=1)


@pytest.mark.parametrize("is_default", [True, False])
def test_only_a_default_limit_waits_for_what_was_asked_for(is_default):
    clock = Clock(0, is_default=is_default)
    with clock.paused(), suppress(OutOfTime):
        clock.check()
    assert (clock.stopped_by is None) == is_default


def test_modules_side_by_side_get_the_reports_that_they_get_alone():
    settings, modules, told = (
        {"checks": "gate", "gate_games": 100, "effort": 0.1},
        [WRONG, RIGHT, "tictactoe"],
        [],
    )

    def on_finding(finding):
        told.append((finding.function, threading.current_thread()))

    together = cwm.check(modules, "tictactoe", jobs=2, on_finding=on_finding, **settings)
    assert together == [cwm.check(module, "tictactoe", jobs=1, **settings) for module in modules]
    assert told == [("returns", threading.current_thread())]
