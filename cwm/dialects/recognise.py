"""Telling a script's dialect from the functions that it defines, or from its class."""

import inspect
from collections.abc import Collection
from typing import Any

from cwm.contract.errors import CwmError
from cwm.contract.rules import Rules
from cwm.contract.values import read_call
from cwm.dialects.alpha_zero import AlphaZeroGame, AlphaZeroRules
from cwm.dialects.board import BOARD_FUNCTIONS, BoardRules
from cwm.dialects.conventions import string_rules
from cwm.dialects.spiel import SpielGame, SpielRules
from cwm.dialects.strings import STRING_FUNCTIONS, Rewards
from cwm.loader.script import Script


def rules_of(
    name: str, script: Script, hidden: bool | None = None, rewards: Rewards | None = None, play: bool = True
) -> Rules:
    """`hidden` and `rewards` are found out if they are not given, which may mean playing the script."""
    if isinstance(script.owner, SpielGame):
        return SpielRules(name, script, script.owner, hidden)
    if _share(script.namespace, STRING_FUNCTIONS) > _share(script.namespace, BOARD_FUNCTIONS):
        return string_rules(name, script, hidden, rewards, play)
    kind = AlphaZeroRules if isinstance(script.owner, AlphaZeroGame) else BoardRules
    return kind(name, script.module, script.guard, hidden, script.constants)


def adopt_class(name: str, script: Script, call: str = "") -> None:
    """Where a script's rules are a class, have an object of it answer. `call` may name it, as in "Othello(6)"."""
    chosen, arguments, keywords = read_call(call) if call else (_only_class(name, script), [], {})
    if chosen is None:
        return
    if not (isinstance(kind := script.namespace.get(chosen), type) and _is_game(kind)):
        raise CwmError(f"{name} has no class {chosen} with the methods of a game")
    wrap = _wrapper(kind)
    with_own_init = inspect.isfunction(inspect.getattr_static(kind, "__init__"))
    signature = inspect.signature(kind) if with_own_init else inspect.Signature()
    if wrap is SpielGame and not arguments and signature.parameters:  # it takes its parameters as one dict
        types = [value for value in script.namespace.values() if type(value).__name__ == "GameType"]
        arguments, keywords = [(types[0].parameter_specification if types else {}) | keywords], {}
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        wanted = ", ".join(f"{parameter}=..." for parameter in signature.parameters)
        raise CwmError(f"cannot set {chosen} up: {error}. Write it as '{name}:{chosen}({wanted})'") from None

    def make(namespace: dict[str, Any]) -> object:
        game = namespace[chosen](*arguments, **keywords)
        return wrap(game) if wrap else game

    script.delegate(make, wrap.methods if wrap else {})
    if wrap:
        script.guard.notes.add(f"{call or chosen} is read as {wrap.called}.")


def _only_class(name: str, script: Script) -> str | None:
    """Bases are passed over, and so are imported classes where the file defines one itself."""
    found = {
        key: value
        for key, value in script.namespace.items()
        if isinstance(value, type) and script.defines(value) and _is_game(value)
    }
    if not found or 1 in (_share(script.namespace, each) for each in (BOARD_FUNCTIONS, STRING_FUNCTIONS)):
        return None
    bases = {base for kind in found.values() for base in kind.__mro__[1:]}
    names = {kind: key for key, kind in found.items() if kind not in bases}
    own = [key for kind, key in names.items() if kind.__module__ == script.module.__name__]
    first, *others = own or names.values()
    if others:
        raise CwmError(
            f"{name} has several games: {', '.join([first, *others])}. Choose one, as in {name}:{first}"
        )
    return first


def _is_game(kind: type) -> bool:
    shares = (
        _share(dir(kind), each) for each in (BOARD_FUNCTIONS, STRING_FUNCTIONS) if hasattr(kind, each[0])
    )
    return _wrapper(kind) is not None or max(shares, default=0) >= 0.5


def _wrapper(kind: type) -> type[AlphaZeroGame | SpielGame] | None:
    if any((base.__module__, base.__name__) == ("pyspiel", "Game") for base in kind.__mro__):
        return SpielGame
    return AlphaZeroGame if hasattr(kind, "getInitBoard") or hasattr(kind, "getNextState") else None


def _share(defined: Collection[str], required: tuple[str, ...]) -> float:
    """How much of a dialect is defined. Both have apply_action, which tells nothing."""
    telling = [name in defined for name in required if name != "apply_action"]
    return sum(telling) / len(telling)
