"""A turn-based environment of PettingZoo (Terry and others, 2021) that has an action mask, as Rules."""

import pkgutil
import warnings
from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import Any

import numpy as np

from cwm.contract.errors import SetupError
from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import read_call
from cwm.dialects.common.dialect import NamedDialect
from cwm.loader.guard import Guard
from cwm.loader.identity import read_in_full

PETTINGZOO = "pettingzoo:"
_INSTALL = "pip install 'pettingzoo[classic]'"
#: Whether the seed matters is tried on so many games, cut to so many plies.
_TRIAL_GAMES, _TRIAL_PLIES = 6, 12
#: Later positions go by their histories: they are slow to read, and no proof gets that far.
_READ_PLIES = 12
#: The attributes that no step changes, which are most of an environment.
_SHARED = ("action_spaces", "observation_spaces")


@dataclass(frozen=True, slots=True)
class Position:
    """An environment that is never stepped again, with its answers."""

    env: Any = field(repr=False)
    history: tuple[Action, ...]
    #: The sum of each player's rewards.
    paid: tuple[float, ...]
    #: The indices at which the mover's mask is set. None after the end.
    actions: tuple[Action, ...] | None


class PettingZooRules(Rules):
    """An environment such as "pettingzoo:classic.go_v6(board_size=5)"."""

    def __init__(self, name: str, guard: Guard) -> None:
        self.name, self._guard, self.trail, self.side = name, guard, guard.trail, guard.side
        try:
            with warnings.catch_warnings(action="ignore"):
                env = _make(name.removeprefix(PETTINGZOO))
                _require_fit(env)
                env.reset(seed=0)
        except Exception as error:  # ours say why, and PettingZoo's are mostly about the arguments
            raise SetupError(f"{name} cannot be used: {str(error) or type(error).__name__}") from None
        self._agents, self.players = list(env.possible_agents), tuple(range(len(env.possible_agents)))
        self._first = Position(env, (), (0.0,) * len(self.players), _actions(env))

    def initial_state(self) -> State:
        return self._first

    def is_terminal(self, state: Position) -> bool:
        return state.actions is None

    def current_player(self, state: Position) -> int:
        return self._agents.index(state.env.agent_selection)

    def legal_actions(self, state: Position) -> list[Action]:
        return list(state.actions or ())

    def apply_action(self, state: Position, action: Action) -> State:
        if action not in (state.actions or ()):
            raise self.fault(
                "apply_action", "illegal", f"was given {action!r}, which is not legal", got=action
            )
        return self._guard.call("apply_action", self._after, state, action)

    def returns(self, state: Position) -> dict[int, float]:
        return dict(enumerate(state.paid))

    def key(self, state: Position) -> Hashable:
        content = read_in_full(_changing(state.env), {}) if len(state.history) <= _READ_PLIES else None
        return state.history if content is None else (content, *state.paid)

    def draw(self, state: Position) -> str:
        planes = state.env.observe(self._agents[0])["observation"]
        if planes.shape[2:] == (2,):  # one for each player's pieces
            return "\n".join(" ".join(".xo"[own + 2 * other] for own, other in row) for row in planes)
        return str(getattr(getattr(state.env, "_go", state.env), "board", state.history))

    def _after(self, state: Position, action: Action) -> Position:
        """The environment is copied by its attributes, since copying it whole would start it anew."""
        env: Any = object.__new__(type(state.env))
        vars(env).update(vars(state.env), **deepcopy(_changing(state.env)))
        env.step(action)
        paid = (
            so_far + float(env.rewards[agent]) for so_far, agent in zip(state.paid, self._agents, strict=True)
        )
        return Position(env, (*state.history, action), tuple(paid), _actions(env))


def _make(name: str) -> Any:
    """The environment without its wrappers."""
    path, arguments, keywords = read_call(name.replace("/", "."))
    if not find_spec("pettingzoo"):
        raise SetupError(f"PettingZoo is not installed: {_INSTALL}")
    module = f"pettingzoo.{path if '.' in path else f'classic.{path}'}"
    try:
        return import_module(module).raw_env(*arguments, **keywords).unwrapped
    except ModuleNotFoundError as error:
        if not module.startswith(str(error.name)):
            raise SetupError(f"it needs {error.name}, which is not installed: {_INSTALL}") from None
    classics = pkgutil.iter_modules(import_module("pettingzoo.classic").__path__)
    names = ", ".join(f"classic.{each.name}" for each in classics if each.name[-1].isdigit())
    raise SetupError(f"PettingZoo has no such environment. Its classic ones are {names}")


def _require_fit(env: Any) -> None:
    env.reset(seed=0)
    if not isinstance(seen := env.observe(env.agent_selection), Mapping) or "action_mask" not in seen:
        raise SetupError("it has no action mask, and only turn-based environments with one can be read")
    if any(
        _trial(env, game, seed=game) != _trial(env, game, seed=game + 100) for game in range(_TRIAL_GAMES)
    ):
        raise SetupError(
            "it draws its own random numbers, so the same actions need not lead to the same state"
        )


def _trial(env: Any, game: int, seed: int) -> list[bytes]:
    """What the players observe in a random game, which the environment's own seed should not change."""
    env.reset(seed=seed)
    dice, seen = Random(game), list[bytes]()
    for _ in range(_TRIAL_PLIES):
        if not (actions := _actions(env)):
            break
        seen += (np.asarray(env.observe(agent)["observation"]).tobytes() for agent in env.agents)
        env.step(dice.choice(actions))
    return seen


def _actions(env: Any) -> tuple[Action, ...] | None:
    if all(env.terminations[agent] or env.truncations[agent] for agent in env.agents):
        return None
    return tuple(np.flatnonzero(env.observe(env.agent_selection)["action_mask"]).tolist())


def _changing(env: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(env).items() if name not in _SHARED}


DIALECTS = [
    NamedDialect(
        spec=lambda name: name if name.startswith(PETTINGZOO) else None,
        rules=lambda name, guard, hidden: PettingZooRules(name, guard),
    )
]
