"""Comparing every reachable pair of states. Cut short by its budget, this is a deepest-first search."""

from typing import NamedTuple

import numpy as np

from cwm.checks.purity import watched
from cwm.checks.repeat import MOST_TRANSITIONS, repeat_proof
from cwm.compare.twin import Twin
from cwm.compare.twin_step import enter, twin_at
from cwm.contract.abi import ACTIONS, CHANCE, COUNT, KEYED, MOVER, OK, OVER, PAYOFFS, STAY, Reals, Words
from cwm.contract.errors import NativeDiffers
from cwm.contract.finding import Premise
from cwm.contract.native import call, entry, helper, reals, words
from cwm.contract.trail import DEAL, DEPTH, LIMIT, STEPS, TREE
from cwm.pairing.pair import Pair
from cwm.planners.playout import ENDLESS, play_out
from cwm.reports.model import Hunt, Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_MOST_STATES = 1 << 22
_MOST_DEPTH = 2000
#: Past this many disagreements there is nothing more to learn.
_ENOUGH_WRONG = 2000
_SMALL_PROOF = 20_000
#: The moves of chance in a row that cost no more than any others.
_SHORT_ROW = 16
#: The positions of a first attempt. It settles a small game, and shows what the deep positions of a large one cost.
_PILOT = 50_000
#: The most seconds of work, at an effort of 1, in which CPython repeats a proof that was made from a table.
_REPEATING_A_TABLE = 15
#: The premises that are about other terms or another Python, and so do not bear on games that are played here.
_DOUBTS_BEYOND_PLAY = {"compiled", "portability", "rewards"}


class Enumeration(NamedTuple):
    states: int
    transitions: int
    wrong: int
    finished: bool
    #: The least and the most that the game paid anyone at an end.
    payoffs: tuple[float, float]


def check_proof(run: Run, report: Report, allowance: Allowance) -> None:
    """A small game is worth a proof even where that takes more than is allowed."""
    survey, step = run.survey, run.prices.compared_step
    wanted = _SMALL_PROOF * min(run.settings.effort or 1, 1) if survey.is_small else 100
    least = run.prices.bearable(wanted, step)
    positions = run.settings.proof_positions or allowance.count(step + 1e-7, least)
    run.progress("proof", 0, 1)
    proof = None
    if not run.settings.proof_positions and positions > 4 * _PILOT:
        proof, work = run.metered("hunt", enumerate_states, _PILOT)
        step = max(
            step, run.prices.of(work._replace(moves=proof.transitions), "hunt") / (proof.transitions or 1)
        )
        positions = allowance.count(step + 1e-7, _PILOT)
    if not (proof and proof.finished):
        proof = run.do("hunt", enumerate_states, positions)
    run.spent["proof"] += proof.transitions * step
    report.repeat_with(proof_positions=positions)
    report.hunt = Hunt(
        exhaustive=proof.finished,
        states=proof.states * proof.finished,
        transitions=proof.transitions * proof.finished,
        games=0,
        checked={"deepest first": proof.transitions},
        wrong=proof.wrong,
    )
    if proof.finished and run.task.game and not run.evidence.witnesses:
        _repeat(run, proof.transitions)
    run.progress("proof", 1, 1)


def _repeat(run: Run, transitions: int) -> None:
    paces = run.survey.module, run.survey.game
    work = 3 * transitions * run.prices.interpreted_step
    if any(pace.engine == "native" for pace in paces) and transitions > MOST_TRANSITIONS:
        run.evidence.doubts["compiled"] = (
            f"The proof rests on compiled code: CPython repeats one of up to {MOST_TRANSITIONS:,} transitions."
        )
        return
    is_tabled = any(pace.engine != "native" and not pace.is_slow for pace in paces)
    if is_tabled and work > _REPEATING_A_TABLE * (run.settings.effort or 1):
        run.evidence.doubts["compiled"] = (
            "The proof rests on a table of CPython's answers. With more --effort, CPython repeats it in full."
        )
        return
    run.spent["proof"] += work
    repeated = run.do("hunt", repeat_proof, transitions)
    if repeated.differs:
        raise NativeDiffers
    run.survey.pays_early |= repeated.pays_early
    run.survey.unlike_sights = repeated.unlike_sights


def follows_from_proof(run: Run, report: Report) -> bool:
    """Whether planners on the two sides are shown to get the same answers everywhere, so that no game can tell more."""
    is_doubted = run.evidence.doubts.keys() - _DOUBTS_BEYOND_PLAY or run.terms.odds_tolerance
    return run.may_be_proved(report) and not (is_doubted or run.settings.own_planner)


@watched
def enumerate_states(pair: Pair, budget: int) -> Result[Enumeration]:
    early = pair.terms.is_fitted("game_rewards") or _may_leave_rewards_out(pair) or _rewards_may_tell(pair)
    twin = Twin(pair, early=early)
    depth, deals = min(pair.trail.limit, _MOST_DEPTH), twin.deals
    slots = 2 << min(budget + len(deals), _MOST_STATES - 1).bit_length()
    totals, payoffs = np.zeros(3, np.int64), np.array([1e300, -1e300])
    status = _enumerate(
        twin.step,
        twin.context,
        deals.ctypes.data,
        len(deals),
        twin.rows(depth + 1).ctypes.data,
        depth,
        deals.strides[0],
        twin.answer.ctypes.data,
        budget,
        np.zeros(2 * slots, np.int64),
        totals,
        payoffs,
    )
    finished, states, transitions = totals.tolist()
    enumeration = Enumeration(
        states, transitions, int(twin.record["wrong"]), bool(finished), tuple(payoffs.tolist())
    )
    return Result(enumeration, twin.witnesses(status), _doubt_about_rewards(pair, twin))


def _may_leave_rewards_out(pair: Pair) -> bool:
    """Whoever steps an environment adds its rewards up, so to read only the last one is a guess."""
    terms = pair.terms
    return pair.module.is_environment and terms.module.rewards == "total" and terms.is_fitted("rewards")


def _rewards_may_tell(pair: Pair) -> bool:
    """Whether players are handed rewards as they come, and could learn from them what is hidden."""
    return pair.game.hidden and not pair.alone and (pair.module.pays_as_it_goes or pair.game.pays_as_it_goes)


def _doubt_about_rewards(pair: Pair, twin: Twin) -> dict[Premise, str]:
    """A game that pays before its end is two games, and that a module fits one does not show which is meant."""
    pays_otherwise = twin.record["paid_otherwise"]
    if twin.record["paid_early"] and pair.terms.is_fitted("game_rewards"):
        flag = "--rewards" if pair.terms.module.rewards == pair.terms.game.rewards else "--game-rewards"
        unlike = ", unlike the module's" if pays_otherwise else ""
        return {
            "rewards": f"The game gives rewards before the end{unlike}, and nothing says what those mean. "
            f"Say {flag} step if they add up, or {flag} total if the last ones decide."
        }
    if (pays_otherwise or twin.record["paid_early"]) and _may_leave_rewards_out(pair):
        return {
            "rewards": "The module's rewards before the end were left out. "
            "Say --rewards step if they count, or --rewards total if they only guide a learner."
        }
    if pays_otherwise and _rewards_may_tell(pair):
        return {
            "knowledge": "Its rewards come at other times than the game's, and may tell players other things."
        }
    return {}


@helper
def _repeats(line: Words, depth: int) -> bool:
    earlier = 0
    while line[earlier] != line[depth]:
        earlier += 1
    return earlier < depth


@entry
def _enumerate(
    step: int,
    context: int,
    deals: int,
    deal_count: int,
    states: int,
    most_depth: int,
    stride: int,
    answer: int,
    budget: int,
    table: Words,
    totals: Words,
    payoffs: Reals,
) -> int:
    """`states` has room for one state at each depth. `totals` gets: finished, states, transitions."""
    twin = twin_at(context)
    trail = words(twin.trail)
    trail[TREE] = -1
    # The moves still to be made: the depth that each leads to, and its action, or at depth 0 its deal.
    waiting = [(0, deal) for deal in range(deal_count - 1, -1, -1)]
    line = np.zeros(most_depth + 1, np.int64)  # the slot of the state at each depth
    # A move is made again for each of its draws, so a long row of them is dear, and one of redraws never ends.
    rows, surcharge = np.zeros(most_depth + 2, np.int64), 0
    while waiting:
        depth, action = waiting.pop()
        if (
            depth > most_depth
            or max(totals[2], surcharge) >= budget
            or totals[1] >= len(table) // 4
            or twin.wrong >= _ENOUGH_WRONG
        ):
            return OK
        trail[DEPTH], target = depth, states + depth * stride
        if depth == 0:
            trail[DEAL] = action
            status = call(step, context, deals + action * stride, STAY, target, answer, KEYED)
        else:
            trail[STEPS + depth - 1] = action
            status = call(step, context, target - stride, action, target, answer, KEYED)
            totals[2] += 1
        if status != OK and not twin.alone:
            return status
        if not words(target)[0]:
            continue
        for seat in range(twin.players if words(answer)[MOVER] == OVER else 0):
            paid = reals(answer)[PAYOFFS + seat]
            payoffs[0], payoffs[1] = min(payoffs[0], paid), max(payoffs[1], paid)
        rows[depth + 1] = rows[depth] + 1 if words(answer)[MOVER] == CHANCE else 0
        surcharge += max(rows[depth] - _SHORT_ROW, 0)
        line[depth], new = enter(table, len(table), context, target, True, True)
        if new:
            totals[1] += 1
            for index in range(words(answer)[COUNT] - 1, -1, -1):
                waiting.append((depth + 1, words(answer)[ACTIONS + index]))
        elif 2 * depth < trail[LIMIT] and twin.checked < 2 * budget and _repeats(line, depth):
            # A loop is sound only if there is a way out of it, which random play will find.
            status = play_out(step, context, target, target, answer, twin.trail, totals[2])
            if status == ENDLESS:
                return status
    totals[0] = 1
    return OK
