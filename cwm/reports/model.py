"""The report of a check, as a value. Its JSON form has these fields under these names."""

from hashlib import sha256
from math import inf
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.finding import Finding, Premise
from cwm.contract.settings import Settings
from cwm.contract.terms import Folding, Terms
from cwm.loader.origin import Origin
from cwm.reports.words import count

FORMAT = 1


class Count(Struct, frozen=True):
    """How many positions were compared, and how many were wrong."""

    checked: int
    wrong: int


class Accuracy(Struct, kw_only=True):
    """What the gate and the search check have in common. The 95% interval takes the game as its unit."""

    games: int
    wrong_games: int
    checked: int
    wrong: int
    accuracy: float
    low: float
    high: float
    #: Entry i is about the positions after i moves.
    by_depth: list[Count] = field(default_factory=list)


class Gate(Accuracy, kw_only=True):
    """Sampled games of the true game."""

    source: Literal["random", "trajectories"] = "random"
    #: How many of the games the planner played, in a mixed gate.
    planner_games: int = 0
    #: The wrong positions at which only an observation or an inference differed.
    wrong_views: int = 0
    #: With nothing wrong: at 95%, the most that the chance of a wrong random game can be.
    bound: float | None = None
    #: The same for the planner's games. It is empty at 1 or more.
    planner_bound: float | None = None
    #: With something wrong: the chance that a gate of this size misses it, and its 95% interval.
    miss_chance: tuple[float, float, float] | None = None


class TreeStates(Struct, frozen=True):
    """The paper's measure: the distinct states in one side's search trees, with every legal action tried at each."""

    states: int
    wrong: int

    @property
    def accuracy(self) -> float:
        return 1 - self.wrong / self.states


class Search(Accuracy, kw_only=True):
    """The planner's own questions, half of the games on the module and half on the true game."""

    tree: Count
    rollout: Count
    on_module: Count
    on_game: Count
    #: The share of the true game's self-play with a wrong answer to one player; the same for tree states
    #: alone; and its upper 95% limit, which bounds the play cost. That is 1 where the planners may differ anyway.
    mu: float
    mu_tree: float
    mu_high: float
    #: By the side that the planner ran on. `accuracy` instead pools every visit, rollouts included.
    states_on_module: TreeStates | None = None
    states_on_game: TreeStates | None = None
    #: Whether no game was played, since a proof shows that every answer is right.
    by_proof: bool = False

    @classmethod
    def proved(cls) -> "Search":
        none = Count(0, 0)
        return cls(
            games=0, wrong_games=0, checked=0, wrong=0, accuracy=1.0, low=1.0, high=1.0,
            tree=none, rollout=none, on_module=none, on_game=none, mu=0.0, mu_tree=0.0, mu_high=0.0, by_proof=True,
        )  # fmt: skip


class Play(Struct, kw_only=True):
    """The planner on the module against the planner on the true game. Forfeits are not among the losses."""

    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    cost: float
    low: float
    high: float
    #: A fixed count of games gets the fixed-n betting interval; play that may stop early gets the sequence.
    interval: Literal["fixed", "sequence"]
    design: Literal["pairs", "arms"]
    #: For comparison with the paper: the cost by Wilson's interval on games, and by a t interval on pairs.
    wilson: tuple[float, float] | None = None
    t: tuple[float, float] | None = None
    #: Where payoffs are more than win, draw or loss: the cost in the game's own units, low and high. The limits rest
    #: on `payoff_range`, the least and the most that the game can pay, and are None where that is not known.
    chips: tuple[float, float | None, float | None] | None = None
    payoff_range: tuple[float, float] | None = None
    #: The confidence sequence at some points: games, cost, low, high.
    curve: list[tuple[int, float, float, float]] = field(default_factory=list)
    #: Of the intervals on the cost.
    confidence: float = 0.95
    #: The planners' simulations a move.
    simulations: int | None = None
    #: The file of the user's own planner, which has no count of simulations.
    planner: str | None = None
    #: The module's mean score in each pair of games, or with more players in each round of the seats.
    scores: list[float] = field(default_factory=list)
    #: Where the interval is too wide to mean anything: a --precision that would settle it, and the rough
    #: seconds of one core that this would take.
    inconclusive: tuple[float, float] | None = None

    #: Whether no game was played, since a proof shows that both planners get the same answers.
    by_proof: bool = False

    @classmethod
    def proved(cls, simulations: int, *, duel: bool) -> "Play":
        return cls(
            games=0, wins=0, draws=0, losses=0, forfeits=0, cost=0.0, low=0.0, high=0.0,
            interval="fixed", design="pairs" if duel else "arms", simulations=simulations, by_proof=True,
        )  # fmt: skip

    @property
    def likely_cost(self) -> float:
        """The higher of the estimates: in games, and in payoffs as a share of their range."""
        return max(self.cost, self._in_range(0, -inf))

    @property
    def least_cost(self) -> float:
        """The same for the lower limits."""
        return max(self.low, self._in_range(1, -inf))

    @property
    def most_cost(self) -> float:
        """The same for the upper limits. Where there are stakes and no bound on them, nothing limits the cost."""
        return max(self.high, self._in_range(2, inf)) if self.chips else self.high

    def _in_range(self, limit: int, otherwise: float) -> float:
        if self.chips and self.payoff_range and (cost := self.chips[limit]) is not None:
            return cost / (self.payoff_range[1] - self.payoff_range[0])
        return otherwise


class Value(Struct, kw_only=True):
    """The planner that uses the value function at its leaves against the one that uses rollouts, both on the module."""

    #: The former's mean score less ½, and its 95% interval.
    gain: float
    low: float
    high: float
    games: int
    wins: int
    draws: int
    losses: int
    simulations: int
    #: The positions in which the function was checked beforehand, and whether there are no others.
    checked: int
    exhaustive: bool


class Hunt(Struct, kw_only=True):
    """The search for any disagreement at all. Its games are no uniform sample, so they bound nothing."""

    #: Whether every reachable state was compared. If so, `states` and `transitions` count them.
    exhaustive: bool
    states: int
    transitions: int
    games: int
    #: The number of positions compared, by strategy.
    checked: dict[str, int] = field(default_factory=dict)
    wrong: int = 0
    #: For a fault that the gate missed: the chance of that, low and high, by the hunt's uniformly random games.
    gate_miss_chance: tuple[float, float, float] | None = None


class Lines(Struct, kw_only=True):
    """The lines inside the module's rule functions that the checks reached least."""

    never_run: list[int]
    search_only: list[int]


class Odds(Struct, kw_only=True):
    """Whole games, compared where the two sides' draws cannot be matched."""

    #: The games along which the odds were worked out exactly, and the random games of each side that were tested.
    exact_games: int
    sampled_games: int
    #: The chance that the test finds a difference where there is none.
    level: float
    differ: bool


class Engines(Struct, kw_only=True):
    """How each side ran, and what kept the module interpreted."""

    module: Literal["native", "python"] | None
    game: Literal["native", "python"] | None
    reason: str | None = None


class Imported(Struct, frozen=True):
    """A file that a module or a game imports."""

    name: str
    sha256: str
    source: str
    #: The dotted name by which it is imported.
    module: str
    #: The number that a report gives its first line. The numbers run on from the file that imports it.
    first_line: int


class Subject(Struct, frozen=True):
    """A module or game as it was named, with the hash and text of its file if it has one."""

    name: str
    sha256: str | None = None
    source: str | None = None
    imports: tuple[Imported, ...] = ()
    #: The class that was chosen from the file, with any arguments.
    call: str = ""

    @classmethod
    def of(cls, origin: Origin) -> "Subject":
        def digest(text: str) -> str:
            return sha256(text.encode()).hexdigest()

        imports = (Imported(path, digest(text), text, name, line) for name, path, text, line in origin.files)
        return cls(origin.name, origin.text and digest(origin.text), origin.text, tuple(imports), origin.call)

    @property
    def folders(self) -> list[Path]:
        """Where its imports were found: as many levels above each as its dotted name has parts."""
        paths = ((Path(file.name).absolute(), file.module.count(".")) for file in self.imports)
        return list(dict.fromkeys(path.parents[dots + (path.stem == "__init__")] for path, dots in paths))

    @property
    def spec(self) -> str:
        """The name that loads these rules again, which tells the classes of one file apart."""
        return f"{self.name}:{self.call}" if self.call else self.name

    @property
    def content(self) -> tuple[str, ...]:
        """What is equal only for the same rules, whatever their files are called."""
        return (self.sha256 or self.name, self.call, *(file.sha256 for file in self.imports))

    def place(self, line: int) -> tuple["Subject | Imported", int]:
        """The file that a line is in, and its number there."""
        file = next((file for file in reversed(self.imports) if file.first_line <= line), None)
        return (file, line - file.first_line + 1) if file else (self, line)

    def where(self, line: int) -> str:
        file, number = self.place(line)
        return f"{file.name}:{number}"

    def quote(self, line: int) -> str:
        file, number = self.place(line)
        return "".join((file.source or "").split("\n")[number - 1 : number])


class Parting(Struct, frozen=True):
    """Where a module first disagrees with another, when neither is known to be right."""

    other: str
    finding: Finding
    #: How the two were compared.
    terms: Terms | None = None


class Report(Struct, kw_only=True):
    """The result of checking one module. A check that did not run is None, and `not_run` says why."""

    format: int = FORMAT
    verdict: Literal["proved", "pass", "fail"]
    #: In a sentence, the ground for the verdict.
    ground: str
    module: Subject
    game: Subject | None
    trajectories: Subject | None = None
    actions: Subject | None = None
    planner: Subject | None = None
    engine: Engines
    gate: Gate | None = None
    search: Search | None = None
    play: Play | None = None
    #: With several counts of simulations, the play at each, weakest first. `play` is the last of them.
    plays: list[Play] = field(default_factory=list)
    hunt: Hunt | None = None
    value: Value | None = None
    odds: Odds | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    #: The premises of a proof that were not established, each with the reason.
    not_checked: dict[Premise, str] = field(default_factory=dict)
    #: What stopped the check before it had done all that it would have: the time limit, or Ctrl-C.
    stopped_by: str | None = None
    #: The conventions under which the module was compared. None if it did not get that far. Three of them follow.
    terms: Terms | None = None
    #: How a string-dialect module's get_rewards was read.
    rewards: Literal["total", "step"] | None = None
    #: The factor and the offset that turn the module's final payoffs into the game's.
    payoff_scale: tuple[float, float] | None = None
    #: What was overlooked in the names of actions. Findings have the names without it.
    folding: Folding | None = None
    lines: Lines | None = None
    #: In a batch without a game: modules that behave alike share a number, the largest group first. Each module
    #: says where it parts from the largest groups, and a group's first module from each earlier one.
    group: int | None = None
    partings: list[Parting] = field(default_factory=list)
    #: The layers of confinement that this system lacks.
    unconfined: list[str] = field(default_factory=list)
    #: With every default filled in, so that a rerun gives the same result.
    settings: Settings
    versions: dict[str, str]

    def __repr__(self) -> str:
        reference = self.game or self.trajectories
        against = f" against {reference.name!r}" if reference else ""
        cost = (
            f", play cost {self.play.cost:.3f} [{self.play.low:.3f}, {self.play.high:.3f}]"
            if self.play
            else ""
        )
        stop = f", stopped by {self.stopped_by}" if self.stopped_by else ""
        findings = count(len(self.findings), "finding")
        return f"<Report {self.verdict}: {self.module.spec!r}{against}, {findings}{cost}{stop}>"

    def __str__(self) -> str:
        return self.to_text()

    # The forms of a report are built on this value, so they are looked up only when they are called.

    def to_text(self, *, verbose: bool = False) -> str:
        """What `cwm check` prints."""
        return str(resolve_name("cwm.reports.text:render")(self, verbose=verbose))

    def to_json(self) -> str:
        """What `--json` writes."""
        return str(resolve_name("cwm.storage.reports:as_json")(self), "utf-8")

    def to_html(self) -> str:
        """What `--html` writes."""
        return str(resolve_name("cwm.reports.html:page")([self]))

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return str(resolve_name("cwm.reports.html:framed")(self))

    @staticmethod
    def from_json(text: str | bytes) -> "Report":
        """The report that `to_json` or `--json` gave, in this release or an earlier one."""
        if not isinstance(text, str | bytes):
            raise CwmError("from_json takes the JSON itself. For a file, call cwm.read_reports(path)")
        reports: list[Report] = resolve_name("cwm.storage.reports:reports_in")(text, "the JSON")
        if reports[1:]:
            raise CwmError(
                f"the JSON is a batch of {len(reports):,} reports: read it with cwm.read_reports(path)"
            )
        return reports[0]

    def state_terms(self, terms: Terms) -> None:
        self.terms, self.rewards, self.folding = terms, terms.module.rewards, terms.folding
        self.payoff_scale = terms.scale[:]
        self.repeat_with(layout=terms.layout)

    def repeat_with(self, **settings: Any) -> None:
        """Record settings that repeat what was done."""
        self.settings = replace(self.settings, **settings)
