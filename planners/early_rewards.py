"""Looking for a reward before the end, in many more games than CPython could play."""

from cwm.contract.abi import ACTIONS, AUDIT, EARLY, MOVER, OK, OVER, PAYOFFS, STAY
from cwm.contract.engine import engine_of
from cwm.contract.native import call, entry, mix, reals, words
from cwm.contract.rules import Rules
from cwm.planners.playout import random_index

_MOVES = {"native": 100_000, "python": 1000}


def meets_early_reward(rules: Rules) -> bool:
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
