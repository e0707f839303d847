import re

import pytest
from synthesis.scripted import Scripted

from cwm.synthesis import prompts
from cwm.synthesis.judge import Judge, Opinion, score, separation
from cwm.synthesis.ledger import Ledger
from cwm.synthesis.models import Reply
from cwm.synthesis.wordings import clauses


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Grade: A", 1),
        ("A slip.\n**Grade:** T.", 0),
        ("Grade: A\nNo, wait.\nfinal grade: K\nThanks", 9 / 19),
        ("Grade: T (certainly wrong)", 0),
        ("**Grade: T** - it is far from grade A.", 0),
        ("Grade:\n`T`", 0),
        ("It is not grade A, as it misses a case.", None),
        ("B", 18 / 19),
        ("A fine module", None),
        ("Grade: A fine one", None),
        ("Grade: Z", None),
        ("Grade: A\nNo.\nGrade: T<|im_end|>", 0),
        ("Grade: A\nNo.\nGrade: T because it skips a row", None),
        ("Grade: A\nNo.\nGrade: NONE", None),
        ("Grade: T\nIt forgets the upgrade: A", 0),
        ("Grade: T\nIt lacks the cards of grade A.", 0),
        ("I give it grade T.", 0),
        ("<think>Grade: A\n", None),
    ],
)
def test_the_written_grade(text, value):
    assert score(Reply(text)) == pytest.approx(value)


def test_the_score_is_the_expectation_over_the_letters():
    odds = [(" A", 0.3), ("A", 0.1), (" K", 0.2), (" T", 0.2), (" The", 0.1), (" Z", 0.1)]
    assert score(Reply("Grade: A", odds=odds)) == pytest.approx((0.4 + 0.2 * 9 / 19) / 0.8)


def test_neither_a_reply_that_was_cut_off_nor_odds_of_another_place_give_a_grade():
    assert score(Reply("Grade: A\nBut on second", "truncated")) is None
    assert score(Reply("Grade: T", odds=[(" A", 0.9), (" B", 0.1)])) == 0


@pytest.mark.parametrize("title", ["Your turn", "Contract", "Module", "Clause", "Your reply"])
def test_a_heading_in_the_rules_is_not_one_of_the_prompts(title):
    def grading(rule):
        return prompts.grading(f"Two play.\n\n# {title}\n\n{rule}", "code", "Two play.")

    assert re.findall("(?m)^# (.*)", grading("Draw.")) == ["Rules", "Module", "Clause", "Your reply"]
    earlier = grading("Draw.").replace("## ", "# ").replace("Reason briefly", "Think")
    assert prompts.gist("grade", earlier) == prompts.gist("grade", grading("Draw."))
    assert prompts.gist("grade", earlier) != prompts.gist("grade", grading("Discard."))


def test_clauses():
    rules = (
        "# Rules\nTake stones, e.g. Two. The count ends at\n0. Then stop!\n\n"
        "A move is:\n- a take\n- a pass. It is\n  rare.\n\n1. First.\n2. Second.\n"
    )
    assert clauses(rules.replace("\n\n1.", "\n\nAlso.\n1.")) == [
        "Take stones, e.g. Two.",
        "The count ends at 0.",
        "Then stop!",
        "A move is: a take",
        "A move is: a pass. It is rare.",
        "Also.",
        "First.",
        "Second.",
    ]


def test_mean_and_spread():
    model = Scripted(*(f"Grade: {letter}" for letter in "AAAT"))
    opinion = Judge(model, Ledger(), repeats=2).opinion("One. Two.", "code = '```'")
    assert [(c.text, c.mean, c.spread) for c in opinion.clauses] == [("One.", 1, 0), ("Two.", 0.5, 0.5**0.5)]
    # The two repeats give the module 1 and ½.
    assert (opinion.mean, opinion.spread) == pytest.approx((0.75, 0.125**0.5))
    assert (opinion.advice, opinion.sampled) == ("regenerate", 4)
    assert "````python\ncode = '```'\n````" in model.prompts[0]


def test_other_repeats_do_not_outweigh_a_certainly_wrong():
    def advice(letters):
        return Judge(Scripted(*(f"Grade: {one}" for one in letters)), Ledger()).opinion("One.", "").advice

    assert (advice("ATA"), advice("AQA")) == ("regenerate", "review")


def test_a_missing_grade_is_never_a_good_one():
    partly = Judge(Scripted("Grade: A", "Hm."), Ledger(), repeats=1).opinion("One. Two.", "")
    assert (partly.mean, partly.advice) == (1, "review")
    wholly = Judge(Scripted("Hm."), Ledger()).opinion("One.", "")
    assert (wholly.mean, wholly.advice) == (None, None)


def test_one_bad_clause_is_not_lost_in_the_mean():
    opinion = Judge(Scripted("Grade: T", "Grade: A"), Ledger(), repeats=1).opinion("Rule. " * 10, "")
    assert (opinion.mean, opinion.advice) == (0.9, "regenerate")


def test_the_reasons_are_kept():
    model = Scripted("Fine.\nGrade: A", "Hm.", "Draft</think>Line 3 forgets it.\n**Grade:** T")
    [clause] = Judge(model, Ledger()).opinion("One.", "").clauses
    assert (clause.reasons, clause.objection) == (["Fine.", "Line 3 forgets it."], "Line 3 forgets it.")


def test_a_clause_is_dismissed_only_if_no_repeat_finds_a_rule_in_it():
    model = Scripted("Grade: NONE", "Grade: NONE", "Grade: NONE", "Grade: T")
    opinion = Judge(model, Ledger(), repeats=2).opinion("Have fun! Two win.", "")
    assert (opinion.dismissed, opinion.mean, opinion.advice) == (["Have fun!"], 0, "regenerate")
    assert Judge(Scripted("Grade: NONE"), Ledger()).opinion("Two win.", "").advice is None


def test_thresholds():
    advice = Judge(Scripted(), Ledger()).advice
    assert list(map(advice, [0.599, 0.6, 0.85, 0.851])) == ["regenerate", "review", "review", "plausible"]


def test_separation():
    advice = Judge(Scripted(), Ledger()).advice

    def opinions(*means):
        return [Opinion(mean=m, spread=None, advice=m and advice(m), clauses=[], sampled=0) for m in means]

    apart = separation(opinions(1, 0.9, None), opinions(0.9, 0.2))
    assert (apart.right, apart.wrong, apart.auc) == (2, 2, 3.5 / 4)
    assert (apart.wrong_flagged.estimate, apart.right_flagged.estimate) == (0.5, 0)
    assert separation(opinions(1), []).auc is None
