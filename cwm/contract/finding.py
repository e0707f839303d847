"""One way in which a module is wrong, as a value."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from cwm.contract.errors import Fault
from cwm.contract.records import Recorded
from cwm.contract.trail import Route

#: The kind of finding that fills the row of a module in a batch which could not be checked.
UNCHECKED = "unchecked"
#: What a proof rests on.
Premise = Literal[
    "rules",
    "coverage",
    "purity",
    "portability",
    "rewards",
    "deals",
    "odds",
    "knowledge",
    "inference",
    "compiled",
]


#: What the picture of a call that waits for a draw says of the draws before.
DRAWN = "drawn so far: "


class Frame(Struct, frozen=True):
    """One position on the way to a finding, drawn by each side. A side that has no state there is None."""

    ply: int
    action: int | str | None
    module: str | None
    game: str | None

    @property
    def is_drawn_alike(self) -> bool:
        """Whether both sides picture a position in one way. Before the opening draws there is none to picture."""
        return self.module == self.game and not (self.module or "").startswith(DRAWN)


class Imagined(Struct, frozen=True):
    """The point where a planner left the real game for a state that the game's inference offered."""

    after: int
    state: Any


class Edit(Struct, frozen=True):
    """A line of the module, as it stands and as it should."""

    line: int
    old: str
    new: str


class Finding(Struct, kw_only=True):
    """One way in which the module is wrong, with the actions that show it."""

    function: str
    kind: str
    message: str
    deal: list[Any] | None = None
    actions: list[int | str] = field(default_factory=list)
    expected: Any = None
    got: Any = None
    #: Suspect lines of the module, likeliest first.
    lines: list[int] = field(default_factory=list)
    #: The checks that met it.
    checks: list[str] = field(default_factory=list)
    #: The arguments of the call that went wrong, as plain data.
    arguments: list[Any] | None = None
    imagined: Imagined | None = None
    #: Where the module deals by chance moves and the game does not in the same way: its own for this deal.
    opening: list[int | str] | None = None
    frames: list[Frame] = field(default_factory=list)
    #: Where the function and the kind do not say what sort of fault it is, a word that does.
    reason: str | None = None
    #: Where the module is a class with an interface of its own, the method that stands for `function`.
    method: str | None = None
    #: The end of the message, where that suggests a flag.
    advice: str | None = None
    #: Where the module's state goes wrong before its answer does: after how many moves, most likely.
    cause: int | None = None
    #: What the game does that the module does not, in words, where the message leaves that out.
    account: str | None = None
    #: With this edit, after those of the findings before, a fresh gate and hunt show the fault gone and no new one.
    edit: Edit | None = None
    #: Whether they show no fault at all with every edit of the report.
    clears: bool = False
    #: Whether it is as described only once the edits of the findings before have been made.
    revealed: bool = False

    @classmethod
    def of(cls, fault: Fault) -> "Finding":
        shared = ("function", "kind", "message", "reason", "advice", "got", "expected", "arguments")
        lines = [fault.line] if fault.line else []
        return cls(**{name: getattr(fault, name) for name in shared}, lines=lines)

    def in_words_of(self, methods: Mapping[str, str] | None) -> "Finding":
        """With its method, given those of a class as Rules have them."""
        if methods is None or self.function == "import":
            return self
        return replace(self, method=methods.get(self.function, "step"))


class Witness(Struct, omit_defaults=True):
    """A finding that still lacks its deal, actions and lines, and the route that shows it."""

    route: Route
    finding: Finding
    #: Whether the way here led past another disagreement. In an own layout, this may then be a symptom of that.
    behind: bool = False
    #: The module's lines that the last move and the questions after it ran, where that is known.
    ran: list[int] = field(default_factory=list)
    #: Where the reference is a file of recorded games, the one that shows it. The route's deal then means nothing.
    record: Recorded | None = None

    @classmethod
    def of(cls, fault: Fault, route: Route) -> "Witness":
        return cls(route, Finding.of(fault))

    @property
    def sort(self) -> tuple[str, str]:
        return self.finding.function, self.finding.kind
