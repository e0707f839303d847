"""`cwm judge`."""

from collections.abc import Iterator
from textwrap import fill, indent, shorten
from typing import TYPE_CHECKING, Annotated

import typer

from cwm.cli import llm, options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag
from cwm.cli.terminal import progress_bars, remark, show
from cwm.contract.errors import CwmError, Fault
from cwm.reports.words import count
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

if TYPE_CHECKING:
    from cwm.synthesis.judge import Judge, Opinion, Separation

_INDENT = " " * 29


def judge(
    context: typer.Context,
    modules: Annotated[list[str], typer.Argument(metavar="MODULE...", help="Rule modules.")],
    rules: llm.Rules = None,
    game: Annotated[
        str | None, flag("Check against this too, to measure the judge.", "GAME", "--game")
    ] = None,
    repeats: llm.Repeats = 3,
    regenerate_under: llm.RegenerateUnder = 0.60,
    review_up_to: llm.ReviewUpTo = 0.85,
    model: llm.ModelName = None,
    base_url: llm.BaseUrl = None,
    llm_command: llm.Command = None,
    temperature: llm.Temperature = None,
    max_tokens: llm.MaxTokens = None,
    timeout: llm.Timeout = 600,
    parallel: llm.Parallel = 8,
    max_calls: llm.MaxCalls = None,
    transcript: llm.Transcript = None,
    resume: llm.Resume = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.JUDGEMENT)] = None,
) -> None:
    """Get a language model's opinion of modules, clause by clause. It is never a pass.

    Exits with 1 if one should be regenerated or fails against the game, and 2 if one got no grade at all.
    """
    from cwm import api
    from cwm.synthesis.judge import Judge, separation
    from cwm.synthesis.ledger import FORMAT
    from cwm.synthesis.wordings import clauses

    claim_files((transcript, json), with_imports(*modules, game, rules))
    text, codes = llm.read_rules(rules, game), {name: _code(name) for name in modules}
    grader = llm.connect(context.params, model, llm_command)
    ledger = llm.open_ledger(context.params, transcript)
    panel = Judge(grader, ledger, repeats, regenerate_under, review_up_to)
    calls = len(codes) * len(clauses(text)) * repeats
    if not calls:
        raise CwmError(f"{rules} holds only headings. Write the rules in it")
    if max_calls is not None and calls > max_calls and not resume:
        raise CwmError(
            f"this takes {calls:,} calls, and --max-calls is {max_calls:,}. Raise it, or lower --repeats"
        )
    with progress_bars() as progress:
        # The checks cost nothing, so a broken reference is met before any call.
        verdicts = {
            name: api.check(name, game, seed=seed, jobs=jobs, progress=progress).verdict
            for name in codes
            if game
        }
    remark(f"Asking for {count(calls, 'grade')}.")
    opinions = {}
    for name, code in codes.items():
        opinions[name] = panel.opinion(text, code)
        show("\n".join(_opinion(panel, name, opinions[name], verdicts.get(name))) + "\n")
    wrong = [name for name in verdicts if verdicts[name] == "fail"]
    right = [name for name in verdicts if name not in wrong]
    apart = separation([opinions[n] for n in right], [opinions[n] for n in wrong]) if game else None
    if apart:
        show("\n".join(_separation(apart)) + "\n")
    show(f"A score is a model's opinion, and never a pass. {llm.usage_line(ledger.usage)}")
    if json:
        rows = [{"module": name, "opinion": opinions[name], "verdict": verdicts.get(name)} for name in codes]
        json.write(as_json({"format": FORMAT, "modules": rows, "separation": apart, "usage": ledger.usage}))
    if any(opinion.mean is None for opinion in opinions.values()):
        raise CwmError(
            "no reply held a grade. Raise --max-tokens if they were cut off, or use a stronger model"
        )
    raise typer.Exit(bool(wrong) or any(opinion.advice == "regenerate" for opinion in opinions.values()))


def _code(name: str) -> str:
    from cwm.dialects.common.locate import locate
    from cwm.loader.replies import code_in

    try:
        text = locate(name).text
    except Fault as fault:
        raise CwmError(f"{name} {fault.message}") from None
    if text is None:
        raise CwmError(f"the judge reads source code: give a module's file, not the game {name}")
    return code_in(text).lstrip("\n")


def _score(mean: float | None, spread: float | None) -> str:
    return "no grade" if mean is None else f"{mean:.2f}" + ("" if spread is None else f" ± {spread:.2f}")


def _opinion(panel: "Judge", name: str, opinion: "Opinion", verdict: str | None) -> Iterator[str]:
    checked = f"; the check says {verdict}" if verdict else ""
    yield f"{(opinion.advice or 'no opinion').upper()}  {name}: {_score(opinion.mean, opinion.spread)}{checked}\n"
    for clause in opinion.clauses:
        advice = "" if clause.mean is None else panel.advice(clause.standing).replace("plausible", "")
        yield f"  {_score(clause.mean, clause.spread):<12} {advice:<11} {shorten(clause.text, 80, placeholder='…')}"
        if advice and clause.objection:
            objection = fill(shorten(clause.objection, 600, placeholder="…"), 110 - len(_INDENT))
            yield indent(objection, _INDENT)
    for text in opinion.dismissed:
        yield f"  {'states no rule':<24} {shorten(text, 80, placeholder='…')}"
    if missing := sum(panel.repeats - len(clause.scores) for clause in opinion.clauses):
        yield f"\n  Left out for want of a grade: {missing:,} of the replies."
    if opinion.sampled:
        yield f"\n  Without token probabilities, {count(opinion.sampled, 'grade')} took the sampled letter."


def _separation(apart: "Separation") -> Iterator[str]:
    yield f"Against the check, with {apart.right:,} right and {apart.wrong:,} wrong:"
    if apart.auc is None:
        yield "  to measure separation, give at least one right and one wrong module"
    else:
        yield f"  a right module scores above a wrong one in {apart.auc:.0%} of pairs (AUC; 50% is chance)"
    for sort, share in (("wrong", apart.wrong_flagged), ("right", apart.right_flagged)):
        if share:
            yield f"  {share.estimate:.0%} of the {sort} ones are flagged  [{share.low:.0%}, {share.high:.0%}]"
