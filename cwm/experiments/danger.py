"""The danger law for one module: its rarity, its play cost, and what a gate of each size leaves of the two."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from cwm import analysis
from cwm.analysis import Interval
from cwm.analysis.law import Danger
from cwm.checks.gate import random_games
from cwm.checks.knowledge import check_knowledge
from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.settings import Runtime, Settings
from cwm.contract.streams import stream
from cwm.contract.terms import Terms
from cwm.experiments import equilibrium
from cwm.experiments.equilibrium import Equilibrium, measure_equilibrium
from cwm.experiments.rarity import CONFIDENCE, Method, Rarity, measure_rarity
from cwm.experiments.runs import measurable, measuring, play_of, random_games_in_a_hunt
from cwm.reports.model import Play, Subject
from cwm.running.request import Request
from cwm.running.run import Progress, Run
from cwm.schedule.settling import stated_terms
from cwm.schedule.stages import usual_allowance
from cwm.storage.runs import part

#: The fit runs this many gates of each size, and a size is one that expects so many hits.
_GATES, _EXPECTED_HITS = 40, (0.25, 0.5, 1, 2, 4)
#: An estimate, and any limits.
Figures = tuple[float, float | None, float | None]
_SEE_CHECK = "cwm check gives the finding."


@dataclass(frozen=True, kw_only=True)
class Question:
    """What is asked. A rarity or a cost that is given is not measured."""

    gate_games: int
    target: float = 0.01
    rarity: Rarity | None = None
    cost: Interval | None = None
    method: Method | None = None
    rarity_games: int | None = None
    fit: bool = False
    #: None for wherever information is hidden and the game is small.
    equilibrium: bool | None = None

    def __post_init__(self) -> None:
        """Impossible numbers are refused before any work is spent."""
        rarity = self.rarity.interval if self.rarity else 0
        analysis.danger(self.cost or 0, rarity, self.gate_games, self.target)


class Point(Struct, frozen=True):
    """The danger after a gate of so many games."""

    games: int
    estimate: float
    low: float
    high: float


class GateFit(Struct, frozen=True):
    """Of `gates` independent gates of each size, how many passed the module; and the law fitted to that."""

    sizes: list[int]
    passes: list[int]
    gates: int
    rarity: Interval
    deviance: float
    p_value: float


class DangerReport(Struct, kw_only=True):
    """Its JSON form has these fields. Rarity and cost have 97.5% intervals, which give danger a 95% one."""

    format: int = 1
    module: str | None = None
    game: str | None = None
    gate_games: int
    rarity: Interval
    play_cost: Interval
    danger: Interval
    #: The fewest games that bring the upper limit of danger down to `target`, if any number is certified.
    required_n: int | None
    target: float
    rarity_by: str
    rarity_games: int
    rarity_hits: int
    play: Play | None = None
    #: Where there are stakes, the danger for the cost in `play.chips`. Its limits are None where those are.
    danger_in_payoffs: Figures | None = None
    curve: list[Point]
    fit: GateFit | None = None
    equilibrium: Equilibrium | None = None
    notes: list[str] = field(default_factory=list)
    terms: Terms | None = None
    settings: Settings | None = None


def apply_law(question: Question, rarity: Rarity, cost: Interval, play: Play | None = None) -> DangerReport:
    """With stakes, the target holds in payoffs too, as a share of their range. That takes bounds on them."""
    law = analysis.danger(cost, rarity.interval, question.gate_games, question.target)
    most, needed = play.most_cost if play else cost.high, None
    if most < math.inf:
        needed = analysis.danger(most, rarity.interval, question.gate_games, question.target).required_n
    return DangerReport(
        gate_games=law.games,
        rarity=law.rarity,
        play_cost=law.play_cost,
        danger=law.danger,
        required_n=needed,
        target=law.target,
        rarity_by=rarity.method,
        rarity_games=rarity.games,
        rarity_hits=rarity.hits,
        play=play,
        danger_in_payoffs=past_a_gate(play.chips, law.rarity, law.games) if play and play.chips else None,
        curve=_curve(law, needed),
    )


def past_a_gate(cost: Figures, rarity: Interval, games: float) -> Figures:
    """The law for a cost in any unit."""

    def left(figure: float, rate: float) -> float:
        return max(figure, 0) * math.pow(1 - rate, games)

    estimate, low, high = cost
    if low is None or high is None:
        return left(estimate, rarity.estimate), None, None
    return left(estimate, rarity.estimate), left(low, rarity.high), left(high, rarity.low)


def _curve(law: Danger, needed: int | None) -> list[Point]:
    """At 0, at the gate's size, and at 1, 2, 5, 10 and so on until the danger has faded."""
    rate = law.rarity.estimate or law.rarity.high
    last = min(max(needed or 0, 5 / rate if rate else 0, 10), 1e18)
    rounded = (digit * 10**power for power in range(19) for digit in (1, 2, 5))
    sizes = sorted({0, law.games, *(size for size in rounded if size < 2.5 * last)})
    dangers = analysis.danger_curve(law.play_cost, law.rarity, sizes)
    return [Point(size, *astuple(danger)) for size, danger in zip(sizes, dangers, strict=True)]


def measure_each(
    modules: Sequence[str], request: Request, runtime: Runtime, question: Question, progress: Progress
) -> Iterator[DangerReport | CwmError]:
    """Each module's result, or why it has none. An error that is not one module's is raised."""
    for module in modules:  # a mistyped name should not wait its turn
        with suppress(Fault):
            request.task(module)
    for index, module in enumerate(modules):
        if modules[1:]:
            progress("modules", index, len(modules))
        own = part(runtime, module) if modules[1:] else runtime
        try:
            with measuring(measurable(module, request), own, progress) as run:
                report = measure_danger(run, question)
        except SetupError:
            raise
        except CwmError as error:
            yield CwmError(f"{module}: {error}") if modules[1:] and module not in str(error) else error
        else:
            yield report


def measure_danger(run: Run, question: Question) -> DangerReport:
    survey = run.survey
    play, cost = None, question.cost
    if cost is None:
        if reason := survey.unplannable:
            raise CwmError(f"the play cost cannot be measured: {reason}. Give it with --cost")
        play = play_of(run, CONFIDENCE)
        cost = Interval(play.cost, play.low, play.high)
    rarity = question.rarity or measure_rarity(run, question.method, question.rarity_games)
    report = apply_law(question, rarity, cost, play)
    report.module, report.game = Subject.of(run.task.module).spec, (run.task.game or run.task.module).name
    report.settings = replace(run.settings, simulations=run.prices.simulations)
    report.terms = stated_terms(run)
    if question.fit:
        fit = _fit(run, rarity.interval.estimate)
        if isinstance(fit, str):
            report.notes.append(f"The law was not fitted: {fit}.")
        else:
            report.fit = fit
    if question.equilibrium or (question.equilibrium is None and survey.hidden):
        solved = measure_equilibrium(run, equilibrium.LARGE if question.equilibrium else equilibrium.SMALL)
        if isinstance(solved, str):
            report.notes.append(f"There is no cost at equilibrium: {solved}.")
        else:
            report.equilibrium = solved
    if run.evidence.witnesses and not rarity.interval.estimate:
        report.notes.append(f"The module is wrong, though no random game showed it. {_SEE_CHECK}")
    if survey.compares_knowledge:
        check_knowledge(run, None, usual_allowance(run.settings, "knowledge"))
        if any(kind == "knowledge" for _, kind in run.evidence.witnesses):
            report.notes.append(
                f"What its players know is wrong, and rarity does not count that. {_SEE_CHECK}"
            )
    if run.evidence.interpreted:
        report.notes.append(f"Interpreted: {run.evidence.interpreted}")
    return report


def _fit(run: Run, rarity: float) -> GateFit | str:
    """Fresh gates, at sizes around 1 / rarity; or why there can be none."""
    if not rarity:
        return "no random game showed a fault"
    rate = -math.log1p(-min(rarity, 0.5))
    sizes = sorted({math.ceil(min(hits / rate, 1e18)) for hits in _EXPECTED_HITS})
    if (games := _GATES * sum(sizes)) > max(20 * random_games_in_a_hunt(run), 50_000):
        return f"the fault is so rare that its gates would take {games:,} games"
    units = [
        (0, size, stream(run.settings.seed, "fit", size, gate)) for size in sizes for gate in range(_GATES)
    ]
    passed: list[bool] = []
    for tally in run.map("fit", random_games, units):
        passed.append(not tally.count.wrong)
        run.progress("fit", len(passed), len(units))
    passes = np.reshape(passed, (-1, _GATES)).sum(axis=1).tolist()
    fit = analysis.fit_danger(sizes, passes, _GATES)
    return GateFit(sizes, passes, _GATES, fit.rarity, fit.deviance, fit.p_value)
