"""Whether a module's wrong payoffs are right ones that were misread, as when step rewards or draws are rare."""

from contextlib import suppress
from pathlib import Path

from cwm.checks.recorded import Wrong, run_recorded_gate
from cwm.compare.authority import walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import ModuleFault
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair
from cwm.pairing.payoffs import Scale, fit_scale
from cwm.running.evidence import Found
from cwm.running.run import Run

_WRONG_PAYOFFS = ("get_rewards", "mismatch")


def reread(run: Run, trajectories: Path | None, recorded: list[Wrong]) -> Run | None:
    """A run under the other reading of the module's rewards, if that would mend its wrong payoffs."""
    if run.settings.rewards or run.amendments.rewards or not run.sizing.rewards:
        return None
    other = "step" if run.sizing.rewards == "total" else "total"
    if trajectories and any(wrong.witness.sort == _WRONG_PAYOFFS for wrong in recorded):
        _, replayed, _ = run_recorded_gate(run.amended(rewards=other), trajectories)
        fits = all(wrong.witness.sort != _WRONG_PAYOFFS for wrong in replayed.wrong)
    else:
        routes = [witness.route for witness in run.evidence.witnesses.get(_WRONG_PAYOFFS, [])]
        fits = bool(routes) and other == "step" and run.do("load", steps_would_fit, routes)
    return run.amended(rewards=other) if fits else None


def rescale(run: Run) -> Run | None:
    """A run on another scale of payoffs, if the wrong ones are of a kind that the sample games lacked and show one."""
    groups = run.evidence.witnesses
    wrong = groups.get(_WRONG_PAYOFFS, []) + groups.get(("returns", "mismatch"), [])
    if not wrong or run.amendments.scale or run.task.game is None or run.sizing.same_layout:
        return None
    scale = run.do("load", refitted, [witness.route for witness in wrong])
    return None if scale == run.sizing.payoff_scale else run.amended(scale=scale)


def refitted(pair: Pair, routes: list[Route]) -> Found[Scale]:
    return Found(fit_scale(pair.module, pair.game, pair.deals, routes)[0])


def steps_would_fit(pair: Pair, routes: list[Route]) -> Found[bool]:
    """Whether the module's rewards add up to the game's result on each of these routes."""

    def fits(route: Route) -> bool:
        with suppress(ModuleFault, OffRoute):
            positions = list(walk(pair, route))
            steps = (pair.module.returns(position.mine.visit().state).values() for position in positions)
            sums = map(sum, zip(*steps, strict=True))
            return pair.scale.agree(sums, pair.game.returns(positions[-1].truth.state).values())
        return False

    return Found(all(map(fits, routes)))
