"""A step that calls an interpreted module's functions directly, for a planner's search.

It takes only answers that are plainly right. At anything else it stops, and the same search is done again on the
engine, which asks carefully and says what is wrong. So the moves are the same, and only the speed differs.
The tree's states are watched for changes. A rollout's are not, since nothing reads them again.
"""

from array import array
from collections import Counter
from collections.abc import Callable
from marshal import dumps
from typing import Any

import numpy as np

from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.rules import CHANCE, OVER, Action, Bare, Rules, State, code, text_of
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import CALLER, CALLS, DEPTH, FUNCTION, FUNCTIONS, STEPS
from cwm.planners.playout import DICE, ENDLESS, LEAP

#: A version of `marshal` whose bytes depend only on the values.
_BY_VALUE = 2
#: What shows whether a state has changed since.
_Seal = bytes | Snapshot
#: Chance's codes in order, each with its weight.
_Odds = dict[int, float]
#: The most lists of chance's actions whose odds are kept.
_KEPT_ODDS = 4096


class NotPlain(Exception):
    """An answer needs a closer look."""


class _Codes(dict[Action, int]):
    """The code of each action that has been listed, and in `actions` the way back."""

    def __init__(self, bare: Bare) -> None:
        self._bare, self.actions = bare, dict[int, Action]()
        #: Whether they are their own codes, so that they sort without a key.
        self.are_ints = True

    def __missing__(self, action: Action) -> int:
        if type(action) is not self._bare.action_type and not isinstance(action, tuple):
            raise NotPlain
        word = self[action] = code(action)
        self.are_ints &= type(action) is int
        if self.actions.setdefault(word, action) != action or abs(word) >= 2**62:
            raise NotPlain
        return word


class Direct:
    """Stands in for the engine of some rules during one search."""

    def __init__(self, rules: Rules, bare: Bare) -> None:
        self.rules, self.context, self.answer = rules, 0, np.empty(abi.ANSWER_WORDS, np.int64)
        self._words = self.answer.data.cast("B").cast("q")
        self._bare, self._codes = bare, _Codes(bare)
        self._seats = {player: seat for seat, player in enumerate(rules.players)} | {OVER: OVER}
        self._seats |= {CHANCE: CHANCE} if rules.has_chance else {}
        self._functions = [
            FUNCTIONS.index(rules.function_name(name))
            for name in ("apply_action", "is_terminal", "legal_actions")
        ]
        self._paying = FUNCTIONS.index(rules.function_name("returns"))
        #: By a row's address: the module's own state, and its seal when it was made.
        self._held: dict[int, tuple[Any, _Seal]] = {}
        self._uniform_odds: dict[tuple[Action, ...], _Odds] = {}
        self._payoffs: dict[bytes | None, array[int]] = {}
        self._is_marshalled = True
        self._error: BaseException = NotPlain()
        self._callbacks = [abi.Step(self._guarded(each)) for each in (self._step, self._leap)]
        self.step, self.leap = map(abi.address_of, self._callbacks)

    def rows(self, count: int) -> Words:
        return np.empty((count, 1), np.int64)

    def put(self, state: State, row: Words) -> None:
        own = self._bare.own(state)
        self._held[row.ctypes.data] = own, self._seal(own)

    def action(self, word: int) -> Action:
        action = self._codes.actions[word]
        return text_of(action) if isinstance(action, tuple) else action

    def error(self) -> BaseException:
        return self._error

    def _guarded(self, method: Callable[[int, int, int], int]) -> Callable[..., int]:
        view, side = self.rules.trail.view, self.rules.side

        def step(_context: int, source: int, action: int, target: int, _answer: int, _flags: int) -> int:
            view[CALLS] += 1
            view[CALLER] = side
            try:
                return method(source, action, target)
            except BaseException as error:  # nothing can be raised through native code
                self._error = error if isinstance(error, KeyboardInterrupt) and not side else NotPlain()
                return abi.FAULT
            finally:
                view[CALLER] = 0

        return step

    def _step(self, source: int, action: int, target: int) -> int:
        bare, view, told = self._bare, self.rules.trail.view, self._words
        (moving, asking, listing), (state, seal) = self._functions, self._held[source]
        if action != abi.STAY:
            view[FUNCTION] = moving
            earlier, state = state, bare.apply_action(state, self._codes.actions[action])
            _require_unchanged(earlier, seal)
            if type(state) is not type(earlier):
                raise NotPlain
            seal = self._seal(state)
        self._held[target] = state, seal
        view[FUNCTION] = asking
        if type(mover := bare.mover(state)) is not int:
            raise NotPlain
        told[abi.MOVER], view[FUNCTION] = self._seats[mover], listing
        if mover == OVER:
            self._describe_end(state)
            _require_unchanged(state, seal)
            return abi.OK
        if mover == CHANCE:
            odds = self._odds(state)
            words = array("q", odds) + array("q", array("d", odds.values()).tobytes())
        elif type(listed := bare.legal_actions(state)) is list and listed:
            words = array("q", sorted(map(self._codes.__getitem__, listed)))
        else:
            raise NotPlain
        told[abi.COUNT] = len(odds if mover == CHANCE else words)
        told[abi.ACTIONS : abi.ACTIONS + len(words)] = words
        return abi.OK

    def _leap(self, source: int, _action: int, target: int) -> int:
        """Random moves, chosen as `random_index` would. It is the hot loop, and local names are the quickest."""
        apply_action, mover_of, legal_actions = self._bare[:3]
        trail, told, code_of, seats = self.rules.trail, self._words, self._codes.__getitem__, self._seats
        view, (moving, asking, listing), (start, seal) = trail.view, self._functions, self._held[source]
        by_code, calls = None if self._codes.are_ints else code_of, view[CALLS]
        state, depth, seat = start, view[DEPTH], told[abi.MOVER]
        # The first position may have been described already.
        known = told[abi.ACTIONS : abi.ACTIONS + told[abi.COUNT]] if seat != CHANCE else None
        for dice in told[DICE : DICE + min(LEAP, trail.limit - depth)]:
            if known:
                action, known = self._codes.actions[known[dice * len(known) >> 32]], None
            elif seat == CHANCE:
                action = self._codes.actions[_drawn(self._odds(state), dice)]
            else:
                listed = sorted(legal_actions(state), key=by_code)
                action = listed[dice * len(listed) >> 32]
            view[STEPS + depth] = code_of(action)
            view[DEPTH] = depth = depth + 1
            view[CALLS] = calls + depth
            view[FUNCTION] = moving
            state = apply_action(state, action)
            view[FUNCTION] = asking
            if (seat := seats[mover_of(state)]) == OVER:
                self._describe_end(state)
                break
            view[FUNCTION] = listing
        if by_code is None and not self._codes.are_ints:
            raise NotPlain
        _require_unchanged(start, seal)
        told[abi.MOVER], told[abi.COUNT] = seat, 0
        if seat != OVER:
            self._held[target] = state, self._seal(state)
        return ENDLESS if seat != OVER and depth >= trail.limit else abi.OK

    def _seal(self, state: Any) -> _Seal:
        if self._is_marshalled:
            try:
                return dumps(state, _BY_VALUE)
            except ValueError:  # it holds objects
                self._is_marshalled = False
        return Snapshot([state])

    def _describe_end(self, state: Any) -> None:
        """The rules read each different answer once."""
        answer, self.rules.trail.view[FUNCTION] = None, self._paying
        if self._bare.payoffs:
            try:
                answer = dumps(self._bare.payoffs(state), _BY_VALUE)
            except ValueError:  # it holds objects
                self._bare = self._bare._replace(payoffs=None)
        if answer is None or (payoffs := self._payoffs.get(answer)) is None:
            payoffs = self._payoffs[answer] = array(
                "q", array("d", self.rules.returns(state).values()).tobytes()
            )
        self._words[abi.COUNT] = 0
        self._words[abi.PAYOFFS : abi.PAYOFFS + len(payoffs)] = payoffs

    def _odds(self, state: Any) -> _Odds:
        if self._bare.weighted:
            named = (self.rules.own_actions.get(action, action) for action in self.rules.moves(state))
            return dict(
                zip(map(self._codes.__getitem__, named), self.rules.chance_weights(state), strict=True)
            )
        if (odds := self._uniform_odds.get(listed := tuple(self._bare.legal_actions(state)))) is None:
            counts = Counter(sorted(map(self._codes.__getitem__, listed)))
            odds = {word: count / len(listed) for word, count in counts.items()}
            if len(self._uniform_odds) < _KEPT_ODDS:
                self._uniform_odds[listed] = odds
        if not odds:
            raise NotPlain
        return odds


def _require_unchanged(state: Any, seal: _Seal) -> None:
    if dumps(state, _BY_VALUE) != seal if isinstance(seal, bytes) else seal.changed():
        raise NotPlain


def _drawn(odds: _Odds, dice: int) -> int:
    left = (dice >> 1) / (1 << 31)
    for word, weight in odds.items():
        if (left := left - weight) < 0:
            return word
    return word
