"""An environment of Gymnasium (Towers and others, 2024): for one player, or for two as gg-bench has them written."""

import re
from functools import cache, partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from cwm.contract.errors import SetupError
from cwm.contract.rules import Rules
from cwm.contract.terms import Horizon
from cwm.contract.values import read_call
from cwm.dialects.common.dialect import NamedDialect
from cwm.dialects.common.environments import environment_dialect, has_base, installed
from cwm.dialects.common.interface import Supply
from cwm.dialects.common.stepping import Stepping
from cwm.loader.guard import Guard

GYMNASIUM = "gymnasium:"


class _Registered(Stepping):
    """Its documentation says what an observation is, and its registration how long a game may be."""

    defines_observations = True

    def __init__(self, env: Any, supply: Supply) -> None:
        super().__init__(env, supply)
        if steps := env.spec.max_episode_steps:
            self.horizon = Horizon(steps, is_declared=True)


def _make(name: str, keywords: dict[str, Any]) -> Any:
    import gymnasium

    wrapped = gymnasium.make(name, **keywords | {"render_mode": None})
    env: Any = wrapped.unwrapped
    env.spec = wrapped.spec
    if type(env).__name__ == "BlackjackEnv":
        env.__class__ = _without_pictures(env.__class__)
    return env


class _FirstPicture(NamedTuple):
    generator: Any

    def choice(self, options: Any) -> Any:
        return options[0] if isinstance(options[0], str) else self.generator.choice(options)


@cache
def _without_pictures(kind: Any) -> type:
    """Blackjack draws a suit and a face for its picture of the dealer's card. Those are no part of the game."""
    generator = property(lambda env: _FirstPicture(kind.np_random.fget(env)))
    return type(kind.__name__, (kind,), {"np_random": generator, "__module__": kind.__module__})


def _named(name: str, guard: Guard, hidden: bool | None) -> Rules:
    if not find_spec("gymnasium"):
        raise SetupError(f"{name} needs Gymnasium, which is not installed: pip install gymnasium")
    registered, call = re.split(r"(?=\(|$)", name.removeprefix(GYMNASIUM), maxsplit=1)
    _, arguments, keywords = read_call(f"Environment{call}")
    if arguments:
        raise SetupError(f"{name} takes only keywords, as in {GYMNASIUM}FrozenLake-v1(is_slippery=False)")
    return installed(name, _Registered, partial(_make, registered.strip(), keywords), guard, hidden)


DIALECTS = [
    NamedDialect(spec=lambda name: name if name.startswith(GYMNASIUM) else None, rules=_named),
    environment_dialect(
        Stepping,
        called="a Gymnasium environment",
        looks_for="the base gymnasium.Env",
        fits=lambda kind: has_base(kind, "Env", "gymnasium", "gym"),
        rank=2,
    ),
]
