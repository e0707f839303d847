"""What jobs bring to light, and the sum of it over a run."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct, field

from cwm.contract.finding import Finding, Premise, Witness

Value = TypeVar("Value")
Other = TypeVar("Other")

#: How many witnesses of one function and kind are kept, to tell their causes apart.
_KEPT = 24


class Work(NamedTuple):
    """What a job did, in counts that are the same on every machine."""

    moves: int = 0
    rollouts: int = 0
    #: The steps that each side's native code left to CPython. A forecast need not be whole.
    fallbacks: float = 0
    game_fallbacks: float = 0


class Result(Struct, Generic[Value]):
    """What every job gives: its value, and its evidence."""

    value: Value
    witnesses: list[Witness] = field(default_factory=list)
    #: The premises of a proof that could not be established, each with the reason.
    doubts: dict[Premise, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: The premises that it has established, so that later stages need not.
    established: list[Premise] = field(default_factory=list)
    #: The worker fills these in: the module's lines that ran, why it is interpreted if it is, and the work done.
    lines: list[int] = field(default_factory=list)
    interpreted: str | None = None
    work: Work = Work()
    #: By line, the largest set that the module went through there whose order depends on the hash seed.
    sets: dict[int, int] = field(default_factory=dict)

    def with_value(self, value: Other) -> "Result[Other]":
        """The same evidence, with another value."""
        return Result(value, self.witnesses, self.doubts, self.notes, self.established)

    def absorb(self, other: "Result[Other]") -> Other:
        """Add another job's evidence to this, and give its value."""
        self.witnesses += other.witnesses
        self.doubts |= other.doubts
        self.notes += other.notes
        return other.value


class Evidence:
    """All that a run's jobs have found so far."""

    def __init__(self) -> None:
        #: By function and kind, varied witnesses: those behind another disagreement last, and else the shortest first.
        self.witnesses: dict[tuple[str, str], list[Witness]] = {}
        self.doubts: dict[Premise, str] = {}
        self.established: set[Premise] = set()
        self.notes: set[str] = set()
        #: By stage.
        self.lines: defaultdict[str, set[int]] = defaultdict(set)
        self.interpreted: str | None = None
        self.sets: dict[int, int] = {}
        #: Told of the first witness's finding.
        self.on_first: Callable[[Finding], None] | None = None

    @property
    def firsts(self) -> list[Witness]:
        """The best witness of each function and kind."""
        return [group[0] for group in self.witnesses.values()]

    def add(self, stage: str, found: Result[Value]) -> None:
        if self.on_first and found.witnesses:
            tell, self.on_first = self.on_first, None
            tell(found.witnesses[0].finding)
        for witness in found.witnesses:
            self._keep(stage, witness)
        self.doubts = found.doubts | self.doubts
        self.notes.update(found.notes)
        self.established.update(found.established)
        self.lines[stage].update(found.lines)
        self.sets |= {line: max(size, self.sets.get(line, 0)) for line, size in found.sets.items()}
        self.interpreted = self.interpreted or found.interpreted

    def _keep(self, stage: str, witness: Witness) -> None:
        group = self.witnesses.setdefault(witness.sort, [])
        kept = next(
            (other for other in group if (other.route, other.record) == (witness.route, witness.record)),
            witness,
        )
        if stage not in kept.finding.checks:
            kept.finding.checks.append(stage)
        if kept is witness:
            group.append(witness)
            group.sort(key=lambda other: (other.behind, len(other.route.steps), other.route))
        if len(group) > _KEPT:
            dropped = group.pop(_least_telling(group))
            group[0].finding.checks += [c for c in dropped.finding.checks if c not in group[0].finding.checks]


def _least_telling(group: list[Witness]) -> int:
    """The index of the last witness that adds least to those before it: no line, shape of message or message."""
    traits, messages, news = set[object](), set[str](), []
    for witness in group:
        message = witness.finding.message
        own = {re.sub(r"\[.*?[\]…]|\d", "", message), *witness.ran}
        news.append((not own <= traits, message not in messages))
        traits |= own
        messages.add(message)
    return min(reversed(range(len(group))), key=news.__getitem__)
