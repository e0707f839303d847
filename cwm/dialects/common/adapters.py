"""The same rules in another guise, so that two sides can be held against each other."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, cast

from cwm.contract.rules import CHANCE, Action, Bare, Compilable, Rules, State, code

Method = TypeVar("Method", bound=Callable[..., Any])

TRAITS = (
    *("name", "trail", "side", "players", "layout", "has_chance", "reports_early", "pays_at_end", "rewards"),
    *("observes", "hidden", "inference", "notes"),
    *("value_function", "capacity", "own_actions", "is_environment", "defines_observations", "may_draw"),
    *("observes_prose", "observes_history", "horizon", "methods", "customs"),
)


class Spelling:
    """Other names for actions. It defines `name` if each goes by the action alone, and otherwise `names`."""

    reads_state = False
    #: Where it reads the state, a function of an action and a state that the compiler can be given.
    to_game: Callable[[Action, Any], Any] | None = None

    def name(self, action: Action, chance: bool) -> Action:
        raise NotImplementedError

    def names(self, state: State, actions: list[Action], *, chance: bool) -> list[Action]:
        return [self.name(action, chance) for action in actions]


def _passed_on(method: Method) -> Method:
    """The method of the same name of the rules inside."""
    return cast(Method, property(attrgetter(f"inner.{method.__name__}")))


class Adapter(Rules):
    """Passes everything on. The states are those of the rules inside."""

    function_name = _passed_on(Rules.function_name)
    why_unplannable = _passed_on(Rules.why_unplannable)
    initial_state = _passed_on(Rules.initial_state)
    initial_states = _passed_on(Rules.initial_states)
    unwound = _passed_on(Rules.unwound)
    at_last_turn = _passed_on(Rules.at_last_turn)
    restarted = _passed_on(Rules.restarted)
    drawn_at = _passed_on(Rules.drawn_at)
    opening = _passed_on(Rules.opening)
    deal_name = _passed_on(Rules.deal_name)
    is_terminal = _passed_on(Rules.is_terminal)
    current_player = _passed_on(Rules.current_player)
    legal_actions = _passed_on(Rules.legal_actions)
    chance_weights = _passed_on(Rules.chance_weights)
    apply_action = _passed_on(Rules.apply_action)
    returns = _passed_on(Rules.returns)
    paid_early = _passed_on(Rules.paid_early)
    odds_rounding = _passed_on(Rules.odds_rounding)
    value = _passed_on(Rules.value)
    observation = _passed_on(Rules.observation)
    infer_states = _passed_on(Rules.infer_states)
    audit = _passed_on(Rules.audit)
    key = _passed_on(Rules.key)
    identity = _passed_on(Rules.identity)
    compilable = _passed_on(Rules.compilable)
    flatten = _passed_on(Rules.flatten)
    draw = _passed_on(Rules.draw)

    def __init__(self, inner: Rules) -> None:
        self.inner = inner
        vars(self).update({name: getattr(inner, name) for name in TRAITS})

    @property
    def payoff_bounds(self) -> tuple[float, float] | None:
        return self.inner.payoff_bounds

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        recounted = cache(lambda history: self.recount(list(history)))
        return (recounted(tuple(history)) for history in self.inner.resample(state, seeds))

    def recount(self, history: list[Action]) -> list[Action]:
        """A legal history of the rules inside, as these rules tell it."""
        raise NotImplementedError


class Respelled(Adapter):
    """Rules whose actions go by other names."""

    def __init__(self, inner: Rules, spelling: Spelling) -> None:
        super().__init__(inner)
        self.spelling = spelling

    def legal_actions(self, state: State) -> list[Action]:
        if self.inner.is_terminal(state):
            return self.inner.legal_actions(state)
        return sorted((new for new, _ in self._pairs(state)), key=code)

    def chance_weights(self, state: State) -> list[float]:
        weighted = zip(self._pairs(state), self.inner.chance_weights(state), strict=True)
        return [weight for _, weight in sorted((code(new), weight) for (new, _), weight in weighted)]

    def apply_action(self, state: State, action: Action) -> State:
        own = dict(self._pairs(state)).get(action)
        if own is None:
            raise self.fault("legal_actions", "illegal", f"lacks the action {action!r}")
        return self.inner.apply_action(state, own)

    def recount(self, history: list[Action]) -> list[Action]:
        deals = self.inner.initial_states()
        told = history[: len(deals) > 1]
        state = deals[int(told[0]) if told else 0]
        for action in history[len(told) :]:
            told += self._names(state, [action])
            state = self.inner.apply_action(state, action)
        return told

    def compilable(self) -> Compilable | None:
        inner, spelling = self.inner.compilable(), self.spelling
        if inner is None:
            return None
        if spelling.reads_state:
            return replace(inner, to_game=spelling.to_game) if spelling.to_game else None
        first = inner.spell or (lambda action, _: action)
        return replace(inner, spell=lambda action, chance: spelling.name(first(action, chance), chance))

    def _pairs(self, state: State) -> list[tuple[Action, Action]]:
        actions = self.inner.legal_actions(state)
        return list(zip(self._names(state, actions), actions, strict=True))

    def _names(self, state: State, actions: list[Action]) -> list[Action]:
        chance = self.has_chance and self.inner.current_player(state) == CHANCE
        return self.spelling.names(state, actions, chance=chance)


class Dealt(Adapter):
    """Rules whose opening chance moves have been made, so that each way to make them is a deal."""

    def __init__(self, inner: Rules, deals: list[tuple[tuple[Action, ...], State]]) -> None:
        """Each deal comes with the moves that lead to it, and is listed in proportion to its odds."""
        super().__init__(inner)
        self._deals = [state for _, state in deals]
        self._openings = {id(state): opening for opening, state in deals}
        self._numbers = {opening: number for number, (opening, _) in enumerate(deals)}

    def initial_state(self) -> State:
        return self._deals[0]

    def initial_states(self) -> list[State]:
        return self._deals

    def opening(self, deal: State) -> list[Action]:
        return list(self._openings[id(deal)])

    def deal_name(self, deal: State) -> Any:
        return self.opening(deal)

    def function_name(self, method: str) -> str:
        return self.inner.function_name("legal_actions" if method == "deals" else method)

    def in_order(self, deals: list[State]) -> "Dealt":
        """With the deals in the other side's order, since a route names its deal by number."""
        return Dealt(self.inner, [(self._openings[id(deal)], deal) for deal in deals])

    def bare(self) -> Bare | None:
        return self.inner.bare()

    def recount(self, history: list[Action]) -> list[Action]:
        heads = (tuple(history[:length]) for length in range(len(history) + 1))
        opening = next(head for head in heads if head in self._numbers)
        return [self._numbers[opening]] * (len(self._deals) > 1) + history[len(opening) :]


def innermost(rules: Rules) -> Rules:
    """The rules as they were written, without any adapter."""
    return innermost(rules.inner) if isinstance(rules, Adapter) else rules


def layers_of(rules: Rules) -> list[Adapter]:
    """Some rules' adapters, from the inside out."""
    return [*layers_of(rules.inner), rules] if isinstance(rules, Adapter) else []
