import pytest

from cwm.synthesis.replies import read_draft

CODE = "def f(state):\n    # Score: 0\n    return 1\n"
FENCED = f"```python\n{CODE}```\n"


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("Score: 1", 1),
        ("Score: 0", 0),
        ("Score: ½", 0.5),
        ("score: 1/2", 0.5),
        ("**Score:** 0.5", 0.5),
        ("**Self-score: 1.0**", 1),
        ("## Score\n1", 1),
        ("Final score: $\\boxed{0.5}$", 0.5),
        ("Score: 0.5 (the diagonals worry me)", 0.5),
        ("Score: 1\nOn second thought:\nScore: 0", 0),
        ("Score: 10", None),
        ("Score: 1/10", None),
        ("Score: 0.9", None),
        ("Score: 1 for a win", None),
        ("", None),
    ],
)
def test_scores(line, score):
    draft = read_draft(f"{FENCED}Critique: Fine.\n{line}")
    assert (draft.code, draft.score) == (CODE, score)


@pytest.mark.parametrize(
    "text",
    [
        f"{FENCED}**Critique:** Fine.\nScore: 1",
        f"{CODE}\nCritique: Fine.\nScore: 1",
        f"### Critique\nFine.\n\nScore: 1\n\n{FENCED}",
        f"<think>```python\ndef draft(): pass\n```\nScore: 0</think>{FENCED}Critique: Fine.\nScore: 1",
        f"Hm.\n```python\ndef draft(): pass\n```\nCritique: Bad.\n</think>\n{FENCED}Critique: Fine.\nScore: 1",
    ],
)
def test_layouts_of_a_reply(text):
    assert read_draft(text) == (CODE, "Fine.", 1)


def test_code_quoted_in_a_critique_is_not_part_of_the_module():
    assert read_draft(f"{FENCED}Critique: not\n```python\ndef f(): pass\n```\nScore: 1").code == CODE


def test_an_agents_file_is_the_module_whatever_it_says():
    assert read_draft(f"{FENCED}Critique: Fine.\nScore: 1", "x = 1") == ("x = 1", "Fine.", 1)
    assert read_draft(FENCED, "\n").code is None


def test_a_block_that_was_cut_off_is_still_read():
    assert read_draft(f"```python\n{CODE}") == (CODE, "", None)


@pytest.mark.parametrize("text", ["", "I cannot help with that.", "<think>def f(): pass"])
def test_replies_without_a_module(text):
    assert read_draft(text).code is None
