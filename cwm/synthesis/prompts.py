"""All that is said to a model."""

import re

from cwm.contract.values import brief
from cwm.dialects.prompt import contract_text
from cwm.reports.finding import Finding
from cwm.reports.finding_text import headline

_ANSWER = """\
Reply with the whole module in one fenced Python block. Then examine it as a sceptic would: write a paragraph
that starts with "Critique:" and names every rule that you may have got wrong. End with a line that is
"Score: 1" if the module is right in every case, "Score: 0.5" if you have doubts, or "Score: 0" if it is wrong."""

_QUESTION = """\
Many repairs have failed to mend this, so the rule behind it is probably missing from the rules above. Write one
short question that would get you that rule. Its reader sees nothing but the question, so it must stand on its
own: describe the game and the situation in words, and use no code. Reply with the question alone."""

_GRADE = """\
How faithfully does the module implement that one clause, in every case? Reason briefly. Then end with a line
such as "Grade: K", which holds one of the 20 capital letters from A to T: A if it is certainly right, T if it is
certainly wrong, and evenly spaced between."""

_MISHAPS = {
    "truncated": "Your last reply was cut off. Write less.",
    "empty": "Your last reply was empty.",
    "refused": "Your last reply was a refusal. The task is only to program the rules of a game.",
}

#: What someone who is asked a question says to pass it on.
UNKNOWN = "UNKNOWN"


def _sections(**sections: str | None) -> str:
    titled = (f"# {name.replace('_', ' ').capitalize()}\n\n{text}" for name, text in sections.items() if text)
    return "\n\n".join(titled) + "\n"


def _fenced(code: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}python\n{code.rstrip()}\n{fence}"


def task(rules: str, hidden: bool | None, examples: list[str]) -> str:
    """`hidden` is None where there is no reference to tell it."""
    proviso = "\n\nDefine the last three only if the rules hide something from a player." * (hidden is None)
    return _sections(
        rules=rules or "The rules are not given. Infer them from the sample games.",
        contract=contract_text(hidden is not False) + proviso,
        sample_games="\n\n".join(examples),
    )


def attempt(task: str, last: str | None, critique: str, score: float | None, problems: list[str]) -> str:
    """The request for a module, or for a repair of the last one."""
    return f"{task}\n" + _sections(
        your_last_module=last and _fenced(last),
        your_critique_of_it=critique,
        your_score_for_it=None if score is None else f"{score:g}",
        what_is_wrong="\n\n".join(problems),
        your_reply=_ANSWER,
    )


def mishap(ending: str, has_code: bool) -> list[str]:
    if ending in _MISHAPS:
        return [_MISHAPS[ending]]
    return [] if has_code else ["Your last reply held no module."]


def problem(finding: Finding, code: str) -> str:
    """A finding, with all that it takes to repeat the call."""
    lines, source = [headline(finding)], code.split("\n")
    if finding.actions:
        lines.append(f"actions from the start: {brief(finding.actions, 1000)}")
    if finding.arguments is not None:
        lines.append(f"call: {_call(finding)}")
    if finding.expected is not None:
        lines += [f"expected: {_literal(finding.expected)}", f"got: {_literal(finding.got)}"]
    lines += [f"suspect line {n}: {''.join(source[n - 1 : n]).strip()[:200]}" for n in finding.lines[:3]]
    return "\n  ".join(lines)


def _literal(value: object) -> str:
    """A value as the module had it: on its way from a worker, JSON has made strings of the players."""
    return re.sub(r"'(\d)':", r"\1:", brief(value, 3000))


def _call(finding: Finding) -> str:
    return f"{finding.function}({', '.join(map(_literal, finding.arguments or ()))})"


def doubt(clause: str) -> str:
    return f"A judge doubts that the module keeps this rule: {clause}"


def question(rules: str, finding: Finding) -> str:
    return _sections(
        rules=rules or "None are given.", what_is_wrong=problem(finding, ""), your_reply=_QUESTION
    )


def plain_question(game: str, finding: Finding) -> str:
    """For when the model writes no usable question."""
    return f"In the game {game}, which rule makes {_call(finding)} give {_literal(finding.expected)}?"


def consultation(question: str) -> str:
    return f"{question}\n\nAnswer by stating the rule in one short paragraph. If you do not know it, say {UNKNOWN}."


def grading(rules: str, code: str, clause: str) -> str:
    """The clause comes last, so that a server can cache all before it."""
    return _sections(rules=rules, module=_fenced(code), clause=clause, your_reply=_GRADE)
