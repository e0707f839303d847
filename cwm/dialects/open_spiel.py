"""OpenSpiel's games: those that it has by name, and one that is written in Python in the user's file."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from operator import add
from typing import Any, ClassVar

from cwm.contract.engine import engine_of
from cwm.contract.errors import MODULE, CwmError, Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, OVER, Action, History, Rules, State
from cwm.contract.streams import stream
from cwm.contract.terms import Scale
from cwm.contract.values import plain
from cwm.dialects.common.adapters import Dealt, Respelled, Spelling, innermost, layers_of
from cwm.dialects.common.dialect import Call, ClassDialect, NamedDialect
from cwm.dialects.strings import StringRules
from cwm.games.openspiel_files import read_files
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.identity import read_in_full
from cwm.loader.randomness import names_in
from cwm.loader.script import Script
from cwm.loader.tape import Tape

OPENSPIEL = "openspiel:"
#: Pairs of methods, of which the first must tell a player all that the second does.
_TENSORS_TELL = [(f"{view}_tensor", f"{view}_string") for view in ("information_state", "observation")]
_OPEN_TELL = [("observation_string", "legal_actions"), ("observation_tensor", "legal_actions")]
_HIDDEN_TELL = [
    ("information_state_string", view)
    for view in ("information_state_tensor", "observation_string", "observation_tensor")
]
#: The methods by which a state can learn of the history that OpenSpiel keeps for it.
_RECALLING = {"history", "full_history", "history_str", "move_number", "is_initial_state", "serialize"}


class SpielGame:
    """The dialect's functions. An action is OpenSpiel's number, as text."""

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

    def __init__(self, create: Callable[[], Any]) -> None:
        game = create()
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
        before = state["spiel"]
        if before.move_number() or type(before.get_game()) is type(self.game):
            with scripted(Tape()):  # OpenSpiel runs the constructor again, and throws its draws away
                after = before.clone()
        else:  # an edited copy of the file goes on in its own class
            after = self.game.new_initial_state()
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


class _Strays:
    """Finds a method that is not read, and says what those that are read do not."""

    def __init__(self, game: Any) -> None:
        kind, self._actions = game.get_type(), game.num_distinct_actions()
        self._hides = kind.information.name != "PERFECT_INFORMATION"
        #: By two methods, of which the first must tell the second: the hashes of their answers that were first met.
        self._firsts: dict[tuple[str, str], dict[int, int]] = {
            pair: {}
            for pair in (*_TENSORS_TELL, *(_HIDDEN_TELL if self._hides else _OPEN_TELL))
            if all(getattr(kind, f"provides_{name}", True) for name in pair)
        }

    def at_turn(self, spiel: Any) -> str | None:
        if (last := max(spiel.legal_actions(), default=0)) >= self._actions:
            return f"It lists the action {last}, but num_distinct_actions is {self._actions}, so its masks lack that."
        if self._hides and "resample_from_infostate" in vars(type(spiel)):
            return "Its resample_from_infostate was neither used nor checked."
        player, answers = spiel.current_player(), dict[str, int]()
        for name in set().union(*self._firsts):
            with suppress(Exception):
                answers[name] = stream(player, repr(plain(getattr(spiel, name)(player))))
        for (view, told), firsts in self._firsts.items():
            if view not in answers or told not in answers:
                continue
            if firsts.setdefault(answers[view], answers[told]) != answers[told]:
                return f"Its {told} tells a player more than its {view} does."
        return None

    def after_move(self, before: Any, after: Any) -> str | None:
        """Next to a move of chance, games differ in whether a reward goes back to the last state or the last turn."""
        if "rewards" not in vars(type(after)) or after.is_chance_node():
            return None
        earlier = chain([before.returns()], _returns_at_last_turn(before))
        is_step = any(Scale().agree(map(add, paid, after.rewards()), after.returns()) for paid in earlier)
        return None if is_step else "Its rewards do not add up to its returns, which were read."


def _returns_at_last_turn(spiel: Any) -> Iterator[list[float]]:
    """It takes a replay, so it is worked out only when asked for."""
    with scripted(Tape()):  # its draws are no part of the move that is being made
        replay = spiel.get_game().new_initial_state()
        paid = replay.returns()
        for action in spiel.history():
            replay.apply_action(action)
            paid = paid if replay.is_chance_node() else replay.returns()
    yield paid


class SpielRules(StringRules):
    def __init__(self, name: str, script: Script, hidden: bool | None) -> None:
        game = script.owner
        assert isinstance(game, SpielGame)
        if not game.sequential:
            raise CwmError(f"{name} is not a game of sequential moves, and only those can be used")
        super().__init__(
            name, script, game.players, hidden=game.hidden if hidden is None else hidden, rewards=None
        )
        self.observes, self._strays = self.hidden or game.hidden, _Strays(game.game)
        self.observes_history = game.hidden and game.game.get_type().provides_information_state_string
        self._recalls = not _RECALLING.isdisjoint(names_in(script.tree))

    def key(self, state: State) -> Hashable:
        """A state is its attributes, unless the file may ask OpenSpiel for more."""
        fields = None if self._recalls else read_in_full(vars(state["spiel"]), self.script.constants)
        return History(state.history()) if fields is None else fields

    def audit(self, state: State) -> None:
        super().audit(state)
        self._doubt(self._strays.at_turn, state)

    def apply_action(self, state: State, action: Action) -> State:
        self._doubt(self._strays.after_move, state, after := super().apply_action(state, action))
        return after

    def _doubt(self, find: Callable[..., str | None], *states: State) -> None:
        """Models declare methods that they never write, so one that raises is passed over."""
        with suppress(Fault):
            spiels = (state["spiel"] for state in states)
            if self.side == MODULE and (doubt := self.guard.call("get_observations", find, *spiels)):
                self.guard.doubts["coverage"] = doubt

    def compilable(self) -> None:
        return None

    def draw(self, state: State) -> str:
        with suppress(Fault):
            return str(self.guard.call("get_observations", str, state["spiel"])).rstrip()[:2000]
        return super().draw(state)

    def respelled(self) -> Rules | None:
        """With OpenSpiel's strings as actions, if it has one of its own for each."""
        with suppress(Fault):
            turns = [state for sample in facts_of(self).samples[:3] for state in sample.turns]
            names = (self.names(state, self.legal_actions(state)) for state in turns)
            if all(len(set(each)) == len(each) for each in names):
                return Respelled(self, _Strings(self))
        return None

    def names(self, state: State, actions: list[Action]) -> list[Action]:
        name, player = state["spiel"].action_to_string, self.current_player(state)
        return [self.guard.call("get_legal_actions", name, player, int(action)) for action in actions]


class _Strings(Spelling):
    reads_state = True

    def __init__(self, rules: SpielRules) -> None:
        self._rules = rules

    def names(self, state: State, actions: list[Action], *, chance: bool) -> list[Action]:
        return self._rules.names(state, actions)


def _is_a_game(kind: type) -> bool:
    return any((base.__module__, base.__name__) == ("pyspiel", "Game") for base in kind.__mro__)


def _parameters(kind: type, script: Script, call: Call) -> Call:
    """A game takes its parameters as one dict."""
    arguments, keywords = call
    code = getattr(kind.__init__, "__code__", None)  # type: ignore[misc]
    if arguments or code is None or code.co_argcount < 2:
        return call
    types = [value for value in script.namespace.values() if type(value).__name__ == "GameType"]
    return [(types[0].parameter_specification if types else {}) | keywords], {}


def _named(name: str, guard: Guard, hidden: bool | None) -> Rules:
    from cwm.games.openspiel import OpenSpielRules

    return OpenSpielRules(name.removeprefix(OPENSPIEL), trail=guard.trail, side=guard.side)


def _on_cpp(rules: Rules) -> bool:
    """The C++ step can rename OpenSpiel's strings, each by itself."""
    from cwm.games import openspiel_engine

    game = innermost(rules)
    spellings = [layer.spelling for layer in layers_of(rules) if isinstance(layer, Respelled)]
    if not all(isinstance(layer, Respelled | Dealt) for layer in layers_of(rules)):
        engine_of(rules).interpret("its moves are regrouped to match the module's")
    elif not spellings:
        openspiel_engine.accelerate(rules, game)
    elif vars(game)["spelling"] == "strings" and not spellings[1:] and not spellings[0].reads_state:
        openspiel_engine.accelerate(rules, game, partial(spellings[0].name, chance=True))
    else:
        engine_of(rules).interpret("its actions are translated")
    return True


DIALECTS = [
    NamedDialect(
        spec=lambda name: name if name.startswith(OPENSPIEL) else None,
        rules=_named,
        tune=_on_cpp,
        preload="cwm.games.openspiel_library:library",
        data=read_files,
    ),
    ClassDialect(
        called="an OpenSpiel game",
        looks_for="the base pyspiel.Game",
        fits=_is_a_game,
        study=lambda *_: SpielGame,
        methods=SpielGame.methods,
        rules=SpielRules,
        arguments=_parameters,
    ),
]
