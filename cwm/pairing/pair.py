"""A module and the game that it is held against, loaded side by side."""

from dataclasses import dataclass, replace
from typing import Literal

from msgspec import Struct

from cwm.contract.cursor import Cursor
from cwm.contract.engine import Engine, engine_of, use_engine
from cwm.contract.errors import GAME, MODULE, CwmError, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules, State
from cwm.contract.settings import Settings
from cwm.contract.trail import Route, Trail
from cwm.dialects.adapters import Respelled, with_deals
from cwm.dialects.folding import Folding, folded
from cwm.dialects.strings import Rewards
from cwm.dialects.translation import Translation
from cwm.loading import Loaded, Origin, open_rules
from cwm.pairing.actions import align
from cwm.pairing.deals import match_deals
from cwm.pairing.payoffs import Scale, fit_scale
from cwm.pairing.rewards import reading_notes, readings

#: Against a game, which will show up a module that never ends, sample games are cut at this length.
_LONGEST_SAMPLE = 1000


class Task(Struct, frozen=True):
    """All that a worker is told at its start. Without a game, the module is held against itself."""

    module: Origin
    game: Origin | None
    settings: Settings
    #: The user's translation between the two sides' actions.
    actions: Origin | None = None
    #: The hash of the recorded games, which reach the worker a few at a time.
    trajectories: str | None = None
    #: The user's own planner.
    planner: Origin | None = None


class Amendments(Struct, frozen=True, omit_defaults=True):
    """What a run has learned that changes how its sides are paired."""

    #: Why native code is not to be used.
    interpret: str | None = None
    #: How the module's rewards are to be read.
    rewards: Rewards | None = None
    #: Play the module no further than is needed to name its moves, since it may hang or crash.
    unplayed: bool = False
    #: What to overlook in the names of actions, even if the first moves do not call for it.
    folding: Folding | None = None
    #: The scale of the module's payoffs, where rare results have shown another than the sample games do.
    scale: Scale | None = None


@dataclass(frozen=True)
class Pair:
    task: Task
    #: "same" compares the states themselves, and "own" only what follows from them.
    mode: Literal["alone", "same", "own"]
    loaded_module: Loaded
    loaded_game: Loaded
    #: For each deal of the game, the module's state and the game's.
    deals: list[tuple[State, State]]
    #: False if no pairing of the deals makes the module agree, so that `deals` is only the closest one.
    deals_agree: bool = True
    scale: Scale = Scale()  # noqa: RUF009 (it is immutable)
    notes: tuple[str, ...] = ()

    @property
    def module(self) -> Rules:
        return self.loaded_module.rules

    @property
    def game(self) -> Rules:
        return self.loaded_game.rules

    @property
    def sides(self) -> tuple[Loaded, ...]:
        return (self.loaded_module,) if self.alone else (self.loaded_game, self.loaded_module)

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def trail(self) -> Trail:
        return self.module.trail

    @property
    def alone(self) -> bool:
        return self.mode == "alone"

    @property
    def same_layout(self) -> bool:
        """Whether states can be compared as they are."""
        return self.mode != "own" and self.module.has_board

    @property
    def same_views(self) -> bool:
        """Whether information is hidden, and observations and inferred states can be compared as they are."""
        return self.same_layout and self.game.hidden

    def starts(self, deal: int) -> tuple[Cursor, Cursor]:
        """The module and the game at a deal."""
        (mine, truth), route = self.deals[deal], Route(deal)
        return Cursor(self.module, mine, route), Cursor(self.game, truth, route).visit()


def pair_up(task: Task, trail: Trail, amendments: Amendments, side: int = MODULE) -> Pair:
    """Load both sides, bring them to the same terms, and put them on their engines.

    Raises ModuleFault if the module does not load, or its games do not start as the game's do.
    """
    rewards, play = task.settings.rewards or amendments.rewards, not amendments.unplayed
    if task.game is None:
        if task.actions and not task.trajectories:
            raise CwmError(
                "--actions needs something to translate to: add --game GAME or --trajectories FILE"
            )
        pair = _with_itself(task, open_rules(task.module, trail, side, None, rewards, play), amendments)
    else:
        trail.sample_limit = min(trail.limit, _LONGEST_SAMPLE)
        game = open_rules(task.game, trail, GAME)
        module = open_rules(task.module, trail, MODULE, game.rules.hidden, rewards, play)
        try:
            pair = _best_fitting(task, module, game, amendments)
        except ModuleFault as fault:
            if module.script and not fault.line:
                fault.line = module.script.definition(fault.function)
            raise
    if play:
        asked = task.settings.engine == "python"
        _start_engines(pair, "the Python engine was asked for" if asked else amendments.interpret)
    return pair


def _with_itself(task: Task, module: Loaded, amendments: Amendments) -> Pair:
    own, translation = module.rules, _translation(task, module.rules.trail)
    rules = Respelled(own, translation) if translation else folded(own, amendments.folding)
    module = replace(module, rules=rules)
    _require_boards(task, module, module)
    deals, _ = match_deals(rules, rules, same_layout=True)
    return Pair(task, "alone", module, module, deals, notes=() if amendments.unplayed else reading_notes(own))


def _best_fitting(task: Task, module: Loaded, game: Loaded, amendments: Amendments) -> Pair:
    """The pair under the reading of rewards with which the most sample games end alike."""
    boards = _require_boards(task, module, game)
    mode: Literal["same", "own"] = "same" if boards and task.settings.layout != "own" else "own"
    translation = _translation(task, game.rules.trail)
    candidates: list[tuple[float, Pair]] = []
    told, play = task.settings.rewards or amendments.rewards, not amendments.unplayed
    for mine, true in readings(module.rules, game.rules, told) if play else [(module.rules, game.rules)]:
        notes = reading_notes(mine) if play else ()
        mine, true, hints = align(mine, true, translation, amendments.folding)
        deals, agree = match_deals(mine, true, same_layout=mode == "same")
        mine = with_deals(mine, [deal for deal, _ in deals])
        scale, share = fit_scale(mine, true, deals) if mode == "own" and play else (Scale(), 1)
        scale = amendments.scale or scale
        notes += (*hints, *scale.notes)
        if not agree:
            notes += ("No pairing of the deals makes the module agree, so findings use the closest one.",)
        sides = replace(module, rules=mine), replace(game, rules=true)
        candidates.append((share, Pair(task, mode, *sides, deals, agree, scale, notes)))
        if share == 1:
            break
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _translation(task: Task, trail: Trail) -> Translation | None:
    file = task.actions
    return Translation(file.name, file.text, trail, GAME, file.files, file.home) if file else None


def _require_boards(task: Task, module: Loaded, game: Loaded) -> bool:
    """Whether both sides have boards, which they must if the user says that they share a layout."""
    boards = module.rules.has_board and game.rules.has_board
    if task.settings.layout == "same" and not boards:
        raise CwmError("--layout same needs both the module and the game to be in the board dialect")
    return boards


def _start_engines(pair: Pair, why_interpreted: str | None) -> None:
    capacity = max(loaded.rules.capacity for loaded in pair.sides)
    for loaded in pair.sides:
        use_engine(Engine(loaded.rules, capacity))
        facts_of(loaded.rules)  # its games are played now, so that no job's lines depend on coming first
        if why_interpreted:
            engine_of(loaded.rules).interpret(why_interpreted)
        else:
            loaded.accelerate(probes=True, flat_only=pair.same_views)
    engines = [engine_of(loaded.rules) for loaded in pair.sides]
    if pair.same_layout and len({engine.codec and engine.codec.layout for engine in engines}) > 1:
        for engine in (engine for engine in engines if engine.codec):
            engine.write_with(None)
            engine.interpret("the two sides' states differ in form, so only CPython can compare them")
