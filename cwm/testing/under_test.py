"""What an emitted test is given, and what it asserts with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice, product
from random import Random
from typing import Any

from cwm.checks.reset import left_by_a_game
from cwm.compare.whole_games import Contender, WholeGames
from cwm.contract.cursor import Cursor
from cwm.contract.knowledge import Knowledge
from cwm.contract.rules import CHANCE, Rules
from cwm.contract.terms import Scale, Terms
from cwm.contract.values import plain
from cwm.dialects.common.adapters import innermost
from cwm.loader.set_order import turns_for


def as_json(value: Any) -> Any:
    """A value as a report holds it: plain, and with strings for keys."""
    if isinstance(value := plain(value), dict):
        return {str(key): as_json(item) for key, item in value.items()}
    return list(map(as_json, value)) if isinstance(value, list) else value


def expect(got: Any, expected: Any) -> None:
    assert as_json(got) == expected, f"expected {expected}, got {plain(got)}"


def expect_in_any_order(got: Any, expected: list[Any]) -> None:
    lacking = [item for item in expected if item not in as_json(got)]
    extra = [item for item in as_json(got) if item not in expected]
    assert not lacking, f"{lacking} should be there"
    assert not extra, f"{extra} should not be there"


def expect_close(got: Iterable[float], expected: list[float], tolerance: float = 1e-9) -> None:
    got = list(got)
    for mine, true in zip(got, expected, strict=True):
        assert abs(mine - true) <= tolerance * (1 + abs(true)), f"expected {expected}, got {got}"


class UnderTest:
    """A module under test. It has the methods of its Rules, each of which raises Fault for a malformed answer."""

    def __init__(self, load: Callable[[int], Rules], set_order: int = 0) -> None:
        self._load, self.rules = load, load(set_order)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rules, name)

    def in_each_set_order(self, largest: int = 12) -> Iterator["UnderTest"]:
        """The module as other hash seeds would have it, where its sets have up to so many items."""
        return (UnderTest(self._load, turn) for turn in turns_for(largest))

    def starts(self, deal: list[Any] | None = None) -> list[Any]:
        """The first states, or those of one deal: a board, or the module's own opening chance moves."""
        states = self.rules.initial_states()
        if not self.rules.has_chance:
            states = [state for state in states if deal in (None, self.rules.deal_name(state))]
            assert states, f"{deal} is none of the deals"
            return states
        for action in deal or ():
            states = [innermost(self.rules).apply_action(states[0], action)]
        return states

    def deal_odds(self) -> dict[str, float]:
        """The chance of each board at the start, or of each list of opening chance moves."""
        rules, odds = innermost(self.rules), dict[str, float]()
        deals = rules.initial_states()
        waiting = [(deal, 1 / len(deals)) for deal in deals]
        for state, chance in waiting:
            if rules.has_chance and rules.current_player(state) == CHANCE:
                outcomes = zip(rules.legal_actions(state), rules.chance_weights(state), strict=True)
                for action, weight in outcomes:
                    waiting.append((rules.apply_action(state, action), chance * weight))
            else:
                name = repr(state.history() if rules.has_chance else rules.deal_name(state))
                odds[name] = odds.get(name, 0) + chance
        return odds

    def odds_of(self, event: list[Any], scale: tuple[float, float], sees: bool) -> float:
        """The chance of what a finding about the odds of whole games describes."""
        side = Contender(self.rules, self.rules.initial_states, Scale(*scale))
        return WholeGames(side, side, Terms(same_observations=sees)).chance_of(event)

    def expect_clean_reset(self) -> None:
        left = left_by_a_game(innermost(self.rules))
        assert not left, left and left[0]

    def actions(self, state: Any) -> list[str]:
        """By the game's names for them, as text."""
        return list(map(str, self.rules.legal_actions(state)))

    def play(self, state: Any, actions: Sequence[Any]) -> Any:
        for action in actions:
            own = {str(each): each for each in self.rules.legal_actions(state)}
            assert str(action) in own, f"{action!r} should be legal in {state}"
            state = self.rules.apply_action(state, own[str(action)])
        return state

    def along(self, starts: list[Any], actions: Sequence[Any]) -> Iterator[Any]:
        """The states on a route, as far as the module allows it."""
        for state in starts:
            yield state
            for action in actions:
                if self.rules.is_terminal(state) or str(action) not in self.actions(state):
                    break
                yield (state := self.play(state, [action]))

    def random_game(self, seed: int) -> Iterator[Any]:
        dice = Random(seed)
        start = Cursor(self.rules, dice.choice(self.starts()))
        return (cursor.state for cursor in start.at_random(dice, 500))

    def random_states(self, most: int) -> Iterator[Any]:
        return islice(chain.from_iterable(map(self.random_game, count())), most)

    def answers(self, state: Any) -> list[Any]:
        """Put every question about a state, and assert what the contract says of the answers."""
        rules, over = self.rules, self.rules.is_terminal(state)
        paid = rules.returns(state) if over or rules.reports_early else None
        if over:
            return [paid]
        mover, actions, views = rules.current_player(state), rules.moves(state), []
        assert len(set(actions)) == len(actions), f"an action is listed twice in {actions}"
        for player in rules.players if rules.observes and mover != CHANCE else ():
            rules.audit(state)
            views.append(rules.observation(state, player))
            if rules.inference == "states":
                views.append(self.inferred(state, player))
                assert as_json(state) in views[-1], f"an inference omits the true state, {state}"
        return [plain(state), paid, mover, actions, views]

    def inferred(self, state: Any, player: int) -> Any:
        return as_json(self.rules.infer_states(self.rules.observation(state, player), player))

    def expect_fitting(self, state: Any, player: int) -> None:
        """Each state that a player infers looks to them like this one."""
        seen = self.rules.observation(state, player)
        for guess in self.rules.infer_states(seen, player):
            fits = self.rules.is_terminal(guess) or self.rules.observation(guess, player) == seen
            assert fits, f"{guess} looks otherwise"

    def knowledge(self, player: int, state: Any, actions: Sequence[Any]) -> tuple[str, str]:
        """Hashes of what a player has seen and done on a route: at every turn, and on their own."""
        rules, known = self.rules, Knowledge.blank(self.rules)
        for action in [*actions, None]:
            if (mover := rules.current_player(state)) != CHANCE:
                known = known.looking(rules, state, mover)
            if action is not None:
                known, state = known.after(rules, mover, action), self.play(state, [action])
        seat = rules.players.index(player)
        return known.always[seat].story, known.on_turn[seat].story

    def resampled(self, state: Any, seeds: Iterable[int]) -> list[Any]:
        """Each history is seen to explain what the mover has seen and done."""
        return list(innermost(self.rules).resample(state, seeds))

    def expect_resampling(self, states: Iterable[Any]) -> None:
        for state in [*states, *self.random_states(100)]:
            if self.rules.current_player(state) >= 0:
                self.resampled(state, range(8))

    def expect_values(self, states: Iterable[Any]) -> None:
        """value_function gives a finite number at every turn, and the same one after other calls."""
        rules = self.rules
        playing = (state for state in chain(states, self.random_states(200)) if not rules.is_terminal(state))
        turns = [state for state in playing if rules.current_player(state) >= 0]
        asked = list(product(turns, rules.players))
        first = [rules.value(*question) for question in asked]
        assert [rules.value(*question) for question in asked[::-1]][::-1] == first, "it is not deterministic"

    def expect_blind(self, state: Any) -> None:
        """What resample_history gives is the same in every game that looks the same to the mover."""
        rules = innermost(self.rules)
        mover = rules.current_player(state)
        seen = rules.observation(state, mover)
        for other in self.random_states(2000):
            if rules.current_player(other) == mover and rules.observation(other, mover) == seen:
                games = state, state, other
                draws = [[self.resampled(game, [seed]) for game in games] for seed in range(16)]
                blind = any(here == there or here != again for here, again, there in draws)
                assert blind, "resample_history leaks the hidden state"

    def expect_state(self, state: Any, expected: dict[str, Any]) -> None:
        over = plain(state["board"]) == expected["board"] and self.rules.is_terminal(state)
        expect({**state, "current_player": expected["current_player"]} if over else state, expected)

    def expect_end(self, state: Any, actions: Sequence[Any], plies: int) -> None:
        """Follow the actions while they are legal, and play at random where not: the game must end in time."""
        dice = Random(0)
        for ply in range(plies):
            if self.rules.is_terminal(state):
                return
            legal = self.actions(state)
            planned = [action for action in actions[ply : ply + 1] if str(action) in legal]
            state = self.play(state, [dice.choice(planned or legal)])
        assert self.rules.is_terminal(state), f"the game is not over after {plies} plies"

    def expect_steady(self, starts: Callable[["UnderTest"], list[Any]], actions: Sequence[Any]) -> None:
        """The same questions get the same answers, however often and after whatever others they are put."""

        def states(module: UnderTest, seed: int) -> list[Any]:
            return list(module.random_game(seed) if seed else module.along(starts(module), actions))

        games = [states(self, 0)]
        while sum(map(len, games)) < 1000:
            games.append(states(self, len(games)))
        first, fresh = [list(map(self.answers, game)) for game in games], UnderTest(self._load)
        for seed in [*range(len(games))[::-1], *[0] * (20 + 500 // len(games[0]))]:
            for before, now in zip(first[seed], map(fresh.answers, states(fresh, seed)), strict=False):
                assert now == before, f"the same questions got {before} and then {now}"
