"""Looking for a reward before the end: in the states nearest the start, and in many random games."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from cwm.contract.abi import ACTIONS, AUDIT, EARLY, MOVER, OK, OVER, PAYOFFS, STAY
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.errors import Fault
from cwm.contract.native import call, entry, mix, reals, words
from cwm.contract.rules import Rules
from cwm.planners.playout import random_index

_MOVES = {"native": 100_000, "python": 1000}
_NEAREST_MOVES = 1000


def meets_early_reward(rules: Rules) -> bool:
    return any(map(is_paid_early, islice(_nearest(rules), _NEAREST_MOVES))) or _meets_one_at_random(rules)


def is_paid_early(cursor: Cursor) -> bool:
    """Whether rules whose rewards can be read in two ways give some here, before the end."""
    rules = cursor.rules
    with suppress(Fault):
        return bool(rules.rewards) and not cursor.over and any(rules.paid_early(cursor.state).values())
    return False


def _nearest(rules: Rules) -> Iterator[Cursor]:
    """Breadth first, which reaches the corners of a small game that random play seldom does."""
    reached = [Cursor.start(rules)]
    seen = {rules.key(reached[0].state)}
    for cursor in reached:
        with suppress(Fault):
            for action in [] if cursor.over else rules.legal_actions(cursor.state):
                yield (child := cursor.after(action))
                if (key := rules.key(child.state)) not in seen:
                    seen.add(key)
                    reached.append(child)


def _meets_one_at_random(rules: Rules) -> bool:
    engine = engine_of(rules)
    start, state = engine.rows(2)[:2]
    engine.put(rules.initial_state(), start)
    addresses = start.ctypes.data, state.ctypes.data, engine.answer.ctypes.data
    return bool(_play(engine.step, engine.context, *addresses, len(rules.players), _MOVES[engine.kind]))


@entry
def _play(step: int, context: int, start: int, state: int, answer: int, players: int, moves: int) -> int:
    source, action = start, STAY
    for dice in range(moves):
        status = call(step, context, source, action, state, answer, AUDIT | EARLY)
        if status != OK or words(answer)[MOVER] == OVER:
            source, action = start, STAY
            continue
        for seat in range(players):
            if reals(answer)[PAYOFFS + seat] != 0:
                return 1
        source, action = state, words(answer)[ACTIONS + random_index(answer, mix(dice))]
    return 0
