"""What the two dialects have in common."""

import copy
import itertools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from cwm.reports.standalone.answers import expect_in_any_order, plain


class Rules(ABC):
    """A module under test. Each method gives one of its answers, and asserts that the answer is well formed."""

    def __init__(self, module: ModuleType, function: str, tick: Callable[[], None]) -> None:
        """`function` is the one under test, and `tick` starts the clock for a call."""
        self.module, self.function, self._tick = module, function, tick
        #: Gives the game's name for one of the module's actions in a state.
        self.to_game: Callable[[Any, Any], Any] = lambda action, _: action
        self.reload: Callable[[], Rules]

    @abstractmethod
    def starts(self, deal: list[Any] | None = None) -> list[Any]:
        """The first states, or those of one deal."""

    @abstractmethod
    def is_terminal(self, state: Any) -> bool: ...

    @abstractmethod
    def current_player(self, state: Any) -> int: ...

    @abstractmethod
    def own_actions(self, state: Any) -> list[Any]: ...

    @abstractmethod
    def apply_action(self, state: Any, action: Any) -> Any: ...

    @abstractmethod
    def returns(self, state: Any) -> list[float]: ...

    @abstractmethod
    def observation(self, state: Any, player: int) -> Any: ...

    @abstractmethod
    def views(self, state: Any) -> Any:
        """All that the players see and infer."""

    def defines(self, name: str) -> bool:
        return callable(getattr(self.module, name, None))

    def call(self, name: str, *arguments: Any) -> Any:
        self._tick()
        given = copy.deepcopy(arguments)
        answer = getattr(self.module, name)(*given)
        assert name != self.function or plain(given) == plain(arguments), f"{name} changes its argument"
        return answer

    def legal_actions(self, state: Any) -> list[str]:
        """By the game's names for them, as text."""
        return [str(self.to_game(action, state)) for action in self.own_actions(state)]

    def play(self, state: Any, actions: Sequence[Any]) -> Any:
        for action in actions:
            own = dict(zip(self.legal_actions(state), self.own_actions(state), strict=True))
            assert str(action) in own, f"{action!r} should be legal in {state}"
            state = self.apply_action(state, own[str(action)])
        return state

    def along(self, starts: list[Any], actions: Sequence[Any]) -> Iterator[Any]:
        """The states on a path, as far as the module allows it."""
        for state in starts:
            yield state
            for action in actions:
                if self.is_terminal(state) or str(action) not in self.legal_actions(state):
                    break
                yield (state := self.play(state, [action]))

    def random_game(self, seed: int) -> Iterator[Any]:
        dice = random.Random(seed)
        yield (state := dice.choice(sorted(self.starts(), key=lambda deal: repr(plain(deal)))))
        for _ in range(500):
            if self.is_terminal(state):
                return
            yield (state := self.apply_action(state, dice.choice(self.own_actions(state))))

    def random_states(self, count: int) -> Iterator[Any]:
        games = map(self.random_game, itertools.count())
        return itertools.islice(itertools.chain.from_iterable(games), count)

    def answers(self, state: Any) -> list[Any]:
        """Put every question about a state, and assert what the contract says of the answers."""
        over, paid = self.is_terminal(state), self.returns(state)
        if over:
            return [paid]
        mover, actions = self.current_player(state), self.own_actions(state)
        assert actions, "there is no legal action, although the game is not over"
        assert mover < 0 or len(set(actions)) == len(actions), f"an action is listed twice in {actions}"
        return [plain(state), paid, mover, actions, self.views(state)]

    def memory(self, player: int, state: Any, actions: Sequence[Any]) -> list[Any]:
        """What a player has done on a path, and each new thing that they have seen."""
        events: list[Any] = []
        latest: list[Any] = []
        for action in [*actions, None]:
            mover = self.current_player(state)
            if mover >= 0 and (seen := [plain(self.observation(state, player))]) != latest:
                events.append(latest := seen)
            if action is not None:
                events += [action] * (mover == player)
                state = self.play(state, [action])
        return events

    def expect_actions(self, state: Any, expected: list[Any]) -> None:
        expect_in_any_order(self.legal_actions(state), list(map(str, expected)))

    def expect_end(self, state: Any, actions: Sequence[Any], plies: int) -> None:
        """Follow the actions while they are legal, and play at random where not: the game must end in time."""
        dice = random.Random(0)
        for ply in range(plies):
            if self.is_terminal(state):
                return
            legal = self.legal_actions(state)
            planned = [action for action in actions[ply : ply + 1] if str(action) in legal]
            state = self.play(state, [dice.choice(planned or legal)])
        assert self.is_terminal(state), f"the game is not over after {plies} plies"

    def expect_steady(self, starts: Callable[["Rules"], list[Any]], actions: Sequence[Any]) -> None:
        """The same questions get the same answers, however often and after whatever others they are put."""

        def transcript(rules: Rules, seed: int) -> list[Any]:
            states = rules.random_game(seed) if seed else rules.along(starts(rules), actions)
            return [rules.answers(state) for state in states]

        games = [transcript(self, 0)]
        while sum(map(len, games)) < 1000:
            games.append(transcript(self, len(games)))
        fresh = self.reload()
        for seed in [*range(len(games))[::-1], *[0] * (20 + 500 // len(games[0]))]:
            for before, now in zip(games[seed], transcript(fresh, seed), strict=False):
                assert now == before, f"the same questions got {before} and then {now}"
