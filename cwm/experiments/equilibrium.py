"""The cost at equilibrium: solve the module, and let a best response attack that strategy in the true game."""

from msgspec import Struct
from msgspec.structs import asdict

from cwm.analysis import ImpossibleInput, TooBig
from cwm.analysis.equilibrium import Strategy, exploit, solve, translate
from cwm.contract.errors import Fault
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result
from cwm.running.run import Run

ITERATIONS = 300
#: The histories of a game that is solved in seconds, and of the biggest that is solved on request.
SMALL, LARGE = 12_000, 60_000


class Equilibrium(Struct, frozen=True):
    """What a best response gains in the true game, in its payoffs and averaged over the seats."""

    #: Against the module's equilibrium, and against the game's own, which is what CFR+ has left.
    exploitability: float
    game_exploitability: float
    iterations: int
    #: The game's sets; those where the module's strategy has no legal action; and those where it has illegal ones.
    info_sets: int
    unknown_sets: int
    illegal_sets: int


def measure_equilibrium(run: Run, histories: int) -> Equilibrium | str:
    """The cost, or why it cannot be had."""
    if not run.survey.duel:
        return "CFR+ needs two players whose payoffs have a constant sum"
    with run.showing("equilibrium"):
        return run.do("equilibrium", exposed, histories)


def exposed(pair: Pair, histories: int) -> Result[Equilibrium | str]:
    from cwm.games.openspiel_export import export

    mine, true = zip(*pair.deals, strict=True)
    try:
        game = export(pair.game, deals=true)
        own = solve(game, ITERATIONS, histories)
    except (TooBig, ImpossibleInput) as error:
        return Result(f"the game is {error}" if isinstance(error, TooBig) else str(error))
    try:
        module = export(pair.module, deals=mine)
        strategy: Strategy = solve(module, ITERATIONS, 2 * histories).strategy
        if not pair.same_layout or strategy.keys().isdisjoint(own.strategy):
            strategy = translate(strategy, module, game, 2 * histories)
        found = exploit(game, strategy, histories)
    except (Fault, TooBig, ImpossibleInput) as error:
        return Result(f"the module cannot be solved ({error})")
    return Result(Equilibrium(**asdict(found), game_exploitability=own.exploitability, iterations=ITERATIONS))
