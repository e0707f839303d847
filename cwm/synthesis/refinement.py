"""Write, check, critique and repair (DeepSeekMath-V2, arXiv:2511.22570); ask when repairs fail (FlyBy)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

from msgspec import Struct

from cwm.contract.streams import stream
from cwm.reports.finding_text import headline
from cwm.reports.model import Report
from cwm.synthesis import prompts
from cwm.synthesis.judge import Judge, Opinion
from cwm.synthesis.ledger import FORMAT, Ledger, Spent, Usage
from cwm.synthesis.models import Agent, Ending, Model, Reply
from cwm.synthesis.referee import Measure, Referee
from cwm.synthesis.replies import read_draft, spoken

_LONGEST_QUESTION = 1500


class Recipe(Struct, frozen=True, kw_only=True):
    rounds: int = 20
    threads: int = 1
    #: How many repairs a finding may survive before a question is asked.
    repairs: int = 8
    examples: int = 3
    regime: Literal["same", "fresh", "dagger"] = "same"
    seed: int = 0


class Attempt(Struct, kw_only=True):
    """One reply, and what became of it. Rounds and threads count from 1."""

    round: int
    thread: int
    ending: Ending
    code: str | None
    critique: str
    self_score: float | None
    #: The furthest check that it met, with that check's verdict and findings.
    check: Literal["quick", "full"] | None = None
    verdict: Literal["proved", "pass", "fail"] | None = None
    findings: list[str] = []
    #: In the quick gate, whose games are the same for every attempt.
    accuracy: float | None = None
    opinion: Opinion | None = None
    accepted: bool = False


class Addition(Struct, frozen=True):
    """An answer that was added to the rules text."""

    question: str
    answer: str
    source: str


class Result(Struct, kw_only=True):
    format: int = FORMAT
    outcome: Literal["accepted", "rounds", "budget", "question", "interrupted"] = "interrupted"
    #: False where there was no reference.
    rules_checked: bool
    attempts: list[Attempt] = []
    #: For each round, the place in `attempts` of the best module up to then.
    best_by_round: list[int | None] = []
    #: The best attempt's report.
    report: Report | None = None
    additions: list[Addition] = []
    #: The question that nobody answered.
    question: str | None = None
    recipe: Recipe
    usage: Usage

    @property
    def best(self) -> Attempt | None:
        place = self.best_by_round[-1] if self.best_by_round else None
        return None if place is None else self.attempts[place]


@dataclass
class _Thread:
    number: int
    examples: list[str]
    #: The latest attempt that held a module, and what is wrong with it.
    last: Attempt | None = None
    told: Report | None = None
    problems: list[str] = field(default_factory=list)
    mishaps: list[str] = field(default_factory=list)
    #: By place in `Referee.known`, the repairs that each finding has survived.
    survived: dict[int, int] = field(default_factory=dict)
    #: The marks of the positions that its prompts have shown, and how often each prompt has been made.
    shown: set[int] = field(default_factory=set)
    sent: Counter[str] = field(default_factory=Counter)

    @property
    def code(self) -> str | None:
        return self.last.code if self.last else None


@dataclass
class Refinement:
    """One synthesis. Even where `run` raises, `result` holds all that was done."""

    model: Model
    ledger: Ledger
    referee: Referee
    rules: str
    recipe: Recipe
    #: Who is asked about a gap in the rules, cheapest first.
    ladder: Sequence[Model] = ()
    judge: Judge | None = None
    watch: Callable[[Attempt | Addition], None] = lambda event: None

    def __post_init__(self) -> None:
        self.result = Result(
            rules_checked=self.referee.checks_rules, recipe=self.recipe, usage=self.ledger.usage
        )
        #: By finding or by doubt, how many of the ladder have been asked about it.
        self._climbed = Counter[int | str]()
        #: A module that is sent again under the same rules gains no second chance with the judge.
        self._opinion = self.judge and cache(self.judge.opinion)
        #: By round and thread.
        self._reports: dict[tuple[int, int], Report] = {}

    def run(self) -> Result:
        try:
            self.result.outcome = self._refine()
        except Spent:
            self.result.outcome = "budget"
        finally:
            self._choose()
        if self.result.best and self.result.best.accepted:
            self.result.outcome, self.result.question = "accepted", None
        return self.result

    def _refine(self) -> Literal["accepted", "rounds", "question"]:
        self.referee.contract  # noqa: B018 (a game that cannot serve is refused before any call)
        examples = self.referee.random_games(self._seeds())
        threads = [_Thread(number + 1, examples) for number in range(self.recipe.threads)]
        for round in range(1, self.recipe.rounds + 1):
            questions = [(self.model.holding(thread.code), self._prompt(thread, round)) for thread in threads]
            for thread, reply in zip(threads, self.ledger.ask_all("write", questions), strict=True):
                self._attempt(thread, round, reply)
                self._reconsider(threads)
            if any(thread.last and thread.last.accepted for thread in threads):
                return "accepted"
            ladder, rules = self.ladder if round < self.recipe.rounds else (), self.rules
            for thread in list(threads):
                # Once the rules have grown, every thread tries them before it asks again.
                if self.rules == rules and not self._can_go_on(thread, round, ladder):
                    threads.remove(thread)
            for thread in threads if self.rules != rules else ():
                thread.survived = dict.fromkeys(thread.survived, 0)
            if not threads:
                return "question"
        return "rounds"

    def _seeds(self, *name: int) -> list[int]:
        return [stream(self.recipe.seed, "example", *name, game) for game in range(self.recipe.examples)]

    def _attempt(self, thread: _Thread, round: int, reply: Reply) -> None:
        code, critique, score = read_draft(reply.text, reply.file)
        if reply.ending != "complete":  # its score may be a draft's, in reasoning that was cut off
            score = None
        attempt = Attempt(
            round=round,
            thread=thread.number,
            ending=reply.ending,
            code=code,
            critique=critique,
            self_score=score,
        )
        thread.mishaps = prompts.mishap(reply.ending, code is not None)
        self.result.attempts.append(attempt)
        if code is not None:
            measure = self.referee.measure(code, candidate=self.result.rules_checked or score == 1)
            self._count_survivors(thread, measure)
            self._assess(attempt, thread, code, measure)
        self.watch(attempt)

    def _reconsider(self, threads: list[_Thread]) -> None:
        """Another thread's check may have met a rare fault that an accepted module shares."""
        for thread in threads:
            if (last := thread.last) and last.code and last.accepted:
                measure = self.referee.measure(last.code)
                if measure.report.verdict == "fail":
                    self._assess(last, thread, last.code, measure)
                    self.watch(last)

    def _prompt(self, thread: _Thread, round: int) -> str:
        last, seeds = thread.last, self._seeds(thread.number, round)
        if self.recipe.regime == "fresh" and round > 1:
            thread.examples = self.referee.random_games(seeds)
        elif self.recipe.regime == "dagger" and (code := thread.code):
            thread.examples = list(dict.fromkeys(thread.examples + self.referee.own_games(code, seeds)))
        task = prompts.task(self.rules, self.referee.contract, thread.examples)
        said = (last.code, last.critique, last.self_score) if last else (None, "", None)
        write = partial(prompts.attempt, task, *said, in_file=isinstance(self.model, Agent))
        problems = thread.mishaps + self._feedback(thread, round) + thread.problems
        thread.sent[prompt := write(problems)] += 1
        return write([*problems, prompts.repeated(before)]) if (before := thread.sent[prompt] - 1) else prompt

    def _feedback(self, thread: _Thread, round: int) -> list[str]:
        if not (report := thread.told) or not report.findings:
            return []
        others = self.referee.positions(report, thread.shown, stream(self.recipe.seed, thread.number, round))
        problems = list(map(partial(prompts.problem, report), report.findings, others))
        disagrees = self.result.rules_checked and any(f.kind != "load" for f in report.findings)
        return [prompts.OVERRULE] * disagrees + problems

    def _assess(self, attempt: Attempt, thread: _Thread, code: str, measure: Measure) -> None:
        report, findings = measure.report, measure.report.findings
        attempt.check, attempt.verdict = "full" if measure.full else "quick", report.verdict
        attempt.accuracy, attempt.findings = measure.accuracy, list(map(headline, findings))
        self._reports[attempt.round, attempt.thread] = report
        thread.last, thread.told = attempt, measure.told
        thread.problems = [prompts.HELD_BACK] * (report.verdict != measure.told.verdict)
        passed = measure.full and report.verdict != "fail"
        if passed and self.judge and self._opinion:
            attempt.opinion = opinion = self._opinion(self.rules, code)
            passed = opinion.advice in ("review", "plausible") and all(one.scores for one in opinion.clauses)
            thread.problems = [prompts.doubt(c.text, c.objection) for c in self.judge.doubted(opinion)]
        attempt.accepted = passed

    def _count_survivors(self, thread: _Thread, measure: Measure) -> None:
        """Only a wrong answer can come of a missing rule. A repair that breaks earlier counts neither way."""
        if measure.standing is None or not self.result.rules_checked:
            return
        survived = {}
        for at, repairs in thread.survived.items():
            if now := measure.standing.get(at):
                survived[at] = repairs + (now.kind == "mismatch" and self.referee.place(now) == at)
        for finding in measure.told.findings:
            if finding.kind == "mismatch" and (place := self.referee.place(finding)) is not None:
                survived.setdefault(place, 0)
        thread.survived = survived

    def _choose(self) -> None:
        attempts = self.result.attempts
        ranked = [at for at, attempt in enumerate(attempts) if attempt.code]
        ranked.sort(key=lambda at: self._rank(attempts[at]), reverse=True)
        self.result.best_by_round = [
            next((at for at in ranked if attempts[at].round <= round), None)
            for round in sorted({attempt.round for attempt in attempts})
        ]
        best = self.result.best
        self.result.report = self._reports.get((best.round, best.thread)) if best else None

    def _rank(self, attempt: Attempt) -> tuple[float, ...]:
        accuracy = -1 if attempt.accuracy is None else attempt.accuracy
        if self.result.rules_checked:
            return attempt.accepted, accuracy, -len(attempt.findings)
        self_score = -1 if attempt.self_score is None else attempt.self_score
        judged = attempt.opinion.mean or 0 if attempt.opinion else 0
        return attempt.accepted, attempt.verdict in ("proved", "pass"), self_score, judged, accuracy

    def _can_go_on(self, thread: _Thread, round: int, ladder: Sequence[Model]) -> bool:
        """Ask about a finding that survives its repairs, or about a doubt that no reference can settle."""
        stuck = [at for at, repairs in thread.survived.items() if repairs >= self.recipe.repairs]
        if stuck and thread.told:
            finding = self.referee.known[stuck[0]]
            prompt = prompts.question(self.rules, thread.told, finding)
            reply = self.ledger.ask(self.model, "question", prompt)
            plain = prompts.plain_question(self.referee.game, finding)
            return self._consult(stuck[0], _question_in(reply) or plain, ladder)
        last = thread.last
        in_doubt = last and last.round == round and last.self_score == 0.5 and not last.findings
        if self.result.rules_checked or not last or not in_doubt:
            return True
        reply = self.ledger.ask(self.model, "question", prompts.question_of_doubt(self.rules, last.critique))
        question = _question_in(reply)
        if question is None and (prompts.NOTHING in spoken(reply.text) or not last.critique):
            thread.problems = [prompts.SETTLED]
            return True
        question = question or prompts.plain_doubt(last.critique)
        return self._consult(question, question, ladder)

    def _consult(self, topic: int | str, question: str, ladder: Sequence[Model]) -> bool:
        """Whether anyone answers. Whoever has answered on this topic in vain is not asked again."""
        self.result.question = question
        for rung in ladder[self._climbed[topic] :]:
            self._climbed[topic] += 1
            reply = self.ledger.ask(rung, "answer", prompts.consultation(question))
            answer = spoken(reply.text)
            if reply.ending == "complete" and answer and prompts.UNKNOWN not in answer:
                self.rules = f"{self.rules}\n\nQuestion: {question}\nAnswer: {answer}".strip()
                self.result.question = None
                self.result.additions.append(Addition(question, answer, rung.name))
                self.watch(self.result.additions[-1])
                return True
        return False


def _question_in(reply: Reply) -> str | None:
    text = spoken(reply.text)
    usable = reply.ending == "complete" and "?" in text and "```" not in text and not text[_LONGEST_QUESTION:]
    return text if usable else None
