"""Other names for a side's actions: numbers for decimal strings, or whatever the user's translation says."""

import re
from copy import deepcopy
from numbers import Integral

from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, State
from cwm.contract.trail import Trail
from cwm.contract.values import brief, plain
from cwm.loading.adapters import Spelling
from cwm.loading.answers import require_functions
from cwm.loading.script import Script
from cwm.loading.source import Origin
from cwm.loading.strings import Node

_DECIMAL = re.compile(r"0|-?[1-9][0-9]{0,17}")


def as_numbers(function: str) -> Spelling:
    """Reads "7" as 7. `function` is the one that lists the actions."""

    def spell(_: State, actions: list[Action]) -> list[Action]:
        if odd := [action for action in actions if not _DECIMAL.fullmatch(str(action))]:
            raise Fault(
                function, "mismatch", f"should not have {brief(odd)}: actions are numbers", got=actions
            )
        return list(map(int, actions))

    return spell


class Translation:
    """The user's file with `to_game(action, state)`. Its faults are never the module's."""

    def __init__(self, origin: Origin, trail: Trail, caller: int) -> None:
        self._name = origin.name
        if origin.text is None:
            raise self._broken("it is a game, and not a file that defines to_game(action, state)")
        try:
            script = Script(origin.text, trail, caller)
            self._guard = script.guard
            self._to_game = require_functions(script.module, ["to_game"])["to_game"]
        except Fault as fault:
            raise self._broken(f"{fault}{_line(fault)}. It must define to_game(action, state)") from None

    def __call__(self, state: State, actions: list[Action]) -> list[Action]:
        copy = state.fresh() if isinstance(state, Node) else deepcopy(state)
        names = [self._translate(action, copy) for action in actions]
        if len(set(map(type, names))) > 1:
            raise self._broken(f"to_game gives both numbers and strings: {brief(names)}")
        if len(set(names)) < len(set(actions)):
            raise self._broken(f"to_game gives two actions one name: {brief(actions)} become {brief(names)}")
        return names

    def _translate(self, action: Action, state: State) -> Action:
        try:
            name = self._guard.call("to_game", self._to_game, action, state)
        except Fault as fault:
            raise self._broken(f"given {brief(action)}, {fault}{_line(fault)}") from None
        if isinstance(name, str):
            return str.__str__(name)
        if isinstance(name, Integral) and abs(int(name)) < 2**62:
            return int(name)
        raise self._broken(
            f"given {brief(action)}, to_game gives {brief(plain(name))}, not an int or a string"
        )

    def _broken(self, problem: str) -> CwmError:
        return CwmError(f"the translation {self._name} is broken, so the module was not judged: {problem}")


def _line(fault: Fault) -> str:
    return f" (line {fault.line})" if fault.line else ""
