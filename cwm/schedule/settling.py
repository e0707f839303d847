"""Settling the terms of a run, before any check.

The sample games give the terms. But those games may lack a rare action, result or reward, so terms that could be
fitted are tried on many more. Whatever differs after that is a finding.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from cwm.checks.gate import random_games
from cwm.checks.proof import enumerate_states
from cwm.compare.authority import examine
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.contract.settings import Runtime
from cwm.contract.streams import stream
from cwm.contract.terms import Reading, Scale, Terms
from cwm.contract.trail import Route
from cwm.pairing.fitting import refit
from cwm.pairing.pair import Pair
from cwm.pairing.task import Task
from cwm.running.evidence import Result, Work
from cwm.running.prices import Allowance
from cwm.running.run import Progress, Run, open_run
from cwm.running.survey import take_survey
from cwm.schedule.stages import TRIAL
from cwm.storage.units import Basis

_MOST_REFITS = 3
#: The terms, and what is wrong under them.
Tried = tuple[Terms, list[Witness]]


@contextmanager
def settled_run(task: Task, runtime: Runtime, progress: Progress | None = None) -> Iterator[Run]:
    with open_run(task, runtime, progress) as run:
        run.load()
        settle(run)
        yield run


def settle(run: Run) -> None:
    """Give a run its terms and its survey. Raises Stopped if the module cannot be paired."""
    run.progress("load", 0, 1)
    terms = _settle_records(run) if run.task.records else None
    if terms is None or run.task.game:
        terms, wrong = run.set_up(engines=False).do_on_all("load", proposed)
        _keep(run, wrong)
    _take_up(run, terms)
    rarer: list[Route] = []
    for _ in range(_MOST_REFITS if run.task.game else 0):
        trial = Allowance(TRIAL * (run.settings.effort or 1), 20_000 if terms.layout == "own" else 200)
        games, positions = trial.count(2 * run.prices.random_game), trial.count(2 * run.prices.compared_step)
        (terms, wrong), work = run.metered("trial", tried, games, positions, rarer)
        if terms == run.terms:
            _keep(run, wrong)
            _note_fallbacks(run, work, work.moves + positions)
            break
        rarer += [witness.route for witness in wrong]
        _take_up(run, terms)
    if run.settings.engine == "native" and run.survey.module.engine != "native":
        raise CwmError(f"{run.task.module.name} cannot be compiled: {run.evidence.interpreted}")
    _review_saved_games(run, is_wrong=bool(run.task.game and wrong))
    run.progress("load", 1, 1)


def stated_terms(run: Run, *, is_settled: bool = True) -> Terms | None:
    """The terms as a report gives them. How rewards are read settles nothing where none was seen before the end."""
    terms = run.setup.terms if run.task.game else run.recorded_terms or run.setup.terms
    if terms is None or "step" in (terms.module.rewards, terms.game.rewards):
        return terms
    if "rewards" in run.evidence.doubts or (is_settled and run.survey.pays_early):
        return terms
    return replace(
        terms, sources={term: each for term, each in terms.sources.items() if "rewards" not in term}
    )


def _settle_records(run: Run) -> Terms:
    """Gives the terms for the module by itself, which keeps the names and rewards that the records show."""
    run.recorded_terms = terms = run.on_records.do("load", proposed)[0]
    layout = run.set_up(engines=False).do("load", proposed)[0].layout if not run.task.game else terms.layout
    return replace(terms, layout=layout, game=Reading(), scale=Scale())


def _take_up(run: Run, terms: Terms) -> None:
    run.setup = replace(run.setup, terms=terms)
    run.survey = run.do_on_all("load", take_survey, run.setup.move_seconds)


def _note_fallbacks(run: Run, work: Work, steps: int) -> None:
    """Native code that often leaves a step to CPython is priced so."""
    for pace, fallbacks in ((run.survey.module, work.fallbacks), (run.survey.game, work.game_fallbacks)):
        pace.fallbacks = round(min(fallbacks / steps, 1), 3)


def _keep(run: Run, wrong: list[Witness]) -> None:
    """A fault that was met on the way is the hunt's. Without the hunt, each check answers for its own games alone."""
    if "hunt" in run.settings.checks:
        run.evidence.add("hunt", Result(None, wrong))


def proposed(pair: Pair) -> Result[Tried]:
    """The sample games are compared in CPython, so a common fault shows before anything is compiled."""
    samples = facts_of(pair.game).samples if "hunt" in pair.settings.checks and pair.task.game else ()
    wrong = next(filter(None, (examine(pair, sample.route) for sample in samples)), None)
    if wrong:
        wrong.finding = wrong.finding.in_words_of(pair.module.methods)
    return Result((pair.terms, [wrong] if wrong and not pair.source.records else []))


def tried(pair: Pair, games: int, positions: int, rarer: list[Route]) -> Result[Tried]:
    """The same terms, or better ones, going by random games, an enumeration and what earlier trials met."""
    wrong = (
        random_games(pair, 0, games, stream("trial")).witnesses + enumerate_states(pair, positions).witnesses
    )
    routes = [witness.route for witness in wrong if witness.finding.kind == "mismatch"]
    return Result((refit(pair.source, pair.terms, [*rarer, *routes]) if routes else pair.terms, wrong))


def _review_saved_games(run: Run, *, is_wrong: bool) -> None:
    """Games that another version of cwm played are kept, unless a correction since then bears on them.

    One may, if they show no fault in a module that `is_wrong` under today's terms.
    """
    if run.folder is None:
        return
    terms, version = run.terms, run.folder.begun_by
    rewards = (terms.module.rewards, terms.game.rewards) if run.survey.pays_early else None
    saved = run.folder.witnesses() if version else []
    findings_hold = not version or (run.do("load", still_wrong, saved) if saved else not is_wrong)
    kept = run.folder.review(Basis(run.survey.hidden, rewards, terms.scale[:]), findings_hold)
    if version:
        run.evidence.notes.add(
            f"This run was begun by cwm {version}. "
            + (
                "Its games were kept, and the proof and the findings were worked out again."
                if kept
                else "A correction since then bears on these rules, so its games were played again."
            )
        )


def still_wrong(pair: Pair, witnesses: list[Witness]) -> Result[bool]:
    """Whether this version, too, finds a fault where an earlier one found a disagreement."""
    compared = (each.route for each in witnesses if each.finding.kind not in ("knowledge", "endless"))
    return Result(all(examine(pair, Route(deal % len(pair.deals), steps)) for deal, steps in compared))
