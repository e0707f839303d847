"""The string dialect (Lehrach and others, 2025): any dict as a state, strings as actions, and chance as a player."""

import operator
import pickle
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from copy import deepcopy
from functools import cached_property, partial
from pprint import pformat
from typing import Any, Literal, TypeAlias

import numpy as np

from cwm.contract.abi import CHANCE, MAX_PLAYERS, OVER
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.values import brief, frozen, plain
from cwm.loading import habits
from cwm.loading.answers import is_payoff, is_same, listed, reject, require_functions
from cwm.loading.histories import Resampler
from cwm.loading.script import Script

REQUIRED = (
    *("get_initial_state", "apply_action", "get_current_player", "get_legal_actions", "get_rewards"),
    *("get_observations", "get_player_name"),
)
_NAMES = {
    "initial_state": "get_initial_state",
    "initial_states": "get_initial_state",
    "is_terminal": "get_current_player",
    "current_player": "get_current_player",
    "legal_actions": "get_legal_actions",
    "chance_weights": "get_legal_actions",
    "returns": "get_rewards",
    "observation": "get_observations",
    "resample": "resample_history",
}
#: How often each question is put to a function that can reach a source of randomness.
_DRAWS = 16
_ATOMS = {str, int, float, bool, bytes, type(None)}


#: The way to a state: the way to the one before, and the action. None at the start.
Past: TypeAlias = "tuple[Past, Action] | None"


class Node(dict[Any, Any]):
    """A state of the module, which also knows the way to it. Calls get a `fresh` copy, never this."""

    __slots__ = ("fresh", "paid_before", "past")

    def __init__(self, state: dict[Any, Any], past: Past = None, paid_before: tuple[float, ...] = ()) -> None:
        """`paid_before` is the sum of the rewards of all earlier states, or empty if there were none."""
        super().__init__(state)
        self.past, self.paid_before = past, paid_before
        self.fresh: Callable[[], Any]
        try:
            self.fresh = partial(pickle.loads, pickle.dumps(state))  # many times quicker than deepcopy
        except Exception:
            self.fresh = partial(deepcopy, state)

    def history(self) -> list[Action]:
        actions, past = [], self.past
        while past:
            past, action = past
            actions.append(action)
        return actions[::-1]


class StringRules(Rules):
    """A module of the string dialect, with every answer validated."""

    dialect = "string"

    def __init__(self, name: str, script: Script, hidden: bool | None = None) -> None:
        """Unless told, whether it is hidden is found by playing it."""
        self.name, self.script, self.guard, self.trail = name, script, script.guard, script.guard.trail
        self.functions = require_functions(script.module, REQUIRED)
        if hidden is not None:
            self.hidden = hidden
        #: What get_rewards gives. It stays open until the two readings differ.
        self.rewards: Literal["steps", "totals"] | None = None
        #: The true returns after some actions, where a game can tell them. They decide the reading.
        self.referee: Callable[[list[Action]], list[float] | None] = lambda _: None
        self._drawing = habits.drawing_functions(script.tree)
        #: How often each question is put, to see that the answer is always the same.
        self.repeats = {name: _DRAWS if name in self._drawing else 1 for name in REQUIRED}
        self._resampler = Resampler(self)

    def function_name(self, method: str) -> str:
        return _NAMES.get(method, method)

    @cached_property
    def players(self) -> tuple[int, ...]:  # type: ignore[override]
        count = len(self._reward_list(self.initial_state()))
        if not 1 <= count <= MAX_PLAYERS:
            reject("get_rewards", [0] * count, f"a reward for each of 1 to {MAX_PLAYERS} players")
        return tuple(range(count))

    @cached_property
    def trials(self) -> list[list[Node]]:
        """A few random games, on which the module's habits are found out."""
        return habits.trial_games(self)

    @cached_property
    def hidden(self) -> bool:  # type: ignore[override]
        most = habits.most_hidden(self)
        if most == "from some" or self._resampler.function is None:
            return most == "from some"
        return most == "from all" or self.obstacle is None

    @property
    def obstacle(self) -> Fault | None:
        """What went wrong when resample_history was tried, if anything."""
        return self._resampler.obstacle

    @cached_property
    def inference(self) -> Literal["histories"] | None:  # type: ignore[override]
        return "histories" if self.hidden and self.obstacle is None else None

    @cached_property
    def why_no_inference(self) -> str | None:  # type: ignore[override]
        if self.inference or not self.hidden:
            return None
        missing = self._resampler.function is None
        return f"{self.name} has no {'' if missing else 'working '}resample_history to sample hidden states"

    def initial_state(self) -> State:
        return Node(_state("get_initial_state", self._ask("get_initial_state", None)))

    def is_terminal(self, state: State) -> bool:
        return self.current_player(state) == OVER

    def current_player(self, state: State) -> int:
        player = self._ask("get_current_player", state)
        whole = type(player) is not bool and isinstance(player, int | np.integer)
        if not whole or not (0 <= player < len(self.players) or player in (CHANCE, OVER)):
            wanted = f"a player from 0 to {self.players[-1]}, -1 for chance or -4 for the end"
            reject("get_current_player", player, wanted)
        return int(player)

    def legal_actions(self, state: State) -> list[Action]:
        actions = self._actions(state)
        if len(set(actions)) < len(actions) and self.current_player(state) == CHANCE:
            return list(dict.fromkeys(actions))
        return actions

    def chance_weights(self, state: State) -> list[float]:
        """Chance is uniform over its list, so an outcome that is listed twice is twice as likely."""
        actions = self._actions(state)
        return [count / len(actions) for count in Counter(actions).values()]

    def apply_action(self, state: State, action: Action) -> State:
        state = _as_node(state)
        paid = () if self.rewards == "totals" else state.paid_before
        # A module that ends a game too soon may still be asked to follow it.
        if self.rewards != "totals" and any(rewards := self.reward(state)) and not self.is_terminal(state):
            paid = _add(paid, rewards)
        return Node(
            _state("apply_action", self._ask("apply_action", state, action)), (state.past, action), paid
        )

    def returns(self, state: State) -> dict[int, float]:
        state = _as_node(state)
        latest = self.reward(state)
        if self.rewards != "totals" and any(state.paid_before):
            summed = _add(state.paid_before, latest)
            self.rewards = self.rewards or self._reading(state, summed, latest)
            latest = summed if self.rewards == "steps" else latest
        return dict(enumerate(latest))

    def reward(self, state: State) -> tuple[float, ...]:
        """What get_rewards gives, however that is meant."""
        rewards = self._reward_list(state)
        if len(rewards) != len(self.players) or not all(map(is_payoff, rewards)):
            reject("get_rewards", rewards, f"a finite number for each of {len(self.players)} players")
        return tuple(map(float, rewards))

    def observation(self, state: State, player: int) -> Any:
        return plain(self.observations(state)[player])

    def observations(self, state: State) -> list[Any]:
        """Each player's observation, as the module gave it."""
        seen = _by_player(self._ask("get_observations", state))
        if not isinstance(seen, list | tuple) or len(seen) != len(self.players):
            reject("get_observations", seen, f"a list with an entry for each of {len(self.players)} players")
        return list(seen)

    def audit(self, state: State) -> None:
        self.observations(state)
        self._ask("get_player_name", None, self.current_player(state))

    def resample(self, state: State, player: int, seed: int) -> list[Action]:
        if type(state) is not Node:
            raise CwmError(
                "hidden states can be sampled only from a state that these rules gave, which knows its past"
            )
        return self._resampler.sample(state.history(), player, seed)

    def key(self, state: State) -> Hashable:
        """The state as it prints, where that is all of it; or else the history."""
        state = _as_node(state)
        if not all(map(_prints_in_full, state.items())):
            return tuple(state.history())
        return (repr(state), *(() if self.rewards == "totals" else state.paid_before))

    def draw(self, state: State) -> str:
        return pformat(plain(state), width=60, compact=True, sort_dicts=False)[:2000]

    def _actions(self, state: State) -> list[Action]:
        actions = listed("get_legal_actions", self._ask("get_legal_actions", state), self.notes)
        if set(map(type, actions)) - {str}:
            if not all(isinstance(action, str) for action in actions):
                reject("get_legal_actions", actions, "a list of strings")
            actions = list(map(str.__str__, actions))
        return sorted(actions, key=code)

    def _reward_list(self, state: State) -> list[Any]:
        return listed("get_rewards", _by_player(self._ask("get_rewards", state)), self.notes)

    def _reading(
        self, state: Node, summed: tuple[float, ...], latest: tuple[float, ...]
    ) -> Literal["steps", "totals"]:
        true = self.referee(state.history())
        fits = [true is not None and np.allclose(payoffs, true) for payoffs in (summed, latest)]
        totals = fits[1] if fits[0] != fits[1] else habits.keeps_totals(self)
        meaning = "each player's total so far" if totals else "the rewards of the last step, which add up"
        self.notes.add(f"get_rewards is read as {meaning}.")
        return "totals" if totals else "steps"

    def _ask(self, name: str, state: State | None, *rest: Any) -> Any:
        answer = self._ask_once(name, state, *rest)
        for _ in range(1, self.repeats[name]):
            first, again = (_gist(name, given) for given in (answer, self._ask_once(name, state, *rest)))
            if frozen(first) != frozen(again):
                raise self._unsteady(name, first, again)
        return answer

    def _ask_once(self, name: str, state: State | None, *rest: Any) -> Any:
        """Call a function on a copy of a state, and see that the copy is left alone."""
        if state is None:
            return self.guard.call(name, self.functions[name], *rest)
        copy = self.guard.call(name, _as_node(state).fresh)
        answer = self.guard.call(name, self.functions[name], copy, *rest)
        if not is_same(copy, state):
            raise Fault(name, "mutates", f"changes its argument: {_change(state, copy)}", got=plain(copy))
        return answer

    def _unsteady(self, name: str, first: Any, again: Any) -> Fault:
        message = f"is not deterministic: it gave {brief(first, 80)} and then {brief(again, 80)}"
        if name in self._drawing:
            message = (
                "shuffles or draws at random inside the module, so it is not deterministic. Every random event "
                "must be a chance action: get_current_player gives -1, and get_legal_actions lists the outcomes"
            )
        return Fault(name, "nondeterministic", message, got=again, line=self._drawing.get(name))


def _as_node(state: State) -> Node:
    """A state that comes from outside has no past."""
    return state if type(state) is Node else Node(state)


def _state(name: str, state: Any) -> dict[Any, Any]:
    if not isinstance(state, dict):
        reject(name, state, "a state, which is a dict")
    return state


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
    return sorted(shown, key=repr) if name == "get_legal_actions" and isinstance(shown, list) else shown


def _change(before: State, after: State) -> str:
    old, new = plain(before), plain(after)
    key = next(key for key in old | new if old.get(key, ...) != new.get(key, ...))
    return f"state[{key!r}] was {brief(old.get(key), 60)} and is left as {brief(new.get(key), 60)}"


def _prints_in_full(value: Any, depth: int = 20) -> bool:
    if type(value) in _ATOMS:
        return True
    if depth == 0 or type(value) not in (dict, list, tuple, set, frozenset):
        return False
    items = value.items() if type(value) is dict else value
    return all(type(item) in _ATOMS or _prints_in_full(item, depth - 1) for item in items)
