"""LLVM text for one function at a time, and the state of the walk that makes it."""

from __future__ import annotations

import ast
import struct
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

import numpy as np

from cwm.compiler.emitting.compilation import Compilation, Unit
from cwm.compiler.inference.kinds import BOOL, FLOAT, INT, Fact, Kind, Site, Type
from cwm.compiler.inference.values import Const, Dyn, Operand, Pack, Scope, Variable
from cwm.compiler.words import (
    ARENA_BYTES,
    HEADER,
    ITEM,
    LANES,
    LOW,
    MACHINE,
    PAYLOAD,
    PAYLOAD_BITS,
    SHAPE,
    SMALLEST,
)

T = TypeVar("T")

NO_MEMORY = "more memory than a step may use"
#: Hints that a branch will go to its first target, and that it will not.
LIKELY, UNLIKELY = ", !prof !0", ", !prof !1"


class Unreachable(Exception):
    """Control does not get past the code just emitted."""


@dataclass(eq=False)
class Block:
    """Straight-line code. Guards split it, so `tail` is the label that its successors see."""

    tail: str
    lines: list[str]
    closed: bool = False


@dataclass(eq=False)
class Label:
    """A place that is jumped to: each edge has its block, its variables and a value."""

    #: The lines that are sure to run once it is reached.
    lines: tuple[int, ...] = ()
    edges: list[tuple[Block, dict[Variable, Operand], Operand]] = field(default_factory=list)


@dataclass(eq=False)
class Consumer:
    """The code that takes the items of an iteration, and how much of it there is."""

    take: Callable[[Operand], object]
    weight: int
    #: The list that the items are pushed on, if that is all that is done with them.
    target: Operand | None = None


@dataclass(eq=False)
class InlinedCall:
    """A call that is being inlined."""

    scope: Scope
    caller: InlinedCall | None
    #: The last line of the module's own code that was reached.
    line: int
    node: ast.AST | None = None
    exit: Label = field(default_factory=Label)
    #: Where `break` and `continue` go.
    loop: tuple[Label, Label] | None = None
    consumer: Consumer | None = None
    #: False where a `finally` block still has to run after a `return`.
    returns_at_once: bool = True


class Emitter(ABC):
    """One pass over one unit. Every function of the walk takes it first, as `c`.

    Almost any operation may run Python code. The abstract methods lead back up to the layers that compile that.
    """

    def __init__(self, program: Compilation, unit: Unit, frame: InlinedCall) -> None:
        self.program, self.image, self.unit, self.frame = program, program.image, unit, frame
        self.env: dict[Variable, Operand] = {}
        #: The exceptions that are caught here, innermost last; without a label, they are given up on.
        self.handlers: tuple[tuple[Any, Label | None], ...] = ()
        #: How often the code here may run for each unit of fuel.
        self.trips = 1
        #: The number of loops around the code here.
        self.loops = 0
        self._blocks: list[Block] = []
        self._exits = {0}
        self._names = 0
        self._seen: Counter[Hashable] = Counter()
        self.block = self.new_block()

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Operand:
        """Emit an expression."""

    @abstractmethod
    def call(self, callee: Operand, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
        """Emit a call of anything."""

    @abstractmethod
    def body(self) -> Operand:
        """Emit the current frame's function, whose parameters are bound, and give its result."""

    @abstractmethod
    def resume(self, generator: Scope, consumer: Consumer) -> None:
        """Emit a generator that has not started, with the code that takes its items."""

    def run(self, function: Callable[..., Any], *arguments: Operand) -> Operand:
        """Call a known function, such as one of the prelude, without keywords."""
        return self.call(Const(function), list(arguments), {})

    @property
    def in_prelude(self) -> bool:
        return self.frame.scope.definition.in_prelude

    @property
    def catches(self) -> bool:
        """Whether any exception is caught here."""
        return any(label for _, label in self.handlers)

    def read(self, fact: Fact[T]) -> T:
        fact.readers.add(self.unit)
        return fact.value

    def place(self, what: Hashable) -> int:
        """A number for this point of the walk, which is the same in the next pass."""
        key = (self.unit, self.frame.scope.path, self.frame.node, what)
        self._seen[key] += 1
        self.program.work(1)
        return self.program.paths.setdefault((key, self._seen[key]), len(self.program.paths) + 1)

    def site(self, kind: Kind) -> Site:
        return self.program.keep(self.place(kind), lambda: Site(kind))

    def name(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def new_block(self) -> Block:
        name = self.name()
        self._blocks.append(block := Block(name, [f"{name}:"]))
        return block

    def op(self, text: str) -> str:
        name = f"%{self.name()}"
        self.block.lines.append(f"{name} = {text}")
        return name

    def flag(self, text: str) -> Dyn:
        """The bool that an instruction gives."""
        return Dyn(BOOL.type, self.op(text))

    def do(self, text: str) -> None:
        self.block.lines.append(text)

    def close(self, terminator: str) -> None:
        self.do(terminator)
        self.block.closed = True

    def where(self, what: str) -> str:
        """A reason, with the module's line, and the function that it has led to if that is a library's."""
        frame = self.frame
        while _is_a_stand_in(frame.scope) and frame.caller:
            frame = frame.caller
        if not _is_a_stand_in(frame.scope) and not self.program.owns(frame.scope):
            what = f"in {frame.scope.function.__qualname__}, {what}"
        return f"line {self.frame.line}: {what}" if self.frame.line else what

    def exit(self, reason: str = "") -> str:
        reasons = self.program.reasons
        code = reasons.setdefault(reason and self.where(reason), len(reasons))
        self._exits.add(code)
        return f"%exit{code}"

    def guard(self, ok: str, reason: str = "", *, unless: bool = False) -> None:
        """Give up if a condition is false, or with `unless` if it is true."""
        tail, out = self.name(), self.exit(reason)
        if unless:
            self.do(f"br i1 {ok}, label {out}, label %{tail}{UNLIKELY}\n{tail}:")
        else:
            self.do(f"br i1 {ok}, label %{tail}, label {out}{LIKELY}\n{tail}:")
        self.block.tail = tail

    def give_up(self, reason: str = "") -> NoReturn:
        out = self.exit(reason or "an error, or an operation that only CPython can follow")
        self.close(f"br label {out}")
        raise Unreachable

    def finish(self, failure: str) -> str:
        """The body of the function. Blocks that lead nowhere give up."""
        self.program.work(self._names + 50)
        lines = []
        for block in self._blocks:
            lines += block.lines if block.closed else [*block.lines, "br label %exit0"]
        for code in sorted(self._exits):
            note = f"store i64 {code}, ptr @reason\n" if code else ""
            lines.append(f"exit{code}:\n{note}{failure}")
        return "\n".join(lines)

    def pointer(self, address: int) -> str:
        """Memory of this process, by a symbol that is given its address when the code is loaded."""
        symbols = self.program.symbols
        return "@" + symbols.setdefault(address, f"a{len(symbols)}")

    def buffer(self, key: Hashable, words: int) -> str:
        """Some words that last from step to step, and start as zeros."""
        return self.pointer(self.program.keep(key, lambda: np.zeros(words + LANES, np.int64)).ctypes.data)

    def at(self, base: str, index: int | str) -> str:
        return self.op(f"getelementptr inbounds i64, ptr {base}, i64 {index}") if index else base

    def load(self, address: str, region: int, llvm: str = "i64") -> str:
        return self.op(f"load {llvm}, ptr {address}, !tbaa !{region}")

    def store(self, word: int | str, address: str, region: int, llvm: str = "i64") -> None:
        self.do(f"store {llvm} {word}, ptr {address}, !tbaa !{region}")

    def allocate(self, words: int | str) -> str:
        """Take words from the arena. A count that is not constant must be known to be small and positive."""
        start = self.load("@top", MACHINE)
        end = self.op(f"add nuw nsw i64 {start}, {words}")
        self.guard(self.op(f"icmp ule i64 {end}, {ARENA_BYTES // 8}"), NO_MEMORY)
        self.store(end, "@top", MACHINE)
        return self.at("@arena", start)

    def describe(self, header: str, count: int | str, items: str, room: int | str) -> None:
        """Fill in a sequence's header."""
        self.store(count, header, SHAPE)
        self.store(items, self.at(header, 1), SHAPE, "ptr")
        self.store(room, self.at(header, 2), SHAPE)

    def spend(self, counter: str, amount: int | str, reason: str) -> None:
        left = self.op(f"sub nsw i64 {self.load(counter, MACHINE)}, {amount}")
        self.store(left, counter, MACHINE)
        self.guard(self.op(f"icmp sge i64 {left}, 0"), reason)

    def raw(self, value: Operand) -> str:
        """A value of one kind, as it is held in a register."""
        if isinstance(value, Dyn):
            return value.ssa
        if isinstance(value, Pack):
            return self._box(value)
        if not isinstance(value, Const):
            return str(self.image.single(value).word)
        kind = self.image.kind_of(value.value)
        if kind is BOOL:
            return "true" if value.value else "false"
        if kind is FLOAT:
            return "0x" + struct.pack(">d", value.value).hex()
        word = self.image.word(value.value)
        return str(word) if kind.type.llvm == "i64" else self.pointer(word - kind.word)

    def word(self, value: Operand) -> str:
        """A value as it is stored."""
        if isinstance(value, Const):
            word, kind = self.image.word(value.value), self.image.kind_of(value.value)
            if kind.is_compound or kind is FLOAT:
                return f"add (i64 ptrtoint (ptr {self.pointer(word - kind.word)} to i64), i64 {kind.word})"
            return str(word)
        return self._tagged(value)

    def _tagged(self, value: Operand) -> str:
        kind, ssa = self.image.type_of(value).kind, self.raw(value)
        if kind is INT and isinstance(value, Dyn) and value.type.low < SMALLEST:
            self.guard(self.op(f"icmp sge i64 {ssa}, {SMALLEST}"), "an integer beyond 64 bits")
        if kind is None or kind.layout in ("int", "single"):
            return ssa
        if kind is FLOAT:
            self.store(ssa, box := self.allocate(1), ITEM, "double")
            ssa = box
        payload = self.op(f"zext i1 {ssa} to i64" if kind is BOOL else f"ptrtoint ptr {ssa} to i64")
        return self.op(f"or i64 {payload}, {kind.word}")

    def from_word(self, word: str, found: Type, origin: Dyn | None = None) -> Dyn:
        kind = found.kind
        if not found.sites:
            self.give_up()
        if kind is BOOL:
            word = self.op(f"trunc i64 {word} to i1")
        elif kind and kind.layout not in ("int", "single"):
            word = self.op(f"inttoptr i64 {self.op(f'and i64 {word}, {PAYLOAD}')} to ptr")
            word = self.load(word, ITEM, "double") if kind is FLOAT else word
        if INT in found.kinds and found.low < SMALLEST:
            found = Type(found.sites, SMALLEST, found.high)
        return Dyn(found, word, origin)

    def convert(self, value: Operand, wider: Type) -> str:
        """A value, as it is held under a type that includes its own."""
        return self.raw(value) if wider.kind else self.word(value)

    def narrow(self, value: Dyn, narrower: Type) -> Dyn:
        if value.type.kind:
            return Dyn(narrower, value.ssa, value.origin or value)
        return self.from_word(value.ssa, narrower, value.origin or value)

    def is_kind(self, value: Dyn, kind: Kind) -> str:
        """Test the tag of a value that has several kinds."""
        if kind is INT:
            return self.op(f"icmp sge i64 {value.ssa}, {SMALLEST}")
        if kind.layout == "single":
            return self.op(f"icmp eq i64 {value.ssa}, {kind.word}")
        tag = self.op(f"ashr i64 {value.ssa}, {PAYLOAD_BITS}")
        return self.op(f"icmp eq i64 {tag}, {(LOW >> PAYLOAD_BITS) + kind.tag}")

    def _box(self, value: Pack) -> str:
        words = [self.word(item) for item in value.items]
        header = self.allocate(HEADER + len(words))
        self.describe(header, len(words), items := self.at(header, HEADER), 0)
        for index, word in enumerate(words):
            self.store(word, self.at(items, index), ITEM)
        return header


def _is_a_stand_in(scope: Scope) -> bool:
    """Whether a function is the prelude's, or one of the loader's for a random generator. A user knows neither."""
    return scope.definition.in_prelude or str(scope.function.__module__).startswith("cwm.loader.")
