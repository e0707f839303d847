"""Results go to standard output, and progress and complaints to standard error."""

import codecs
import io
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta
from typing import Any

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from cwm.contract.files import cache_folder
from cwm.reports.words import duration, inert

Tell = Callable[[str, int, int], Any]

#: What to write for cwm's own symbols where the output's encoding lacks them.
_IN_ASCII = {"μ": "mu", "δ": "delta", "λ": "lambda", "×": "x", "½": "1/2", "±": "+/-", "–": "-", "…": "..."}
#: Off a terminal: the seconds before the first line of progress, and the least and the most between later ones.
_FIRST_LINE, _LEAST_GAP, _MOST_GAP = 1.4, 3, 60
#: The progress bars on the screen. They are taken down before a result is printed.
_showing: list[Progress] = []


def tolerate_any_encoding() -> None:
    """Make the standard streams put up with characters that their encoding lacks, where they would raise."""
    codecs.register_error("spell_out", _spell_out)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "spell_out"), (sys.stderr, "spell_out")):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # input that has been read from already
                stream.reconfigure(errors=errors)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character, ascii(character)[1:-1]), error.start + 1


def show(result: RenderableType = "") -> None:
    """Print a result. A string is shown as it is, whatever it holds."""
    for bars in _showing:
        bars.stop()
    text = Text(inert(result)) if isinstance(result, str) else result
    Console(highlight=False).print(text, soft_wrap=isinstance(text, Text))


def complain(message: str) -> None:
    Console(stderr=True).print(Text.assemble(("cwm: ", "bold red"), inert(message)), soft_wrap=True)


def remark(message: str) -> None:
    """Say something while the work goes on, above any progress bars."""
    console = _showing[-1].console if _showing else Console(stderr=True)
    console.print(Text(inert(message)), soft_wrap=True)


def start_workers() -> None:
    """Start the fork server early, so that it loads Numba while this process does."""
    from cwm.workers.fork_server import ForkServer

    if sys.stderr.isatty() and not cache_folder().exists():
        print("Compiling the planner. This takes 10 to 20 seconds, once.", file=sys.stderr)
    ForkServer.shared()


class Standing:
    """Where the work stands. Time left goes by a stage's pace so far, so its total may change as it goes."""

    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._batch = self._stage = ""

    def note(self, stage: str, done: int, total: int, now: float) -> str:
        """Gives the time that is left, if that can be told."""
        if done == 0 or stage not in self._began:
            self._began[stage] = now
        spent = now - self._began[stage]
        left = (
            f"about {duration(spent * (total - done) / done)} left" if 0 < done < total and spent > 1 else ""
        )
        extent = f" {done:,} of {total:,}" if total > 1 else f" {done:,}" if not total else ""
        line = stage + extent + f", {left}" * bool(left)
        self._batch, self._stage = (line, self._stage) if stage == "modules" else (self._batch, line)
        return left

    def __str__(self) -> str:
        return "; ".join(filter(None, (self._batch, self._stage)))


def progress_bars() -> AbstractContextManager[Tell]:
    """A function to call with a stage, how much of it is done, and its total. Off a terminal it prints lines."""
    console = Console(stderr=True)
    return _bars(console) if console.is_interactive else _lines()


@contextmanager
def _lines() -> Iterator[Tell]:
    """They come from a thread, so that no long step holds them up."""
    standing, start, ended = Standing(), time.monotonic(), threading.Event()

    def speak() -> None:
        gap = _FIRST_LINE
        while not ended.wait(gap):
            seconds = time.monotonic() - start
            gap = min(max(seconds / 4, _LEAST_GAP), _MOST_GAP)
            with suppress(OSError):  # a closed pipe must not cost the result
                print(inert(f"[{timedelta(seconds=int(seconds))}] {standing}"), file=sys.stderr, flush=True)

    (speaker := threading.Thread(target=speak, daemon=True)).start()
    try:
        yield lambda stage, done, total: standing.note(stage, done, total, time.monotonic())
    finally:
        ended.set()
        speaker.join()


@contextmanager
def _bars(console: Console) -> Iterator[Tell]:
    stages, standing = dict[str, TaskID](), Standing()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    times = TimeElapsedColumn(), TextColumn("{task.fields[left]}")
    bars = Progress(*columns, *times, console=console, transient=True, redirect_stdout=False)

    def update(stage: str, done: int, total: int) -> None:
        if not bars.live.is_started:
            while stages:
                bars.remove_task(stages.popitem()[1])
            bars.start()
        if stage not in stages:
            stages[stage] = bars.add_task(inert(stage), total=None, left="")
        elif done == 0 and next(task for task in bars.tasks if task.id == stages[stage]).completed:
            bars.reset(stages[stage])
        left = standing.note(stage, done, total, time.monotonic())
        bars.update(stages[stage], completed=done, total=total or None, left=left)

    _showing.append(bars)
    try:
        yield update
    finally:
        _showing.remove(bars)
        bars.stop()
