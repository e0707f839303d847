"""Finds the games by their files, and reads a name with parameters."""

import pkgutil
import re
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from cwm.contract.errors import CwmError
from cwm.games._game import Game

_SPEC = re.compile(r"\s*([^()]*?)\s*(?:\(([^()]*)\))?\s*")
_ARGUMENT = re.compile(r"(?:(\w+)\s*=\s*)?([-+]?[0-9]{1,18})")


def names() -> list[str]:
    """The names of the built-in games, in alphabetical order."""
    return sorted(
        module.name
        for module in pkgutil.iter_modules([str(Path(__file__).parent)])
        if not module.ispkg and not module.name.startswith(("_", "openspiel"))
    )


def find(spec: str) -> Game:
    """The game with this name and these parameters, as in "connect4", "beacon(T=6)" or "mnk(3,4,3)"."""
    parts = _SPEC.fullmatch(spec)
    if not parts:
        raise CwmError(f"cannot read the game {spec!r}: write a name and any parameters, as in beacon(T=6)")
    name, arguments = parts.groups("")
    if name not in names():
        raise CwmError(f"there is no game {name!r}. {suggest(name, names(), 'The games are')}")
    module = import_module(f"cwm.games.{name}")
    [kind] = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Game) and value.__module__ == module.__name__
    ]
    return kind(**_settings(name, arguments, [setting.name for setting in kind.parameters()]))


def _settings(name: str, arguments: str, known: list[str]) -> dict[str, int]:
    given = [argument.strip() for argument in arguments.split(",")]
    if not given[-1]:
        given.pop()
    if given and not known:
        raise CwmError(f"{name} takes no parameters: leave out ({arguments})")
    settings: dict[str, int] = {}
    for position, argument in enumerate(given):
        parts = _ARGUMENT.fullmatch(argument)
        if not parts:
            raise CwmError(f"{name}: cannot read {argument!r}. Give a whole number, as in {known[0]}=4")
        key, value = parts.groups()
        if not key and position >= len(known):
            raise CwmError(f"{name} is given too many values. Its parameters are {', '.join(known)}.")
        key = key or known[position]
        if key not in known:
            raise CwmError(f"{name} has no parameter {key!r}. {suggest(key, known, 'Its parameters are')}")
        if key in settings:
            raise CwmError(f"{name}: {key} is given twice")
        settings[key] = int(value)
    return settings


def suggest(word: str, choices: Sequence[str], lead: str) -> str:
    """A sentence with the choice that is closest to a word, or else with all of them after `lead`."""
    spellings = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), spellings, n=1)
    return f"Did you mean {spellings[close[0]]}?" if close else f"{lead} {', '.join(choices)}."
