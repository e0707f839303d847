"""The value check: `value_function` keeps the contract, and the planner that uses it meets the one that does not."""

import dataclasses
from collections import Counter
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cwm.analysis import betting_interval
from cwm.checks.gate import random_games
from cwm.checks.play import LONGEST_ROUND
from cwm.checks.proof import enumerate_states
from cwm.checks.purity import ask_out_of_order, watched
from cwm.checks.scores import Round
from cwm.compare.authority import blame
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of, valuing
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, VALUE, Action, Rules
from cwm.contract.streams import stream
from cwm.pairing.pair import Pair
from cwm.planners import MCTS, arena
from cwm.planners.mcts import planner_for
from cwm.reports.model import Report, Value
from cwm.running.evidence import Result
from cwm.running.prices import Allowance, Prices, round_count
from cwm.running.run import Run
from cwm.running.survey import Pace, Survey, take_survey


class Examined(Struct):
    #: Of the module by itself, with the cost of its value function in every step.
    survey: Survey
    checked: int = 0
    exhaustive: bool = False
    #: The function that went wrong, if one did.
    culprit: str | None = None


def require_value_function(run: Run) -> None:
    """Before any work is done: refuse the flag without the function, and note the function without the flag."""
    if run.settings.value and not run.survey.has_value_function:
        raise CwmError(f"--value needs {VALUE}(state, player), which {run.task.module.name} does not define")
    if run.survey.has_value_function and not run.settings.value:
        run.evidence.notes.add(f"{VALUE} was not checked. --value checks it, and weighs it against rollouts.")


def check_value(run: Run, report: Report, allowance: Allowance) -> str | None:
    """A third of what is allowed goes to checking the function, and the rest to weighing it."""
    run.progress("value", 0, 1)
    settings, simulations, seats = run.settings, run.prices.simulations, run.survey.players
    examined = run.do("value", examine_values, allowance.seconds / 3, run.setup.move_seconds)
    if examined.culprit:
        return f"{examined.culprit} is at fault, so nothing was weighed"
    if run.survey.module.unplannable:
        return f"{VALUE} was checked, but cannot be weighed: {run.survey.module.unplannable}"
    a_round = _seconds_a_round(run, examined.survey)
    if a_round > LONGEST_ROUND * (settings.effort or 1) and not (settings.play_games or settings.simulations):
        return (
            f"{VALUE} was checked, but one game in each seat would take about {a_round:,.0f} s. "
            f"Ask for it with --play-games {seats}"
        )
    count = -(-settings.play_games // seats) if settings.play_games else allowance.count(1.5 * a_round)
    spans = run.spans(
        "value", weighed_rounds, count, round_count(0.25 / a_round, 1, 50), simulations, examined.survey.duel
    )
    rounds = list(chain.from_iterable(spans))
    if not all(rounds):
        return "the module fails in a planned game, so nothing was weighed"
    report.value = _weight(list(filter(None, rounds)), simulations, examined)
    return None


def _weight(rounds: list[Round], simulations: int, examined: Examined) -> Value:
    results = Counter(chain.from_iterable(played.outcomes() for played in rounds))
    score = betting_interval([played.score() for played in rounds])
    return Value(
        gain=score.estimate - 0.5,
        low=score.low - 0.5,
        high=score.high - 0.5,
        games=results.total(),
        wins=results["wins"],
        draws=results["draws"],
        losses=results["losses"],
        simulations=simulations,
        checked=examined.checked,
        exhaustive=examined.exhaustive,
    )


def _seconds_a_round(run: Run, survey: Survey) -> float:
    """A forecast. A search by values takes one step where a rollout takes the rest of a game."""

    def game_on(side: Pace) -> float:
        prices = Prices(run.settings, replace(survey, module=side, game=side))
        return prices.planned_game("play", run.prices.simulations)

    by_rollouts, by_values = game_on(run.survey.module), game_on(survey.module)
    return (survey.players - survey.duel) * by_rollouts + by_values / (1 + 0.6 * survey.mean_plies)


def valued(pair: Pair) -> Pair:
    """The module against itself, with its value function asked at every turn."""
    rules = pair.module
    side = dataclasses.replace(pair.loaded_module, rules=valuing(rules))
    # Views are compared in the same layout, which takes a flat board.
    is_flat = rules.layout and not (rules.hidden and engine_of(rules).codec)
    return pair.by_itself(side, "same" if is_flat else "own")


def examine_values(whole: Pair, seconds: float, move_seconds: float | None) -> Result[Examined]:
    """Ask out of order, then in every state if the budget allows, and else in random games too."""
    pair = valued(whole)
    settings, script, engine = pair.settings, pair.loaded_module.script, engine_of(pair.module)
    assert script
    found = Result(examined := Examined(take_survey(pair, move_seconds).value))
    if engine.reason and settings.engine == "native":
        raise CwmError(f"the {VALUE} of {pair.module.name} cannot be compiled: {engine.reason}")
    found.notes += [f"{VALUE} runs interpreted: {engine.reason}."] if engine.reason else []
    if line := script.drawing.get(VALUE):
        found.doubts["purity"] = f"{VALUE} can draw at random or read a clock (line {line})."
    prices, half = Prices(settings, examined.survey), Allowance(seconds / 2)
    found.absorb(ask_out_of_order(pair))
    if not found.witnesses:
        proof = found.absorb(
            enumerate_states(
                pair, settings.proof_positions or half.count(prices.compared_step + 1e-7, 20_000)
            )
        )
        examined.checked, examined.exhaustive = proof.states, proof.finished
    if not found.witnesses and not examined.exhaustive:
        games = settings.gate_games or half.count(prices.random_game)
        tally = found.absorb(random_games(pair, 0, games, stream(settings.seed, "value")))
        examined.checked += tally.count.checked
    if found.witnesses:
        examined.culprit = found.witnesses[0].finding.function
    else:
        found.notes += _remarks(pair.module)
    # A job's lines are read from the first engine and the script.
    for line in pair.loaded_module.take_lines():
        script.ran[line] = 1
    return found


def _remarks(rules: Rules) -> list[str]:
    """What the sample games show that is no fault."""
    remarks, values = set(), []
    for cursor in (cursor for sample in facts_of(rules).samples for cursor in sample.cursors(rules)):
        over = cursor.over
        try:
            if over or cursor.mover != CHANCE:
                values += [rules.value(cursor.state, player) for player in rules.players]
        except ModuleFault:
            if not over:
                raise
            remarks.add(f"After the end, {VALUE} fails. Our planners never ask there; others may.")
    low, high = facts_of(rules).payoff_range
    if values and not low - (high - low) / 10 <= min(values) <= max(values) <= high + (high - low) / 10:
        remarks.add(
            f"{VALUE} gives from {min(values):.3g} to {max(values):.3g}, and random games pay from {low:g} to "
            f"{high:g}. The planner reads it as a payoff, so it may prefer a guess to a win."
        )
    return sorted(remarks)


class _Seated(NamedTuple):
    """A planner that uses the value function for one player, and rollouts for the others."""

    planner: MCTS
    player: int

    @property
    def samples(self) -> int:
        return self.planner.samples

    def best(self, guesses: list[Cursor], seed: int) -> Action:
        return dataclasses.replace(self.planner, value=guesses[0].mover == self.player).best(guesses, seed)


@watched
def weighed_rounds(
    pair: Pair, start: int, stop: int, simulations: int, duel: bool
) -> Result[list[Round | None]]:
    """The value function takes each seat in turn. A round that meets a fault is None, and is the last."""
    found, planner = Result(list[Round | None]()), planner_for(pair.settings, simulations)
    for number in range(start, stop):
        seed = stream(pair.settings.seed, "value", number)
        deal = pair.starts(seed % len(pair.deals))[0]
        try:
            seated = (_Seated(planner, player) for player in pair.module.players)
            games = [arena.play(each, deal, seed).payoffs for each in seated]
            if duel:
                rivals = [paid[1 - seat] for seat, paid in enumerate(games)]
            else:
                rivals = arena.play(planner, deal, seed).payoffs
        except ModuleFault as fault:
            asked = valued(pair) if fault.function == VALUE else pair
            found.witnesses.append(blame(asked, fault, pair.trail.route))
            return found.with_value([None])
        found.value.append(Round([paid[seat] for seat, paid in enumerate(games)], rivals))
    return found
