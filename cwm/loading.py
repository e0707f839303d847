"""From a name or a file to Rules, on the fastest engine that is exact for them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cwm import games
from cwm.contract.engine import engine_of
from cwm.contract.errors import CwmError, SetupError
from cwm.contract.rules import Action, Rules
from cwm.contract.trail import Trail
from cwm.contract.values import plain
from cwm.dialects.adapters import Dealt, innermost, spellings_of
from cwm.dialects.board import BoardRules
from cwm.dialects.folding import unfolded
from cwm.dialects.petting_zoo import PETTINGZOO, PettingZooRules
from cwm.dialects.recognise import adopt_class, rules_of
from cwm.dialects.strings import Rewards, StringRules
from cwm.dialects.translation import Translation
from cwm.games.openspiel_files import read_files
from cwm.loader.guard import Guard
from cwm.loader.imports import File, imported_files, read_source, with_files
from cwm.loader.outside import Outside
from cwm.loader.script import Script

if TYPE_CHECKING:
    from cwm.contract.rules import Compilable

OPENSPIEL = "openspiel:"
Spec = str | os.PathLike[str]


class Origin(Struct, frozen=True, omit_defaults=True):
    """Rules in a form that can travel: the name of a game, or the name and text of a file."""

    name: str
    text: str | None = None
    #: The files that it imports. Inside the program, line numbers run on through them from the end of `text`.
    files: tuple[File, ...] = ()
    #: The name by which those files would import it.
    home: str = ""
    #: The class that the user chose, with any arguments.
    call: str = ""
    #: The name and content of each file that a library's game reads.
    data: tuple[tuple[str, bytes], ...] = ()


def locate(spec: Spec, max_bytes: int = 1_000_000, folders: Iterable[Spec] = ()) -> Origin:
    """Read a file and those that it imports, or pass a game's name through.

    `folders` are searched after the file's own. A file that can hold no module raises Fault.
    """
    name, places = os.fspath(spec), list(map(Path, folders))
    if missing := next((place for place in places if not os.path.isdir(place)), None):  # noqa: PTH112
        raise SetupError(f"--path takes a folder, and {missing} is none")
    if name.startswith((OPENSPIEL, PETTINGZOO)):
        return Origin(plain(name), data=read_files(name) if name.startswith(OPENSPIEL) else ())
    if ".py" not in name:  # a file may well be called "connect4 (1).py"
        if isinstance(spec, str) and name.partition("(")[0].strip() in games.names():
            return Origin(games.find(name).spec)
        if re.fullmatch(r"\w+\s*(\(.*)?", name) and not os.path.lexists(name):
            games.find(name)  # raises, and suggests the game that was meant
    call = ""
    if not os.path.lexists(name) and (parts := re.fullmatch(r"(.+?\.py):(.+)", name)):
        name, call = parts.groups()
    text = read_source(Path(name), max_bytes)
    return Origin(plain(name), text, *imported_files(Path(name), text, places, max_bytes), plain(call))


@dataclass(frozen=True)
class Loaded:
    """Rules, with the script or the built-in game behind them."""

    rules: Rules
    script: Script | None = None
    #: In a worker, what the script keeps outside its arguments.
    outside: Outside | None = None
    builtin: games.Game | None = None

    @property
    def compiled(self) -> bool:
        """Whether it runs on code that our compiler made from a user's."""
        return self.script is not None and engine_of(self.rules).kind == "native"

    def accelerate(self, *, probes: bool = False, flat_only: bool = False) -> None:
        """Move to a tuned kernel or to compiled code. Where neither is possible, the engine says why."""
        rules, own = self.rules, innermost(self.rules)
        if own.name.startswith(OPENSPIEL):
            from cwm.games import openspiel_engine

            game, rename = unfolded(rules)
            openspiel_engine.accelerate(rules, game.inner if isinstance(game, Dealt) else game, rename)
        elif type(own) is not BoardRules and type(own) is not StringRules:
            engine_of(rules).interpret("only the two dialects are compiled")
        elif (
            not self.builtin
            or rules is not own
            or rules.hidden
            or not self.builtin.accelerate(engine_of(rules))
        ):
            from cwm import compiler

            compiler.accelerate(engine_of(rules), _subject(rules, own), probes=probes, flat_only=flat_only)

    def probes(self) -> list[NDArray[np.uint8]]:
        """The bytes that running code sets: by line in CPython, and by branch in compiled code."""
        marks = [np.frombuffer(self.script.ran, np.uint8)] if self.script else []
        compiled = getattr(engine_of(self.rules).owner, "probes", None)
        return marks if compiled is None else [*marks, compiled]

    def branches(self) -> list[NDArray[np.uint8]]:
        """The bytes to steer by. In CPython, each half of a condition has one too."""
        if self.script is None or self.compiled:
            return self.probes()[bool(self.script) :]
        return [*self.probes(), np.frombuffer(self.script.halves, np.uint8)]

    def take_lines(self) -> list[int]:
        """The lines of the script that have run since this was last asked."""
        if self.script is None:
            return []
        marks, *compiled = self.probes()
        lines = set(np.flatnonzero(marks).tolist())
        marks[:] = 0
        for probes in compiled:
            lines.update(
                *(engine_of(self.rules).owner.probe_lines[probe] for probe in np.flatnonzero(probes))
            )
            probes[:] = 0
        return sorted(lines)


def _subject(rules: Rules, own: BoardRules | StringRules) -> "Compilable":
    """What the compiler needs to know of some rules, given them without their adapters."""
    from cwm.contract.rules import Compilable

    subject, spellings = Compilable(own.functions), spellings_of(rules)
    if isinstance(own, StringRules):
        subject = Compilable(own.functions, own.data_of, own.state_of, own.rewards == "step")
    if spellings and isinstance(first := spellings[0], Translation) and first.reads_state:
        subject, spellings = replace(subject, to_game=first.to_game), spellings[1:]

    def spell(action: Action, chance: bool) -> Action:
        for spelling in spellings:
            (action,) = spelling(None, [action])
        return action

    return replace(subject, spell=spell if spellings else None, filename=own.guard.filename)


def open_rules(
    origin: Origin,
    trail: Trail,
    side: int = 0,
    hidden: bool | None = None,
    rewards: Rewards | None = None,
    play: bool = True,
) -> Loaded:
    """Run a file's top level, or set a game up. The last arguments are those of `rules_of`."""
    if origin.text is not None:
        script, outside = Script(origin.text, trail, side, origin.files, origin.home), None
        adopt_class(origin.name, script, origin.call)
        if side:
            from cwm.compiler import harmless_memos

            outside = Outside(script, harmless_memos(script.tree))
        return Loaded(rules_of(origin.name, script, hidden, rewards, play), script, outside)
    if origin.name.startswith(OPENSPIEL):
        from cwm.games.openspiel import OpenSpielRules

        return Loaded(OpenSpielRules(origin.name.removeprefix(OPENSPIEL), trail=trail, side=side))
    if origin.name.startswith(PETTINGZOO):
        return Loaded(PettingZooRules(origin.name, Guard("", trail, side)))
    game = games.find(origin.name)
    return Loaded(
        BoardRules(origin.name, game, Guard("", trail, side), hidden, picture=game.draw), builtin=game
    )


def load(
    spec: Spec,
    engine: Literal["auto", "native", "python"] = "auto",
    path: Spec | Iterable[Spec] = (),
) -> Rules:
    """Load a rule module or a game. Its code runs in this process, so load only what you have vetted.

    It may import the files beside it, and those in the folders of `path`.
    """
    if engine not in ("auto", "native", "python"):
        raise CwmError(f"the engine must be auto, native or python, not {engine!r}")
    origin = locate(spec, folders=[path] if isinstance(path, str | os.PathLike) else path)
    loaded = open_rules(origin, Trail())
    if engine != "python":
        loaded.accelerate()
    if engine == "native" and engine_of(loaded.rules).kind != "native":
        raise CwmError(
            with_files(f"{origin.name} cannot be compiled: {engine_of(loaded.rules).reason}", origin.files)
        )
    return loaded.rules
