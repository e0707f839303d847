"""From a name or a file to Rules, on the fastest engine that is exact for them."""

import os
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cwm import games
from cwm.contract.errors import CwmError
from cwm.contract.rules import Rules
from cwm.contract.trail import Trail
from cwm.loading import board, strings
from cwm.loading.board import BoardRules
from cwm.loading.guard import Guard
from cwm.loading.script import Script
from cwm.loading.source import OPENSPIEL, Origin, locate


class Loaded:
    """Rules, with the script or the built-in game behind them."""

    def __init__(self, origin: Origin, trail: Trail, caller: int = 0, hidden: bool | None = None) -> None:
        """`caller` is what the trail shows during its calls. `hidden` says what a module must define."""
        self.origin = origin
        self.script: Script | None = None
        self.game: games.Game | None = None
        self.rules: Rules
        if origin.text is not None:
            self.script = Script(origin.text, trail, caller)
            if _share(self.script, strings.REQUIRED) > _share(self.script, board.REQUIRED):
                self.rules = strings.StringRules(origin.name, self.script, hidden)
            else:
                self.rules = BoardRules(origin.name, self.script.module, self.script.guard, hidden)
            if names := ", ".join(self.script.supplied):
                self.rules.notes.add(f"Used without being imported, and supplied here: {names}.")
        elif origin.name.startswith(OPENSPIEL):
            from cwm.games.openspiel import OpenSpielRules

            self.rules = OpenSpielRules(origin.name.removeprefix(OPENSPIEL), trail=trail, caller=caller)
        else:
            self.game = games.find(origin.name)
            guard = Guard("", trail, caller)
            self.rules = BoardRules(
                origin.name, self.game, guard, self.game.hidden if hidden is None else hidden
            )
            self.rules.picture = self.game.draw

    def accelerate(self, *, probes: bool = False) -> None:
        """Move to a tuned kernel or to compiled code. Where neither is possible, the engine says why."""
        engine = self.rules.engine
        if self.rules.dialect != "board":
            engine.interpret("only the board dialect is compiled")
        elif not isinstance(self.rules, BoardRules):
            engine.interpret("its actions are translated")
        elif self.game is None or self.rules.hidden or not self.game.accelerate(engine):
            from cwm import compiler

            self.rules.samples  # noqa: B018
            compiler.accelerate(engine, self.rules.functions, probes=probes)

    def probes(self) -> list[NDArray[np.uint8]]:
        """The bytes that running code sets: by line in CPython, and by branch in compiled code."""
        marks = [np.frombuffer(self.script.ran, np.uint8)] if self.script else []
        compiled = getattr(self.rules.engine.owner, "probes", None)
        return marks if compiled is None else [*marks, compiled]

    def take_lines(self) -> list[int]:
        """The lines of the script that have run since this was last asked."""
        if self.script is None:
            return []
        marks, *compiled = self.probes()
        lines = set(np.flatnonzero(marks).tolist())
        marks[:] = 0
        for probes in compiled:
            lines.update(*(self.rules.engine.owner.probe_lines[probe] for probe in np.flatnonzero(probes)))
            probes[:] = 0
        return sorted(lines)


def _share(script: Script, required: tuple[str, ...]) -> float:
    """How much of a dialect a module defines. Both have apply_action, which tells nothing."""
    telling = [name in script.namespace for name in required if name != "apply_action"]
    return sum(telling) / len(telling)


def load(spec: str | os.PathLike[str], engine: Literal["auto", "native", "python"] = "auto") -> Rules:
    """Load a rule module or a game. Its code runs in this process, so load only what you have vetted."""
    if engine not in ("auto", "native", "python"):
        raise CwmError(f"the engine must be auto, native or python, not {engine!r}")
    loaded = Loaded(locate(spec), Trail())
    if engine != "python":
        loaded.accelerate()
    if engine == "native" and loaded.rules.engine.kind != "native":
        raise CwmError(f"{loaded.origin.name} cannot be compiled: {loaded.rules.engine.reason}")
    return loaded.rules
