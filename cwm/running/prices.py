"""What a pair's work costs, in seconds of one core. It is reckoned from counts that are the same on every machine."""

from dataclasses import dataclass
from math import ceil, inf
from typing import NamedTuple

from cwm.contract.settings import Settings
from cwm.running.evidence import Work
from cwm.running.survey import Survey

DEFAULT_SIMULATIONS = 600
_FEWER_SIMULATIONS = (200, 100, 50, 20)
#: The work of one job.
_JOB = 0.25
#: The most work that a stage may take beyond its allowance, so as to see the whole of a small game.
_OVERRUN = 30


class Allowance(NamedTuple):
    """What the schedule allows a stage, unless the user gives a count."""

    seconds: float
    #: The most games, or positions.
    most: float = inf

    def count(self, price: float, least: float = 2) -> int:
        """How many of something it affords."""
        return round_count(self.seconds / price if price else inf, least, self.most)


@dataclass(frozen=True)
class Prices:
    settings: Settings
    survey: Survey

    @property
    def simulations(self) -> int:
        """The user's; or the default, unless a game would take over a second. A limit on the cost gets no fewer."""
        if self.settings.simulations or self.settings.max_cost:
            return self.settings.simulations or DEFAULT_SIMULATIONS
        counts, effort = (DEFAULT_SIMULATIONS, *_FEWER_SIMULATIONS), self.settings.effort or 1
        return next((count for count in counts if self.planned_game("play", count) < effort), counts[-1])

    @property
    def _searches(self) -> int:
        """For one move. Determinized UCT searches each of its samples."""
        return self.settings.samples if self.survey.hidden and self.settings.planner == "uct" else 1

    @property
    def compared_step(self) -> float:
        return self.of(self._expected(1, 0, sides=2), "gate")

    @property
    def interpreted_step(self) -> float:
        return (self.survey.module.interpreted_step + self.survey.game.interpreted_step) / 1e9

    @property
    def random_game(self) -> float:
        return self.survey.mean_plies * self.compared_step

    def bearable(self, usual: float, price: float) -> int:
        """A count that is worth more than a stage is allowed. It is cut down only for slow rules."""
        return ceil(min(usual * self.survey.patience, _OVERRUN * max(self.settings.effort or 1, 1) / price))

    def of(self, work: Work, stage: str, simulations: int = 0) -> float:
        """The work that a job reports. In the search, both sides take each step; in play, one of them."""
        module, game = self.survey.module, self.survey.game
        fallbacks = (
            work.fallbacks * module.interpreted_step + work.game_fallbacks * game.interpreted_step
        ) / 1e9
        if not simulations:
            return work.moves * (module.audited_step + game.audited_step + 40) / 1e9 + fallbacks
        if self.survey.own_planner is not None:  # it asks from Python, and a rollout stands for a choice
            guessing = self.survey.mean_plies * self.survey.resamples
            return (work.moves + work.rollouts * (4 + guessing)) * 2 * self.interpreted_step + fallbacks
        step = (
            module.step + game.step + 40 if stage == "search" else (module.played_step + game.played_step) / 2
        )
        guessing = self.settings.samples * self.survey.mean_plies * self.survey.resamples
        decision = (2 + guessing) * self.interpreted_step + 60e-6
        choosing = (100 + 12 * self.survey.mean_actions) / 1e9 + decision / (simulations * self._searches)
        return work.moves * step / 1e9 + work.rollouts * choosing + fallbacks

    def planned_move(self, stage: str, simulations: int, rollout: float = 0.6) -> float:
        """A forecast. `rollout` is the share of a random game that is left to play."""
        if self.survey.own_planner is not None:
            return self.of(Work(int(self.survey.own_planner), 1), stage, simulations)
        rollouts = self._searches * simulations
        moves = int(rollouts * (1 + rollout * self.survey.mean_plies))
        return self.of(self._expected(moves, rollouts, sides=1 + (stage == "search")), stage, simulations)

    def _expected(self, moves: int, rollouts: int, sides: int) -> Work:
        """With the steps that are likely to go to CPython, where so many of the two sides take each."""
        shares = (pace.fallbacks * sides / 2 for pace in (self.survey.module, self.survey.game))
        return Work(moves, rollouts, *(moves * share for share in shares))

    def planned_game(self, stage: str, simulations: int) -> float:
        """A forecast. Planned games last longer than random ones."""
        plies, most = self.survey.mean_plies, self.survey.most_plies
        moves = min(1.5 * plies, most + 1) if plies > 10 else max(1.5 * plies, 2 * self.survey.hidden * most)
        return moves * self.planned_move(stage, simulations)

    def round_of_play(self, simulations: int) -> float:
        """A forecast for the module's game in each seat, and any games that those are held against."""
        return (self.survey.players + (not self.survey.duel)) * self.planned_game("play", simulations)

    @property
    def random_span(self) -> int:
        """The random games in one job."""
        return round_count(_JOB / self.random_game, 1, 100_000)

    def planned_span(self, simulations: int) -> int:
        """The planned games in one job."""
        return round_count(_JOB / self.planned_game("play", simulations), 1, 100)


def round_count(wanted: float, least: float, most: float) -> int:
    """A round number in a range: one or two digits and then zeros, and even from 2 up."""
    count = int(max(min(wanted, most), least))
    unit = max(10 ** (len(str(count)) - 2), 2)
    return int(count - count % unit) or 1
