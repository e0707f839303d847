"""Games steered toward what has hardly been seen, with no knowledge of any game.

Each position has features: the branches of either side's code that it ran, the action played, the cells that
changed, how many of a value are left, the number of actions, and at the end the length and the result. An archive keeps
one route to each feature. A game starts from part of the route to a rare one, and goes on in a random style. This is
Go-Explore (Ecoffet and others, 2021) with the branch feedback of a fuzzer.

Some games hold on to a branch that can last but seldom does, such as that for a right to castle: they take back the
moves that lose it.
"""

from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from cwm.checks.purity import watched
from cwm.compare.twin import Twin
from cwm.compare.twin_step import side_at, twin_at
from cwm.contract.abi import ACTIONS, CELLS, COUNT, LENGTH, MOVER, OK, OVER, PAYOFFS, STAY, Words
from cwm.contract.facts import facts_of
from cwm.contract.native import below, call, entry, helper, mix, octets, reals, words
from cwm.contract.trail import DEAL, DEPTH, STEPS, TREE, Route
from cwm.pairing.pair import Pair
from cwm.planners.playout import move, play_out, random_index
from cwm.running.evidence import Result

_STATE_FEATURES = 1 << 13
#: The most actions that are tried at a position, to find one that does not end the game.
_OPTIONS = 16
#: A game that holds on to a branch takes its moves back once so many have gone by without it, so many times running.
_SLACK, _RETREATS = 2, 12
#: With so many retreats left, it gives up the latest position that had the branch for the one before.
_FALLBACK = 8
# The fields of an archive row: the games and the moves that met its feature, the moves that met it again at once, the
# latest game and depth that met it, and a route. Rows for branches come after those for states.
_HITS, _MOVES, _LASTED, _GAME, _MET, _DEAL, _DEPTH, _STEPS = range(8)


class Hunted(Struct):
    """What a job of the hunt came to."""

    games: int
    checked: int
    wrong: int


@watched
def steer(pair: Pair, games: int, moves: int, horizon: int, seed: int, leads: list[Route]) -> Result[Hunted]:
    """Play from a fresh archive, after following some routes. No game starts once so many moves have been made.

    Steering may keep a sound game going for ever, so it stops at the horizon. Random play then ends the game,
    unless the horizon is meant to cut games short.
    """
    twin = Twin(pair, onward=True, resets=20_000)
    arrays = [array for loaded in reversed(pair.sides) for array in loaded.branches()]
    probes = np.array(
        [array.ctypes.data + index for array in arrays for index in range(len(array))], np.int64
    )
    before = np.concatenate([np.zeros(0, np.uint8), *arrays])
    for array in arrays:
        array[:] = 0
    archive = np.zeros((_STATE_FEATURES + len(probes), _STEPS + horizon), np.int64)
    scripts = np.zeros((len(leads), _STEPS + horizon), np.int64)
    for script, (deal, steps) in zip(scripts, leads, strict=True):
        script[_DEAL : _STEPS + len(steps[:horizon])] = deal, len(steps[:horizon]), *steps[:horizon]
    deals, played = twin.deals, np.zeros(1, np.int64)
    status = _explore(
        twin.step,
        twin.context,
        deals.ctypes.data,
        len(deals),
        twin.rows(4).ctypes.data,
        deals.strides[0],
        twin.answer.ctypes.data,
        probes,
        archive.ctypes.data,
        scripts.ctypes.data,
        len(scripts),
        horizon,
        horizon > max(len(sample.actions) for sample in facts_of(pair.game).samples),
        games,
        moves,
        seed,
        played,
    )
    ran = before | (archive[_STATE_FEATURES:, _MOVES] > 0)
    for array in arrays:
        array |= ran[: len(array)]
        ran = ran[len(array) :]
    hunted = Hunted(int(played[0]), int(twin.record["checked"]), int(twin.record["wrong"]))
    return Result(hunted, twin.witnesses(status))


@helper
def _hit(archive: int, width: int, known: Words, feature: int, trail: Any, roll: int) -> None:
    """Count a feature once in the game of this roll, and make this its route if it is shorter, or by chance.

    `known` is a count and that many features.
    """
    row = words(archive + 8 * width * feature)
    row[_MOVES] += 1
    since, row[_MET] = trail[DEPTH] - row[_MET], trail[DEPTH]
    if row[_GAME] == roll:
        row[_LASTED] += 0 < since <= _SLACK
        return
    row[_HITS], row[_GAME] = row[_HITS] + 1, roll
    if row[_HITS] == 1:
        known[0] += 1
        known[known[0]] = feature
    if trail[DEPTH] < row[_DEPTH] or below(mix(roll ^ feature), row[_HITS] // 4 + 1) == 0:
        row[_DEAL], row[_DEPTH] = trail[DEAL], trail[DEPTH]
        for index in range(trail[DEPTH]):
            row[_STEPS + index] = trail[STEPS + index]


@helper
def _feature(sort: int, first: int, second: int) -> int:
    return below(mix(mix(mix(sort) ^ first) ^ second), _STATE_FEATURES)


@helper
def _played(action: int) -> int:
    return _feature(-7, action, 0)


@helper
def _features(old: Any, new: Any, answer: int, trail: Any, found: Words) -> int:
    """List the features of a move that are not branches, and give their number."""
    if words(answer)[MOVER] == OVER:
        found[0] = _feature(-1, trail[DEPTH], int(np.sign(reals(answer)[PAYOFFS])))
        found[1] = _feature(-2, words(answer)[PAYOFFS], trail[STEPS + trail[DEPTH] - 1])
    else:
        found[0] = _feature(-3, words(answer)[COUNT], words(answer)[MOVER])
        found[1] = _feature(-4, trail[DEPTH], words(answer)[COUNT])
    found[2] = _played(trail[STEPS + trail[DEPTH] - 1])
    count, end = 3, CELLS + min(old[LENGTH], new[LENGTH])
    for cell in range(CELLS, end):
        if old[cell] != new[cell] and count + 3 <= len(found):
            left = alike = 0
            for other in range(CELLS, end):
                left += new[other] == old[cell]
                alike += new[other] == new[cell]
            found[count] = _feature(cell, old[cell], new[cell])
            found[count + 1] = _feature(-5, old[cell], left)
            found[count + 2] = _feature(-6, new[cell], alike)
            count += 3
    return count


@helper
def _rare(archive: int, width: int, known: Words, dice: int) -> int:
    """The address of the row of the least often hit among a few random features."""
    best = 0
    for _ in range(1 << below(mix(~dice), 8)):
        dice = mix(dice)
        row = archive + 8 * width * known[1 + below(dice, known[0])]
        if best == 0 or words(row)[_HITS] < words(best)[_HITS]:
            best = row
    return best


@helper
def _fleeting(archive: int, width: int, branches: Words, dice: int) -> int:
    """The address of the row with the fewest moves, among some random branches that do last. 0 if none does."""
    best = 0
    for _ in range(min(branches[0], 64)):
        dice = mix(dice)
        row = archive + 8 * width * branches[1 + below(dice, branches[0])]
        lasts = words(row)[_LASTED] > words(row)[_HITS]
        if lasts and (best == 0 or words(row)[_MOVES] < words(best)[_MOVES]):
            best = row
    return best


@helper
def _one_in(count: int, roll: int, question: int) -> int:
    """1 with a chance of one in `count`, independently for each question about a roll."""
    return int(below(mix(roll + question), count) == 0)


@helper
def _index_of(answer: int, action: int) -> int:
    """-1 if it is not legal."""
    for index in range(words(answer)[COUNT]):
        if words(answer)[ACTIONS + index] == action:
            return index
    return -1


@helper
def _least_played(answer: int, archive: int, width: int, dice: int) -> int:
    """The index of an action that was played least. So one that is seldom legal is played as soon as it is."""
    count, best, fewest = words(answer)[COUNT], 0, 1 << 62
    for turn in range(min(count, 256)):
        index = (below(dice, count) + turn) % count
        moves = words(archive + 8 * width * _played(words(answer)[ACTIONS + index]))[_MOVES]
        if moves < fewest:
            best, fewest = index, moves
    return best


@helper
def _favourite(answer: int, taste: int, tries: int, dice: int) -> int:
    """The index of the action that a taste likes best, among some random ones."""
    actions, best = words(answer + 8 * ACTIONS), random_index(answer, dice)
    for _ in range(tries):
        dice = mix(dice)
        other = below(dice, words(answer)[COUNT])
        if mix(taste ^ actions[other]) > mix(taste ^ actions[best]):
            best = other
    return best


class _Style(NamedTuple):
    """How one game is played. Its script is followed up to `cut`, and again from `resume`."""

    cut: int
    resume: int
    #: The probe that it holds on to, or -1: it stays among the positions where that branch runs.
    held: int
    #: Off the script it takes the action that was played least, or else a favourite among so many more.
    curious: int
    tries: int
    #: Whether it tries further actions until one does not end the game.
    prolongs: int
    roll: int


@helper
def _style(script: Words, held: int, is_lead: bool, few_games: bool, roll: int) -> _Style:
    cut, odds = script[_DEPTH], 1 if few_games else 4
    if not is_lead and held < 0:
        cut -= below(mix(roll), 1 + (cut >> below(mix(roll + 3), 4) * 2))
    resume = cut + 1 + _one_in(2, roll, 6) if _one_in(2, roll, 7) else script[_DEPTH]
    tries = (0, 0, 3, 12)[below(mix(roll + 8), 4)]
    return _Style(cut, resume, held, _one_in(odds, roll, 12), tries, _one_in(2, roll, 9), roll)


@helper
def _choose(style: _Style, script: Words, depth: int, answer: int, archive: int, dice: int) -> int:
    """The index of the action to try first."""
    scripted = depth < style.cut or style.resume <= depth < script[_DEPTH]
    index = _index_of(answer, script[_STEPS + depth]) if scripted else -1
    if index >= 0:
        return index
    if style.curious:
        return _least_played(answer, archive, len(script), dice)
    taste = style.roll ^ words(answer)[MOVER] * _one_in(2, style.roll, 10)
    return _favourite(answer, taste, style.tries, dice)


@entry
def _explore(
    step: int,
    context: int,
    deals: int,
    deal_count: int,
    states: int,
    stride: int,
    answer: int,
    probes: Words,
    archive: int,
    leads: int,
    lead_count: int,
    horizon: int,
    finish: int,
    games: int,
    moves: int,
    dice: int,
    played: Words,
) -> int:
    """`archive` and `leads` are rows with room for `horizon` steps, and `states` for four. `played` counts games."""
    twin, width = twin_at(context), _STEPS + horizon
    trail, board = words(twin.trail), side_at(twin.game).offset
    known, branches = np.zeros(_STATE_FEATURES + 1, np.int64), np.zeros(len(probes) + 1, np.int64)
    script, options, found = np.zeros(width, np.int64), np.zeros(_OPTIONS, np.int64), np.zeros(32, np.int64)
    trail[TREE] = -1
    for game in range(games):
        if twin.checked >= moves:
            break
        played[0] += 1
        dice, is_lead = mix(dice), game < lead_count
        roll, row, held = mix(~dice), leads + 8 * width * game if is_lead else 0, -1
        if not is_lead and known[0] and _one_in(8, roll, 1) == 0:
            if below(mix(roll + 11), 8) < (1 if finish else 5):  # few games leave less to luck
                row = _fleeting(archive, width, branches, dice)
            if row:
                held = (row - archive) // (8 * width) - _STATE_FEATURES
                words(row)[_MOVES] += horizon // 2  # so that one which cannot be held gives way to others
            else:
                row = _rare(archive, width, branches if branches[0] and _one_in(2, roll, 2) else known, dice)
        script[_DEAL], script[_DEPTH] = below(dice, deal_count), 0
        for index in range(_DEAL, _STEPS + words(row)[_DEPTH] if row else 0):
            script[index] = words(row)[index]
        style = _style(script, held, is_lead, not finish, roll)
        if not is_lead and style.held < 0 and _one_in(16, roll, 5):
            script[_DEAL] = below(mix(roll + 4), deal_count)

        # The latest two states in which the held branch ran.
        anchor = anchor_depth = former = former_depth = retreats = 0
        here = states
        trail[DEAL], trail[DEPTH] = script[_DEAL], 0
        status = call(step, context, deals + trail[DEAL] * stride, STAY, here, answer, 0)
        for _ in range(horizon):
            adrift = words(answer)[MOVER] == OVER or trail[DEPTH] >= anchor_depth + _SLACK
            if retreats and adrift and status == OK:
                if retreats == _FALLBACK and former:
                    anchor, anchor_depth = former, former_depth
                here, trail[DEPTH], retreats = anchor, anchor_depth, retreats - 1
                status = call(step, context, here, STAY, here, answer, 0)
                octets(probes[style.held])[0] = 0
            if status != OK or not words(here)[0] or words(answer)[MOVER] == OVER:
                break
            depth, count, dice = trail[DEPTH], words(answer)[COUNT], mix(dice)
            first = _choose(style, script, depth, answer, archive, ~dice)
            tried = min(count, _OPTIONS) if style.prolongs and depth >= style.cut else 1
            for index in range(tried):
                options[index] = words(answer)[ACTIONS + (first + index) % count]
            there, holds = states, False
            while there in (here, anchor, former):
                there += stride
            for option in range(tried):
                trail[DEPTH] = depth
                status = move(step, context, here, options[option], there, answer, twin.trail)
                if status != OK or not words(there)[0]:
                    break
                holds = style.held >= 0 and octets(probes[style.held])[0] != 0
                for index in range(len(probes)):
                    if octets(probes[index])[0]:
                        octets(probes[index])[0] = 0
                        _hit(archive, width, branches, _STATE_FEATURES + index, trail, roll)
                listed = _features(words(here + board), words(there + board), answer, trail, found)
                for index in range(listed):
                    _hit(archive, width, known, found[index], trail, roll)
                if words(answer)[MOVER] != OVER:
                    break
            here = there
            if holds and depth + 1 >= style.cut and words(answer)[MOVER] != OVER:
                former, former_depth = anchor, anchor_depth
                anchor, anchor_depth, retreats = here, depth + 1, _RETREATS
        if finish and status == OK and words(here)[0]:
            status = play_out(step, context, here, here, answer, twin.trail, dice)
        for index in range(len(probes)):  # or the next game's first move would pass for a route to them
            words(archive + 8 * width * (_STATE_FEATURES + index))[_MOVES] += octets(probes[index])[0]
            octets(probes[index])[0] = 0
        if status != OK and not (twin.alone and twin.aspect):
            return status
    return OK
