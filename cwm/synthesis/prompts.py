"""All that is said to a model."""

import re
from collections.abc import Sequence
from textwrap import dedent

from msgspec.structs import replace

from cwm.contract.finding import Finding
from cwm.contract.values import brief
from cwm.dialects.common.prompt import Contract, without_contract
from cwm.reports.finding_text import finding_lines
from cwm.reports.model import Report
from cwm.reports.words import count
from cwm.synthesis.models import MODULE_FILE
from cwm.synthesis.positions import RIGHT

#: Raise it with any change of wording, so that replies which were paid for are still matched, by `gist`.
EDITION = 3

_IN_REPLY = "Reply with the whole module in one fenced Python block."
_IN_FILE = (
    f"Edit {MODULE_FILE} in the current folder, so that it holds the whole module. No other file is kept."
)
_CRITIQUE = """
Then examine it as a sceptic would: reply with a paragraph that starts with "Critique:" and names every rule that
you may have got wrong. End with a line that is "Score: 1" if the module is right in every case, "Score: 0.5" if
you have doubts, or "Score: 0" if it is wrong."""

#: What someone who is asked a question says to pass it on, and what a model says where there is nothing to say.
UNKNOWN, NOTHING = "UNKNOWN", "NONE"

_STUCK = (
    "Many repairs have failed to mend this, so the rule behind it is probably missing from the rules above."
)
_UNSURE = (
    f"You had doubts about your module. Reply {NOTHING} if the rules above settle them all. If not, go on."
)
_QUESTION = """
Write one short question that would get you the rule that you lack. Its reader sees nothing but the question, so
it must stand on its own: describe the game and the situation in words, and use no code.
Reply with the question alone."""

_GRADE = f"""\
How faithfully does the module implement that one clause, in every case? Reason briefly. Then end with a line
such as "Grade: K", which holds one of the 20 capital letters from A to T: A if it is certainly right, T if it is
certainly wrong, and evenly spaced between. If the clause states no rule that a module could break, as with a
title, a greeting or a piece of history, end with "Grade: {NOTHING}"."""

#: A heading in a user's text that would pass for one of a prompt's own.
_TITLE = re.compile(
    r"^#(?= (Rules|Contract|Sample games|Your [a-z ]+|What is wrong|Module|Clause)$)", re.MULTILINE
)
#: By purpose, the rules in a prompt and what else it is about. The rules run to the last heading that can end them.
_ABOUT = {
    "write": r"# Rules\n\n(.*)\n\n# Contract\n\nWrite one(?:.*?\n# Your last module\n\n(`{3,})(.*?)\n\2\n)?",
    "question": r"# Rules\n\n(.*)\n\n# (?:What is wrong|Your doubts)\n\n",
    "grade": r"# Rules\n\n(.*)\n\n(# Module\n\n`{3}.*)\n\n# Your reply\n\n",
}

_MISHAPS = {
    "truncated": "Your last reply was cut off. Write less.",
    "empty": "Your last reply was empty.",
    "refused": "Your last reply was a refusal. The task is only to program the rules of a game.",
}

OVERRULE = """\
These findings come from running the module against the true game. Where they disagree with the rules above, or
show something that those leave out, the findings are right. Infer the rule behind them: do not list special cases.
The lines that a finding quotes are suspects, likeliest first."""
HELD_BACK = """\
The module agrees with every game that you may be shown, but not with all the others. Look for a rule that you
have made too narrow or too wide."""
SETTLED = (
    "You found that the rules settle your doubts. Mend the module where they say so, and score it again."
)


def _sections(**sections: str | None) -> str:
    if rules := sections.get("rules"):
        sections["rules"] = _TITLE.sub("##", rules)
    titled = (f"# {name.replace('_', ' ').capitalize()}\n\n{text}" for name, text in sections.items() if text)
    return "\n\n".join(titled) + "\n"


def gist(purpose: str, prompt: str) -> list[str | None]:
    """What a prompt is about, whatever its wording: the rules, the module and the clause."""
    about = re.match(_ABOUT[purpose], prompt, re.DOTALL) if purpose in _ABOUT else None
    if not about:
        return [prompt]
    rules, *others = about.groups()
    return [_TITLE.sub("##", without_contract(rules)).strip(), *others]


def _fenced(code: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}python\n{code.rstrip()}\n{fence}"


def task(rules: str, contract: Contract, examples: list[str]) -> str:
    return _sections(
        rules=rules or "The rules are not given." + " Infer them from the sample games." * bool(examples),
        contract=contract.text(sampled=bool(examples)),
        sample_games="\n\n".join(examples),
    )


def attempt(
    task: str, last: str | None, critique: str, score: float | None, problems: list[str], *, in_file: bool
) -> str:
    """The request for a module, or for a repair of the last one."""
    return f"{task}\n" + _sections(
        your_last_module=last and _fenced(last),
        your_critique_of_it=critique,
        your_score_for_it=None if score is None else f"{score:g}",
        what_is_wrong="\n\n".join(problems),
        your_reply=(_IN_FILE if in_file else _IN_REPLY) + _CRITIQUE,
    )


def mishap(ending: str, has_code: bool) -> list[str]:
    if ending in _MISHAPS:
        return [_MISHAPS[ending]]
    return [] if has_code else ["Your last reply held no module."]


def problem(report: Report, finding: Finding, others: Sequence[Finding] = ()) -> str:
    """A finding as a check prints it, with the whole call; then its other positions, and the right ones."""
    lines = list(finding_lines(report, finding))
    if finding.arguments is not None and finding.function != "apply_action":
        lines.append(f"    call   {_call(finding)}")
    if finding.expected is not None:
        lines.append(f"    should give {_literal(finding.expected)}")
    for title, positions in (
        ("The same fault at other positions:", [each for each in others if each.kind != RIGHT]),
        ("Close by, it is right:", [each for each in others if each.kind == RIGHT]),
    ):
        if positions:
            lines.append(f"    {title}")
            lines += [f"    {line}" for each in positions for line in finding_lines(report, each)]
    return dedent("\n".join(lines))


def _literal(value: object) -> str:
    """A value as the module had it: on its way from a worker, JSON has made strings of the players."""
    return re.sub(r"'(\d)':", r"\1:", brief(value, 3000))


def _call(finding: Finding) -> str:
    return f"{finding.function}({', '.join(map(_literal, finding.arguments or ()))})"


def doubt(clause: str, reason: str) -> str:
    because = f"\nIts reason: {reason}" if reason else ""
    return f"A judge doubts that the module keeps this rule: {clause}{because}"


def repeated(times: int) -> str:
    return (
        f"You have been sent this very request {count(times, 'time')} before, in vain. Try another reading."
    )


def question(rules: str, report: Report, finding: Finding) -> str:
    """Its reader is not shown the module, so no line of it is named."""
    wrong = problem(report, replace(finding, lines=[]))
    return _sections(rules=rules or "None are given.", what_is_wrong=wrong, your_reply=_STUCK + _QUESTION)


def question_of_doubt(rules: str, critique: str) -> str:
    return _sections(rules=rules, your_doubts=critique or "None were named.", your_reply=_UNSURE + _QUESTION)


def plain_doubt(critique: str) -> str:
    """For when the model writes no usable question."""
    return f"Which rule settles this doubt about a game? {critique}"


def plain_question(game: str | None, finding: Finding) -> str:
    """For when the model writes no usable question."""
    return f"In the game{f' {game}' * bool(game)}, which rule makes {_call(finding)} give {_literal(finding.expected)}?"


def unwritten(game: str, *, sampled: bool) -> str:
    """In place of the rules of a game that is known by its name."""
    held = ", and hold them against the sample games" * sampled
    return f"The game is {game}. Its rules are not written out: recall them{held}."


def consultation(question: str) -> str:
    return f"{question}\n\nAnswer by stating the rule in one short paragraph. If you do not know it, say {UNKNOWN}."


def grading(rules: str, code: str, clause: str) -> str:
    """The clause comes last, so that a server can cache all before it."""
    return _sections(rules=rules, module=_fenced(code), clause=clause, your_reply=_GRADE)
