"""An OpenSpiel game that is written in Python in the user's file, in the string dialect's terms."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from cwm.contract.errors import CwmError, Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, OVER, Action, Rules, State
from cwm.dialects.adapters import Respelled
from cwm.dialects.strings import StringRules
from cwm.loader.identity import read_in_full
from cwm.loader.randomness import names_in
from cwm.loader.script import Script

#: The methods by which a state can learn of the history that OpenSpiel keeps for it.
_RECALLING = {"history", "full_history", "history_str", "move_number", "is_initial_state", "serialize"}


class SpielGame:
    """The dialect's functions. An action is OpenSpiel's number, as text."""

    called = "an OpenSpiel game"
    methods: ClassVar[Mapping[str, str]] = {
        "get_initial_state": "new_initial_state",
        "get_current_player": "current_player",
        "get_legal_actions": "_legal_actions",
        "get_chance_outcomes": "chance_outcomes",
        "apply_action": "_apply_action",
        "get_rewards": "returns",
        "get_observations": "string_from",
        "get_player_name": "",
    }

    def __init__(self, game: Any) -> None:
        self.game, self.players, kind = game, game.num_players(), game.get_type()
        self.sequential = kind.dynamics.name == "SEQUENTIAL"
        self.hidden = kind.information.name != "PERFECT_INFORMATION"
        self._view = (
            "information_state_string" if kind.provides_information_state_string else "observation_string"
        )

    def get_initial_state(self) -> State:
        return {"spiel": self.game.new_initial_state()}

    def get_current_player(self, state: State) -> int:
        return OVER if state["spiel"].is_terminal() else int(state["spiel"].current_player())

    def get_legal_actions(self, state: State) -> list[str]:
        if (player := self.get_current_player(state)) == CHANCE:
            return [action for action, weight in self.get_chance_outcomes(state) if weight]
        return [] if player == OVER else [str(number) for number in state["spiel"].legal_actions()]

    def get_chance_outcomes(self, state: State) -> list[tuple[str, float]]:
        return [(str(int(number)), weight) for number, weight in state["spiel"].chance_outcomes()]

    def apply_action(self, state: State, action: str) -> State:
        # A first state is made anew, so that an edited copy of the file goes on in its own class.
        after = state["spiel"].clone() if state["spiel"].move_number() else self.game.new_initial_state()
        after.apply_action(int(action))
        return {"spiel": after}

    def get_rewards(self, state: State) -> list[float]:
        return list(state["spiel"].returns())

    def get_observations(self, state: State) -> list[Any]:
        if not self.hidden:
            return [vars(state["spiel"])] * self.players
        return list(map(getattr(state["spiel"], self._view), range(self.players)))

    def get_player_name(self, player: int) -> str:
        return str(player)


class SpielRules(StringRules):
    def __init__(self, name: str, script: Script, game: SpielGame, hidden: bool | None) -> None:
        if not game.sequential:
            raise CwmError(f"{name} is not a game of sequential moves, and only those can be used")
        super().__init__(name, script, game.players, hidden=game.hidden if hidden is None else hidden)
        self.observes = self.hidden or game.hidden
        self._recalls = not _RECALLING.isdisjoint(names_in(script.tree))

    def key(self, state: State) -> Hashable:
        """A state is its attributes, unless the file may ask OpenSpiel for more."""
        fields = None if self._recalls else read_in_full(vars(state["spiel"]), self.script.constants)
        return tuple(state.history()) if fields is None else fields

    def draw(self, state: State) -> str:
        with suppress(Fault):
            return str(self.guard.call("get_observations", str, state["spiel"])).rstrip()[:2000]
        return super().draw(state)

    def respelled(self) -> Rules | None:
        """With OpenSpiel's strings as actions, if it has one of its own for each."""
        with suppress(Fault):
            turns = [state for sample in facts_of(self).samples[:3] for state in sample.turns]
            names = (self._names(state, self.legal_actions(state)) for state in turns)
            if all(len(set(each)) == len(each) for each in names):
                return Respelled(self, self._names)
        return None

    def _names(self, state: State, actions: list[Action]) -> list[Action]:
        name, player = state["spiel"].action_to_string, self.current_player(state)
        return [self.guard.call("get_legal_actions", name, player, int(action)) for action in actions]
