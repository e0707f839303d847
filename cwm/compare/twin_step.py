"""A native step that moves the module and the game together, and counts where they disagree.

It answers as its leader does, so any search that runs on it checks every question that it asks. It only
raises suspicions: `examine` says in CPython what is wrong.

A twin state is one word and then the two sides' states. The word is 0 once the sides have parted, and 1 while
they are in step. A twin that goes onward adds 1 for each disagreement that it passes: what lies behind one is
compared, but not counted.
"""

from typing import Any

import numpy as np
from numba import carray

from cwm.contract import abi
from cwm.contract.abi import ACTIONS, CELLS, CHANCE, COUNT, LENGTH, MOVER, OK, OVER, PAYOFFS, VIEW_COUNT
from cwm.contract.native import below, call, helper, mix, pointer, reals, step_function, words
from cwm.contract.terms import MOST_ROUNDING, TOLERANCE
from cwm.contract.trail import DEAL, DEPTH, LIMIT, STEPS, TREE

# The ways to disagree. One that is not soft parts the sides, unless the twin goes onward.
FAULTED, OTHER_STATE, OTHER_MOVER, OTHER_ACTIONS, OTHER_RESULT, OTHER_PAYOFFS, OTHER_VIEWS = range(1, 8)
SOFT = OTHER_PAYOFFS


#: Positions deeper than this share the last entry of the counts by depth.
DEPTHS = 256
#: The shortest route is kept for each of this many sorts of disagreement.
SUSPECTS = 128
#: A twin that goes onward keeps up to so many routes to one sort.
VARIETY = 4
#: The most disagreements that one game passes, since the actions that both sides allow may never end it.
_MOST_PASSED = 200

SIDE = np.dtype([("step", "i8"), ("context", "i8"), ("offset", "i8"), ("answer", "i8")])
SUSPECT = np.dtype([(name, "i8") for name in ("sort", "behind", "aspect", "deal", "depth")])
_SETUP = "module game game_leads onward trail flags players same_layout are_equal reset resets alone"
#: What the module may pay before the end; and how often the game pays there, and the module pays otherwise.
_EARLY = "may_pay_nothing may_pay_alike paid_early paid_otherwise"
_COUNTS = (
    "compared checked wrong tree_checked tree_wrong wrong_views aspect by_depth suspects routes route_words"
)
TWIN = np.dtype(
    [(name, "i8") for name in f"{_SETUP} {_EARLY} {_COUNTS}".split()]
    + [(name, "f8") for name in ("factor", "offset", "odds_tolerance")]
)


@helper
def twin_at(context: int) -> Any:
    return carray(pointer(context), 1, TWIN)[0]


@helper
def side_at(address: int) -> Any:
    return carray(pointer(address), 1, SIDE)[0]


@helper
def enter(table: Any, size: int, context: int, state: int, game: bool, module: bool) -> tuple[int, bool]:
    """The slot of a twin state in an open table of 128-bit hashes, by some of its sides, and whether it is new."""
    twin, first, second = twin_at(context), 1, 2
    for side, wanted in ((twin.module, bool(module)), (twin.game, bool(game))):
        own = words(state + side_at(side).offset)
        for index in range(abi.HELD, CELLS + own[LENGTH] if wanted else 0):
            first, second = mix(first ^ own[index]), mix(~second ^ own[index])
    first |= 1
    slot = second & (size - 2)
    while table[slot] and (table[slot] != first or table[slot + 1] != second):
        slot = (slot + 2) & (size - 2)
    new = table[slot] == 0
    table[slot], table[slot + 1] = first, second
    return slot, new


@helper
def _differ(first: int, second: int, count: int) -> bool:
    difference = 0
    for index in range(count):
        difference |= words(first)[index] ^ words(second)[index]
    return difference != 0


@helper
def _views(answer: int) -> int:
    return answer + 8 * (ACTIONS + int(words(answer)[COUNT]))


@helper
def _sort_distinct(address: int, count: int) -> int:
    """Shell sort, which Numba compiles far sooner than its own. Drops repeats, and gives the number left."""
    items, gap, kept = words(address), count, 0
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for index in range(gap, count):
            while index >= gap and items[index - gap] > items[index]:
                items[index - gap], items[index] = items[index], items[index - gap]
                index -= gap
    for index in range(count):
        if kept == 0 or items[index] != items[kept - 1]:
            items[kept], kept = items[index], kept + 1
    return kept


@helper
def _other_views(mine: int, true: int) -> bool:
    first, second, count = _views(mine), _views(true), words(true)[VIEW_COUNT]
    if words(mine)[VIEW_COUNT] == count and not _differ(first, second, count):
        return False
    count = _sort_distinct(second, count)
    return _sort_distinct(first, words(mine)[VIEW_COUNT]) != count or _differ(first, second, count)


@helper
def _omits_truth(state: int, answer: int) -> bool:
    """Whether some player's inference lacks the state itself, by its `abi.digest`."""
    for viewer in range(1, 3):
        value, found = np.uint64(4 * viewer + words(state)[abi.PLAYER]) * np.uint64(abi.DIGEST_FACTOR), False
        for index in range(CELLS, CELLS + words(state)[LENGTH]):
            value = (value + np.uint64(words(state)[index])) * np.uint64(abi.DIGEST_FACTOR) + np.uint64(1)
            value ^= value >> np.uint64(29)
        for index in range(words(answer)[VIEW_COUNT]):
            found |= words(_views(answer))[index] == np.int64(value)
        if not found:
            return True
    return False


@helper
def _pays(twin: Any, mine: int, true: int, offset: float, share: float) -> bool:
    """Whether the module's payoffs, on the game's scale, are this share of the game's."""
    alike = True
    for index in range(PAYOFFS, PAYOFFS + twin.players):
        expected = share * reals(true)[index]
        alike &= abs(twin.factor * reals(mine)[index] + offset - expected) <= TOLERANCE * (1 + abs(expected))
    return alike


@helper
def _pays_wrongly_early(twin: Any, mine: int, true: int, flags: int) -> bool:
    if flags & abi.EARLY:
        twin.paid_otherwise += not _pays(twin, mine, true, 0.0, 1.0)
        for index in range(PAYOFFS, PAYOFFS + twin.players):
            twin.paid_early += reals(true)[index] != 0
    if not (twin.may_pay_alike or twin.may_pay_nothing):
        return False
    is_alike = twin.may_pay_alike and _pays(twin, mine, true, 0.0, 1.0)
    return not (is_alike or (twin.may_pay_nothing and _pays(twin, mine, true, 0.0, 0.0)))


@helper
def _other_state(twin: Any, state: int, true_state: int, over: bool) -> bool:
    first, length = LENGTH if over else abi.PLAYER, words(state)[LENGTH]
    skipped, count = 8 * first, CELLS - first + length
    if length == words(true_state)[LENGTH] and not _differ(state + skipped, true_state + skipped, count):
        return False
    return not twin.are_equal or not call(twin.are_equal, 0, state, int(over), true_state, 0, 0)


@helper
def _aspect(twin: Any, state: int, true_state: int, mine: int, true: int, flags: int) -> int:
    """How the module's state and answer differ from the game's, or 0."""
    mover, count = words(true)[MOVER], words(true)[COUNT]
    if twin.same_layout and _other_state(twin, state, true_state, mover == OVER):
        return OTHER_STATE
    if words(mine)[MOVER] != mover:
        return OTHER_MOVER
    if words(mine)[COUNT] != count or _differ(mine + 8 * ACTIONS, true + 8 * ACTIONS, count):
        return OTHER_ACTIONS
    for index in range(ACTIONS + 1, ACTIONS + count):
        if words(mine)[index] == words(mine)[index - 1]:
            return OTHER_ACTIONS
    if mover == CHANCE:
        for index in range(ACTIONS + count, ACTIONS + 2 * count):
            tolerance = max(min(twin.odds_tolerance, MOST_ROUNDING * reals(true)[index]), TOLERANCE)
            if abs(reals(mine)[index] - reals(true)[index]) > tolerance:
                return OTHER_ACTIONS
    if mover == OVER and not _pays(twin, mine, true, twin.offset, 1.0):
        return OTHER_RESULT
    if mover != OVER and flags & abi.AUDIT and _pays_wrongly_early(twin, mine, true, flags):
        return OTHER_PAYOFFS
    has_views = mover >= 0 and flags & abi.VIEWS != 0
    if has_views and (_other_views(mine, true) or (twin.alone and _omits_truth(state, mine))):
        return OTHER_VIEWS
    return 0


@helper
def _sort(twin: Any, aspect: int, mine: int, true: int) -> int:
    """A number that is alike for disagreements that look alike, plus one below VARIETY."""
    trail, sort = words(twin.trail), aspect
    if aspect == OTHER_RESULT:
        sort += 8 * int(3 * np.sign(reals(mine)[PAYOFFS]) + np.sign(reals(true)[PAYOFFS]) + 4)
    elif aspect != FAULTED:
        sort += 8 * (2 + min(max(words(mine)[COUNT] - words(true)[COUNT], -2), 2))
    variety = below(mix(trail[DEAL] ^ mix(trail[STEPS + trail[DEPTH] - 1])), VARIETY) if trail[DEPTH] else 0
    return int(VARIETY * (2 * sort + trail[DEPTH] % 2) + twin.onward * variety)


@helper
def suspect(twin: Any, aspect: int, sort: int, behind: bool) -> None:
    """Keep the trail's route if it is the shortest of its sort."""
    trail, suspects, slot = words(twin.trail), carray(pointer(twin.suspects), SUSPECTS, SUSPECT), 0
    while (
        slot < SUSPECTS - 1
        and suspects[slot].aspect
        and (suspects[slot].sort != sort or suspects[slot].behind != behind)
    ):
        slot += 1
    kept = suspects[slot]
    if kept.aspect == 0 or trail[DEPTH] < kept.depth:
        kept.sort, kept.behind, kept.aspect = sort, behind, aspect
        kept.deal, kept.depth = trail[DEAL], trail[DEPTH]
        for index in range(trail[DEPTH]):
            words(twin.routes)[slot * twin.route_words + index] = trail[STEPS + index]


@helper
def _keep_shared(mine: int, true: int) -> bool:
    """Strike from the game's answer the actions that the module lacks, unless it lacks them all."""
    actions, count, kept, other, total = words(true + 8 * ACTIONS), words(true)[COUNT], 0, 0, 0.0
    weights, chance = reals(true + 8 * ACTIONS), words(true)[MOVER] == CHANCE
    for index in range(count):
        while other < words(mine)[COUNT] and words(mine)[ACTIONS + other] < actions[index]:
            other += 1
        if other < words(mine)[COUNT] and words(mine)[ACTIONS + other] == actions[index]:
            actions[kept], weights[count + kept] = actions[index], weights[count + index] if chance else 0.0
            total, kept = total + weights[count + kept], kept + 1
    for index in range(kept if chance else 0):
        weights[kept + index] = weights[count + index] / total
    words(true)[COUNT] = kept or count
    return kept > 0


@helper
def _go_on(twin: Any, target: int, true: int, flags: int) -> bool:
    """Bring the sides back in step after a disagreement, if that can be done. The game leads."""
    module, aspect = side_at(twin.module), twin.aspect
    state, true_state = target + module.offset, target + side_at(twin.game).offset
    if aspect <= OTHER_STATE and twin.resets:
        twin.resets -= 1
        if call(twin.reset, 0, true_state, 0, state, 0, 0) != OK:
            return False
        echo = call(module.step, module.context, state, abi.STAY, state, module.answer, flags)
        aspect = FAULTED if echo != OK else _aspect(twin, state, true_state, module.answer, true, flags)
        if aspect:
            twin.aspect = aspect
            suspect(twin, aspect, _sort(twin, aspect, module.answer, true), True)
    return aspect == 0 or aspect >= SOFT or (aspect == OTHER_ACTIONS and _keep_shared(module.answer, true))


@helper
def _count(twin: Any, aspect: int) -> None:
    depth, wrong = words(twin.trail)[DEPTH], aspect != 0
    twin.checked += 1
    twin.wrong += wrong
    twin.wrong_views += aspect == OTHER_VIEWS
    if depth <= words(twin.trail)[TREE]:
        twin.tree_checked += 1
        twin.tree_wrong += wrong
    counts = words(twin.by_depth + 16 * min(depth, DEPTHS - 1))
    counts[0] += 1
    counts[1] += wrong


@step_function
def twin_step(context: int, source: int, action: int, target: int, answer: int, flags: int) -> int:
    twin = twin_at(context)
    module, game = side_at(twin.module), side_at(twin.game)
    lead = side_at(twin.game if twin.game_leads else twin.module)
    follow = side_at(twin.module if twin.game_leads else twin.game)
    flags = (flags | twin.flags) & ~abi.UNSORTED
    in_step = words(source)[0]
    words(target)[0] = twin.aspect = 0
    status = call(lead.step, lead.context, source + lead.offset, action, target + lead.offset, answer, flags)
    if not in_step:
        return status
    echo = status
    if status == OK:
        before, after = source + follow.offset, target + follow.offset
        echo = call(follow.step, follow.context, before, action, after, follow.answer, flags)
    mine, true = (follow.answer, answer) if twin.game_leads else (answer, follow.answer)
    state, true_state = target + module.offset, target + game.offset
    aspect = FAULTED if echo != OK else _aspect(twin, state, true_state, mine, true, flags)
    twin.aspect = aspect
    if aspect or action != abi.STAY:
        twin.compared += 1
        if in_step == 1:
            _count(twin, aspect)
    if aspect:
        suspect(twin, aspect, _sort(twin, aspect, mine, true), in_step > 1)
    if aspect == 0 or aspect >= SOFT:
        words(target)[0] = in_step
    elif twin.onward and status == OK and in_step <= _MOST_PASSED:
        has_room = 2 * words(twin.trail)[DEPTH] < words(twin.trail)[LIMIT]
        words(target)[0] = in_step + 1 if has_room and _go_on(twin, target, answer, flags) else 0
    return status
