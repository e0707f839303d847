"""The string dialect (Lehrach and others, 2025): any value as a state, strings as actions, and chance as a player."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Integral
from pprint import pformat
from random import Random
from typing import Any

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, Fault
from cwm.contract.parts import in_classes_of
from cwm.contract.rules import (
    CHANCE,
    MAX_PLAYERS,
    OVER,
    VALUE,
    Action,
    Bare,
    Compilable,
    History,
    Rules,
    State,
    text_of,
)
from cwm.contract.snapshot import Snapshot
from cwm.contract.terms import Rewards, Supplies
from cwm.contract.values import attributes, brief, frozen, plain
from cwm.dialects.common.answers import (
    as_value,
    is_payoff,
    listed,
    optional_function,
    reject,
    require_functions,
)
from cwm.dialects.common.dialect import FunctionDialect
from cwm.dialects.common.histories import Resampler
from cwm.dialects.common.listings import OUTCOMES, Listings, rounding_of
from cwm.dialects.common.replaying import replayed
from cwm.dialects.common.string_names import OWN_NAMES, STRING_FUNCTIONS
from cwm.dialects.common.wrappers import Past, actions_of, has_same_items
from cwm.loader.generators import scripted
from cwm.loader.identity import read_in_full
from cwm.loader.script import Script
from cwm.loader.tape import PLAYING, Tape

#: How often each question is put to a function that can reach a source of randomness.
_REPEATED_DRAWS = 16


class Node(dict[Any, Any]):
    """A state of the module, which also knows the way to it. Calls get `given`, the module's own object.

    It reads as a dict of that object's fields.
    """

    __slots__ = ("given", "paid", "past", "snapshot")

    def __init__(self, given: Any, past: Past = None, paid: tuple[float, ...] = ()) -> None:
        """`paid` is the sum of the step rewards of all earlier states, or empty if there were none."""
        super().__init__(given if isinstance(given, dict) else _fields_of(given))
        self.given, self.past, self.paid, self.snapshot = given, past, paid, Snapshot([given])

    def history(self) -> list[Action]:
        return actions_of(self.past)


class StringRules(Rules):
    """A module of the string dialect, with every answer validated."""

    observes = True
    reports_early = False

    def __init__(
        self,
        name: str,
        script: Script,
        players: int,
        *,
        hidden: bool | None = None,
        rewards: Rewards | None = "total",
    ) -> None:
        self.name, self.script, self.guard = name, script, script.guard
        self.trail, self.side = script.guard.trail, script.guard.side
        self._weighted = hasattr(script.module, OUTCOMES)
        required = STRING_FUNCTIONS + (OUTCOMES,) * self._weighted
        self.functions = require_functions(self.guard, script.module, required)
        self._listings = Listings(self.guard, str)
        self.own_actions, self.value_function = (
            self._listings.own_actions,
            optional_function(script.module, VALUE),
        )
        self._callables = self._listings.gathering(self.functions)
        self._callables[VALUE] = self.value_function
        self.players, self.rewards = tuple(range(players)), rewards
        self.hidden, self.declares_hidden = bool(hidden), hidden is not None
        self.resampler = Resampler(self, script)
        self.inference = "histories" if self.resampler.function else "replays"
        self._drawing = script.drawing

    @cached_property
    def customs(self) -> Supplies:  # type: ignore[override]
        with suppress(Fault):
            names = (self._ask_once("get_player_name", None, player) for player in self.players)
            return Supplies(seats=tuple(name.casefold() for name in names if isinstance(name, str)))
        return Supplies()

    def function_name(self, method: str) -> str:
        return OUTCOMES if method == "chance_weights" and self._weighted else OWN_NAMES.get(method, method)

    def reread(self, rewards: Rewards) -> Rules:
        if self.rewards in (None, rewards):
            return self
        return StringRules(self.name, self.script, len(self.players), hidden=self.hidden, rewards=rewards)

    def why_unplannable(self) -> str | None:
        if self.hidden and self.has_own_guesses and self.resampler.obstacle:
            return f"{self.name} has no working resample_history to sample hidden states"
        return None

    def initial_state(self) -> State:
        if (start := self._ask("get_initial_state", None)) is None:
            reject(self.guard, "get_initial_state", start, "a state")
        return Node(start)

    def is_terminal(self, state: State) -> bool:
        return self.current_player(state) == OVER

    def current_player(self, state: State) -> int:
        player = self._ask("get_current_player", state)
        whole = type(player) is int or (type(player) is not bool and isinstance(player, Integral))
        if not whole or not (0 <= player < len(self.players) or player in (CHANCE, OVER)):
            wanted = f"a player from 0 to {self.players[-1]}, -1 for chance or -4 for the end"
            reject(self.guard, "get_current_player", player, wanted)
        return int(player)

    def legal_actions(self, state: State) -> list[Action]:
        actions = self._actions(state)
        if (self._weighted or len(set(actions)) < len(actions)) and self.current_player(state) == CHANCE:
            return list(self._odds(state, actions))
        return actions

    def chance_weights(self, state: State) -> list[float]:
        return list(self._odds(state, self._actions(state)).values())

    def odds_rounding(self, state: State) -> float:
        return rounding_of(self._ask(OUTCOMES, state)) if self._weighted else 0.0

    def apply_action(self, state: State, action: Action) -> State:
        state = self._node(state)
        paid = state.paid
        # A module that ends a game too soon may still be asked to follow it.
        if self.rewards == "step" and any(rewards := self.reward(state)) and not self.is_terminal(state):
            paid = _add(paid, rewards)
        own = self._listings.own(action, self.legal_actions, state)
        after, is_dict = self._ask("apply_action", state, own), isinstance(state.given, dict)
        if after is None or isinstance(after, dict) != is_dict:
            wanted = "a state, which is a dict" if is_dict else "a state like the one that it is given"
            reject(self.guard, "apply_action", after, wanted)
        return Node(after, (state.past, own if type(own) is str else text_of(own)), paid)

    def returns(self, state: State) -> dict[int, float]:
        return dict(enumerate(_add(self._node(state).paid, self.reward(state))))

    def paid_early(self, state: State) -> dict[int, float]:
        try:
            return self.returns(state)
        except Fault as fault:
            if fault.kind not in ("raises", "invalid"):
                raise
        return dict.fromkeys(self.players, 0.0)

    def reward(self, state: State) -> tuple[float, ...]:
        """What get_rewards gives, however that is meant. While chance deals, it need not answer."""
        try:
            rewards = self.reward_list(state)
            if len(rewards) != len(self.players) or not all(map(is_payoff, rewards)):
                wanted = f"a finite number for each of {len(self.players)} players"
                reject(self.guard, "get_rewards", rewards, wanted)
        except Fault as fault:
            if fault.kind in ("raises", "invalid") and self.current_player(state) == CHANCE:
                return (0.0,) * len(self.players)
            raise
        return tuple(map(float, rewards))

    def reward_list(self, state: State) -> list[Any]:
        return listed(self.guard, "get_rewards", _by_player(self._ask("get_rewards", state)))

    def value(self, state: State, player: int) -> float:
        return as_value(self.guard, self._ask_once(VALUE, state, player))

    def observation(self, state: State, player: int) -> Any:
        return plain(self.own_observation(state, player))

    def own_observation(self, state: State, player: int) -> Any:
        return self.observations(state)[player]

    def observations(self, state: State) -> list[Any]:
        """Each player's observation, as the module gave it."""
        seen = _by_player(self._ask("get_observations", state))
        if not isinstance(seen, list | tuple) or len(seen) != len(self.players):
            wanted = f"a list with an entry for each of {len(self.players)} players"
            reject(self.guard, "get_observations", seen, wanted)
        return list(seen)

    def audit(self, state: State) -> None:
        self.observations(state)
        self._ask("get_player_name", None, self.current_player(state))

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        if self.has_own_guesses:
            return self.resampler.sample(self.past(state), seeds)
        return replayed(self, self.past(state), seeds)

    def propose(self, history: Sequence[tuple[Any, Action | None]], player: int, seed: int) -> list[Action]:
        return self.resampler.propose(history, player, seed)

    def past(self, state: State) -> list[Action]:
        return state.history() if type(state) is Node else []

    def admit(self, state: State) -> State:
        if type(state) is not Node:
            own = self._class_of_states
            if state is None or isinstance(state, dict) != issubclass(own, dict):
                raise CwmError(f"a state of {self.name} is a {own.__name__}, not {brief(plain(state))}")
            state = in_classes_of(self.script.namespace, state)
        return self._node(state)

    def key(self, state: State) -> Hashable:
        """All that the state holds, where that can be read; or else its history."""
        state = self._node(state)
        content = read_in_full(state.given, self.script.constants)
        return History(state.history()) if content is None else (content, *state.paid)

    def compilable(self) -> Compilable | None:
        sums = self.rewards == "step"
        return Compilable(
            self.functions, self.data_of, self.state_of, sums=sums, filename=self.guard.filename
        )

    def bare(self) -> Bare | None:
        if self.rewards == "step" or self._drawing.keys() & self.functions:
            return None
        return Bare(
            apply_action=self.functions["apply_action"],
            mover=self.functions["get_current_player"],
            legal_actions=self.functions["get_legal_actions"],
            action_type=str,
            own=lambda state: self._node(state).given,
            weighted=self._weighted,
            payoffs=self.functions["get_rewards"],
        )

    def draw(self, state: State) -> str:
        return pformat(plain(state), width=60, compact=True, sort_dicts=False)[:2000]

    def data_of(self, state: State) -> Any:
        """All that a state's future depends on: the module's own object, with any step rewards so far."""
        node = self._node(state)
        return (node.given, node.paid) if self.rewards == "step" else node.given

    def state_of(self, data: Any, name: str) -> State:
        """A state whose history is lost. Its name stands in for that, so that `key` tells it from others."""
        given, paid = data if self.rewards == "step" else (data, ())
        return Node(given, (None, name), paid)

    def _actions(self, state: State) -> list[Action]:
        return self._listings.actions("get_legal_actions", self._ask("get_legal_actions", state))

    def _odds(self, state: State, actions: list[Action]) -> dict[Action, float]:
        """With no odds given, chance is uniform over its list, so an outcome listed twice is twice as likely."""
        if self._weighted:
            return self._listings.odds(self._ask(OUTCOMES, state), actions)
        return {action: count / len(actions) for action, count in Counter(actions).items()}

    @cached_property
    def _class_of_states(self) -> type:
        with scripted(Tape()):  # the first state may be dealt
            return type(self.initial_state().given)

    def _node(self, state: State) -> Node:
        """A state that comes from outside has no past. In the user's own process, they may have edited it."""
        if type(state) is not Node:
            return Node(state)
        if not self.side and not isinstance(state.given, dict):
            if state.snapshot.changed():
                return Node(state.given, state.past, state.paid)
            if not has_same_items(state, _fields_of(state.given)):
                raise CwmError(f"to edit a state of {self.name}, edit the object in its attribute `given`")
            return state
        if not self.side and (state.snapshot.changed() or not has_same_items(state, state.given)):
            return Node(dict(state), state.past, state.paid)
        if state.snapshot.changed():
            left = plain(state.given)
            state.snapshot.restore()
            message = f"changes a state that it gave earlier: {brief(plain(state.given), 80)} became {brief(left, 80)}"
            raise self.fault("apply_action", "nondeterministic", message, got=left)
        return state

    def _ask(self, name: str, state: State | None, *rest: Any) -> Any:
        answer = self._ask_once(name, state, *rest)
        for _ in range(1, _REPEATED_DRAWS if name in self._drawing and not PLAYING.get() else 0):
            again = _gist(name, self._ask_once(name, state, *rest))
            if frozen(_gist(name, answer)) != frozen(again):
                message = (
                    "draws at random or reads a clock, so it is not deterministic. Only get_initial_state and "
                    "apply_action may draw, from random or numpy.random"
                )
                raise self.fault(name, "nondeterministic", message, got=again, line=self._drawing[name])
        return answer

    def _ask_once(self, name: str, state: State | None, *rest: Any) -> Any:
        if state is None:
            return self.guard.call(name, self.functions[name], *rest)
        node = self._node(state)
        return self.guard.ask(name, self._callables[name], node.snapshot, node.given, *rest)


def _fields_of(state: Any) -> dict[str, Any]:
    if isinstance(state, tuple) and hasattr(state, "_asdict"):
        return dict(state._asdict())
    return attributes(state) or {"state": state}


def _add(paid: tuple[float, ...], rewards: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(map(operator.add, paid, rewards)) if paid else rewards


def _by_player(given: Any) -> Any:
    """A dict whose keys are the players, as a list."""
    if isinstance(given, Mapping) and given and given.keys() == set(range(len(given))):
        return [given[player] for player in range(len(given))]
    return given


def _gist(name: str, answer: Any) -> Any:
    """An answer as plain data, without the order of actions, which never matters."""
    shown = plain(answer)
    unordered = name in ("get_legal_actions", OUTCOMES) and isinstance(shown, list)
    return sorted(shown, key=repr) if unordered else shown


def _count_players(rules: StringRules) -> int:
    """The length of the first list of rewards in a random game. Before the end, get_rewards may not answer."""
    rewards: list[object] = []
    for cursor in Cursor.start(rules).at_random(Random(0)):
        try:
            rewards = rules.reward_list(cursor.state)
        except Fault as fault:
            if fault.kind not in ("raises", "invalid") or cursor.over:
                raise
        if rewards:
            break
    if not 1 <= len(rewards) <= MAX_PLAYERS:
        reject(rules.guard, "get_rewards", rewards, f"a reward for each of 1 to {MAX_PLAYERS} players")
    return len(rewards)


def _rules(name: str, script: Script, hidden: bool | None) -> Rules:
    return StringRules(name, script, _count_players(StringRules(name, script, MAX_PLAYERS)), hidden=hidden)


DIALECTS = [FunctionDialect(STRING_FUNCTIONS, _rules)]
