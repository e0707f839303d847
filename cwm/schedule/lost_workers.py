"""What to make of a worker that hung, ran out of memory or crashed."""

from contextlib import suppress

from cwm.compare.authority import compare, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import GAME, MODULE, CwmError, ModuleFault, broken_reference
from cwm.contract.finding import Finding, Witness
from cwm.contract.trail import Route
from cwm.explain.describe import described
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result
from cwm.running.run import Run, Stopped
from cwm.workers.worker import Died

_BEFORE_PLAY = ("import", "initial_state", "initial_states", "get_initial_state")


def dies_again(run: Run, died: Died) -> Died | None:
    """Take a fresh worker down the same route, and give its death if it dies too."""
    run.pool.restart()
    try:
        run.set_up(unplayed=True).do("load", retrace, died.route)
    except Stopped:
        pass
    except Died as again:
        run.pool.restart()
        return again
    return None


def retrace(pair: Pair, route: Route) -> Result[None]:
    """Ask all along a route, as far as the game allows it, whatever else is wrong on the way."""
    with suppress(ModuleFault, OffRoute):
        for position in walk(pair, Route(route.deal % len(pair.deals), route.steps)):
            with suppress(ModuleFault):
                compare(pair, position)
    return Result(None)


def finding_for(run: Run, died: Died, stage: str) -> Finding:
    """Blame the module, or raise where it is the reference's doing or our own."""
    game = run.task.game
    # Outside its own calls, only an interpreted module can have left something behind to do this.
    lingering = run.evidence.interpreted and run.task.module.text is not None
    if game and died.caller == GAME and not (lingering and died.kind == "memory" and game.text is None):
        raise broken_reference(game.name, died)
    if died.caller != MODULE and not lingering:
        raise CwmError(f"the check could not be made: {died}")
    finding = Finding(function=died.function, kind=died.kind, message=died.message, checks=[stage])
    return finding if died.function in _BEFORE_PLAY else unexplained(run, Witness(died.route, finding))


def unexplained(run: Run, witness: Witness) -> Finding:
    """A finding with its moves but unshrunk, for which the module is played as little as can be."""
    with suppress(CwmError):
        return (
            (run.on_records if witness.record else run).set_up(unplayed=True).do("load", described, witness)
        )
    witness.finding.actions = witness.finding.actions or list(witness.route.steps)
    return witness.finding
