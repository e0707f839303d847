"""Whether a module's wrong payoffs are step rewards that were not read as such."""

from contextlib import suppress

from cwm.compare.authority import walk
from cwm.contract.cursor import OffRoute
from cwm.contract.errors import ModuleFault
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair
from cwm.running.evidence import Found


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
