"""A step that calls an interpreted module's functions directly, for a planner's search.

It takes only answers that are plainly right. At anything else it stops, and the same search is done again on the
engine, which asks carefully and says what is wrong. So the results are the same, and only the speed differs.
"""

from array import array
from collections import Counter
from marshal import dumps
from typing import Any

import numpy as np

from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.rules import CHANCE, OVER, Action, Bare, Rules, State, code, text_of
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS

#: A version of `marshal` whose bytes depend only on the values.
_BY_VALUE = 2


class NotPlain(Exception):
    """An answer needs a closer look."""


class _Codes(dict[Action, int]):
    """The code of each action that has been listed, and in `actions` the way back."""

    def __init__(self, bare: Bare) -> None:
        self._bare, self.actions = bare, dict[int, Action]()

    def __missing__(self, action: Action) -> int:
        if type(action) is not self._bare.action_type and not isinstance(action, tuple):
            raise NotPlain
        word = self[action] = code(action)
        if self.actions.setdefault(word, action) != action or abs(word) >= 2**62:
            raise NotPlain
        return word


class Direct:
    """Stands in for the engine of some rules during one search."""

    def __init__(self, rules: Rules, bare: Bare) -> None:
        self.rules, self.context, self.answer = rules, 0, np.empty(abi.ANSWER_WORDS, np.int64)
        self._bare, self._codes = bare, _Codes(bare)
        #: By a row's address: the module's own state, and its bytes when it was made, to see that it is left alone.
        self._held: dict[int, tuple[Any, bytes]] = {}
        self._error: BaseException = NotPlain()
        self._callback = abi.Step(self._make_step())
        self.step = abi.address_of(self._callback)

    def rows(self, count: int) -> Words:
        return np.empty((count, 1), np.int64)

    def put(self, state: State, row: Words) -> None:
        own = self._bare.own(state)
        try:
            self._held[row.ctypes.data] = own, dumps(own, _BY_VALUE)
        except ValueError:  # it holds objects
            raise NotPlain from None

    def action(self, word: int) -> Action:
        action = self._codes.actions[word]
        return text_of(action) if isinstance(action, tuple) else action

    def error(self) -> BaseException:
        return self._error

    def _make_step(self) -> Any:
        """A closure, since this runs for every move and local names are the quickest."""
        rules, held, actions, code_of = self.rules, self._held, self._codes.actions, self._codes.__getitem__
        apply_action, mover_of, legal_actions = self._bare[:3]
        weighted = self._bare.weighted
        moving, asking, listing = (
            FUNCTIONS.index(rules.function_name(name))
            for name in ("apply_action", "is_terminal", "legal_actions")
        )
        seats = {player: seat for seat, player in enumerate(rules.players)} | {OVER: OVER}
        if rules.has_chance:
            seats[CHANCE] = CHANCE
        view, side, told = rules.trail.view, rules.side, self.answer.data.cast("B").cast("q")

        def step(_context: int, source: int, action: int, target: int, _answer: int, _flags: int) -> int:
            try:
                state, before = held[source]
                view[CALLS] += 1
                view[CALLER] = side
                if action != abi.STAY:
                    view[FUNCTION] = moving
                    earlier, state = state, apply_action(state, actions[action])
                    if dumps(earlier, _BY_VALUE) != before or type(state) is not dict:
                        raise NotPlain
                    before = dumps(state, _BY_VALUE)
                held[target] = state, before
                view[FUNCTION] = asking
                if type(mover := mover_of(state)) is not int:
                    raise NotPlain
                told[abi.MOVER] = seats[mover]
                if mover == OVER:
                    self._describe_end(state, before)
                    return abi.OK
                if mover == CHANCE and weighted:
                    self._describe_odds(state)
                    return abi.OK
                view[FUNCTION] = listing
                if type(listed := legal_actions(state)) is not list or not listed:
                    raise NotPlain
                words = sorted(map(code_of, listed))
                if mover == CHANCE:
                    self._describe_chance(
                        {word: count / len(words) for word, count in Counter(words).items()}
                    )
                else:
                    told[abi.COUNT] = len(words)
                    told[abi.ACTIONS : abi.ACTIONS + len(words)] = array("q", words)
                return abi.OK
            except BaseException as error:  # nothing can be raised through native code
                self._error = error if isinstance(error, KeyboardInterrupt) and not side else NotPlain()
                return abi.FAULT
            finally:
                view[CALLER] = 0

        return step

    def _describe_end(self, state: Any, before: bytes) -> None:
        payoffs = list(self.rules.returns(state).values())
        if dumps(state, _BY_VALUE) != before:
            raise NotPlain
        self.answer[abi.COUNT] = 0
        self.answer[abi.PAYOFFS : abi.PAYOFFS + len(payoffs)].view(np.float64)[:] = payoffs

    def _describe_odds(self, state: Any) -> None:
        words = [
            self._codes[self.rules.own_actions.get(action, action)] for action in self.rules.moves(state)
        ]
        self._describe_chance(dict(zip(words, self.rules.chance_weights(state), strict=True)))

    def _describe_chance(self, odds: dict[int, float]) -> None:
        listed = array("q", odds) + array("q", array("d", odds.values()).tobytes())
        self.answer[abi.COUNT] = len(odds)
        self.answer[abi.ACTIONS : abi.ACTIONS + len(listed)] = listed
