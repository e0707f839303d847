"""What to make of a worker that hung, ran out of memory or crashed."""

from contextlib import suppress

from cwm.checks.bench import Bench
from cwm.checks.examine import OffPath, Witness, compare, walk
from cwm.checks.pair import GAME, MODULE, broken_reference
from cwm.checks.session import Session
from cwm.contract.errors import CwmError, Fault
from cwm.contract.trail import Path
from cwm.diagnosis.explain import describe
from cwm.reports.model import Finding
from cwm.workers.worker import Died

_BEFORE_PLAY = ("import", "initial_state", "initial_states", "get_initial_state")


def confirm(session: Session, died: Died) -> Died | None:
    """Take a fresh worker down the same path, and give its death if it dies too."""
    session.pool.restart()
    try:
        session.run("load", retrace, died.path)
    except Died as again:
        session.pool.restart()
        return again
    return None


def retrace(bench: Bench, path: Path) -> None:
    """Ask all along a path, as far as the game allows it, whatever else is wrong on the way."""
    with suppress(Fault, OffPath):
        for position in walk(bench.pair, Path(path.deal % len(bench.pair.deals), path.steps)):
            with suppress(Fault):
                compare(bench.pair, position)


def finding_for(session: Session, died: Died, stage: str) -> Finding:
    """Blame the module, or raise where it is the reference's doing or our own."""
    game = session.task.game
    # Outside its own calls, only an interpreted module can have left something behind to do this.
    lingering = session.interpreted and session.task.module.text is not None
    if game and died.caller == GAME and not (lingering and died.kind == "memory" and game.text is None):
        raise broken_reference(game.name, died)
    if died.caller != MODULE and not lingering:
        raise CwmError(f"the check could not be made: {died}")
    finding = Finding(function=died.function, kind=died.kind, message=died.message, checks=[stage])
    if died.function not in _BEFORE_PLAY:
        with suppress(CwmError):
            return session.run("load", describe, Witness(died.path, finding))
        finding.actions = list(died.path.steps)
    return finding
