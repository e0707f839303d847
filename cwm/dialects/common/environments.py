"""An object that is reset and stepped, as Rules. A state is a copy that is never stepped again, with its answers."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from enum import Enum
from functools import partial
from numbers import Integral
from operator import add
from pprint import pformat
from typing import Any, cast

from cwm.contract.cloning import clone, share_constants
from cwm.contract.errors import CwmError, Fault, SetupError
from cwm.contract.parts import in_classes_of
from cwm.contract.rules import OVER, Action, Compilable, History, Rules, State, Unwound, code, text_of
from cwm.contract.terms import Rewards
from cwm.contract.values import attributes, plain
from cwm.dialects.common.answers import is_payoff, reject
from cwm.dialects.common.dialect import ClassDialect
from cwm.dialects.common.interface import Create, Interface, Supply, Unfit
from cwm.dialects.common.rehearsal import Habits, Rehearsal, lighten, sharing
from cwm.dialects.common.string_names import OWN_NAMES, STRING_FUNCTIONS
from cwm.loader.generators import replace_generators, scripted
from cwm.loader.guard import Guard
from cwm.loader.identity import read_in_full
from cwm.loader.script import Script
from cwm.loader.tape import PLAYING, Tape

_Reader = Callable[[Any, Supply], Interface]
#: An action, or None for `reset`; and the outcomes of the draws that it made.
MadeCall = tuple[Any, tuple[str, ...]]


class Environment:
    """The string dialect's functions. They are compiled along with the class."""

    def __init__(self, interface: Interface, habits: Habits, create: Create) -> None:
        self.interface, self.habits, self._create = interface, habits, create
        with scripted(Tape()):
            env = create()
        self.kind = sharing(env, habits.shared)
        if habits.is_a_users:
            share_constants(self.kind)
        self._unplayed = lighten(env, self.kind)

    def get_initial_state(self) -> State:
        return self._started(self.new_object())

    def restart(self, state: State) -> State:
        env = self.copy_of(state)
        if state["mover"] == OVER:
            self.interface.leave(env)
        return self._started(env)

    def apply_action(self, state: State, action: Any) -> State:
        env = self.copy_of(state)
        seen, reward, over = self.interface.step(env, action, state["seen"][state["mover"]])
        last = self.interface.payments(reward, state["mover"], over)
        return self.state_of(
            env, seen, over, last, [paid + last[seat] for seat, paid in enumerate(state["paid"])]
        )

    def get_current_player(self, state: State) -> Any:
        return state["mover"]

    def get_legal_actions(self, state: State) -> Any:
        return state["actions"]

    def get_rewards(self, state: State) -> Any:
        return state["paid"]

    def get_last_rewards(self, state: State) -> Any:
        return state["last"]

    def get_observations(self, state: State) -> Any:
        return state["seen"]

    def get_player_name(self, player: int) -> int:
        return player

    def state_of(self, env: Any, seen: Any, over: bool, last: list[float], paid: list[float]) -> State:
        interface = self.interface
        mover = OVER if over else interface.mover(env)
        actions = [] if over else interface.actions(env, seen)
        sights = clone(interface.sights(env, seen, mover))
        for tie in self.habits.ties:
            tie.loosen(env)
        return {"env": env, "mover": mover, "actions": actions, "seen": sights, "last": last, "paid": paid}

    def _started(self, env: Any) -> State:
        players = self.interface.players
        return self.state_of(env, self.interface.reset(env), False, [0.0] * players, [0.0] * players)

    def new_object(self) -> Any:
        return lighten(self._create(), self.kind) if self.habits.is_made_anew else clone(self._unplayed)

    def copy_of(self, state: State) -> Any:
        env = clone(state["env"])
        for tie in self.habits.ties:
            tie.fasten(env)
        return env

    def played(self, calls: Iterable[MadeCall]) -> tuple[Any, list[float]]:
        """One object that is made and taken through some calls, and what its last game has paid."""
        interface, env, seen, paid = self.interface, None, None, list[float]()
        for action, answers in calls:
            with scripted(Tape(answers)):
                env = self._made() if env is None else env
                if action is None:
                    seen, over, paid = interface.reset(env), False, [0.0] * interface.players
                else:
                    mover = interface.mover(env)
                    seen, reward, over = interface.step(env, action, seen)
                    paid = list(map(add, paid, interface.payments(reward, mover, over)))
                # Ask it as its user does, since it may remember being asked.
                if not (over or interface.tries_moves):
                    interface.actions(env, seen)
        return env, paid

    def _made(self) -> Any:
        with scripted((self.habits.draws_when_made and PLAYING.get()) or Tape()):
            return self._create()


class _Replayed(Environment):
    """For an object that cannot be copied. A state has its game's calls instead, each with its draws."""

    def get_initial_state(self) -> State:
        return self._logged(super().get_initial_state(), (), None)

    def restart(self, state: State) -> State:
        return self._logged(super().restart(state), state["calls"], None)

    def apply_action(self, state: State, action: Any) -> State:
        return self._logged(super().apply_action(state, action), state["calls"], action)

    def _logged(self, state: State, calls: tuple[Any, ...], action: Any) -> State:
        tape = PLAYING.get()
        return state | {"env": None, "calls": (*calls, (action, tuple(tape.taken if tape else ())))}

    def new_object(self) -> Any:
        return self._made()

    def copy_of(self, state: State) -> Any:
        return self.played(state["calls"])[0]


def own_action(state: State, action: Action) -> Any:
    """The class's own form of an action."""
    if type(action) is int:
        return action
    return next((own for own in state["actions"] if text_of(own) == text_of(action)), action)


def study(reader: _Reader, create: Create, guard: Guard, supply: Supply) -> Callable[[Create], Environment]:
    """Gives the way to wrap the class, or an edited copy. Raises Unfit."""
    try:
        with scripted(Tape()):
            env = guard.call("import", create)
    except Fault as fault:
        fault.kind = "load"
        raise
    interface = reader(env, supply)
    habits = Rehearsal(create, interface, guard).habits(supply)
    return partial(Environment if habits.can_be_copied else _Replayed, interface, habits)


class EnvironmentRules(Rules):
    has_chance = reports_early = declares_hidden = False
    is_environment, inference = True, "replays"

    def __init__(
        self, name: str, owner: Environment, guard: Guard, hidden: bool | None, rewards: Rewards | None = None
    ) -> None:
        self.name, self.owner, self.guard, self.trail, self.side = name, owner, guard, guard.trail, guard.side
        interface = owner.interface
        self.players, self.rewards = tuple(range(interface.players)), rewards or interface.rewards
        self.observes, self.defines_observations = interface.observes, interface.defines_observations
        self.observes_prose = interface.observes_prose
        self.hidden, self.declares_hidden = bool(hidden), hidden is not None or not self.observes
        self.horizon, self.methods, self.own_actions = interface.horizon, interface.methods, {}
        self.customs = interface.customs()
        self.functions = {function: getattr(owner, function) for function in STRING_FUNCTIONS}
        guard.notes.update(interface.notes)
        guard.doubts.update(interface.doubts)

    def function_name(self, method: str) -> str:
        return OWN_NAMES.get(method, method)

    def reread(self, rewards: Rewards) -> Rules:
        if self.rewards in (None, rewards):
            return self
        return EnvironmentRules(self.name, self.owner, self.guard, self.hidden, rewards)

    def initial_state(self) -> State:
        return self.guard.call("get_initial_state", self.functions["get_initial_state"])

    def restarted(self, state: State) -> State:
        return self.guard.call("get_initial_state", self.owner.restart, state)

    def is_terminal(self, state: State) -> bool:
        return bool(state["mover"] == OVER)

    def current_player(self, state: State) -> int:
        return int(state["mover"])

    def legal_actions(self, state: State) -> list[Action]:
        return sorted(map(self._name, state["actions"]), key=code)

    def apply_action(self, state: State, action: Action) -> State:
        return self.guard.call(
            "apply_action", self.functions["apply_action"], state, own_action(state, action)
        )

    def returns(self, state: State) -> dict[int, float]:
        paid = state["last" if self.rewards == "total" else "paid"]
        if not all(map(is_payoff, paid)):
            reject(self.guard, "get_rewards", paid, "finite rewards")
        return dict(enumerate(paid))

    def audit(self, state: State) -> None:
        interface, env, mover = self.owner.interface, state["env"], state["mover"]
        if env is not None and mover == OVER:
            self.guard.call("apply_action", interface.audit_end, env)
        elif env is not None:
            self.guard.call("get_legal_actions", interface.audit, env, state["seen"][mover], state["actions"])
        self.guard.doubts.update(interface.doubts)

    def observation(self, state: State, player: int) -> Any:
        return plain(state["seen"][player])

    def own_observation(self, state: State, player: int) -> Any:
        return state["seen"][player]

    def admit(self, state: State) -> State:
        """A caller's own object, in the middle of a game, is copied."""
        if isinstance(state, dict) and "mover" in state:
            return state
        state = getattr(state, "unwrapped", state)
        if type(state).__name__ != self.owner.kind.__name__ or not self.owner.habits.can_be_copied:
            raise CwmError(
                f"a state of {self.name} comes from its rules, or is a {self.owner.kind.__name__} that can be copied"
            )
        env: Any = object.__new__(self.owner.kind)
        fields = {
            name: value for name, value in attributes(state).items() if name not in self.owner.habits.shared
        }
        for name, value in clone(in_classes_of(getattr(env.step, "__globals__", {}), fields)).items():
            object.__setattr__(env, name, value)
        replace_generators([env])
        nothing = [0.0] * len(self.players)
        try:
            if self.hidden and not self.owner.interface.can_be_observed:
                raise Unfit("hides something, and an object does not say what its player has seen")
            seen = self.owner.interface.recall(env)
        except Unfit as error:
            raise CwmError(f"{self.name} {error}. Give choose_from the player's own history") from None
        return self.guard.call("apply_action", self.owner.state_of, env, seen, False, nothing, nothing[:])

    def key(self, state: State) -> Hashable:
        content = None if state["env"] is None else read_in_full(state, {})
        return History() if content is None else content

    def unwound(self, state: State) -> Unwound:
        nothing = [0.0] * len(self.players)
        if self.rewards == "total":
            return Unwound(state | {"paid": nothing}, 0, nothing)
        return Unwound(state | {"paid": nothing, "last": nothing[:]}, 0, list(self.returns(state).values()))

    def compilable(self) -> Compilable | None:
        if not (self.guard.filename and self.owner.habits.can_be_copied and self.owner.interface.compiles):
            return None
        last = {"get_rewards": self.owner.get_last_rewards} if self.rewards == "total" else {}
        numbered = False
        with suppress(Fault), scripted(Tape()):
            numbered = any(type(action) is int for action in self.initial_state()["actions"])
        return Compilable(self.functions | last, numbered=numbered, filename=self.guard.filename)

    def draw(self, state: State) -> str:
        """What the mover sees, if the object is a library's; and else its attributes."""
        if state["env"] is None or not self.guard.filename:
            fields = {"observation": state["seen"][max(state["mover"], 0)]} if self.observes else {}
            fields = fields or {"board": getattr(getattr(state["env"], "_go", state["env"]), "board", None)}
        else:
            fields = {name: value for name, value in attributes(state["env"]).items() if name[0] != "_"}
        shown = {name: plain(value) for name, value in fields.items() if value is not None}
        return pformat(shown, width=60, compact=True, sort_dicts=False)[:2000]

    def _name(self, action: Any) -> Action:
        if type(action) in (int, str):
            return cast(Action, action)
        if isinstance(action, Integral):
            return int(action)
        if not isinstance(action, tuple | Enum | str):
            reject(self.guard, "get_legal_actions", action, "actions that are ints, strings or tuples")
        self.own_actions[text := text_of(action)] = action
        return cast(Action, action) if isinstance(action, tuple) and not self.side else text


def environment_dialect(
    reader: _Reader, *, called: str, looks_for: str, fits: Callable[[type], bool], rank: int
) -> ClassDialect:
    def rules(name: str, script: Script, hidden: bool | None) -> Rules:
        assert isinstance(script.owner, Environment)
        return EnvironmentRules(name, script.owner, script.guard, hidden)

    methods = {"get_initial_state": "reset", "apply_action": "step"}
    return ClassDialect(
        called=called,
        looks_for=looks_for,
        fits=fits,
        study=partial(study, reader),
        methods=methods,
        rules=rules,
        rank=rank,
    )


def installed(name: str, reader: _Reader, create: Create, guard: Guard, hidden: bool | None) -> Rules:
    """An environment of a library."""
    try:
        with warnings.catch_warnings(action="ignore"):
            create()  # it may import what it needs, which must not be given our generators
            wrap = study(reader, create, guard, Supply())
            return EnvironmentRules(name, wrap(create), guard, hidden)
    except Unfit as error:
        raise SetupError(f"{name} {error}") from None
    except Exception as error:  # the library's errors are mostly about the name or the arguments
        raise SetupError(f"{name} cannot be used: {str(error) or type(error).__name__}") from None


def has_base(kind: type, name: str, *packages: str) -> bool:
    return any(
        base.__name__ == name and base.__module__.partition(".")[0] in packages for base in kind.__mro__
    )
