"""OpenSpiel's games on the native step of openspiel_step.cpp."""

import ctypes
import re
import weakref
from collections.abc import Callable
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.engine import Engine, engine_of, use_engine
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import spread
from cwm.games.openspiel import OpenSpielRules
from cwm.games.openspiel_files import with_copies
from cwm.games.openspiel_library import library

_WORD, _TEXT = ctypes.c_int64, ctypes.c_char_p
_Spell = ctypes.CFUNCTYPE(None, _WORD, _WORD, ctypes.POINTER(_WORD))
#: How many positions of the sample games the step must describe as pyspiel does.
_CHECKED_POSITIONS = 300
# Nothing that can be counted tells these games from the rest. benchmarks/openspiel_speed.py tests the figures.
#: The games whose step costs so many times the usual.
_DEAR_STEPS = {
    4: "2048 antichess colored_trails dark_chess quoridor stones_and_gems",
    10: "checkers chess crazyhouse kriegspiel lines_of_action solitaire xiangqi",
    16: "backgammon battleship gin_rummy mnk othello shogi",
    32: "hive",
}
#: The same for spelling an action.
_DEAR_STRINGS = {6: "antichess checkers dark_chess gomoku", 30: "backgammon chess crazyhouse"}


def accelerate(rules: Rules, game: Rules, rename: Callable[[str], Action] = str) -> None:
    """Put `rules`, which are `game` or its deals with each string renamed, on the C++ step, or say why not."""
    try:
        if not isinstance(game, OpenSpielRules):
            raise CwmError("its actions are translated")
        engine = OpenSpielEngine(rules, game, rename)
        _check_against_pyspiel(engine)
        use_engine(engine)
    except CwmError as error:
        engine_of(rules).interpret(str(error))


class OpenSpielEngine(Engine):
    """A state crosses between Python and C++ as its history, which the other side plays again."""

    def __init__(self, rules: Rules, game: OpenSpielRules, rename: Callable[[str], Action]) -> None:
        super().__init__(rules)
        if isinstance(found := game.why_not_native or library(), str):
            raise CwmError(found)
        self._game, self._rename, self._library, speller = game, rename, found, _Spell(self._spell)
        found.cwm_open.argtypes, found.cwm_open.restype = [_TEXT, *[_WORD] * 5], _WORD
        found.cwm_put.argtypes, found.cwm_put.restype = [*[_WORD] * 4, _TEXT], _WORD
        found.cwm_history.argtypes, found.cwm_history.restype = [_WORD] * 2, ctypes.POINTER(_WORD)
        found.cwm_release.argtypes, found.cwm_close.argtypes = [_WORD] * 3, [_WORD]
        spell = abi.address_of(speller) if game.spelling == "strings" else 0
        self._context = found.cwm_open(
            with_copies(game.spec).encode(),
            self.fallback,
            spell,
            game.trail.address,
            game.side,
            game.printed_in_full,
        )
        if not self._context:
            raise CwmError(f"{game.spec} does not load in C++")
        weakref.finalize(self, found.cwm_close, self._context).atexit = False
        self.adopt(abi.address_of(found.cwm_step), self._context, speller)

    def put(self, state: State, row: Words) -> None:
        if self.kind == "native" and (told := self._game.retell(state)):
            history = np.array(told[0], np.int64)
            arguments = row.ctypes.data, history.ctypes.data, len(history), told[1].encode()
            if self._library.cwm_put(self._context, *arguments) == abi.OK:
                return
        super().put(state, row)  # such as a position that was set up, and not played from the start

    def get(self, address: int) -> State:
        held = _WORD.from_address(address + 8 * abi.HELD).value
        if not held and (found := self._library.cwm_history(self._context, address)):
            return self._game.replay(found[1 : 1 + found[0]])
        return super().get(address)

    def release(self, start: int, size: int) -> None:
        super().release(start, size)
        self._library.cwm_release(self._context, start, size)

    def step_cost(self) -> float:
        turns = spread([state for sample in facts_of(self.rules).samples for state in sample.turns], 40)
        actions = fmean([len(self.rules.legal_actions(state)) for state in turns] or [1])
        strings = self._factor(_DEAR_STRINGS) * 70 * actions if self._game.spelling == "strings" else 0
        return self._factor(_DEAR_STEPS) * (250 + 12 * actions) + strings

    def _factor(self, dear: dict[int, str]) -> int:
        named = set(re.findall(r"\w+", self._game.spec))  # a transformation names the game inside it
        return max((factor for factor, games in dear.items() if named.intersection(games.split())), default=1)

    def _spell(self, text: int, size: int, result: Any) -> None:
        result[0] = self.code(self._rename(ctypes.string_at(text, size).decode()))


def _check_against_pyspiel(engine: OpenSpielEngine) -> None:
    """Play sample games on the C++ step and on the one that asks pyspiel. They must give the same answers."""
    rules = engine.rules
    cursors = (cursor for sample in facts_of(rules).samples for cursor in sample.cursors(rules))
    sides = [(side, side.rows(1)[0]) for side in (engine, Engine(rules))]
    for cursor in islice(cursors, _CHECKED_POSITIONS):
        action, answers = cursor.route.steps[-1] if cursor.depth else abi.STAY, []
        for side, row in sides:
            if not cursor.depth:
                side.put(cursor.state, row)
            at = row.ctypes.data
            status = abi.Step(side.step)(side.context, at, action, at, side.answer.ctypes.data, abi.AUDIT)
            answers.append((status, side.answer[: abi.ACTIONS + 2 * side.answer[abi.COUNT]].tobytes()))
        if answers[0] != answers[1] or engine.interpreted:
            raise CwmError(f"the C++ step and pyspiel disagree after {cursor.depth} moves of a sample game")
