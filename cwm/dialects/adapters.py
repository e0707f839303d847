"""The same rules in another guise, so that two sides can be held against each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import Any

from cwm.contract.rules import Action, Bare, Rules, State, code
from cwm.dialects.translation import Translation

#: Gives the other spelling of each of a state's legal actions.
Spelling = Callable[[State, list[Action]], list[Action]]

_TRAITS = (
    "name",
    "trail",
    "side",
    "players",
    "has_board",
    "reports_early",
    "observes",
    "hidden",
    "inference",
    "value_function",
)


class Adapter(Rules):
    """Passes everything on. The states are those of the rules inside."""

    def __init__(self, inner: Rules) -> None:
        self.inner = inner
        vars(self).update({name: getattr(inner, name) for name in (*_TRAITS, "capacity", "tuples")})

    def function_name(self, method: str) -> str:
        return self.inner.function_name(method)

    def why_unplannable(self) -> str | None:
        return self.inner.why_unplannable()

    def initial_state(self) -> State:
        return self.inner.initial_state()

    def initial_states(self) -> list[State]:
        return self.inner.initial_states()

    def opening(self, deal: State) -> list[Action] | None:
        return self.inner.opening(deal)

    def is_terminal(self, state: State) -> bool:
        return self.inner.is_terminal(state)

    def current_player(self, state: State) -> int:
        return self.inner.current_player(state)

    def legal_actions(self, state: State) -> list[Action]:
        return self.inner.legal_actions(state)

    def chance_weights(self, state: State) -> list[float]:
        return self.inner.chance_weights(state)

    def apply_action(self, state: State, action: Action) -> State:
        return self.inner.apply_action(state, action)

    def returns(self, state: State) -> dict[int, float]:
        return self.inner.returns(state)

    def value(self, state: State, player: int) -> float:
        return self.inner.value(state, player)

    def observation(self, state: State, player: int) -> Any:
        return self.inner.observation(state, player)

    def infer_states(self, observation: Any, player: int) -> list[State]:
        return self.inner.infer_states(observation, player)

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        recounted = cache(lambda history: self.recount(list(history)))
        return (recounted(tuple(history)) for history in self.inner.resample(state, seeds))

    def audit(self, state: State) -> None:
        self.inner.audit(state)

    def key(self, state: State) -> Hashable:
        return self.inner.key(state)

    def identity(self, state: State) -> Hashable:
        return self.inner.identity(state)

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool] | None:
        return self.inner.flatten(state)

    def draw(self, state: State) -> str:
        return self.inner.draw(state)

    def recount(self, history: list[Action]) -> list[Action]:
        """A legal history of the rules inside, as these rules tell it."""
        raise NotImplementedError


class Respelled(Adapter):
    """Rules whose actions go by other names."""

    def __init__(self, inner: Rules, spelling: Spelling) -> None:
        super().__init__(inner)
        self.spelling = spelling
        if isinstance(spelling, Translation):
            spelling.tuples = inner.tuples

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
            told += self.spelling(state, [action])
            state = self.inner.apply_action(state, action)
        return told

    def _pairs(self, state: State) -> list[tuple[Action, Action]]:
        actions = self.inner.legal_actions(state)
        return list(zip(self.spelling(state, actions), actions, strict=True))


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

    def bare(self) -> Bare | None:
        return self.inner.bare()

    def reordered(self, deals: list[State]) -> "Dealt":
        """With the deals numbered as the other side's are, since a route names its deal by that number."""
        return Dealt(self.inner, [(self._openings[id(deal)], deal) for deal in deals])

    def recount(self, history: list[Action]) -> list[Action]:
        length = next(
            length for length in range(len(history) + 1) if tuple(history[:length]) in self._numbers
        )
        return [self._numbers[tuple(history[:length])]] * (len(self._deals) > 1) + history[length:]


def innermost(rules: Rules) -> Rules:
    """The rules as they were written, without any adapter."""
    return innermost(rules.inner) if isinstance(rules, Adapter) else rules


def spellings_of(rules: Rules) -> list[Spelling]:
    """The spellings of some rules' adapters, from the inside out."""
    inner = spellings_of(rules.inner) if isinstance(rules, Adapter) else []
    return [*inner, rules.spelling] if isinstance(rules, Respelled) else inner


def with_deals(rules: Rules, deals: list[State]) -> Rules:
    """The same rules, with the deals of any Dealt among their adapters in this order."""
    if isinstance(rules, Respelled) and (inner := with_deals(rules.inner, deals)) is not rules.inner:
        return Respelled(inner, rules.spelling)
    return rules.reordered(deals) if isinstance(rules, Dealt) else rules
