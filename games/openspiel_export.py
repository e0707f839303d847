"""Any Rules as an OpenSpiel game.

Chance first picks the deal, where there are several. An action's number is its place among the legal
actions, and `action_to_string` gives the rules' own action. A player's information state is all that they
have seen and done.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pyspiel

from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.knowledge import Memories, first_memories, remember
from cwm.contract.rules import CHANCE, Action, Rules, State


def export(
    rules: Rules, name: str | None = None, most_actions: int | None = None, deals: Sequence[State] = ()
) -> Any:
    """The rules as a `pyspiel.Game`. Given a name, `pyspiel.load_game(name)` finds it too.

    OpenSpiel wants limits beforehand. The range of payoffs, and whether their sum is constant, are those of
    sample games. `most_actions` in one state defaults to twice the most that those met. Deals are named by
    their states; or by their places in `deals`, so that rules in two layouts can name them alike.
    """
    kind, limits = _describe(rules, name or "cwm_rules", most_actions)
    firsts = [_Position(rules, deal, first_memories(rules, deal)) for deal in deals or rules.initial_states()]
    names = [f"deal {place if deals else rules.key(first.state)}" for place, first in enumerate(firsts)]
    start = firsts[0] if len(firsts) == 1 else _Dealing(firsts, names)

    class Game(pyspiel.Game):  # type: ignore[misc]
        def __init__(self, params: dict[str, Any] | None = None) -> None:
            super().__init__(kind, limits, params or {})

        def new_initial_state(self) -> "_State":
            return _State(self, start)

        def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
            return _Observer(perfect_recall=bool(iig_obs_type and iig_obs_type.perfect_recall))

    if name:
        pyspiel.register_game(kind, Game)
    return Game()


def _describe(rules: Rules, name: str, most_actions: int | None) -> tuple[Any, Any]:
    turns = [state for game in facts_of(rules).samples for state in game.turns]
    totals = {round(math.fsum(result), 9) for result in facts_of(rules).results}
    total = totals.pop() if len(totals) == 1 else None
    most_actions = most_actions or 2 * max((len(rules.legal_actions(state)) for state in turns), default=1)
    deals, players = len(rules.initial_states()), len(rules.players)
    chance = deals > 1 or any(rules.current_player(state) == CHANCE for state in turns)
    utility, modes = pyspiel.GameType.Utility, pyspiel.GameType.ChanceMode
    information = pyspiel.GameType.Information
    kind = pyspiel.GameType(
        short_name=name,
        long_name=rules.name,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if chance else modes.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if rules.hidden else information.PERFECT_INFORMATION,
        utility=utility.GENERAL_SUM if total is None else utility.CONSTANT_SUM if total else utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=players,
        min_num_players=players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=False,
    )
    limits = pyspiel.GameInfo(
        num_distinct_actions=most_actions,
        max_chance_outcomes=max(deals, most_actions) if chance else 0,
        num_players=players,
        min_utility=facts_of(rules).payoff_range[0],
        max_utility=facts_of(rules).payoff_range[1],
        utility_sum=total,
        max_game_length=rules.trail.limit,
    )
    return kind, limits


class _Shared:
    """OpenSpiel clones a state by a deep copy. What never changes needs none."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass
class _Position(_Shared):
    rules: Rules
    state: State
    memories: Memories

    @cached_property
    def seat(self) -> int:
        if self.rules.is_terminal(self.state):
            return int(pyspiel.PlayerId.TERMINAL)
        player = self.rules.current_player(self.state)
        return int(pyspiel.PlayerId.CHANCE) if player == CHANCE else self.rules.players.index(player)

    @cached_property
    def actions(self) -> list[Action]:
        actions = self.rules.moves(self.state)
        return actions if self.seat == pyspiel.PlayerId.CHANCE else list(dict.fromkeys(actions))

    def chances(self) -> list[float]:
        return self.rules.chance_weights(self.state)

    def after(self, number: int) -> "_Position":
        action, mover = self.actions[number], self.rules.current_player(self.state)
        state = self.rules.apply_action(self.state, action)
        return _Position(self.rules, state, remember(self.rules, self.memories, mover, action, state))

    def known_to(self, seat: int, perfect_recall: bool) -> str:
        memory = self.memories[seat]
        return memory.story if perfect_recall else memory.latest

    def __str__(self) -> str:
        return self.rules.draw(self.state)


class _Dealing(_Shared):
    """The chance node before the first state."""

    seat = int(pyspiel.PlayerId.CHANCE)

    def __init__(self, deals: list[_Position], names: list[str]) -> None:
        self._deals, self.rules = deals, deals[0].rules
        self.actions: list[Action] = list(names)

    def chances(self) -> list[float]:
        return [1 / len(self._deals)] * len(self._deals)

    def after(self, number: int) -> _Position:
        return self._deals[number]

    def known_to(self, seat: int, perfect_recall: bool) -> str:
        return ""

    def __str__(self) -> str:
        return "before the deal"


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: Any, position: _Position | _Dealing) -> None:
        super().__init__(game)
        self.position = position

    def current_player(self) -> int:
        return self.position.seat

    def is_terminal(self) -> bool:
        return self.position.seat == int(pyspiel.PlayerId.TERMINAL)

    def _legal_actions(self, player: int) -> list[int]:
        count = len(self.position.actions)
        if count > self.num_distinct_actions():
            raise CwmError(f"{self.position.rules.name} has a state with {count} actions: raise most_actions")
        return list(range(count))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(enumerate(self.position.chances()))

    def _apply_action(self, action: int) -> None:
        if self.is_terminal() or not 0 <= action < len(self.position.actions):
            raise CwmError(f"{action} is not among this state's legal_actions()")
        self.position = self.position.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.position.actions[action])

    def returns(self) -> list[float]:
        position = self.position
        if isinstance(position, _Position) and self.is_terminal():
            return list(position.rules.returns(position.state).values())
        return [0.0] * len(position.rules.players)

    def __str__(self) -> str:
        return str(self.position)


class _Observer:
    """Strings only: rules have no tensor of a fixed shape."""

    def __init__(self, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor = None
        self.dict: dict[str, Any] = {}

    def set_from(self, state: _State, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: _State, player: int) -> str:
        return state.position.known_to(player, self._perfect_recall)
