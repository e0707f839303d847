"""The value check: `value_function` keeps the contract, and the planner that uses it meets the one that does not."""

import dataclasses
from collections import Counter
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cwm.analysis import betting_interval
from cwm.checks.gate import random_games
from cwm.checks.play import LONGEST_ROUND, Round
from cwm.checks.proof import enumerate_states
from cwm.checks.purity import check_purity, watched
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
from cwm.reports.model import Value
from cwm.running.budget import Rates, plan, round_count
from cwm.running.evidence import Found
from cwm.running.run import Run
from cwm.running.sizing import Side, Sizing, size_up


class Examined(Struct):
    #: Of the module by itself, with the cost of its value function in every step.
    sizing: Sizing
    checked: int = 0
    exhaustive: bool = False
    #: The function that went wrong, if one did.
    culprit: str | None = None


def require_value_function(run: Run) -> None:
    """Before any work is done: refuse the flag without the function, and note the function without the flag."""
    if run.settings.value and not run.sizing.has_value_function:
        raise CwmError(f"--value needs {VALUE}(state, player), which {run.task.module.name} does not define")
    if run.sizing.has_value_function and not run.settings.value:
        run.evidence.notes.add(f"{VALUE} was not checked. --value checks it, and weighs it against rollouts.")


def run_value(run: Run) -> Value | str:
    """The function's weight, or why it has none."""
    run.progress("value", 0, 1)
    settings, simulations, examined = run.settings, run.budget.simulations, run.do("value", examine_values)
    sizing, seats, effort = examined.sizing, examined.sizing.players, run.rates.effort
    if examined.culprit:
        return f"{examined.culprit} is at fault, so nothing was weighed"
    if run.sizing.module.unplannable:
        return f"{VALUE} was checked, but cannot be weighed: {run.sizing.module.unplannable}"
    a_round = _seconds_a_round(run, sizing)
    if a_round > LONGEST_ROUND * effort and not (settings.play_games or settings.simulations):
        return (
            f"{VALUE} was checked, but one game in each seat would take about {a_round:,.0f} s. "
            f"Ask for it with --play-games {seats}"
        )
    games = settings.play_games or seats * round_count(run.rates.share("play") / a_round, 2, 500 * effort)
    spans = run.spans(
        "value", weighed_rounds, -(-games // seats), round_count(0.25 / a_round, 1, 50), simulations, sizing.duel
    )  # fmt: skip
    rounds = []
    for played in chain.from_iterable(spans):
        if played is None:
            return "the module fails in a planned game, so nothing was weighed"
        rounds.append(played)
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


def _seconds_a_round(run: Run, sizing: Sizing) -> float:
    """A forecast. A search by values takes one step where a rollout takes the rest of a game."""

    def game_on(side: Side) -> float:
        rates = Rates(run.settings, replace(sizing, module=side, game=side))
        return rates.planned_game("play", run.budget.simulations)

    by_rollouts, by_values = game_on(run.sizing.module), game_on(sizing.module)
    return (sizing.players - sizing.duel) * by_rollouts + by_values / (1 + 0.6 * sizing.mean_plies)


def valued(pair: Pair) -> Pair:
    """The module against itself, with its value function asked at every turn."""
    rules = pair.module
    side = dataclasses.replace(pair.loaded_module, rules=valuing(rules))
    settings = replace(pair.settings, planner="uct") if pair.settings.own_planner else pair.settings
    task = replace(pair.task, settings=settings)
    # A module by itself has its views compared, which takes a flat board.
    flat = not (rules.has_board and rules.hidden and engine_of(rules).codec)
    return Pair(task, "alone" if flat else "own", side, side, [(mine, mine) for mine, _ in pair.deals])


def examine_values(whole: Pair) -> Found[Examined]:
    """Ask out of order, then in every state if the budget allows, and else in random games too."""
    pair = valued(whole)
    settings, script, engine = pair.settings, pair.loaded_module.script, engine_of(pair.module)
    assert script
    found = Found(examined := Examined(size_up(pair).value))
    if engine.reason and settings.engine == "native":
        raise CwmError(f"the {VALUE} of {pair.module.name} cannot be compiled: {engine.reason}")
    found.notes += [f"{VALUE} runs interpreted: {engine.reason}."] if engine.reason else []
    if line := script.drawing.get(VALUE):
        found.doubts["purity"] = f"{VALUE} can draw at random or read a clock (line {line})."
    budget, rates = plan(settings, examined.sizing), Rates(settings, examined.sizing)
    found.take(check_purity(pair))
    if not found.witnesses:
        proof = found.take(enumerate_states(pair, budget.proof_positions))
        examined.checked, examined.exhaustive = proof.states, proof.finished
    if not found.witnesses and not examined.exhaustive:
        games = settings.gate_games or round_count(rates.share("gate") / rates.random_game, 2, 10**6)
        tally = found.take(random_games(pair, 0, games, stream(settings.seed, "value")))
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
) -> Found[list[Round | None]]:
    """The value function takes each seat in turn. A round that meets a fault is None, and is the last."""
    found, planner = Found(list[Round | None]()), planner_for(pair.settings, simulations)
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
            return found.giving([None])
        found.value.append(Round([paid[seat] for seat, paid in enumerate(games)], rivals))
    return found
