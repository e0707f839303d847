"""Games steered toward what has hardly been seen, with no knowledge of any game.

Each position has features: the branches of either side's code that it ran, the cells that changed, how many
of a value are left, the number of actions, and at the end the length and the result. An archive keeps one
path to each feature. A game starts from part of the path to a rare one, and goes on in a random style. This is
Go-Explore (Ecoffet and others, 2021) with the branch feedback of a fuzzer.
"""

from typing import Any

import numpy as np

from cwm.checks.bench import Bench
from cwm.checks.gate import settle
from cwm.checks.twin_step import side_at, twin_at
from cwm.contract.abi import ACTIONS, CELLS, CHANCE, COUNT, LENGTH, MOVER, OK, OVER, PAYOFFS, STAY, Words
from cwm.contract.native import below, call, entry, helper, mix, octets, reals, words
from cwm.contract.trail import DEAL, DEPTH, STEPS, TREE, Path
from cwm.planners.playout import move, play_out, random_index

_STATE_FEATURES = 1 << 13
# The fields of an archive row, which the steps follow. Rows for branches come after those for states.
_HITS, _DEAL, _DEPTH, _STEPS = range(4)


def steered_games(bench: Bench, games: int, horizon: int, seed: int, leads: list[Path]) -> tuple[int, int]:
    """Play from a fresh archive, after following some paths. Gives the positions compared, and wrong.

    Past the horizon play is random, since steering may keep a sound game going for ever.
    """
    twin, pair = bench.twin(), bench.ready
    arrays = [
        array for loaded in dict.fromkeys((pair.loaded_module, pair.loaded_game)) for array in loaded.probes()
    ]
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
    deals = twin.deals
    status = _explore(
        twin.step,
        twin.context,
        deals.ctypes.data,
        len(deals),
        twin.rows(2).ctypes.data,
        deals.strides[0],
        twin.answer.ctypes.data,
        probes,
        archive.reshape(-1),
        scripts.reshape(-1),
        horizon,
        games,
        seed,
    )
    ran = before | (archive[_STATE_FEATURES:, _HITS] > 0)
    for array in arrays:
        array |= ran[: len(array)]
        ran = ran[len(array) :]
    settle(bench, twin, status)
    return int(twin.record["checked"]), int(twin.record["wrong"])


@helper
def _hit(archive: Any, known: list[int], feature: int, trail: Any, dice: int) -> None:
    """Count a feature, and now and then make this the path to it."""
    row = archive[feature]
    row[_HITS] += 1
    if row[_HITS] == 1:
        known.append(feature)
    if below(dice, row[_HITS] // 4 + 1) == 0:
        row[_DEAL], row[_DEPTH] = trail[DEAL], trail[DEPTH]
        for index in range(trail[DEPTH]):
            row[_STEPS + index] = trail[STEPS + index]


@helper
def _feature(sort: int, first: int, second: int) -> int:
    return below(mix(mix(mix(sort) ^ first) ^ second), _STATE_FEATURES)


@helper
def _observe(
    archive: Any,
    known: list[int],
    branches: list[int],
    probes: Words,
    old: Any,
    new: Any,
    answer: int,
    trail: Any,
    dice: int,
) -> None:
    for index in range(len(probes)):
        if octets(probes[index])[0]:
            octets(probes[index])[0] = 0
            _hit(archive, branches, _STATE_FEATURES + index, trail, dice)
    if words(answer)[MOVER] == OVER:
        _hit(archive, known, _feature(0, trail[DEPTH], int(np.sign(reals(answer)[PAYOFFS]))), trail, dice)
        _hit(
            archive, known, _feature(1, words(answer)[PAYOFFS], trail[STEPS + trail[DEPTH] - 1]), trail, dice
        )
    else:
        _hit(archive, known, _feature(2, words(answer)[COUNT], words(answer)[MOVER]), trail, dice)
    length = min(old[LENGTH], new[LENGTH])
    for cell in range(CELLS, CELLS + length if words(answer)[MOVER] != CHANCE else CELLS):
        if old[cell] != new[cell]:
            left = alike = 0
            for other in range(CELLS, CELLS + length):
                left += new[other] == old[cell]
                alike += new[other] == new[cell]
            _hit(archive, known, _feature(3 + cell, old[cell], new[cell]), trail, dice)
            _hit(archive, known, _feature(3, old[cell], left), trail, dice)
            _hit(archive, known, _feature(4, new[cell], alike), trail, dice)


@helper
def _rare(archive: Any, features: list[int], dice: int) -> int:
    """The least often hit of a few random features."""
    best = features[below(dice, len(features))]
    for _ in range(1 << below(mix(~dice), 7)):
        dice = mix(dice)
        other = features[below(dice, len(features))]
        if archive[other, _HITS] < archive[best, _HITS]:
            best = other
    return best


@helper
def _choose(answer: int, wish: int, taste: int, tries: int, dice: int) -> int:
    """The index of the wished action if it is legal, else of the favourite among some random ones."""
    actions = words(answer + 8 * ACTIONS)
    for index in range(words(answer)[COUNT] if wish != STAY else 0):
        if actions[index] == wish:
            return index
    best = random_index(answer, dice)
    for _ in range(tries):
        dice = mix(dice)
        other = below(dice, words(answer)[COUNT])
        if mix(taste ^ actions[other]) > mix(taste ^ actions[best]):
            best = other
    return best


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
    flat_archive: Words,
    flat_leads: Words,
    horizon: int,
    games: int,
    dice: int,
) -> int:
    twin = twin_at(context)
    trail, board = words(twin.trail), side_at(twin.game).offset
    archive, leads = flat_archive.reshape(-1, _STEPS + horizon), flat_leads.reshape(-1, _STEPS + horizon)
    known, branches = [0][:0], [0][:0]
    script, options = np.zeros(_STEPS + horizon, np.int64), [0][:0]
    trail[TREE] = -1
    for game in range(games):
        # A script to follow, with one stretch left out, and a style for wherever it says nothing.
        dice = mix(dice)
        roll = mix(~dice)
        script[_DEAL], script[_DEPTH] = below(dice, deal_count), 0
        if game < len(leads):
            script[:] = leads[game]
        elif known and roll & 7:
            script[:] = archive[_rare(archive, branches if branches and roll & 8 else known, dice)]
        dice = mix(dice)
        cut = script[_DEPTH] - below(dice, 1 + (script[_DEPTH] >> (roll >> 4 & 3) * 2)) * (game >= len(leads))
        resume = cut + 1 + (roll >> 6 & 1) if roll & 128 else horizon
        tries = (0, 0, 3, 12)[roll >> 8 & 3]
        prolong = roll & 1024 != 0
        if roll >> 11 & 15 == 0 and game >= len(leads):
            script[_DEAL] = below(mix(dice), deal_count)

        here, there = states, states + stride
        trail[DEAL], trail[DEPTH] = script[_DEAL], 0
        status = call(step, context, deals + trail[DEAL] * stride, STAY, here, answer, 0)
        while status == OK and words(here)[0] and words(answer)[MOVER] != OVER and trail[DEPTH] < horizon:
            depth, dice = trail[DEPTH], mix(dice)
            scripted = depth < cut or resume <= depth < script[_DEPTH]
            taste = roll ^ words(answer)[MOVER] * (roll >> 15 & 1)
            first = _choose(answer, script[_STEPS + depth] if scripted else STAY, taste, tries, ~dice)
            # To prolong a game, try other actions until one does not end it.
            options.clear()
            for index in range(words(answer)[COUNT] if prolong and depth >= cut else 1):
                options.append(words(answer)[ACTIONS + (first + index) % words(answer)[COUNT]])
            for action in options:
                trail[DEPTH] = depth
                status = move(step, context, here, action, there, answer, twin.trail)
                if status != OK or not words(there)[0]:
                    break
                _observe(
                    archive,
                    known,
                    branches,
                    probes,
                    words(here + board),
                    words(there + board),
                    answer,
                    trail,
                    dice,
                )
                if words(answer)[MOVER] != OVER:
                    break
            here, there = there, here
        if status == OK and words(here)[0]:
            status = play_out(step, context, here, here, answer, twin.trail, dice)
        if status != OK and not (twin.solo and twin.aspect):
            return status
    return OK
