"""Comparing every reachable pair of states. Cut short by its budget, this is a deepest-first search."""

from typing import NamedTuple

import numpy as np

from cwm.checks.purity import watched
from cwm.compare.twin import Twin
from cwm.compare.twin_step import enter, twin_at
from cwm.contract.abi import ACTIONS, COUNT, KEYED, OK, STAY, Words
from cwm.contract.native import call, entry, helper, words
from cwm.contract.trail import DEAL, DEPTH, LIMIT, STEPS, TREE
from cwm.pairing.pair import Pair
from cwm.planners.playout import ENDLESS, play_out
from cwm.running.evidence import Found

_MOST_STATES = 1 << 22
_MOST_DEPTH = 2000
#: Past this many disagreements there is nothing more to learn.
_ENOUGH_WRONG = 2000


class Enumeration(NamedTuple):
    states: int
    transitions: int
    wrong: int
    finished: bool


@watched
def enumerate_states(pair: Pair, budget: int) -> Found[Enumeration]:
    twin = Twin(pair)
    depth, deals = min(pair.trail.limit, _MOST_DEPTH), twin.deals
    slots = 2 << min(budget + len(deals), _MOST_STATES - 1).bit_length()
    totals = np.zeros(3, np.int64)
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
    )
    finished, states, transitions = totals.tolist()
    enumeration = Enumeration(states, transitions, int(twin.record["wrong"]), bool(finished))
    return Found(enumeration, twin.witnesses(status))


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
) -> int:
    """`states` has room for one state at each depth. `totals` gets: finished, states, transitions."""
    twin = twin_at(context)
    trail = words(twin.trail)
    trail[TREE] = -1
    # The moves still to be made: the depth that each leads to, and its action, or at depth 0 its deal.
    waiting = [(0, deal) for deal in range(deal_count - 1, -1, -1)]
    line = np.zeros(most_depth + 1, np.int64)  # the slot of the state at each depth
    while waiting:
        depth, action = waiting.pop()
        if (
            depth > most_depth
            or totals[2] >= budget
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
