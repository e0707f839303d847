"""What a file of `cwm.dialects` declares. Each `rules` is told whether the game hides anything, if that is known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cwm.contract.rules import Rules
from cwm.dialects.common.interface import Create, Supply
from cwm.loader.guard import Guard
from cwm.loader.script import Script

Call = tuple[list[Any], dict[str, Any]]


@dataclass(frozen=True)
class FunctionDialect:
    """Rules that are written as functions, or as the methods of one object."""

    required: tuple[str, ...]
    rules: Callable[[str, Script, bool | None], Rules]


@dataclass(frozen=True, kw_only=True)
class ClassDialect:
    """Rules that are written as a class with an interface of its own."""

    #: As in "it is read as ...".
    called: str
    #: What such a class has, for the user whose class fits none.
    looks_for: str
    fits: Callable[[type], bool]
    #: Given a way to make an object of the class, it may try that out. It gives what turns such a way, for the class or
    #: an edited copy, into an object with the functions of a FunctionDialect.
    study: Callable[[Create, Guard, Supply], Callable[[Create], object]]
    #: By each of those functions, the method of the class that it stands for.
    methods: Mapping[str, str]
    rules: Callable[[str, Script, bool | None], Rules]
    #: Turns the arguments that the user wrote into those of the class.
    arguments: Callable[[type, Script, Call], Call] = lambda kind, script, call: call
    #: Where several dialects fit a class, the highest wins.
    rank: int = 0


@dataclass(frozen=True, kw_only=True)
class NamedDialect:
    """Rules that are installed, and go by a name."""

    #: Gives the usual form of one of its names, and None for any other.
    spec: Callable[[str], str | None]
    rules: Callable[[str, Guard, bool | None], Rules]
    #: Puts its rules, in whatever adapters, on native code of their own. False leaves them to the compiler.
    tune: Callable[[Rules], bool] = lambda rules: False
    #: A function that must run before a worker is confined, to load what it could not.
    preload: str = ""
    #: The name and content of each file that the game of this name reads.
    data: Callable[[str], tuple[tuple[str, bytes], ...]] = lambda name: ()


Dialect = FunctionDialect | ClassDialect | NamedDialect
