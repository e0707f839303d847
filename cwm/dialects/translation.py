"""Other names for a side's actions: numbers for decimal strings, or whatever the user's translation says."""

import ast
import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, Rules, State, text_of
from cwm.contract.snapshot import Snapshot
from cwm.contract.trail import Trail
from cwm.contract.values import brief, plain
from cwm.dialects.common.answers import require_functions
from cwm.loader.imports import File, with_files
from cwm.loader.script import Script

DECIMAL = re.compile(r"0|-?[1-9][0-9]{0,17}")


class AsNumbers:
    """The spelling that reads "7" as 7."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def __call__(self, _: State, actions: list[Action]) -> list[Action]:
        if odd := [action for action in actions if not DECIMAL.fullmatch(str(action))]:
            message = f"should not have {brief(odd)}: actions are numbers"
            raise self._rules.fault("legal_actions", "mismatch", message, got=actions)
        return list(map(int, actions))


class Translation:
    """The spelling of the user's file with `to_game(action, state)`. Its faults are never the module's."""

    def __init__(
        self, name: str, text: str | None, trail: Trail, side: int, files: Sequence[File] = (), home: str = ""
    ) -> None:
        self._name, self._files = name, files
        #: Those of the rules that it translates, since to_game is given the module's own action.
        self.own_actions: dict[Action, Any] = {}
        if text is None:
            raise self._broken("it is a game, and not a file that defines to_game(action, state)")
        try:
            self.script = Script(text, trail, side, files, home)
            self.to_game = require_functions(self.script.guard, self.script.module, ["to_game"])["to_game"]
        except Fault as fault:
            raise self._broken(f"{fault.located}. It must define to_game(action, state)") from None

    @property
    def reads_state(self) -> bool:
        """Whether to_game may look at its second argument."""
        line = getattr(getattr(self.to_game, "__code__", None), "co_firstlineno", 0)
        for node in self.script.tree.body:
            match node:
                case ast.FunctionDef("to_game", ast.arguments([], [_, state])) if node.lineno == line:
                    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
                    return not names.isdisjoint({state.arg, "eval", "locals", "vars"})
        return True

    def __call__(self, state: State, actions: list[Action]) -> list[Action]:
        before = Snapshot([own := getattr(state, "given", state)])
        names = [self._translate(action, own) for action in actions]
        if before.changed():
            before.restore()
        if len(set(map(type, names))) > 1 and not any(str(name).startswith("(") for name in names):
            raise self._broken(f"to_game gives both numbers and strings: {brief(names)}")
        if len(set(names)) < len(set(actions)):
            raise self._broken(f"to_game gives two actions one name: {brief(actions)} become {brief(names)}")
        return names

    def _translate(self, action: Action, state: State) -> Action:
        try:
            name = self.script.guard.call(
                "to_game", self.to_game, self.own_actions.get(action, action), state
            )
        except Fault as fault:
            raise self._broken(f"given {brief(action)}, {fault.located}") from None
        if isinstance(name, str):
            return str.__str__(name)
        if isinstance(name, tuple):
            return text_of(name)
        if isinstance(name, Integral) and abs(int(name)) < 2**62:
            return int(name)
        raise self._broken(
            f"given {brief(action)}, to_game gives {brief(plain(name))}, not an int, a string or a tuple"
        )

    def _broken(self, problem: str) -> CwmError:
        problem = with_files(problem, self._files)
        return CwmError(f"the translation {self._name} is broken, so the module was not judged: {problem}")
