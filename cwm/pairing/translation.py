"""The user's own names for the module's actions: a file with `to_game(action, state)`."""

import ast
from numbers import Integral

from cwm.contract.errors import GAME, CwmError, Fault
from cwm.contract.rules import Action, Rules, State, text_of
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import brief, plain
from cwm.dialects.common.adapters import Spelling
from cwm.dialects.common.answers import require_functions
from cwm.loader.imports import with_files
from cwm.loader.origin import Origin
from cwm.loader.script import Script


class Translation(Spelling):
    """Its faults are never the module's."""

    def __init__(self, origin: Origin, module: Rules) -> None:
        self._origin, self._own_actions, self._may_draw = origin, module.own_actions, module.may_draw
        if origin.text is None:
            raise self._broken("it is a game, and not a file that defines to_game(action, state)")
        try:
            self._script = Script(origin, module.trail, GAME if module.side else 0)
            self._function = require_functions(self._script.guard, self._script.module, ["to_game"])[
                "to_game"
            ]
        except Fault as fault:
            raise self._broken(f"{fault.located}. It must define to_game(action, state)") from None
        self.reads_state, self.to_game = self._may_read_state(), self._function

    def name(self, action: Action, chance: bool) -> Action:
        return self._translate(action, None, chance)

    def names(self, state: State, actions: list[Action], *, chance: bool) -> list[Action]:
        before = Snapshot([own := getattr(state, "given", state)])
        names = [self._translate(action, own, chance) for action in actions]
        if before.changed():
            before.restore()
        if len(set(map(type, names))) > 1 and not any(str(name).startswith("(") for name in names):
            raise self._broken(f"to_game gives both numbers and strings: {brief(names)}")
        if len(set(names)) < len(set(actions)):
            raise self._broken(f"to_game gives two actions one name: {brief(actions)} become {brief(names)}")
        return names

    def _may_read_state(self) -> bool:
        line = getattr(getattr(self._function, "__code__", None), "co_firstlineno", 0)
        for node in self._script.tree.body:
            match node:
                case ast.FunctionDef("to_game", ast.arguments([], [_, state])) if node.lineno == line:
                    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
                    return not names.isdisjoint({state.arg, "eval", "locals", "vars"})
        return True

    def _translate(self, action: Action, state: State, chance: bool) -> Action:
        try:
            name = self._script.guard.call(
                "to_game", self._function, self._own_actions.get(action, action), state
            )
        except Fault as fault:
            if chance and self._may_draw:  # its author need not know what cwm calls the outcomes of draws
                return action
            raise self._broken(f"given {brief(action)}, {fault.located}") from None
        if isinstance(name, str | tuple):
            return text_of(name)
        if isinstance(name, Integral) and abs(int(name)) < 2**62:
            return int(name)
        raise self._broken(
            f"given {brief(action)}, to_game gives {brief(plain(name))}, not an int, a string or a tuple"
        )

    def _broken(self, problem: str) -> CwmError:
        problem = with_files(problem, self._origin.files)
        return CwmError(
            f"the translation {self._origin.name} is broken, so the module was not judged: {problem}"
        )
