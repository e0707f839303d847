"""What lasts from one pass to the next: the native functions, and all that they share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cwm.compiler.errors import TooLarge
from cwm.compiler.inference.image import Image
from cwm.compiler.inference.kinds import Fact
from cwm.compiler.inference.values import Operand, Scope, Variable
from cwm.compiler.reading.definitions import Definition

T = TypeVar("T")

#: Instructions and inlined calls, over all passes. With LLVM's share, this many take about ten seconds.
_MOST_EFFORT = 200_000


@dataclass(eq=False)
class Unit:
    """A native function: a Python function, specialised for one sort of arguments."""

    name: str
    scope: Scope
    line: int
    #: The variables that its arguments go into, and those of enclosing calls that it hands back.
    inputs: list[Variable]
    outputs: list[Variable]
    #: The shapes of its arguments and of its result; None until they are first met.
    takes: Fact[Operand | None] = field(default_factory=lambda: Fact(None))
    gives: Fact[Operand | None] = field(default_factory=lambda: Fact(None))
    #: The variables that may be read where they are unbound.
    unsure: set[Variable] = field(default_factory=set)
    stale: bool = True
    loops: bool = False
    #: Whether it takes the outcomes of random draws.
    reads_tape: bool = False
    callees: list[Unit] = field(default_factory=list)
    body: str = ""


@dataclass(eq=False)
class Compilation:
    """What all the functions of one compilation share."""

    #: The index and the lines of each probe; None if there are to be no probes.
    probes: dict[Hashable, tuple[int, tuple[int, ...]]] | None
    #: Whether to hope that a record gains no key when it is stored into under a key that varies.
    hopeful: bool
    #: The file name of the module's own code; empty for a built-in game.
    filename: str
    #: Whether moves are compiled with their random draws.
    draws: bool = False
    image: Image = field(default_factory=Image)
    units: dict[Hashable, Unit] = field(default_factory=dict)
    #: The units being emitted, outermost first.
    active: list[Unit] = field(default_factory=list)
    #: Functions that are never inlined, so that their results can be reused.
    entries: set[Definition] = field(default_factory=set)
    #: Why native code may give up, by code. MachineCode 0 is for faults, which CPython explains better.
    reasons: dict[str, int] = field(default_factory=lambda: {"": 0})
    paths: dict[Hashable, int] = field(default_factory=dict)
    facts: dict[Hashable, Any] = field(default_factory=dict)
    #: Where the program takes a mutable object from a cache, if it does.
    cached: str | None = None
    #: The caches whose results it computes anew, each with what to say if one is stale.
    recomputed: dict[Any, str] = field(default_factory=dict)
    #: For each address that the code uses, its symbol. The text itself holds none, so it is the same in any process.
    symbols: dict[int, str] = field(default_factory=dict)
    effort: int = 0

    def work(self, amount: int) -> None:
        self.effort += amount
        if self.effort > _MOST_EFFORT:
            raise TooLarge

    def owns(self, scope: Scope) -> bool:
        """Whether some code is the module's, and not that of the prelude, a library or a translation."""
        return not scope.definition.in_prelude and self.filename in ("", scope.function.__code__.co_filename)

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.facts:
            self.facts[key] = make()
        return self.facts[key]  # type: ignore[no-any-return]
