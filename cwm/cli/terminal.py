"""Results go to standard output, and progress and complaints to standard error."""

import codecs
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from cwm.contract.files import cache_folder
from cwm.reports.words import duration, inert

#: What to write for cwm's own symbols where the output's encoding lacks them.
_IN_ASCII = {"μ": "mu", "δ": "delta", "λ": "lambda", "×": "x", "½": "1/2", "±": "+/-", "–": "-", "…": "..."}
#: Off a terminal, the seconds before each line of progress.
_QUIET_SECONDS = 30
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


class _Clock:
    """Estimates each stage's time left from its pace so far, so a total may change as the stage goes."""

    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._lines: dict[str, str] = {}
        self._spoke = time.monotonic()

    def left(self, stage: str, done: int, total: int) -> str:
        now = time.monotonic()
        if done == 0 or stage not in self._began:
            self._began[stage] = now
        spent = now - self._began[stage]
        if not (0 < done < total and spent > 1):
            return ""
        return f"about {duration(spent * (total - done) / done)} left"

    def now_and_then(self, stage: str, done: int, total: int) -> None:
        share, left = f"{100 * done // total}%" if total else f"{done:,}", self.left(stage, done, total)
        self._lines[stage] = f"{stage} {share} done" + f", {left}" * bool(left)
        if time.monotonic() - self._spoke >= _QUIET_SECONDS:
            self._spoke = time.monotonic()
            remark("; ".join(line for name, line in self._lines.items() if name in ("modules", stage)))


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A function to call with a stage, how much of it is done, and its total. Off a terminal it prints lines."""
    console, stages, clock = Console(stderr=True), dict[str, TaskID](), _Clock()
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
        elif done == 0:
            bars.reset(stages[stage])
        bars.update(stages[stage], completed=done, total=total or None, left=clock.left(stage, done, total))

    bars.disable = not console.is_interactive
    _showing.append(bars)
    try:
        yield clock.now_and_then if bars.disable else update
    finally:
        _showing.remove(bars)
        bars.stop()
