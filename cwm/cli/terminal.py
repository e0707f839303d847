"""Results go to standard output, and progress and complaints to standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.text import Text

from cwm.reports.text import inert


def show(result: RenderableType = "") -> None:
    """Print a result. A string is shown as it is, whatever it holds."""
    plain = isinstance(result, str | Text)
    Console(highlight=False).print(
        Text(inert(result)) if isinstance(result, str) else result, soft_wrap=plain
    )


def complain(message: str) -> None:
    Console(stderr=True).print(Text.assemble(("cwm: ", "bold red"), inert(message)), soft_wrap=True)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A function to call with a stage, how much of it is done, and its total. Bars show on a terminal only."""
    console, stages = Console(stderr=True), dict[str, TaskID]()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def update(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(inert(stage))
            if done == 0:
                bars.reset(stages[stage])
            bars.update(stages[stage], completed=done, total=total or None)

        yield update
