from types import SimpleNamespace

import pytest

from cwm.cli import terminal


@pytest.fixture
def errors_after(monkeypatch, capsys):
    """What standard error gets from some calls of `progress`, each at its second."""

    def run(*calls):
        clock = SimpleNamespace(monotonic=lambda: 0)
        monkeypatch.setattr(terminal, "time", clock)
        with terminal.progress_bars() as progress:
            for second, *call in calls:
                clock.monotonic = lambda second=second: second
                progress(*call)
        return capsys.readouterr().err

    return run


def test_a_short_run_prints_no_progress(errors_after):
    assert errors_after((0, "gate", 0, 10), (5, "gate", 10, 10), (29, "play", 1, 10)) == ""


def test_a_long_run_prints_a_line_now_and_then_and_follows_a_changing_total(errors_after):
    calls = (10, "play", 0, 100), (40, "play", 50, 100), (50, "play", 60, 100), (70, "play", 100, 1000)
    assert errors_after(*calls).splitlines() == [
        "play 50% done, about 30 seconds left",
        "play 10% done, about 9 minutes left",
    ]


def test_a_batch_says_how_far_it_is_and_a_stage_may_have_no_total(errors_after):
    calls = (0, "modules", 0, 4), (20, "modules", 1, 4), (35, "gate", 12_345, 0)
    assert errors_after(*calls) == "modules 25% done, about 60 seconds left; gate 12,345 done\n"


def test_a_terminal_gets_bars_with_the_time_left(errors_after, monkeypatch):
    for name, value in (("FORCE_COLOR", "1"), ("TERM", "xterm")):
        monkeypatch.setenv(name, value)
    assert "about 30 seconds left" in errors_after((0, "play", 0, 100), (10, "play", 25, 100))
