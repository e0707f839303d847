"""cwm makes an object of the bare class. A file may give its users another way to make one, and so another game."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from inspect import isfunction, signature
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.values import attributes, plain
from cwm.dialects.common.environments import Environment
from cwm.dialects.common.methods import assigned_in
from cwm.loader.generators import scripted
from cwm.loader.script import Script
from cwm.loader.tape import Tape
from cwm.pairing.sides import Loaded

_FACTORY = re.compile(r"(raw_)?env|(make|create|build|new|get)(_\w+)?_(env|environment|game)|make")
#: The wrappers of Gymnasium, PettingZoo and Stable-Baselines that leave legal games as they are.
_IDLE_WRAPPER = re.compile(
    "OrderEnforcing|AssertOutOfBounds|TerminateIllegal|CaptureStdout|PassiveEnvChecker|Record|Monitor|ActionMasker"
)


def other_game_in(side: Loaded, *, is_module: bool) -> str | None:
    """A doubt, if the file registers its class with settings, or has a function that makes something else of it."""
    if not (side.script and isinstance(side.script.owner, Environment)):
        return None
    line = next(_lines(side.script, side.script.owner), None)
    whose = "module" if is_module else "game"
    return (
        None
        if line is None
        else f"The {whose}'s bare class was checked, and line {line} makes another game of it."
    )


def _lines(script: Script, owner: Environment) -> Iterator[int]:
    for node in ast.walk(script.tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("register"):
            yield from (each.lineno for each in node.keywords if _is_a_setting(each))
    for node in script.tree.body:
        if isinstance(node, ast.FunctionDef) and _FACTORY.fullmatch(node.name):
            with suppress(Fault):
                if script.guard.call("import", _makes_another, script.top_level(node.name), owner):
                    yield node.lineno


def _is_a_setting(keyword: ast.keyword) -> bool:
    if keyword.arg == "entry_point":
        return any(isinstance(node, ast.Call) and _gives_values(node) for node in ast.walk(keyword.value))
    return keyword.arg in ("max_episode_steps", "kwargs") and ast.unparse(keyword.value) not in ("None", "{}")


def _gives_values(call: ast.Call) -> bool:
    return bool(call.args) or any(keyword.arg for keyword in call.keywords)


def _makes_another(factory: Any, owner: Environment) -> bool:
    """What it must be given is most often a seed. It may give a function that makes the object."""
    parameters = signature(factory).parameters.values()
    required = [
        each for each in parameters if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
    ]
    with scripted(Tape()):
        made = factory(*[0] * len(required))
        made = made() if isfunction(made) else made
    with scripted(Tape()):
        checked = owner.new_object()
    while "env" in attributes(made) and hasattr(made, "unwrapped"):
        if not _IDLE_WRAPPER.match(type(made).__name__):
            return True
        made = made.env
    settings = attributes(made).keys() & attributes(checked).keys() - {"render_mode", "spec"}
    settings -= assigned_in(owner.kind, "reset")  # which it may have called
    is_ours = type(made).__name__ == owner.kind.__name__ and not required
    return is_ours and any(
        plain(getattr(made, name)) != plain(getattr(checked, name, None)) for name in settings
    )
