"""Default counts that suit the game and the engine. Counts that the user gave are kept as they are.

Work is reckoned in seconds of one core, from counts of steps that are the same on every machine. It is never timed.
"""

from dataclasses import dataclass
from math import inf

from cwm.contract.settings import Settings
from cwm.running.evidence import Work
from cwm.running.sizing import Sizing

DEFAULT_SIMULATIONS = 600
#: The work of a default check, and each stage's share of it. What they leave goes to the hunt until a fault
#: is known, and then to play.
WHOLE = 36.0
SHARES = {"gate": 3.0, "search": 5.0, "hunt": 7.0, "proof": 3.0, "knowledge": 4.0, "play": 9.0}
_JOB = 0.25
_FEWER_SIMULATIONS = (200, 100, 50, 20)


@dataclass(frozen=True)
class Budget:
    simulations: int
    #: The most games. A stage whose count the user did not give stops sooner if its share is spent.
    gate_games: int
    search_games: int
    hunt_games: int
    #: For play of a fixed count.
    play_games: int
    proof_positions: int
    shrink_positions: int
    #: The random games, and the searched games, in one job.
    random_span: int
    game_span: int
    #: Where a searched game would take too long, the moves after which it is cut.
    search_plies: int | None = None
    #: The positions that the knowledge check may sample.
    knowledge_positions: int = 20_000
    #: False where the counts stand as they are, as in a run that an earlier version began.
    metered: bool = True


@dataclass(frozen=True)
class Rates:
    """What a pair's work costs, in seconds."""

    settings: Settings
    sizing: Sizing

    @property
    def effort(self) -> float:
        return self.settings.effort or 1

    @property
    def _searches(self) -> int:
        """For one move. Determinized UCT searches each of its samples."""
        return self.settings.samples if self.sizing.hidden and self.settings.planner == "uct" else 1

    def share(self, stage: str) -> float:
        return SHARES[stage] * self.effort

    @property
    def compared_step(self) -> float:
        return (self.sizing.module.audited_step + self.sizing.game.audited_step + 40) / 1e9

    @property
    def interpreted_step(self) -> float:
        return (self.sizing.module.interpreted_step + self.sizing.game.interpreted_step) / 1e9

    @property
    def random_game(self) -> float:
        return self.sizing.mean_plies * self.compared_step

    def of(self, work: Work, stage: str, simulations: int = 0) -> float:
        """The work that a job reports. In the search, both sides take each step; in play, one of them."""
        module, game = self.sizing.module, self.sizing.game
        fallbacks = work.fallbacks * module.interpreted_step / 1e9
        if not simulations:
            return work.moves * self.compared_step + fallbacks
        if self.sizing.own_planner is not None:  # it asks from Python, and a rollout stands for a choice
            guessing = self.sizing.mean_plies * self.sizing.resamples
            return (work.moves + work.rollouts * (4 + guessing)) * 2 * self.interpreted_step + fallbacks
        step = module.step + game.step + 40 if stage == "search" else (module.step + game.step) / 2
        guessing = self.settings.samples * self.sizing.mean_plies * self.sizing.resamples
        decision = (2 + guessing) * self.interpreted_step + 60e-6
        choosing = (100 + 12 * self.sizing.mean_actions) / 1e9 + decision / (simulations * self._searches)
        return work.moves * step / 1e9 + work.rollouts * choosing + fallbacks

    def planned_move(self, stage: str, simulations: int, rollout: float = 0.6) -> float:
        """A forecast. `rollout` is the share of a random game that is left to play."""
        if self.sizing.own_planner is not None:
            return self.of(Work(int(self.sizing.own_planner), 1), stage, simulations)
        rollouts = self._searches * simulations
        moves = int(rollouts * (1 + rollout * self.sizing.mean_plies))
        return self.of(Work(moves, rollouts), stage, simulations)

    def planned_game(self, stage: str, simulations: int) -> float:
        """A forecast. Planned games last longer than random ones."""
        plies, most = self.sizing.mean_plies, self.sizing.most_plies
        moves = min(1.5 * plies, most + 1) if plies > 10 else max(1.5 * plies, 2 * self.sizing.hidden * most)
        return moves * self.planned_move(stage, simulations)

    def game_span(self, simulations: int) -> int:
        return round_count(_JOB / self.planned_game("play", simulations), 1, 100)

    def hunt_games(self, random_game: float, spare: float = 0) -> int:
        """What the hunt's share affords, or the `spare` work if that is more."""
        affordable = max(self.share("hunt"), spare) / random_game
        return round_count(affordable, 4, 8_000_000 * self.effort)


def plan(settings: Settings, sizing: Sizing) -> Budget:
    rates = Rates(settings, sizing)
    effort, step, share = rates.effort, rates.compared_step, rates.share
    simulations = settings.simulations or _simulations(rates)
    played_game = rates.planned_game("play", simulations)
    mixed_games = share("gate") / (rates.random_game + settings.mix * played_game) if settings.mix else inf
    # Each side's planner plays a game, side by side.
    too_long = not settings.search_games and rates.planned_game("search", simulations) > 1.5 * share("search")
    cut = int(share("search") / 2 / rates.planned_move("search", simulations, rollout=1)) or 1
    # A small game is worth a proof even where that takes more than its share.
    least_proof = 20_000 * min(effort, 1) if sizing.is_small else 100
    proof = round_count(share("proof") / (step + 1e-7), least_proof, 8_000_000 * effort)
    knowledge = round_count(share("knowledge") / (4 * rates.interpreted_step), 100, 20_000 * effort)
    return Budget(
        simulations=simulations,
        gate_games=settings.gate_games or round_count(mixed_games, 2, 2000 * effort),
        search_games=settings.search_games or round_count(inf, 2, 2 if too_long else 40 * effort),
        search_plies=settings.search_plies or (cut if too_long else None),
        hunt_games=settings.hunt_games or rates.hunt_games(rates.random_game),
        play_games=settings.play_games or round_count(share("play") / played_game, 4, 1000 * effort),
        proof_positions=settings.proof_positions or proof,
        shrink_positions=round_count(0.3 / step, min(5000, 2 / step), 2_000_000),
        knowledge_positions=knowledge,
        random_span=round_count(_JOB / rates.random_game, 1, 100_000),
        game_span=rates.game_span(simulations),
    )


def _simulations(rates: Rates) -> int:
    """The default, unless a game would take over a second. A limit on the cost is never judged on fewer."""
    if rates.settings.max_cost:
        return DEFAULT_SIMULATIONS
    counts = (DEFAULT_SIMULATIONS, *_FEWER_SIMULATIONS)
    return next((count for count in counts if rates.planned_game("play", count) < rates.effort), counts[-1])


def round_count(wanted: float, least: float, most: float) -> int:
    """A round number in a range: one or two digits and then zeros, and even from 2 up."""
    count = int(max(min(wanted, most), least))
    unit = max(10 ** (len(str(count)) - 2), 2)
    return int(count - count % unit) or 1
