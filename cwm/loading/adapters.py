"""The same rules in another guise, so that two sides can be held against each other."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Literal

from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.planners.beliefs import beginning

#: Gives the other spelling of each of a state's legal actions.
Spelling = Callable[[State, list[Action]], list[Action]]


class Adapter(Rules):
    """Passes everything on. The states are those of the rules inside."""

    def __init__(self, inner: Rules) -> None:
        self.inner = inner
        self.name, self.dialect, self.players = inner.name, inner.dialect, inner.players
        self.trail, self.notes, self.capacity = inner.trail, inner.notes, inner.capacity

    @cached_property
    def hidden(self) -> bool:  # type: ignore[override]
        return self.inner.hidden

    @cached_property
    def inference(self) -> Literal["states", "histories"] | None:  # type: ignore[override]
        return self.inner.inference

    @cached_property
    def why_no_inference(self) -> str | None:  # type: ignore[override]
        return self.inner.why_no_inference

    @property
    def openings(self) -> list[tuple[Action, ...]]:
        return self.inner.openings

    def function_name(self, method: str) -> str:
        return self.inner.function_name(method)

    def initial_state(self) -> State:
        return self.inner.initial_state()

    def initial_states(self) -> list[State]:
        return self.inner.initial_states()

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

    def observation(self, state: State, player: int) -> Any:
        return self.inner.observation(state, player)

    def infer_states(self, observation: Any, player: int) -> list[State]:
        return self.inner.infer_states(observation, player)

    def audit(self, state: State) -> None:
        self.inner.audit(state)

    def key(self, state: State) -> Hashable:
        return self.inner.key(state)

    def flatten(self, state: State) -> tuple[int, list[int] | None, bool] | None:
        return self.inner.flatten(state)

    def draw(self, state: State) -> str:
        return self.inner.draw(state)

    def resample(self, state: State, player: int, seed: int) -> list[Action]:
        return self.recount(self.inner.resample(state, player, seed))

    def recount(self, history: list[Action]) -> list[Action]:
        """A legal history of the rules inside, as these rules tell it."""
        raise NotImplementedError


class Respelled(Adapter):
    """Rules whose actions go by other names."""

    def __init__(self, inner: Rules, spelling: Spelling) -> None:
        super().__init__(inner)
        self._spelling = spelling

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
            raise Fault(self.function_name("legal_actions"), "illegal", f"lacks the action {action!r}")
        return self.inner.apply_action(state, own)

    def recount(self, history: list[Action]) -> list[Action]:
        _, state, actions = beginning(self.inner, history)
        told = history[: len(history) - len(actions)]
        for action in actions:
            told += self._spelling(state, [action])
            state = self.inner.apply_action(state, action)
        return told

    def _pairs(self, state: State) -> list[tuple[Action, Action]]:
        actions = self.inner.legal_actions(state)
        return list(zip(self._spelling(state, actions), actions, strict=True))


class Dealt(Adapter):
    """Rules whose opening chance moves have been made, so that each way to make them is a deal."""

    def __init__(self, inner: Rules, deals: dict[tuple[Action, ...], State]) -> None:
        """`deals` has the state that each list of chance moves leads to."""
        super().__init__(inner)
        self._openings, self._deals = list(deals), list(deals.values())

    @property
    def openings(self) -> list[tuple[Action, ...]]:
        return self._openings

    def initial_state(self) -> State:
        return self._deals[0]

    def initial_states(self) -> list[State]:
        return self._deals

    def reorder(self, deals: list[State]) -> None:
        """Number the deals as the other side does, since a path names its deal by that number."""
        openings = {id(deal): opening for deal, opening in zip(self._deals, self.openings, strict=True)}
        self._openings, self._deals = [openings[id(deal)] for deal in deals], deals

    def recount(self, history: list[Action]) -> list[Action]:
        deal = next(n for n, opening in enumerate(self.openings) if tuple(history[: len(opening)]) == opening)
        return [deal] * (len(self._deals) > 1) + history[len(self.openings[deal]) :]


def layers(rules: Rules) -> list[Rules]:
    """Some rules, and all that they adapt, from the outside in."""
    return [rules, *layers(rules.inner)] if isinstance(rules, Adapter) else [rules]
