"""A module and the reference that it is held against, side by side under their terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from cwm.contract.cursor import Cursor
from cwm.contract.engine import Engine, engine_of, use_engine
from cwm.contract.facts import facts_of
from cwm.contract.finding import Premise
from cwm.contract.records import Recorded
from cwm.contract.rules import Rules, State
from cwm.contract.settings import Settings
from cwm.contract.terms import Layout, Scale, Terms
from cwm.contract.trail import Route, Trail
from cwm.dialects.common.adapters import Dealt, Respelled
from cwm.loader.origin import Origin
from cwm.pairing.actions import Deals
from cwm.pairing.deals import paired_deals
from cwm.pairing.sides import Loaded, Sides
from cwm.pairing.task import Task


@dataclass(frozen=True)
class Pair:
    #: What it was made from.
    source: Sides
    terms: Terms
    loaded_module: Loaded
    loaded_game: Loaded
    deals: Deals

    @property
    def module(self) -> Rules:
        return self.loaded_module.rules

    @property
    def game(self) -> Rules:
        return self.loaded_game.rules

    @property
    def alone(self) -> bool:
        """Whether the module is its own reference."""
        return self.module is self.game

    @property
    def sides(self) -> tuple[Loaded, ...]:
        return (self.loaded_module,) if self.alone else (self.loaded_game, self.loaded_module)

    @property
    def task(self) -> Task:
        return self.source.task

    @property
    def settings(self) -> Settings:
        return self.task.settings

    @property
    def trail(self) -> Trail:
        return self.module.trail

    @property
    def scale(self) -> Scale:
        return self.terms.scale

    @property
    def same_layout(self) -> bool:
        """Whether states can be compared as they are."""
        return self.terms.layout == "same"

    @property
    def same_views(self) -> bool:
        """Whether information is hidden, and observations and inferred states can be compared as they are."""
        return self.same_layout and self.game.hidden

    @property
    def hands_over(self) -> bool:
        """Whether a module that has made a move wrongly can go on from the game's state."""
        return self.same_layout and not self.alone

    @property
    def may_pay_nothing_early(self) -> bool:
        """With `may_pay_alike_early`, what the module may pay before the end. With neither, that is not compared."""
        return self.module.pays_at_end and (self.alone or not self.game.pays_at_end)

    @property
    def may_pay_alike_early(self) -> bool:
        return self.module.pays_at_end and self.game.reports_early and not self.alone

    def starts(self, deal: int) -> tuple[Cursor, Cursor]:
        """The module and the game at a deal."""
        (mine, truth), route = self.deals[deal], Route(deal)
        return Cursor(self.module, mine, route), Cursor(self.game, truth, route).visit()

    def doubt(self, premise: Premise, reason: str) -> None:
        """Say why a premise of a proof is not established. It goes out with the result of the job."""
        assert self.loaded_module.source
        self.loaded_module.source.guard.doubts.setdefault(premise, reason)

    def by_itself(self, side: Loaded, layout: Layout) -> "Pair":
        """One side as its own reference, with the same deals."""
        starts = [deal[side is self.loaded_game and not self.alone] for deal in self.deals]
        terms = Terms(layout=layout, hidden=self.terms.hidden)
        return Pair(self.source, terms, side, side, [(start, start) for start in starts])

    def against(self, records: Sequence[Recorded]) -> "Pair":
        """The same module under the same terms, with other recorded games as its reference."""
        return pair_up(self.source.against(records), self.terms)

    def with_module(self, module: Origin, *, set_order: int = 0, with_new_game: bool = False) -> "Pair":
        """Another module, or the same one loaded anew, under the same terms. It has yet to be put on an engine."""
        task, game = (
            msgspec.structs.replace(self.task, module=module),
            None if with_new_game else self.source.game,
        )
        sides = Sides(task, self.trail, set_order=set_order, game=game)
        return pair_up(sides.against(self.source.records), self.terms)


def pair_up(sides: Sides, terms: Terms) -> Pair:
    """Raises ModuleFault if the module's games do not start as the game's do."""
    module, game = sides.under(terms)
    deals = paired_deals(module.rules, game.rules, terms)
    if module is not game:
        module = replace(module, rules=_dealing_in_order(module.rules, [deal for deal, _ in deals]))
    return Pair(sides, terms, module, game, deals)


def _dealing_in_order(rules: Rules, deals: list[State]) -> Rules:
    if isinstance(rules, Dealt):
        return rules.in_order(deals)
    if isinstance(rules, Respelled) and (inner := _dealing_in_order(rules.inner, deals)) is not rules.inner:
        return Respelled(inner, rules.spelling)
    return rules


def start_engines(pair: Pair, why_interpreted: str | None) -> None:
    """Put both sides on native code, unless there is a reason not to. A side that is on some already stays there."""
    capacity = max(loaded.rules.capacity for loaded in pair.sides)
    for loaded in pair.sides:
        facts_of(loaded.rules)  # its games are played now, so that no job's lines depend on coming first
        if loaded.rules.derived.setdefault("started", False):
            continue
        loaded.rules.derived["started"] = True
        engine = use_engine(Engine(loaded.rules, capacity))
        if why_interpreted:
            engine.interpret(why_interpreted)
        else:
            loaded.accelerate(probes=True, flat_only=pair.same_views)
    engines = [engine_of(loaded.rules) for loaded in pair.sides]
    if pair.same_layout and len({engine.codec and engine.codec.layout for engine in engines}) > 1:
        for engine in (engine for engine in engines if engine.codec):
            engine.write_with(None)
            engine.interpret("the two sides' states differ in form, so only CPython can compare them")
