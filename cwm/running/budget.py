"""Default counts that suit the game and the engine. Counts that the user gave are kept as they are."""

from dataclasses import dataclass

from cwm.contract.settings import Settings
from cwm.running.sizing import Sizing

# The estimated seconds of one core that each part gets by default.
_GATE, _SEARCH, _PLAY, _HUNT, _PROOF, _UNIT = 4, 4, 9, 8, 3, 0.25
_SIMULATIONS = (600, 200, 100, 50, 20)


@dataclass(frozen=True)
class Budget:
    simulations: int
    gate_games: int
    search_games: int
    #: Exact if the user gave it; otherwise the most that play may take.
    play_games: int
    hunt_games: int
    proof_positions: int
    shrink_positions: int
    #: The random games, and the searched games, in a unit of work.
    random_span: int
    game_span: int


def plan(settings: Settings, sizing: Sizing) -> Budget:
    module, game, plies = sizing.module, sizing.game, sizing.mean_plies
    audited_step = (module.audited_step + game.audited_step + 40) / 1e9
    random_game = plies * audited_step
    searches = settings.samples if sizing.hidden and settings.planner == "uct" else 1

    def searched_game(simulations: int, step: float) -> float:
        """Planned games last longer than random ones, and their rollouts start half way."""
        moves = (
            min(1.5 * plies, sizing.most_plies + 1)
            if plies > 10
            else max(1.5 * plies, 2 * sizing.hidden * sizing.most_plies)
        )
        search = searches * simulations * (100 + (1 + 0.6 * plies) * step)
        return moves * (search + module.interpreted_step + game.interpreted_step + 50_000) / 1e9

    both = module.step + game.step
    affordable = (count for count in _SIMULATIONS if searched_game(count, both) < 2)
    simulations = settings.simulations or next(affordable, _SIMULATIONS[-1])
    play_game = searched_game(simulations, both / 2)
    # To show a cost under a limit takes what it takes.
    play_seconds, most_play = (10 * _PLAY, 20_000) if settings.max_cost else (_PLAY, 1000)
    # Enough to meet a fault of one game in 30,000 nearly always, unless that would take far too long.
    least_hunt = min(400_000, 5 * _HUNT / random_game) if module.engine == game.engine == "native" else 0
    return Budget(
        simulations=simulations,
        gate_games=settings.gate_games or _count(_GATE / random_game, 100, 2000),
        search_games=settings.search_games or _count(_SEARCH / searched_game(simulations, both + 40), 2, 40),
        play_games=settings.play_games or _count(play_seconds / play_game, 4, most_play),
        hunt_games=settings.hunt_games or _count(max(_HUNT / random_game, least_hunt), 200, 4_000_000),
        proof_positions=settings.proof_positions or _count(_PROOF / (audited_step + 1e-7), 20_000, 8_000_000),
        shrink_positions=_count(0.3 / audited_step, 5000, 2_000_000),
        random_span=_count(_UNIT / random_game, 1, 100_000),
        game_span=_count(_UNIT / play_game, 1, 100),
    )


def _count(wanted: float, least: int, most: int) -> int:
    """A round number in a range: one or two digits and then zeros, and even from 2 up."""
    count = int(min(max(wanted, least), most))
    unit = max(10 ** (len(str(count)) - 2), 2)
    return int(count - count % unit) or 1
