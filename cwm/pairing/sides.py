"""The two sides of a task, loaded once, and read under whichever terms are asked for."""

from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cwm.contract.engine import engine_of, use_engine
from cwm.contract.errors import GAME, MODULE, CwmError, NoOtherNames
from cwm.contract.records import Recorded
from cwm.contract.rules import Rules
from cwm.contract.table import tabulated
from cwm.contract.terms import Folding, Horizon, Reading, Supplies, Terms
from cwm.contract.trail import Trail
from cwm.dialects.common.adapters import Respelled, layers_of
from cwm.dialects.common.dialect import NamedDialect
from cwm.dialects.common.recognise import Recognised, recognise
from cwm.loader.outside import Outside
from cwm.loader.script import Script
from cwm.pairing.gathering import Gathered
from cwm.pairing.hiding import hides_something
from cwm.pairing.names import Renaming
from cwm.pairing.openings import dealt
from cwm.pairing.records import RecordedRules, StateForm, first_player_in
from cwm.pairing.supplies import Restricted, supplies_of
from cwm.pairing.task import Task
from cwm.pairing.translation import Translation

#: Against a game, which will show up a module that never ends, sample games are cut at this length.
_LONGEST_SAMPLE = 1000


@dataclass(frozen=True)
class Loaded:
    """Rules, with what they were made from."""

    rules: Rules
    source: Recognised | None = None
    #: In a worker, what their script keeps outside its arguments.
    outside: Outside | None = None

    @property
    def script(self) -> Script | None:
        return self.source.script if self.source else None

    @property
    def compiled(self) -> bool:
        """Whether it runs on code that our compiler made from a user's."""
        return self.script is not None and engine_of(self.rules).kind == "native"

    def accelerate(self, *, probes: bool = False, flat_only: bool = False) -> None:
        """Move to native code. Where that is not possible, the engine says why."""
        dialect, rules = self.source and self.source.dialect, self.rules
        if isinstance(dialect, NamedDialect) and dialect.tune(rules):
            is_regrouped = any(isinstance(layer, Gathered | Restricted) for layer in layers_of(rules))
            self._tabulate(is_regrouped)
        elif compilable := rules.compilable():
            from cwm import compiler

            if rules.horizon:  # a table is quicker, and holds a state once whatever its count of moves
                engine_of(rules).interpret("a game that is cut off is compiled only if it is large")
                if self._tabulate(True):
                    return
            compiler.accelerate(engine_of(rules), compilable, probes=probes, flat_only=flat_only)
            self._tabulate(rules.may_draw and not rules.horizon)
        else:
            engine_of(rules).interpret("rules of this sort are not compiled")
            self._tabulate(True)

    def _tabulate(self, is_wanted: bool) -> bool:
        """Only rules that are seen to keep nothing outside their states, since each question is then put only once."""
        engine, outside = engine_of(self.rules), self.outside
        if not is_wanted or engine.kind == "native" or self.rules.layout or (outside and outside.doubt):
            return False
        with ExitStack() as stack:
            changes = stack.enter_context(outside.watched(items_a_call=100)) if outside else []
            table = tabulated(self.rules, engine.reason)
        if table and not changes:
            use_engine(table)
        return bool(table and not changes)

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


class Side:
    """One side's rules as they were written, and under each reading that has been tried."""

    def __init__(self, source: Recognised) -> None:
        self.source, self._outside = source, None
        if source.script and source.guard.side:
            from cwm.compiler import harmless_memos

            self._outside = Outside(source.script, harmless_memos(source.script.tree))
        self._readings: dict[object, Rules] = {}

    def written(
        self, hidden: bool | None, horizon: Horizon | Literal["own"] | None = "own", *, may_play: bool = True
    ) -> Rules:
        """The arguments count only the first time. None leaves `hidden` to the rules."""
        if None not in self._readings:
            rules = self._readings[None] = self.source.rules(hidden, horizon)
            if not rules.declares_hidden and may_play:
                rules.hidden = hides_something(rules)
        return self._readings[None]

    def read(self, reading: Reading, folding: Folding | None, translation: Translation | None) -> Loaded:
        """Rules are kept, since their sample games take a while."""
        if (key := (reading, folding)) not in self._readings:
            renaming = Renaming(reading, folding)
            if renaming.changes_names:
                rules: Rules = Respelled(self.read(unrenamed(reading), None, translation).rules, renaming)
            else:
                rules = self._adapted(reading, translation)
            self._readings[key] = rules
        return Loaded(self._readings[key], self.source, self._outside)

    def _adapted(self, reading: Reading, translation: Translation | None) -> Rules:
        rules = self._readings[None]
        rules = rules.reread(reading.rewards) if reading.rewards else rules
        if reading.respelled:
            if (respelled := rules.respelled()) is None:
                raise NoOtherNames(f"{rules.name} has no other names for its actions")
            rules = respelled
        rules = Restricted(rules, reading.within) if reading.within else rules
        rules = Gathered(rules, reading.gathered) if reading.gathered else rules
        rules = dealt(rules) if reading.dealt else rules
        return Respelled(rules, translation) if translation else rules


def unrenamed(reading: Reading) -> Reading:
    """The same reading, with the side's own names for its actions."""
    return replace(reading, numbers=False, outcomes=())


class Sides:
    """A module and its reference, which is a game, some recorded games, or the module itself."""

    def __init__(self, task: Task, trail: Trail, *, set_order: int = 0, game: Side | None = None) -> None:
        """Runs both sides' top levels, unless the `game` is loaded already. `set_order` is for the module."""
        if task.actions and not (task.game or task.trajectories):
            raise CwmError(
                "--actions needs something to translate to: add --game GAME or --trajectories FILE"
            )
        if task.game:
            trail.sample_limit = min(trail.limit, _LONGEST_SAMPLE)
        self.task, self.trail = task, trail
        self.game = game or (Side(recognise(task.game, trail, GAME)) if task.game else None)
        self.module = Side(recognise(task.module, trail, MODULE, set_order, self._supplies))
        #: If there are any, they are the reference.
        self.records: Sequence[Recorded] = ()

    def against(self, records: Sequence[Recorded]) -> "Sides":
        sides = copy(self)
        sides.records = records
        return sides

    @property
    def alone(self) -> bool:
        return not (self.game or self.records)

    def written(self, hidden: bool | None = None, *, may_play: bool = True) -> tuple[Rules, Rules]:
        """The module and the game, before any terms. Whether something is hidden is taken from the game."""
        game = self.game.written(hidden, may_play=may_play) if self.game else None
        told = (game.hidden, game.horizon) if game else (hidden,)
        module = self.module.written(*told, may_play=may_play)
        return module, game or module

    def _supplies(self) -> Supplies:
        """A translation is from the module's own names, which the game's say nothing about."""
        if self.task.actions:
            return Supplies()
        if self.game:
            return supplies_of(self.game.written(None))
        lines = (line for record in self.task.records for _, line in record.steps)
        taken = (action for line in lines for action in (line.action, *(line.actions or ())))
        return Supplies(tuple(action for action in dict.fromkeys(taken) if action is not None))

    def under(self, terms: Terms) -> tuple[Loaded, Loaded]:
        """The module and its reference. If their draws cannot be matched, that is the module itself."""
        self.written(terms.hidden)
        module = self.module.read(terms.module, terms.folding, self._translation)
        if self.records:
            return module, Loaded(self._recorded(module.rules, terms))
        return module, self.game.read(
            terms.game, terms.folding, None
        ) if self.game and terms.draws_pair else module

    def _recorded(self, module: Rules, terms: Terms) -> RecordedRules:
        form = StateForm(module) if terms.layout == "same" else None
        first = first_player_in(self.task.records or self.records, len(module.players))
        return RecordedRules(module, self.records, Renaming(terms.game, terms.folding), form, first)

    @cached_property
    def _translation(self) -> Translation | None:
        return Translation(self.task.actions, self.written()[0]) if self.task.actions else None
