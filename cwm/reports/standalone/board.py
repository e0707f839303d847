"""The board dialect."""

from numbers import Integral
from typing import Any

from cwm.reports.standalone.answers import are_payoffs, expect, is_int, listed, plain
from cwm.reports.standalone.rules import Rules


class BoardRules(Rules):
    def _deals(self) -> list[Any]:
        first = self._state(self.call("initial_state"))
        if not self.defines("initial_states"):
            return [first]
        deals = [self._state(deal) for deal in listed(self.call("initial_states"))]
        if self.function.startswith("initial_state"):
            assert plain(first) in plain(deals), f"initial_state gives {first}, which is none of the deals"
        return deals

    def is_terminal(self, state: Any) -> bool:
        over = plain(self.call("is_terminal", state))
        assert over is None or isinstance(over, Integral), f"is_terminal gives {over!r}"
        return bool(over)

    def current_player(self, state: Any) -> int:
        assert state["current_player"] in (1, 2), f"nobody is to move in {state}"
        return int(state["current_player"])

    def own_actions(self, state: Any) -> list[Any]:
        actions = plain(listed(self.call("legal_actions", state)))
        assert all(is_int(action) and abs(action) < 2**62 for action in actions), f"not ints: {actions}"
        return sorted(actions)

    def apply_action(self, state: Any, action: Any) -> Any:
        return self._state(self.call("apply_action", state, action))

    def returns(self, state: Any) -> list[float]:
        paid = plain(self.call("returns", state))
        if isinstance(paid, dict) and paid.keys() == {"1", "2"}:
            paid = [paid["1"], paid["2"]]
        assert are_payoffs(paid) and len(paid) == 2, f"returns gives {paid!r}"
        return list(paid)

    def observation(self, state: Any, player: int) -> Any:
        return plain(self.call("observation", state, player))

    def infer_states(self, observation: Any, player: int) -> list[Any]:
        guesses = listed(self.call("infer_states", observation, player))
        return sorted((plain(self._state(guess)) for guess in guesses), key=repr)

    def starts(self, deal: list[Any] | None = None) -> list[Any]:
        """Several have one board where chance decides who begins."""
        states = [state for state in self._deals() if deal is None or plain(state["board"]) == deal]
        assert states, f"{deal} is none of the deals"
        return states

    def inferred(self, state: Any, player: int) -> list[Any]:
        return self.infer_states(self.observation(state, player), player)

    def views(self, state: Any) -> Any:
        players = (1, 2) if self.defines("infer_states") else ()
        views = [(self.observation(state, player), self.inferred(state, player)) for player in players]
        assert all(plain(state) in guesses for _, guesses in views), (
            f"an inference omits the true state, {state}"
        )
        return views

    def expect_fitting(self, state: Any, player: int) -> None:
        """Each state that a player infers looks to them like this one."""
        for guess in self.inferred(state, player):
            if not self.is_terminal(guess):
                expect(self.observation(guess, player), self.observation(state, player))

    def expect_state(self, state: Any, expected: dict[str, Any]) -> None:
        over = plain(state["board"]) == expected["board"] and self.is_terminal(state)
        expect({**state, "current_player": expected["current_player"]} if over else state, expected)

    def _state(self, state: Any) -> Any:
        assert isinstance(state, dict) and {"board", "current_player"} <= state.keys(), (
            f"not a state: {state!r}"
        )
        assert isinstance(state["current_player"], Integral | None), (
            f"not a player: {state['current_player']!r}"
        )
        return state
