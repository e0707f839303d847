"""The command line. A command imports its machinery when it runs, so that `cwm --help` is quick."""

import os
import sys
import traceback
from collections.abc import Callable

import typer

from cwm.cli.check import check
from cwm.cli.competence import competence
from cwm.cli.coverage import coverage
from cwm.cli.danger import danger
from cwm.cli.demo import demo
from cwm.cli.games import games
from cwm.cli.judge import judge
from cwm.cli.record import record
from cwm.cli.replay import replay
from cwm.cli.report import report
from cwm.cli.reproduce import reproduce
from cwm.cli.signals import tidy_termination
from cwm.cli.synth import synth
from cwm.cli.terminal import complain, tolerate_any_encoding
from cwm.contract.errors import CwmError
from cwm.workers.memory import require_memory_to_start

COMMANDS: list[Callable[..., None]] = [
    check,
    demo,
    games,
    record,
    replay,
    report,
    danger,
    coverage,
    reproduce,
    synth,
    judge,
    competence,
]

app = typer.Typer(
    help="Is this model-written rule module safe to plan with?",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in COMMANDS:
    app.command()(command)


def main() -> None:
    """Exit with 0 for a pass, 1 for a fail, and 2 where the work could not be done."""
    tolerate_any_encoding()
    # OpenBLAS would reserve memory for a thread on every core, and cwm has no work for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        require_memory_to_start()
        with tidy_termination():
            app(prog_name="cwm")
    except Exception as error:
        if message := _complaint(error):
            complain(message)
        else:
            traceback.print_exc()
        sys.exit(2)  # Python's own status would be 1, which says that the module failed


def _complaint(error: Exception) -> str | None:
    """What to tell the user, or None if the error is a bug in cwm."""
    if isinstance(error, CwmError | OSError):
        return str(error)
    if isinstance(error, MemoryError) or str(error) == "can't start new thread":
        return "too little memory, or too few threads. Give a lower --jobs, or raise the limits that `ulimit -a` shows"
    if isinstance(error, UnicodeEncodeError):
        return f"a name or an argument is not text in this locale ({error}). Set PYTHONUTF8=1, or use ASCII"
    return None
