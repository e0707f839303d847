"""A model's opinion of a module, clause by clause (LLM-as-a-Verifier, arXiv:2607.05391)."""

import re
from statistics import fmean, stdev
from typing import Literal

from msgspec import Struct

from cwm.analysis import Interval, clopper_pearson
from cwm.contract.errors import CwmError
from cwm.synthesis import prompts
from cwm.synthesis.ledger import Ledger
from cwm.synthesis.models import Model, Reply
from cwm.synthesis.replies import spoken
from cwm.synthesis.wordings import clauses

Advice = Literal["regenerate", "review", "plausible"]

_VALUES = {letter: 1 - step / 19 for step, letter in enumerate("ABCDEFGHIJKLMNOPQRST")}
#: A score under this is nearer to T than to any other letter.
_CERTAINLY_WRONG = _VALUES["S"] / 2
#: The letter of a grade, in group 1.
GRADE = re.compile(
    r"""
    (?: (?<![a-z]) (?i:grade) [* ]* : [\s*:`"\[]*                                    # after "Grade:",
      | (?i: (?:^\W*|final[ ]|my[ ]|it[ ]) grade) [* ]+ (?=\w[^\w\n]*$)              # or "grade" at a line's end,
      | \A \W* (?=\w\W*\Z)                                                        # or as the whole reply
    )
    ([A-T])
    (?: [^\w\n]* $                            # and then nothing,
      | [*`"\]]* (?:[ ]?\(|[ ][-–—][ ]|[.,;][ ]) .*   # or a remark that is set apart
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LABEL = re.compile(r"(?<![a-z])(?i:grade)[* ]*:")
_NO_RULE = re.compile(rf"(?<![a-z])(?i:grade)[*: ]+{prompts.NOTHING}\W*\Z")
_GRADE_LINE = re.compile(r"^\W*(?i:final )?(?i:grade)[*: ]+[A-T]\W*$", re.MULTILINE)


class Clause(Struct, frozen=True):
    """The score of each repeat that gave a grade, with its reason; their mean and their standard deviation."""

    text: str
    scores: list[float]
    mean: float | None
    spread: float | None
    reasons: list[str] = []

    @property
    def standing(self) -> float:
        """Its mean. But no other repeat outweighs one that found it certainly wrong, and no grade is no pass."""
        worst = min(self.scores, default=0)
        return worst if worst < _CERTAINLY_WRONG else fmean(self.scores)

    @property
    def objection(self) -> str:
        """The reason for the lowest grade."""
        return min(zip(self.scores, self.reasons, strict=True), default=(0, ""))[1]


class Opinion(Struct, kw_only=True):
    """The mean over the graded clauses, its standard deviation between repeats, and the worst clause's advice."""

    mean: float | None
    spread: float | None
    advice: Advice | None
    clauses: list[Clause]
    #: How many grades are one sampled letter, as there were no token probabilities.
    sampled: int
    #: The clauses that state no rule, as every repeat agreed.
    dismissed: list[str] = []


class Judge(Struct, frozen=True):
    model: Model
    ledger: Ledger
    repeats: int = 3
    regenerate_under: float = 0.60
    review_up_to: float = 0.85

    def __post_init__(self) -> None:
        if not 0 <= self.regenerate_under <= self.review_up_to <= 1:
            raise CwmError("the thresholds must keep 0 <= --regenerate-under <= --review-up-to <= 1")

    def advice(self, score: float) -> Advice:
        if score < self.regenerate_under:
            return "regenerate"
        return "review" if score <= self.review_up_to else "plausible"

    def doubted(self, opinion: Opinion) -> list[Clause]:
        """The clauses that are not plausible, worst first."""
        clauses = [clause for clause in opinion.clauses if self.advice(clause.standing) != "plausible"]
        return sorted(clauses, key=lambda clause: clause.standing if clause.scores else 1)

    def opinion(self, rules: str, code: str) -> Opinion:
        texts = clauses(rules)
        questions = [
            (self.model, prompts.grading(rules, code, t)) for t in texts for _ in range(self.repeats)
        ]
        answers = list(self.ledger.ask_all("grade", questions, GRADE))
        sampled = sum(score(reply) is not None and not _letters(reply) for reply in answers)
        opinion = Opinion(mean=None, spread=None, advice=None, clauses=[], sampled=sampled)
        for at, text in enumerate(texts):
            replies = answers[at * self.repeats : (at + 1) * self.repeats]
            if all(_NO_RULE.search(spoken(reply.text)) for reply in replies):
                opinion.dismissed.append(text)
            else:
                opinion.clauses.append(_graded(text, replies))
        if means := [clause.mean for clause in opinion.clauses if clause.mean is not None]:
            # The calls are independent, so their variances add.
            variances = [clause.spread**2 for clause in opinion.clauses if clause.spread is not None]
            opinion.mean = fmean(means)
            opinion.spread = (fmean(variances) / len(means)) ** 0.5 if variances else None
            # One wrong rule makes a wrong module, however many are right.
            opinion.advice = self.advice(min(one.standing for one in opinion.clauses if one.scores))
            if opinion.advice == "plausible" and len(means) < len(opinion.clauses):
                opinion.advice = "review"
        return opinion


def _graded(text: str, replies: list[Reply]) -> Clause:
    scores, reasons = [], []
    for reply in replies:
        if (value := score(reply)) is not None:
            scores.append(value)
            reasons.append(_GRADE_LINE.sub("", spoken(reply.text)).strip())
    mean, spread = fmean(scores) if scores else None, stdev(scores) if len(scores) > 1 else None
    return Clause(text, scores, mean, spread, reasons)


def score(reply: Reply) -> float | None:
    """The expected value of the grade, from 0 to 1; or without probabilities that of the sampled letter."""
    if not (letter := _written(reply)):
        return None
    odds = _letters(reply) or [(letter, 1.0)]
    return sum(_VALUES[letter] * chance for letter, chance in odds) / sum(chance for _, chance in odds)


def _written(reply: Reply) -> str | None:
    """The final grade. An earlier one never stands in for one that is unreadable, or was cut off."""
    text = spoken(reply.text)
    grades = list(GRADE.finditer(text))
    if not grades or reply.ending != "complete" or _LABEL.search(text, grades[-1].end()):
        return None
    return grades[-1][1]


def _letters(reply: Reply) -> list[tuple[str, float]]:
    """The odds of the letters. Those that lack the written one are of some other place."""
    odds = [(token.strip(' \n*:.`"[Ġ▁'), chance) for token, chance in reply.odds or ()]
    letters = [(letter, chance) for letter, chance in odds if letter in _VALUES and chance > 0]
    return letters if _written(reply) in dict(letters) else []


class Separation(Struct, kw_only=True):
    """How well scores tell right modules from wrong. A figure that lacks its modules is None."""

    right: int
    wrong: int
    #: The share of pairs of a right and a wrong module in which the right one scores higher; ties count ½.
    auc: float | None
    #: The shares of each sort that are not called plausible.
    wrong_flagged: Interval | None
    right_flagged: Interval | None


def separation(right: list[Opinion], wrong: list[Opinion]) -> Separation:
    """Modules on which there is no opinion are left out."""
    highs, lows = ([one.mean for one in sort if one.mean is not None] for sort in (right, wrong))
    pairs = [(high > low) + (high == low) / 2 for high in highs for low in lows]

    def flagged(sort: list[Opinion], count: int) -> Interval | None:
        hits = sum(one.advice in ("regenerate", "review") for one in sort)
        return clopper_pearson(hits, count) if count else None

    return Separation(
        right=len(highs),
        wrong=len(lows),
        auc=fmean(pairs) if pairs else None,
        wrong_flagged=flagged(wrong, len(lows)),
        right_flagged=flagged(right, len(highs)),
    )
