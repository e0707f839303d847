"""A small game as a table of CPython's answers, so that rules which cannot be compiled still run at native speed.

A count of moves and a sum of rewards would multiply the states. So they are carried beside a state's number.
"""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from cwm.contract import abi
from cwm.contract.abi import ACTIONS, CELLS, CHANCE, COUNT, HELD, MOVER, OVER, PAYOFFS, Words
from cwm.contract.engine import Engine
from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.native import call, reals, step_function, words
from cwm.contract.rules import Rules, State
from cwm.contract.statements import Statements
from cwm.contract.trail import Route
from cwm.contract.values import spread

#: The most moves in a table. One of chance counts for several, as it may stand for a row of draws.
_MOST_MOVES, _CHANCE_MOVE = 40_000, 4
#: The most statements that those moves may run, which is some ten seconds of CPython; and the moves that are counted.
_MOST_STATEMENTS, _COUNTED_MOVES = 80_000_000, 20
#: Unless its states keep recurring, a game needs to seem this much smaller.
_MARGIN, _WIDE_MARGIN = 2, 20
# The words of the context, of a state's entry and of a move's. Each entry ends with a float for each seat.
_FALLBACK, _STATES, _MOVES, _PLAYERS, _HORIZON, _REPORTS_EARLY = range(6)
_MOVER, _COUNT, _FIRST, _AT_LAST_TURN, _OWN_PAYOFFS = range(5)
_CODE, _TARGET, _ODDS, _PAID = range(4)
# The cells of a state.
_NUMBER, _PLAYED, _CARRIED = CELLS, CELLS + 1, CELLS + 2


class Table(Engine):
    """It counts as CPython's engine, whose answers it gives. A state that it lacks is left to CPython."""

    def __init__(self, rules: Rules, reason: str | None) -> None:
        super().__init__(rules, 2 + len(rules.players))
        self.reason = f"{reason}. It is small enough to run from a table of its answers"
        self._numbers: dict[Hashable, int] = {}
        self._bare: list[State] = []

    def fill(self, most_moves: float) -> bool:
        """Gives whether all of the game fits, and has no fault."""
        rules, states, moves = self.rules, list[list[Any]](), list[list[Any]]()
        for deal in rules.initial_states():
            self._enter(deal)
        work = 0
        for state in self._bare:
            if over := rules.is_terminal(state):
                mover, actions = OVER, []
            else:
                mover, actions = rules.current_player(state), rules.moves(state)
            work += len(actions) * (_CHANCE_MOVE if mover == CHANCE else 1)
            if work > most_moves:
                return False
            if mover >= 0:
                rules.audit(state)
            paid = rules.returns(state) if over else rules.paid_early(state)
            seat = rules.players.index(mover) if mover >= 0 else mover
            at_last_turn = self._enter(rules.at_last_turn(state))[0] if mover >= 0 and rules.horizon else 0
            states.append([seat, len(actions), len(moves), at_last_turn, *_bits(*paid.values())])
            odds = rules.chance_weights(state) if mover == CHANCE else [0.0] * len(actions)
            for action, chance in zip(actions, odds, strict=True):
                number, _, *carried = self._enter(rules.apply_action(state, action))
                moves.append([self.code(action), number, *_bits(chance), *carried])
        self._tables = np.array(states, np.int64), np.array(moves, np.int64)
        horizon = rules.horizon.moves if rules.horizon else 0
        addresses = (table.ctypes.data for table in self._tables)
        self._context = np.array(
            [self.fallback, *addresses, len(rules.players), horizon, rules.reports_early]
        )
        self.step, self.context = _step.address, self._context.ctypes.data
        return True

    def put(self, state: State, row: Words) -> None:
        bare, played, carried = self.rules.unwound(state)
        if (number := self._numbers.get(self.rules.identity(bare))) is None:
            super().put(state, row)
        else:
            row[: _CARRIED + len(carried)] = [0, 0, 2 + len(carried), number, played, *_bits(*carried)]

    def _enter(self, state: State) -> list[int]:
        bare, played, carried = self.rules.unwound(state)
        if (number := self._numbers.setdefault(self.rules.identity(bare), len(self._bare))) == len(
            self._bare
        ):
            self._bare.append(bare)
        return [number, played, *_bits(*carried)]


def tabulated(rules: Rules, reason: str | None) -> Table | None:
    """A table of the whole game, if it is small enough. `reason` is why the rules were not compiled."""
    with suppress(Fault):
        most_moves = _affordable_moves(rules)
        if _seems_small(rules, most_moves) and not _is_a_large_tree(rules, most_moves):
            table = Table(rules, reason)
            return table if table.fill(most_moves) else None
    return None


def _affordable_moves(rules: Rules) -> float:
    """Fewer where a move is dear, as in a class on which every action has to be tried."""
    made = [move for game in facts_of(rules).samples for move in zip(game.turns, game.actions, strict=True)]
    moves, statements = spread(made, rules.trail.affordable(_COUNTED_MOVES)), Statements()
    with statements.counted():
        for state, action in moves:
            rules.apply_action(state, action)
    a_move = max(statements.run.total(), 1) / max(len(moves), 1)
    return min(rules.trail.affordable(_MOST_MOVES), _MOST_STATEMENTS / a_move)


def _seems_small(rules: Rules, most_moves: float) -> bool:
    """By Chao's (1984) estimate of the number of states, from how often the sample games meet each.

    That is a lower bound, and far too low where most of the states were met only once.
    """
    met = [state for sample in facts_of(rules).samples for state in sample.turns]
    turns = [state for state in met if rules.current_player(state) != CHANCE]
    visits = Counter(Counter(rules.identity(rules.unwound(state).state) for state in turns).values())
    states = visits.total() + visits[1] * (visits[1] - 1) / (2 * visits[2] + 2)
    moves = sum(len(rules.legal_actions(state)) for state in met)
    margin = _MARGIN if visits[1] < len(turns) / 2 else _WIDE_MARGIN
    return 0 < states * moves * margin <= most_moves * len(turns)


def _is_a_large_tree(rules: Rules, most_moves: float) -> bool:
    """Where states keep a log, no two ways lead to one, and Knuth's (1975) estimate of the moves is the better."""
    samples, ways = facts_of(rules).samples, dict[Hashable, Route]()
    for cursor in (cursor for sample in samples for cursor in sample.cursors(rules)):
        if ways.setdefault(rules.identity(rules.unwound(cursor.state).state), cursor.route) != cursor.route:
            return False
    widths = ((len(rules.moves(state)) for state in sample.turns) for sample in samples)
    return sum(sum(accumulate(each, mul)) for each in widths) > most_moves * len(samples)


def _bits(*numbers: float) -> list[int]:
    return list(np.array(numbers, np.float64).view(np.int64).tolist())


@step_function
def _step(context: int, source: int, action: int, target: int, answer: int, flags: int) -> int:
    table, old, new = words(context), words(source), words(target)
    if old[HELD]:
        return call(table[_FALLBACK], 0, source, action, target, answer, flags)
    players = table[_PLAYERS]
    state_size, size = 8 * (_OWN_PAYOFFS + players), 8 * (_PAID + players)
    for word in range(_CARRIED + players):
        new[word] = old[word]
    entry = table[_STATES] + state_size * new[_NUMBER]
    if action != abi.STAY:
        move = table[_MOVES] + size * words(entry)[_FIRST]
        end = move + size * words(entry)[_COUNT]
        while move < end and words(move)[_CODE] != action:
            move += size
        if move == end:
            return abi.FAULT
        new[_PLAYED] += table[_HORIZON] > 0 and words(entry)[_MOVER] != CHANCE
        new[_NUMBER] = words(move)[_TARGET]
        for seat in range(players):
            reals(target)[_CARRIED + seat] += reals(move)[_PAID + seat]
        entry = table[_STATES] + state_size * new[_NUMBER]
        if words(entry)[_MOVER] >= 0 and new[_PLAYED] == table[_HORIZON] - 1:
            new[_NUMBER] = words(entry)[_AT_LAST_TURN]
            entry = table[_STATES] + state_size * new[_NUMBER]
    mover, count = words(entry)[_MOVER], words(entry)[_COUNT]
    if mover == OVER or flags & abi.AUDIT:
        is_told = mover == OVER or table[_REPORTS_EARLY] or (flags & abi.EARLY and mover != CHANCE)
        for seat in range(players):
            paid = reals(target)[_CARRIED + seat] + reals(entry)[_OWN_PAYOFFS + seat]
            reals(answer)[PAYOFFS + seat] = paid if is_told else 0.0
    for index in range(count):
        move = table[_MOVES] + size * (words(entry)[_FIRST] + index)
        words(answer)[ACTIONS + index] = words(move)[_CODE]
        words(answer)[ACTIONS + count + index] = words(move)[_ODDS]
    words(answer)[MOVER], words(answer)[COUNT], words(answer)[abi.VIEW_COUNT] = mover, count, 0
    return abi.OK
