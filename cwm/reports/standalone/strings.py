"""The string dialect."""

import copy
import functools
import inspect
import itertools
import operator
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cwm.reports.standalone.answers import are_payoffs, expect_close, is_int, listed, plain
from cwm.reports.standalone.rules import Rules

CHANCE, OVER = -1, -4
#: Given the mover and the player: whether resample_history is told of a state. Modules differ in this.
Keeps = Callable[[int, int], bool]
_FORMS: list[Keeps] = [operator.eq, lambda mover, _: mover != CHANCE, lambda *_: True]


class Node(dict[Any, Any]):
    """A state, which also knows the states before it and the action taken in each."""

    past: tuple[tuple["Node", str], ...] = ()
    paid: list[float] | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[Any, Any]:
        return copy.deepcopy(dict(self), memo)


class StringRules(Rules):
    def starts(self, deal: list[Any] | None = None) -> list[Any]:
        """A deal is the module's own opening chance moves."""
        state = self._node(self.call("get_initial_state"))
        for action in deal or ():
            state = self.apply_action(state, action)
        return [state]

    def count_deals(self, state: Any) -> int:
        if self.current_player(state) != CHANCE:
            return 1
        return sum(
            self.count_deals(self.apply_action(state, action)) for action in set(self.own_actions(state))
        )

    def is_terminal(self, state: Any) -> bool:
        return self.current_player(state) == OVER

    def current_player(self, state: Any) -> int:
        player = self.call("get_current_player", state)
        known = is_int(player) and (player in (CHANCE, OVER) or 0 <= player < self._players)
        assert known, f"get_current_player gives {player!r}"
        return int(player)

    def own_actions(self, state: Any) -> list[Any]:
        actions = listed(self.call("get_legal_actions", state))
        assert all(isinstance(action, str) for action in actions), f"not strings: {actions}"
        return sorted(map(str.__str__, actions))

    def apply_action(self, state: Any, action: Any) -> Any:
        after = self._node(self.call("apply_action", state, action))
        after.past = (*state.past, (state, action))
        return after

    def rewards(self, state: Any) -> list[float]:
        paid = plain(self._by_player("get_rewards", state))
        assert are_payoffs(paid) and 0 < len(paid) == self._players, f"get_rewards gives {paid!r}"
        return list(paid)

    def returns(self, state: Any) -> list[float]:
        """The sum of the rewards so far."""
        unpaid = list(
            itertools.takewhile(lambda node: node.paid is None, [state, *(n for n, _ in state.past[::-1])])
        )
        for node in reversed(unpaid):
            before = node.past[-1][0].paid if node.past else [0] * self._players
            node.paid = [earlier + reward for earlier, reward in zip(before, self.rewards(node), strict=True)]
        return list(state.paid)

    def observation(self, state: Any, player: int) -> Any:
        seen = self._by_player("get_observations", state)
        assert isinstance(seen, list | tuple) and len(seen) == self._players, (
            f"get_observations gives {seen!r}"
        )
        return seen[player]

    def views(self, state: Any) -> Any:
        if (mover := self.current_player(state)) == CHANCE:
            return None
        self.call("get_player_name", mover)
        return plain([self.observation(state, player) for player in range(self._players)])

    def expect_odds(self, state: Any, expected: dict[str, float]) -> None:
        listings = Counter(self.legal_actions(state))
        expect_close([listings[action] / listings.total() for action in expected], list(expected.values()))

    def resampler(self, states: Iterable[Any]) -> Keeps:
        """The form of record with which resample_history explains these turns, and those of random games."""
        turns = [
            state for state in [*states] * 20 + [*self.random_states(100)] if self.current_player(state) >= 0
        ]
        errors = []
        for keeps in _FORMS:
            try:
                for seed, state in enumerate(turns):
                    self._expect_explained(state, seed, keeps)
                return keeps
            except Exception as error:
                errors.append((seed, error))
        raise max(errors, key=lambda entry: entry[0])[1]

    def expect_drawn(self, state: Any, history: str) -> None:
        """Now and then, resample_history gives a history that is written like this."""
        player = self.current_player(state)
        record = self._record(state, player, self.resampler([state]))
        drawn = (repr(list(self._resample(record, player, seed))) for seed in range(600))
        assert any(text.startswith(history) for text in drawn), f"resample_history never gives {history}"

    def expect_blind(self, state: Any) -> None:
        """What resample_history gives does not go by the game that was played last."""
        player = self.current_player(state)
        record = self._record(state, player, self.resampler([state]))

        def after(game: int, seed: int) -> Any:
            for played in self.random_game(game):
                self.answers(played)
            return self._resample(record, player, seed)

        draws = [(after(0, seed), after(1 + seed, seed), after(0, seed)) for seed in range(32)]
        if all(here == again for here, _, again in draws):  # or else its randomness is its own
            assert all(here == there for here, there, _ in draws), "resample_history leaks the hidden state"

    def _expect_explained(self, state: Node, seed: int, keeps: Keeps) -> None:
        player = self.current_player(state)
        history = self._resample(record := self._record(state, player, keeps), player, seed)
        assert isinstance(history, list | tuple), f"resample_history gives {history!r}"
        guess = self.starts()[0]
        for action in history:
            assert not self.is_terminal(guess) and action in self.own_actions(guess), (
                f"{history} is not legal"
            )
            guess = self.apply_action(guess, action)
        fits = self.current_player(guess) == player and plain(self._record(guess, player, keeps)) == plain(
            record
        )
        assert fits, f"{history} does not explain what player {player} saw and did: {record}"

    def _record(self, state: Node, player: int, keeps: Keeps) -> list[tuple[Any, str | None]]:
        return [
            (self.observation(node, player), action if mover == player else None)
            for node, action in [*state.past, (state, None)]
            if keeps(mover := self.current_player(node), player)
        ]

    def _resample(self, record: list[Any], player: int, seed: int) -> Any:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed)
        last_is_terminal = [False] * (len(inspect.signature(self.module.resample_history).parameters) > 2)
        return self.call("resample_history", record, player, *last_is_terminal)

    @functools.cached_property
    def _players(self) -> int:
        return len(listed(self._by_player("get_rewards", self.starts()[0])))

    def _by_player(self, name: str, state: Any) -> Any:
        given = self.call(name, state)
        if isinstance(given, Mapping) and given and given.keys() == set(range(len(given))):
            return [given[player] for player in range(len(given))]
        return given

    def _node(self, state: Any) -> Node:
        assert isinstance(state, dict), f"not a state: {state!r}"
        return Node(state)
