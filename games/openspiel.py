"""Any sequential game of OpenSpiel (Lanctot and others, 2019), as Rules."""

import math
import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from importlib import import_module
from itertools import islice
from random import Random
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import pyspiel

from cwm.contract.errors import CwmError, Fault, NoOtherNames
from cwm.contract.rules import MAX_PLAYERS, Action, Rules, State, code
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Trail
from cwm.games._registry import suggest
from cwm.games.openspiel_files import with_copies

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

#: Games whose printed state is known to be all of it. In general it is not: chess leaves out repetitions.
_PRINTED_IN_FULL = frozenset({"connect_four", "mnk", "nim", "tic_tac_toe"})
#: Games whose cloned states can crash the process (OpenSpiel 2.0.2), so that they are replayed instead.
_UNSAFE_TO_CLONE = frozenset({"morpion_solitaire"})
#: Games that pay more than they declare, too rarely for the trial games to show it (OpenSpiel 2.0.2). 2048 counts
#: only the winning tile, and cribbage passes its most in about one random game in 15,000.
_BEYOND_BOUNDS = frozenset({"2048", "cribbage"})
#: What a game's own description does not tell is tried on this many random games, cut to this many plies.
_TRIAL_GAMES, _TRIAL_PLIES = 10, 200
_TRIAL_RESAMPLES = 200
_PLAYED_OUT = "use_double_dummy_result=false"
_WARNING = "Warning! "
#: How the trail shows the methods that have no name of their own there.
_SHOWN_AS = {
    **dict.fromkeys(("action_strings", "chance_weights"), "legal_actions"),
    **dict.fromkeys(("key", "draw", "retell"), "observation"),
    "current_player": "get_current_player",
    "_resample": "resample_history",
    "replay": "apply_action",
    "_open": "import",
}


def _reason(error: Exception) -> str:
    """OpenSpiel's message, without the place in its source or the dump that may follow."""
    message = re.sub(r"^\S+:\d+ ", "", str(error)).strip().partition("\n")[0]
    return message[:300] or type(error).__name__


def _faulting(
    method: Callable[Concatenate["OpenSpielRules", Arguments], Result],
) -> Callable[Concatenate["OpenSpielRules", Arguments], Result]:
    """Have a method raise OpenSpiel's errors as a Fault, and show on the trail whose hang or crash it would be."""
    function = FUNCTIONS.index(_SHOWN_AS.get(method.__name__, method.__name__))

    @wraps(method)
    def guarded(rules: "OpenSpielRules", /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        view = rules.trail.view
        outer, view[FUNCTION], view[CALLER] = view[CALLER], function, rules.side
        view[CALLS] += 1
        try:
            return method(rules, *arguments, **named)
        except MemoryError:
            if rules.side:
                os._exit(OUT_OF_MEMORY)
            raise
        except CwmError:
            raise
        except Exception as error:
            raise rules.fault(
                method.__name__.lstrip("_"), "raises", f"raises in OpenSpiel: {_reason(error)}"
            ) from error
        finally:
            view[CALLER] = outer

    return guarded


@contextmanager
def _quietly() -> Iterator[list[str]]:
    """Silence standard error, where OpenSpiel prints each exception before it raises it.

    Afterwards the list holds the lines that were printed.
    """
    saved, (source, sink), lines = os.dup(2), os.pipe(), list[str]()
    try:
        os.set_blocking(sink, False)
        os.dup2(sink, 2)
        yield lines
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(sink)
        with os.fdopen(source, "rb") as printed:
            os.set_blocking(source, False)  # a process that was started meanwhile may hold the other end
            lines += printed.read1(1 << 16).decode(errors="replace").splitlines()


def _load(spec: str) -> Any:
    name = spec.partition("(")[0]
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise CwmError(f"OpenSpiel has no game {name!r}. {suggest(name, sorted(kinds), 'Its games are')}")
    try:
        game = pyspiel.load_game(with_copies(spec))
    except Exception as error:
        raise CwmError(f"OpenSpiel cannot load {spec}: {_reason(error)}") from error
    dynamics = game.get_type().dynamics
    if dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        inner = spec if "(" in spec else f"{spec}()"
        raise CwmError(
            f"{spec} is a game of simultaneous moves, and only sequential games can be used. "
            f"Its moves are made in turn by openspiel:turn_based_simultaneous_game(game={inner})"
        )
    if dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise CwmError(f"{spec} is a mean-field game, and only sequential games can be used")
    if not 1 <= game.num_players() <= MAX_PLAYERS:
        raise CwmError(f"{spec} has {game.num_players()} players; from 1 to {MAX_PLAYERS} can be used")
    return game


class OpenSpielRules(Rules):
    """An OpenSpiel game, such as "pig(winscore=20)". A state is OpenSpiel's own, and is never changed.

    Actions are OpenSpiel's numbers, or the strings that it gives them in each state.
    """

    def __init__(
        self,
        spec: str,
        spelling: Literal["numbers", "strings"] = "numbers",
        trail: Trail | None = None,
        side: int = 0,
    ) -> None:
        """`side` is what the trail shows during calls into OpenSpiel."""
        spec = re.sub(r"\s*([(),=])\s*", r"\1", spec.strip())
        self.spec, self.name, self.spelling = spec, f"openspiel:{spec}", spelling
        self.trail, self.side = trail or Trail(), side
        if side:
            _require_no_solver(spec)
        if "python_" in spec or "chat_game" in spec:
            import_module("open_spiel.python.games")
        self._latest: tuple[State, dict[Action, int]] = (None, {})
        with _quietly() as printed:
            self.game = self._open(spec)
            kind = self.game.get_type()
            self.players = tuple(range(self.game.num_players()))
            self.hidden = kind.information != pyspiel.GameType.Information.PERFECT_INFORMATION
            self.observes, self.inference = self.hidden, "histories" if self.hidden else None
            self.observes_history = self.hidden and kind.provides_information_state_string
            self.printed_in_full = kind.short_name in _PRINTED_IN_FULL
            self._unsafe_to_clone = any(name in spec for name in _UNSAFE_TO_CLONE)
            try:
                if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
                    self._require_replay()
                if first_turn := next(self._trial_turns(), None):
                    self.legal_actions(first_turn)
            except Fault as fault:
                raise CwmError(f"{spec} cannot be played: {fault}") from fault
        #: What OpenSpiel warns of as it loads the game, such as that it has known issues.
        self.notes = {
            f"OpenSpiel warns: {line.removeprefix(_WARNING)}" for line in printed if line.startswith(_WARNING)
        }

    @_faulting
    def _open(self, spec: str) -> Any:
        return _load(spec)

    def respelled(self) -> "OpenSpielRules":
        """The same game, with OpenSpiel's strings as its actions."""
        return OpenSpielRules(self.spec, "strings", self.trail, self.side)

    @_faulting
    def initial_state(self) -> State:
        return self._first

    @_faulting
    def is_terminal(self, state: State) -> bool:
        return bool(state.is_terminal())

    @_faulting
    def current_player(self, state: State) -> int:
        return int(state.current_player())

    @_faulting
    def legal_actions(self, state: State) -> list[Action]:
        return list(self._numbers(state))

    @_faulting
    def action_strings(self, state: State) -> dict[int, str]:
        """OpenSpiel's string for the number of each legal action. Two may have the same one."""
        player = state.current_player()
        return {number: state.action_to_string(player, number) for number in _legal_numbers(state)}

    @_faulting
    def chance_weights(self, state: State) -> list[float]:
        weights = _chances(state)
        return [weights[number] for number in self._numbers(state).values()]

    @_faulting
    def apply_action(self, state: State, action: Action) -> State:
        # OpenSpiel may accept an illegal action, or crash the process.
        number = self._numbers(state).get(action)
        if number is None:
            raise self.fault(
                "apply_action", "illegal", f"was given {action!r}, which is not legal", got=action
            )
        return self.replay([*state.history(), number]) if self._unsafe_to_clone else state.child(number)

    @_faulting
    def returns(self, state: State) -> dict[int, float]:
        return dict(zip(self.players, state.returns(), strict=True))

    @_faulting
    def observation(self, state: State, player: int) -> str:
        if self._has_information_states:
            return str(state.information_state_string(player))
        return str(state.observation_string(player))

    def resample(self, state: State, seeds: Iterable[int]) -> Iterator[list[Action]]:
        known: dict[tuple[int, ...], list[Action]] = {}
        return (self._resample(state, seed, known) for seed in seeds)

    @_faulting
    def _resample(self, state: State, seed: int, known: dict[tuple[int, ...], list[Action]]) -> list[Action]:
        """`known` holds the histories that have been seen to fit."""
        player, spelled = state.current_player(), self.spelling == "strings"
        numbers = list(state.resample_from_infostate(player, Random(seed).random).history())
        if tuple(numbers) in known:
            return known[tuple(numbers)]
        history: list[Action] = []
        replayed = self._first.clone()
        for number in numbers:
            if number not in _legal_numbers(replayed):
                raise self.fault("resample", "invalid", "gives a history with an illegal action", got=numbers)
            history.append(
                replayed.action_to_string(replayed.current_player(), number) if spelled else number
            )
            replayed.apply_action(number)
        if self.observation(replayed, player) != self.observation(state, player):
            raise self.fault(
                "resample", "invalid", "gives a history that the player can tell apart", got=history
            )
        return known.setdefault(tuple(numbers), history)

    @_faulting
    def key(self, state: State) -> Hashable:
        if self.printed_in_full:
            return (state.current_player(), str(state), *state.returns())
        return tuple(state.history())

    @_faulting
    def draw(self, state: State) -> str:
        return str(state).rstrip()

    @_faulting
    def retell(self, state: State) -> tuple[list[int], str] | None:
        """A state's history in OpenSpiel's numbers, and how it is printed. None if it is of another game."""
        return (state.history(), str(state)) if str(state.get_game()) == str(self.game) else None

    @_faulting
    def replay(self, history: list[int]) -> State:
        """The state after a history in OpenSpiel's numbers. It copies no state."""
        state = self.game.new_initial_state()
        for number in history:
            state.apply_action_with_legality_check(number)
        return state

    @property
    def why_not_native(self) -> str | None:
        """What rules out the C++ step for this game."""
        if self._unsafe_to_clone:
            return f"OpenSpiel cannot safely copy the states of {self.spec}"
        return f"{self.spec} is written in Python" if _in_python(self.game) else None

    @cached_property
    def payoff_bounds(self) -> tuple[float, float] | None:
        """The least and the most that the game says it pays, if those are finite and hold in the trial games."""
        if _BEYOND_BOUNDS & _games_in(self.spec):
            return None
        with suppress(pyspiel.SpielError), _quietly():
            low, high = self.game.min_utility(), self.game.max_utility()
            ends = (
                state
                for seed in range(_TRIAL_GAMES)
                for state in self._trial_game(seed)
                if state.is_terminal()
            )
            if math.isfinite(high - low) and all(
                low <= paid <= high for end in ends for paid in end.returns()
            ):
                return low, high
        return None

    @cached_property
    def _first(self) -> State:
        """Kept, since some games take as long to set up as to play."""
        return self.game.new_initial_state()

    def why_unplannable(self) -> str | None:
        return self._why_no_samples

    @cached_property
    def _why_no_samples(self) -> str | None:
        """Why hidden states cannot be sampled. Most games do not offer it, and some get it wrong."""
        if not self.hidden:
            return None
        if self.game.get_parameters().get("use_double_dummy_result"):
            return (
                f"{self.name} solves each sampled deal, which is too slow: set use_double_dummy_result=false"
            )
        try:
            with _quietly():
                for seed, state in enumerate(islice(self._trial_turns(), _TRIAL_RESAMPLES)):
                    first, again = self.resample(state, (seed, seed))
                    if first != again:
                        return f"{self.name} cannot sample hidden states: its resampling ignores the seed"
        except Fault as fault:
            return f"{self.name} cannot sample hidden states: {fault}"
        return None

    @cached_property
    def _has_information_states(self) -> bool:
        """Tried, since gin_rummy has them and says that it does not."""
        try:
            with _quietly():
                (next(self._trial_turns(), None) or self.initial_state()).information_state_string(0)
        except pyspiel.SpielError:
            return False
        return True

    def _numbers(self, state: State) -> dict[Action, int]:
        """OpenSpiel's number for each legal action, in order. The latest state's are kept."""
        latest, numbers = self._latest
        if state is not latest:
            if self.spelling == "strings":
                numbers = self._numbers_by_string(state)
            else:
                numbers = dict(zip(legal := _legal_numbers(state), legal, strict=True))
            self._latest = state, numbers
        return numbers

    def _numbers_by_string(self, state: State) -> dict[Action, int]:
        numbers: dict[Action, int] = {}
        for number, string in sorted(self.action_strings(state).items(), key=lambda pair: code(pair[1])):
            if numbers.setdefault(string, number) != number:
                raise NoOtherNames(
                    f"{self.name} spells its actions {numbers[string]} and {number} both as {string!r}, "
                    "so they can be matched only by number"
                )
        return numbers

    def _trial_game(self, seed: int, state: State = None) -> Iterator[State]:
        dice, state = Random(seed), self.initial_state() if state is None else state
        for _ in range(_TRIAL_PLIES):
            yield state
            if self.is_terminal(state):
                return
            state = self.apply_action(state, self.random_action(state, dice))

    def _trial_turns(self) -> Iterator[State]:
        """The states of the trial games in which a player is to move."""
        for seed in range(_TRIAL_GAMES):
            yield from (state for state in self._trial_game(seed) if state.is_player_node())

    def _require_replay(self) -> None:
        for seed in range(_TRIAL_GAMES):
            again = self._trial_game(seed, self.game.new_initial_state())
            for first, second in zip(self._trial_game(seed), again, strict=True):
                if self.draw(first) != self.draw(second):
                    raise CwmError(
                        f"{self.name} draws its random events inside the game, so the same actions lead to "
                        "different states and no game can be replayed"
                    )


def _in_python(game: Any) -> bool:
    """Whether a game, or one that it is a transformation of, is written in Python."""
    for value in game.get_parameters().values():
        if isinstance(value, dict) and "name" in (parameters := dict(value)):
            with (
                suppress(pyspiel.SpielError),
                _quietly(),
            ):  # one that C++ made up cannot be loaded by its name
                if _in_python(pyspiel.load_game(parameters.pop("name"), parameters)):
                    return True
    return not type(game).__module__.startswith("pyspiel")


def _games_in(spec: str) -> set[str]:
    """The name of a game, and of those that it is a transformation of."""
    return set(re.findall(r"(?:^|=)(\w+)(?=\(|$)", spec))


def _require_no_solver(spec: str) -> None:
    """Bridge's double-dummy solver runs a shell command for each deal, and crashes where it cannot."""
    reason = f"{spec} scores by a solver that starts other programs, which a confined worker may not do"
    if "bridge_uncontested_bidding" in _games_in(spec):
        raise CwmError(reason)
    if "bridge" in _games_in(spec) and _PLAYED_OUT not in spec.lower():
        raise CwmError(f"{reason}. The cards are played out by openspiel:bridge({_PLAYED_OUT})")


def _chances(state: State) -> dict[int, float]:
    """The probability of each outcome that can happen."""
    weights: dict[int, float] = dict(outcomes := state.chance_outcomes())
    if len(weights) == len(outcomes) and all(weights.values()):
        return weights
    weights = {}
    for number, weight in outcomes:
        if weight > 0:
            weights[number] = weights.get(number, 0) + weight
    return weights


def _legal_numbers(state: State) -> list[int]:
    if state.is_terminal():
        return []
    return sorted(_chances(state) if state.is_chance_node() else state.legal_actions())
