"""A game's limit on moves, which a module may lack or have another value for."""

import ast
from contextlib import suppress
from random import Random
from typing import NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.rules import CHANCE, OVER
from cwm.explain.lines import statements
from cwm.explain.trials import TURN, Stop, Trial, Trials

#: The games that are made to last, how many must end at the same count, and the tries at each move to go on.
_GAMES, _AT_THE_LIMIT, _TRIES = 6, 3, 4
#: In seconds: the work of playing them.
_PLAYING = 1.0


class Limit(NamedTuple):
    moves: int
    #: The count at which the module ends every game, if that is sooner.
    own: int | None
    counts_chance: bool


def limit_behind(trials: Trials, call: Trial) -> Limit | None:
    """The limit, if a call ends a game, or fails to, at a count that the long games all share.

    Those games are added to the trials.
    """
    pair, meter = trials.pair, trials.meter
    if call.method not in TURN or isinstance(call.answer, str) or not call.expected or pair.source.records:
        return None
    ends_early = call.answer[()] == OVER
    if not ends_early and call.expected[()] != OVER:
        return None
    ends, most = list[list[int]](), int(_PLAYING / (_GAMES * 3 * meter.step))
    for seed in range(_GAMES):
        movers, end = _lasting(pair.starts(seed % len(pair.deals))[1], Random(seed), most)
        meter.count(3 * len(movers))
        if end is None:
            return None
        trials.add(end.route)
        ends.append(movers)
    for counts_chance in (True, False):
        lengths = [sum(counts_chance or mover != CHANCE for mover in movers) for movers in ends]
        moves, here = max(lengths), _count(call.stop, counts_chance=counts_chance)
        if lengths.count(moves) < _AT_THE_LIMIT:
            continue
        going_on = (one for one in trials if one.method == call.method and one.answer != {(): OVER})
        furthest = max((_count(one.stop, counts_chance=counts_chance) for one in going_on), default=0)
        if ends_early and furthest < here < moves:
            return Limit(moves, here, counts_chance)
        wrong = (one for one in trials if one.is_like(call))
        if not ends_early and all(_count(one.stop, counts_chance=counts_chance) == moves for one in wrong):
            return Limit(moves, None, counts_chance)
    return None


def home_of_limit(trials: Trials, call: Trial) -> list[int]:
    """Where a missing limit belongs: the tests that a wrong call passes, at which the module ends other games."""
    asked = [one for one in trials if one.method == call.method]
    ended, went_on = (
        {line for one in asked if (one.answer == {(): OVER}) == is_over for line in one.lines}
        for is_over in (True, False)
    )
    tests = (one for one in statements(trials.script.tree) if isinstance(one, ast.If))
    return [one.lineno for one in tests if one.lineno in call.lines and one.body[0].lineno in ended - went_on]


def _lasting(cursor: Cursor, dice: Random, most: int) -> tuple[list[int], Cursor | None]:
    """A random game that puts off its end: who made each move, and the end if it came."""
    movers = list[int]()
    with suppress(Fault):
        while not cursor.visit().over:
            if len(movers) >= min(most, cursor.rules.trail.limit):
                return movers, None
            movers.append(cursor.mover)
            for _ in range(_TRIES):
                if not (after := cursor.visit().after(cursor.rules.random_action(cursor.state, dice))).over:
                    break
            cursor = after
        return movers, cursor
    return movers, None


def _count(stop: Stop, *, counts_chance: bool) -> int:
    """The moves that lead to a position."""
    if counts_chance:
        return stop.position.truth.depth
    moves = 0
    while stop.before:
        stop = stop.before
        moves += stop.position.truth.mover != CHANCE
    return moves
