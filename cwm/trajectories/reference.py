"""Recorded games as a reference. They answer only about the positions that they passed through."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Any

from cwm.contract.cursor import OffRoute
from cwm.contract.errors import GAME, CwmError
from cwm.contract.facts import Facts, Sample, facts_of
from cwm.contract.rules import Action, Rules, State, code
from cwm.dialects.translation import DECIMAL
from cwm.storage.records import Line, Recorded


class Unrecorded(OffRoute):
    """The recorded games do not say."""


class Moment(dict[str, Any]):
    """A position of a recorded game. As a dict it is the recorded state, which is empty if there is none."""

    def __init__(self, game: Recorded, ply: int = 0) -> None:
        self.game, self.ply = game, ply
        #: The transitions that lead here and that go on from here, where there are any.
        self.before: Line | None = game.steps[ply - 1][1] if ply else None
        self.next: Line | None = game.steps[ply][1] if ply < len(game.steps) else None
        state = self.before.next_state if self.before else game.steps[0][1].state
        super().__init__(deepcopy(state) or {})


class RecordedRules(Rules):
    """Some recorded games, in the terms of the module that is held against them. Each game is a deal."""

    name, side = "the recorded games", GAME

    def __init__(self, module: Rules, games: list[Recorded]) -> None:
        self._module, self.trail, self.players = module, module.trail, module.players
        self._starts = [Moment(game) for game in games]
        first = next((action for sample in facts_of(module).samples for action in sample.actions), None)
        self._in_numbers = module.has_board if first is None else isinstance(first, int)
        self.derived["facts"] = Facts(tuple(map(self._sample, range(len(games)))), ())

    def initial_state(self) -> State:
        return self._starts[0]

    def initial_states(self) -> list[State]:
        return list(self._starts)

    def is_terminal(self, state: Moment) -> bool:
        if state.next:
            return False
        if state.before is None or state.before.terminal is None:
            raise Unrecorded
        return state.before.terminal

    def current_player(self, state: Moment) -> int:
        raise Unrecorded  # where states are compared, the player is part of them

    def taken(self, state: Moment) -> Action:
        if state.next is None or state.next.action is None:
            raise Unrecorded
        return self._spelled(state.next.action)

    def lists_all(self, state: Moment) -> bool:
        return state.next is not None and state.next.legal_actions is not None

    def legal_actions(self, state: Moment) -> list[Action]:
        listed = state.next.legal_actions if state.next else None
        return sorted({self.taken(state), *map(self._spelled, listed or ())}, key=code)

    def apply_action(self, state: Moment, action: Action) -> State:
        if action != self.taken(state):
            raise Unrecorded
        return Moment(state.game, state.ply + 1)

    def returns(self, state: Moment) -> dict[int, float]:
        if state.before is None or not isinstance(paid := state.before.returns, list):
            raise Unrecorded
        if len(paid) != len(self.players):
            raise CwmError(f"the recorded games pay {len(paid)} players, and the module {len(self.players)}")
        return dict(zip(self.players, paid, strict=True))

    def key(self, state: Moment) -> Hashable:
        return id(state.game), state.ply

    def draw(self, state: Moment) -> str:
        return self._module.draw(dict(state)) if state else ""

    def _spelled(self, action: Action) -> Action:
        return int(action) if self._in_numbers and DECIMAL.fullmatch(str(action)) else str(action)

    def _sample(self, deal: int) -> Sample:
        game = self._starts[deal].game
        actions = [self._spelled(line.action) for _, line in game.steps if line.action is not None]
        paid = game.steps[-1][1].terminal and game.steps[-1][1].returns
        return Sample(deal, [Moment(game, ply) for ply in range(len(actions) + 1) if paid], actions)
