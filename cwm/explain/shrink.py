"""Shortening the way to a finding: native code proposes legal games, and CPython confirms each."""

import numpy as np

from cwm.compare.authority import examine, examine_end
from cwm.compare.twin import Twin
from cwm.compare.twin_step import twin_at
from cwm.contract.abi import ACTIONS, COUNT, MOVER, OK, OVER, STAY, Words
from cwm.contract.finding import Witness
from cwm.contract.native import below, call, entry, helper, mix, words
from cwm.contract.trail import DEAL, DEPTH, IMAGINE, Route
from cwm.pairing.pair import Pair
from cwm.planners.playout import move, random_index

#: Proposals that CPython may turn down before shrinking gives up: they show some other cause.
_REJECTIONS = 20


def realize(pair: Pair, witness: Witness) -> Witness:
    """For a finding beyond a state that the planner imagined, the same in a real game with another deal."""
    steps = witness.route.steps
    if IMAGINE not in steps:
        return witness
    at = steps.index(IMAGINE)
    routes = (Route(deal, steps[:at] + steps[at + 2 :]) for deal in range(len(pair.deals)))
    others = (examine(pair, route, thorough=False) for route in routes)
    return next((other for other in others if other and other.sort == witness.sort), witness)


def shrink(pair: Pair, witness: Witness, budget: int) -> Witness:
    """The shortest witness of the same sort that is found within a budget of positions."""
    if IMAGINE in witness.route.steps or not budget:
        return witness
    twin = Twin(pair, onward=witness.behind)
    twin.replay(witness.route)
    aspect, deals, rejections = int(twin.record["aspect"]), twin.deals, 0
    while aspect and witness.route.steps and rejections < _REJECTIONS:
        found = _propose(
            twin.step,
            twin.context,
            deals.ctypes.data,
            len(deals),
            deals.strides[0],
            twin.rows(1).ctypes.data,
            twin.answer.ctypes.data,
            witness.route.deal,
            np.array(witness.route.steps, np.int64),
            aspect,
            budget,
        )
        if not found:
            break
        shorter = next((one for one in examine_end(pair, pair.trail.route) if one.sort == witness.sort), None)
        if shorter:
            shorter.behind, witness = witness.behind, shorter
        else:
            rejections += 1
    return witness


@helper
def _is_legal(answer: int, action: int) -> bool:
    for index in range(words(answer)[COUNT]):  # noqa: SIM110 (Numba has no generators)
        if words(answer)[ACTIONS + index] == action:
            return True
    return False


@entry
def _propose(
    step: int,
    context: int,
    deals: int,
    deal_count: int,
    stride: int,
    state: int,
    answer: int,
    deal: int,
    steps: Words,
    aspect: int,
    budget: int,
) -> int:
    """Leave on the trail a shorter route that ends in the same aspect, and give 1; or give 0.

    Each try drops a few steps or a stretch of them, and plays at random where the next is not legal.
    """
    twin = twin_at(context)
    trail, dropped = words(twin.trail), np.zeros(len(steps), np.bool_)
    dice = mix(twin.compared)
    while twin.compared < budget:
        twin.compared += 1
        dice = mix(dice)
        roll, dropped[:] = mix(~dice), False
        for _ in range(1 + (roll & 3)):
            dice = mix(dice)
            first = below(dice, len(steps))
            dropped[first : first + (1, 1, 2, 1 + below(mix(~dice), len(steps)))[roll >> 2 & 3]] = True
        trail[DEAL], trail[DEPTH] = deal if roll >> 4 & 7 else below(roll, deal_count), 0
        status, read = call(step, context, deals + trail[DEAL] * stride, STAY, state, answer, 0), 0
        while twin.aspect != aspect and status == OK and words(state)[0] and words(answer)[MOVER] != OVER:
            if trail[DEPTH] == len(steps) - 1:
                break
            while read < len(steps) and (
                dropped[read] or (roll & 128 and not _is_legal(answer, steps[read]))
            ):
                read += 1
            dice = mix(dice)
            action = words(answer)[ACTIONS + random_index(answer, dice)]
            if read < len(steps) and _is_legal(answer, steps[read]):
                action = steps[read]
            status, read = move(step, context, state, action, state, answer, twin.trail), read + 1
        if twin.aspect == aspect:
            return 1
    return 0
