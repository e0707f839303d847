"""The command line. A command imports its machinery when it runs, so that `cwm --help` is quick."""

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
from cwm.cli.synth import synth
from cwm.cli.terminal import complain
from cwm.contract.errors import CwmError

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
    try:
        app(prog_name="cwm")
    except (CwmError, OSError) as error:
        complain(str(error))
        sys.exit(2)
    except Exception:
        traceback.print_exc()
        sys.exit(2)  # Python's own status would be 1, which says that the module failed
