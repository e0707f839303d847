"""`cwm synth`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from msgspec.structs import replace

from cwm.cli import llm, options
from cwm.cli.files import claim_files, with_imports
from cwm.cli.options import flag, number
from cwm.cli.terminal import remark, show
from cwm.contract.errors import CwmError
from cwm.reports.text import render
from cwm.reports.words import count, percent
from cwm.storage import kinds
from cwm.storage.outputs import Output
from cwm.storage.reports import as_json

if TYPE_CHECKING:
    from cwm.synthesis.models import Model
    from cwm.synthesis.refinement import Addition, Attempt, Result

_OUTCOMES = {
    "rounds": "The round limit was reached.",
    "budget": "The budget of calls is spent.",
    "question": "A fault survived every repair, or the model is in doubt: a rule is probably not in the text.",
}


def synth(
    context: typer.Context,
    out: Annotated[Path, flag("Where the module goes, if it is accepted.", "FILE")],
    game: options.Game = None,
    trajectories: Annotated[Path | None, flag("Or learn from these recorded games.", "FILE")] = None,
    rules: llm.Rules = None,
    dialect: llm.Dialect = None,
    no_rules: Annotated[bool, flag("Give no rules text, only sample games.", None, "--no-rules")] = False,
    examples: llm.Examples = 3,
    regime: Annotated[
        Literal["same", "fresh", "dagger"],
        typer.Option(help="Each round shows the same games, fresh ones, or adds the module's own play."),
    ] = "same",
    rounds: Annotated[int, number("The most replies in a thread.")] = 20,
    threads: Annotated[int, number("Separate lines of refinement.")] = 1,
    repairs: Annotated[int, number("Ask a question once a finding survives so many repairs.")] = 8,
    ask: Annotated[
        list[str] | None,
        flag(
            "Who answers; repeat it, cheapest first. Default: user, at a terminal.", "user|MODEL|command:CMD"
        ),
    ] = None,
    judge: Annotated[bool, flag("Without a game, have the judge agree too.", None, "--judge")] = False,
    repeats: llm.Repeats = 3,
    regenerate_under: llm.RegenerateUnder = 0.60,
    review_up_to: llm.ReviewUpTo = 0.85,
    model: llm.ModelName = None,
    base_url: llm.BaseUrl = None,
    llm_command: llm.Command = None,
    agent_command: Annotated[
        str | None, flag("Or a coding agent: prompt on standard input, module in rules.py.", "CMD")
    ] = None,
    unconfined_agent: Annotated[
        bool,
        flag("Let that agent run with all your rights. It cannot run without.", None, "--unconfined-agent"),
    ] = False,
    temperature: llm.Temperature = None,
    max_tokens: llm.MaxTokens = None,
    timeout: llm.Timeout = 600,
    parallel: llm.Parallel = 8,
    max_calls: llm.MaxCalls = None,
    transcript: llm.Transcript = None,
    resume: llm.Resume = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    json: Annotated[Output | None, options.json(kinds.SYNTHESIS)] = None,
) -> None:
    """Have a language model write a rule module. Exits with 0 only if one is accepted."""
    from cwm.synthesis.judge import Judge
    from cwm.synthesis.models import Agent
    from cwm.synthesis.modules import module_from
    from cwm.synthesis.prompts import doubt
    from cwm.synthesis.records import RecordedReferee
    from cwm.synthesis.referee import Referee
    from cwm.synthesis.refinement import Recipe, Refinement

    if game and trajectories:
        raise CwmError("name one reference: give either --game or --trajectories")
    if agent_command is not None and not unconfined_agent:
        raise CwmError(
            "an agent runs commands that a model chooses, with your files, keys and network, and cwm cannot "
            "confine it. Give it a sandbox of its own, such as a container, and then add --unconfined-agent"
        )
    if no_rules and (rules or not (game or trajectories)):
        raise CwmError("--no-rules needs a --game or --trajectories to take samples from, and no --rules")
    if judge and (game or trajectories):
        raise CwmError("--judge is for when there is no reference: with one, the check decides")
    if regime != "same" and not (examples and (game or (trajectories and regime == "fresh"))):
        raise CwmError(f"--regime {regime} needs a --game, and at least one of --examples")
    if no_rules or (trajectories and not rules):
        text = ""
    else:
        text = (
            llm.rules_or_name(game, dialect, examples) if game and not rules else llm.read_rules(rules, game)
        )
    transcript = transcript or Output(out.parent / f"{out.stem}.transcript.jsonl", kinds.TRANSCRIPT)
    module = module_from(transcript.path)
    accepted, kept = Output(out, module), Output(out.parent / f"{out.stem}.best{out.suffix}", module)
    claim_files((accepted, kept, transcript, json), with_imports(game, rules, trajectories))
    if [model, llm_command, agent_command].count(None) != 2:
        raise CwmError("name one model: give --model NAME, --llm-command CMD or --agent-command CMD")
    agent = None if agent_command is None else Agent(agent_command, timeout)
    writer = agent or llm.connect(context.params, model, llm_command)
    ledger = llm.open_ledger(context.params, transcript)
    if trajectories:
        referee: Referee = RecordedReferee(trajectories, seed, jobs, dialect)
    else:
        referee = Referee(game, seed, jobs, dialect)
    recipe = Recipe(
        rounds=rounds, threads=threads, repairs=repairs, examples=examples, regime=regime, seed=seed
    )
    panel = Judge(writer, ledger, repeats, regenerate_under, review_up_to) if judge else None
    ladder = _ladder(context.params, ask)
    refinement = Refinement(writer, ledger, referee, text, recipe, ladder, panel, _watch)
    result, saved = refinement.result, None
    try:
        refinement.run()
    finally:
        if result.best and result.best.code:
            saved = accepted if result.outcome == "accepted" else kept
            saved.write(result.best.code.encode())
            if result.report:
                result.report.module = replace(result.report.module, name=str(saved))
            if result.outcome == "interrupted":
                remark(f"The best attempt so far is in {saved}.")
        if json:
            json.write(as_json(result))
    show("\n".join(_summary(result, saved)))
    if result.best and result.best.opinion and panel:
        for clause in panel.doubted(result.best.opinion):
            show(f"\n{doubt(clause.text, clause.objection)}")
    if result.report:
        show()
        shown = replace(result.report, findings=[replace(f, frames=[]) for f in result.report.findings])
        show(render(shown, verdict=None if saved is accepted or shown.verdict == "fail" else "not accepted"))
    if result.question:
        show(f"\nNobody answered this. Add the answer to the rules, or use --ask:\n\n  {result.question}")
    show(f"\n{llm.usage_line(result.usage)} The transcript is {transcript}.")
    raise typer.Exit(result.outcome != "accepted")


def _ladder(flags: dict[str, Any], rungs: list[str] | None) -> list["Model"]:
    from cwm.synthesis.models import User

    def connect(rung: str) -> "Model":
        if rung.startswith("command:"):
            return llm.connect(flags, None, rung.removeprefix("command:"))
        return User() if rung == "user" else llm.connect(flags, rung, None)

    return list(map(connect, rungs or ["user"] * typer.get_text_stream("stdin").isatty()))


def _watch(event: "Attempt | Addition") -> None:
    from cwm.synthesis.refinement import Addition

    if isinstance(event, Addition):
        show(
            f"Added to the rules, from {event.source}:\n  Question: {event.question}\n  Answer: {event.answer}\n"
        )
    else:
        problem = "".join(f": {finding}" for finding in event.findings[:1])
        remark(
            f"round {event.round}, thread {event.thread}: self-score {_own(event)}; {_measured(event)}{problem}"
        )


def _own(attempt: "Attempt") -> str:
    return {None: "none", 0: "0", 0.5: "½", 1: "1"}[attempt.self_score]


def _measured(attempt: "Attempt") -> str:
    mishap = f" (the reply was {attempt.ending})" * (attempt.ending != "complete")
    if attempt.code is None:
        return f"no module{mishap}"
    gate = "" if attempt.accuracy is None or attempt.accuracy == 1 else f", gate {percent(attempt.accuracy)}"
    judged = ""
    if opinion := attempt.opinion:
        judged = ", no grade" if opinion.mean is None else f", judge {opinion.mean:.2f} ({opinion.advice})"
    return f"{attempt.verdict or 'no verdict'} in a {attempt.check or 'stopped'} check{gate}{judged}{mishap}"


def _summary(result: "Result", saved: Output | None) -> Iterator[str]:
    best = result.best
    if best and result.outcome == "accepted":
        yield f"ACCEPTED  {saved}, from round {best.round}"
        if best.opinion and best.opinion.advice == "review":
            yield "  The judge's advice is to review it."
    else:
        yield f"NOT ACCEPTED  {_OUTCOMES[result.outcome]}"
        yield f"  The best attempt is in {saved}." if saved else "  No reply held a module."
    if not result.rules_checked:
        yield "  The rules were not checked: without a reference there is only the contract, and the model's own word."
    if best:
        yield f"\n  The best of {count(result.recipe.threads, 'thread')}, up to each round:"
        yield "  round  thread  self-score  measured"
        for round, at in enumerate(result.best_by_round, 1):
            one = None if at is None else result.attempts[at]
            yield f"  {round:>5}  " + (f"{one.thread:>6}  {_own(one):>10}  {_measured(one)}" if one else "")
