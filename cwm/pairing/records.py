"""Recorded games as a reference. They answer only about the positions that they passed through."""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from typing import Any

import msgspec

from cwm.contract.cursor import OffRoute
from cwm.contract.errors import GAME, CwmError, SetupError
from cwm.contract.facts import Facts, Sample, facts_of
from cwm.contract.records import Line, Recorded
from cwm.contract.rules import CHANCE, OVER, Action, Rules, State, code
from cwm.pairing.names import Renaming


class Unrecorded(OffRoute):
    """The recorded games do not say."""


class Moment(dict[str, Any]):
    """A position of a recorded game. As a dict it is the state that the module can take up, if there is one."""

    def __init__(self, game: Recorded, ply: int, form: "StateForm | None") -> None:
        self.game, self.ply = game, ply
        #: The transitions that lead here and that go on from here, where there are any.
        self.before: Line | None = game.steps[ply - 1][1] if ply else None
        self.next: Line | None = game.steps[ply][1] if ply < len(game.steps) else None
        recorded = self.before.next_state if self.before else game.steps[0][1].state
        state = form.of(recorded, over=bool(self.before and self.before.terminal)) if form else {}
        if state is None:
            number = game.steps[max(ply - 1, 0)][0]
            raise SetupError(
                f"line {number} of the recorded games has a state of another form than those before it"
            )
        super().__init__(deepcopy(state))


class StateForm:
    """The keys and types of the states of a module whose layout others may share."""

    def __init__(self, module: Rules) -> None:
        self._first = module.initial_state()
        played = (state for sample in facts_of(module).samples for state in sample.states)
        self._keys = {key for state in (self._first, *played) for key in state}
        flat = all(type(cell) is int for cell in self._first["board"])
        self._types = {"board": list[int] if flat else list[Any], "current_player": int}

    def of(self, recorded: Any, *, over: bool = False) -> dict[str, Any] | None:
        """A recorded state without the keys that the module never has; None if it is in another layout."""
        if not (isinstance(recorded, dict) and recorded.keys() >= self._first.keys()):
            return None
        types = self._types | {"current_player": int | None} if over else self._types
        try:
            return {
                key: msgspec.convert(value, types.get(key, Any), strict=False)
                for key, value in recorded.items()
                if key in self._keys
            }
        except msgspec.ValidationError:
            return None


class RecordedRules(Rules):
    """Some recorded games. Each is a deal."""

    name, side = "the recorded games", GAME

    def __init__(
        self,
        module: Rules,
        games: Sequence[Recorded],
        renaming: Renaming,
        form: StateForm | None,
        first: int | None,
    ) -> None:
        """With a `form`, states are compared. `first` is the first player's number in them, if that is known."""
        self._module, self.trail, self.players = module, module.trail, module.players
        self._renaming, self._form, self._first = renaming, form, first
        self.games, self._starts = (
            games,
            [Moment(game, 0, form if has_states(game) else None) for game in games],
        )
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
        seat = None if state or not state.next else self._seat(state.next)  # a compared state has its player
        if seat is None:
            raise Unrecorded
        if not CHANCE <= seat < len(self.players):
            number = state.game.steps[state.ply][0]
            raise CwmError(
                f"line {number} of the recorded games has a move of seat {seat}, which the module lacks"
            )
        return CHANCE if seat == CHANCE else self.players[seat]

    def lists_all(self, state: Moment) -> bool:
        return state.next is not None and state.next.legal_actions is not None

    def legal_actions(self, state: Moment) -> list[Action]:
        if state.next is None:
            raise Unrecorded
        return sorted(
            self._names(state.next, [state.next.action, *(state.next.legal_actions or ())]), key=code
        )

    def chance_weights(self, state: Moment) -> list[float]:
        raise Unrecorded

    def apply_action(self, state: Moment, action: Action) -> State:
        if state.next is None or [action] != self._names(state.next, [state.next.action]):
            raise Unrecorded
        return Moment(state.game, state.ply + 1, self._form if state else None)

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

    def _seat(self, line: Line) -> int | None:
        if line.seat is not None or self._first is None or (player := _player_in(line)) is None:
            return line.seat
        return CHANCE if player == CHANCE else player - self._first

    def _names(self, line: Line, actions: list[Any]) -> list[Action]:
        may_be_chance = self._seat(line) in (None, CHANCE)
        return self._renaming.names(None, list(dict.fromkeys(actions)), chance=may_be_chance)

    def _sample(self, deal: int) -> Sample:
        start = self._starts[deal]
        lines = [line for _, line in start.game.steps]
        actions = [self._names(line, [line.action])[0] for line in lines]
        plies = len(lines) + bool(lines[-1].terminal and lines[-1].returns)
        return Sample(
            deal, [Moment(start.game, ply, self._form if start else None) for ply in range(plies)], actions
        )


def has_states(game: Recorded) -> bool:
    return game.steps[0][1].state is not None


def first_player_in(games: Sequence[Recorded], players: int) -> int | None:
    """Whether the `current_player` of some games' states counts from 0 or from 1, if they show that."""
    seen = {_player_in(line) for game in games for _, line in game.steps} - {None, OVER}
    if 0 in seen and seen <= {CHANCE, *range(players)}:
        return 0
    return 1 if players in seen and seen <= set(range(1, players + 1)) else None


def _player_in(line: Line) -> int | None:
    player = line.state.get("current_player") if isinstance(line.state, dict) else None
    return player if type(player) is int else None
