"""The third step: an edited copy is loaded as a user would load it, and gets a short gate and hunt of its own."""

from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cwm.checks.gate import random_games
from cwm.checks.hunt import STEERED_COST, most_steered_moves, usual_horizon
from cwm.checks.proof import enumerate_states
from cwm.checks.steering import steer
from cwm.compare.authority import examine, examine_end
from cwm.contract.engine import engine_of
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.finding import Edit, Finding, Witness
from cwm.contract.rules import Rules
from cwm.contract.streams import stream
from cwm.explain.lines import statements, weights
from cwm.explain.propose import Proposal
from cwm.explain.trials import Meter
from cwm.loader.origin import Origin
from cwm.pairing.pair import Pair, start_engines
from cwm.running.evidence import Evidence
from cwm.running.prices import Prices
from cwm.running.survey import Survey

#: In seconds: the work of each of the three searches, and of compiling a line.
_SEARCH, _COMPILING = 0.3, 0.012
#: The steps that pairing takes.
_PAIRING = 2000
_MOST_GAMES = 2000
#: The kinds of fault that no one call shows.
UNTRACED = ("endless", "nondeterministic", "knowledge")


class Brief(Struct):
    """What a run knows and allows, for a worker that is to explain its witnesses."""

    survey: Survey
    #: The work after which no more edits are tried. With 0, none is.
    seconds: float
    #: Why native code is not to be used.
    interpret: str | None = None


class Verified(NamedTuple):
    """A copy in which a fault is gone."""

    copy: Pair
    #: What is still wrong with it. First comes what the module had right, as it may by two slips that cancel.
    witnesses: list[Witness]


class Refuted(NamedTuple):
    #: Where the copy is wrong and the module is not, if that is why.
    witnesses: list[Witness]


def verify(
    pair: Pair, proposal: Proposal, fault: Witness, others: list[Witness], brief: Brief, meter: Meter
) -> Verified | Refuted:
    """Whether an edit ends a fault, keeps the module's rules, and brings no fault of its own."""

    def was_right(witness: Witness) -> bool:
        meter.count(6 * len(witness.route.steps))
        return examine(pair, witness.route) is None

    with suppress(CwmError):
        copy, fresh = _with_edit(pair, proposal.candidate.edit, brief, meter)
        known = {(one.route, one.sort) for one in fresh}
        old = [
            one
            for one in (fault, *others)
            if (one.route, one.sort) not in known and one.finding.kind not in UNTRACED
        ]
        left = fresh + [now for one in old for now in again(copy, one, meter)]
        caused = [one for one in left if one.finding.kind not in UNTRACED and was_right(one)]
        if caused and not proposal.is_exact:
            return Refuted(caused)
        new_kinds = {one.finding.kind for one in left} - {one.finding.kind for one in others}
        # An exact edit has righted the call itself, so what is left of the witness has a second cause.
        if (not proposal.is_exact and again(copy, fault, meter)) or new_kinds.intersection(UNTRACED):
            return Refuted([])
        if _closes(copy.module) >= _closes(pair.module) and not _avoids(copy, fault.finding):
            rest = [one for one in left if one.finding.kind not in UNTRACED and one not in caused]
            return Verified(copy, caused + rest)
    return Refuted([])


def again(pair: Pair, witness: Witness, meter: Meter) -> list[Witness]:
    """What is left of a witness in another version of the module."""
    meter.count(2 * len(witness.route.steps) + 20)
    if witness.route.deal >= len(pair.deals):
        return []
    left = [one for one in examine_end(pair, witness.route) if one.sort == witness.sort]
    for one in left:
        one.behind, one.finding.checks = witness.behind, witness.finding.checks
    return left


def _closes(module: Rules) -> bool:
    """Whether a module lists no actions after the end. No check asks for them, but its users may."""
    with suppress(CwmError):
        return not any(
            module.legal_actions(game.states[-1]) for game in facts_of(module).samples if game.ended
        )
    return False


def _avoids(copy: Pair, finding: Finding) -> bool:
    """Whether a crash is gone only because the statement that raised is never run."""
    script = copy.loaded_module.script
    if finding.kind != "raises" or not finding.lines or not script:
        return False
    starts = {one.lineno for one in statements(script.tree) if finding.lines[0] in weights(one)}
    return starts.isdisjoint(copy.loaded_module.take_lines())


def _with_edit(pair: Pair, edit: Edit, brief: Brief, meter: Meter) -> tuple[Pair, list[Witness]]:
    """The pair with its module edited, under the same terms; and what new games and an enumeration find in it."""
    settings, survey, interpret = pair.settings, brief.survey, brief.interpret
    prices, seed = Prices(settings, survey), stream(settings.seed, "edited")
    share = _SEARCH * (settings.effort or 1)
    games = min(settings.gate_games or _MOST_GAMES, int(share / prices.random_game) + 2)
    steered = int(min(settings.hunt_games or inf, share / prices.random_game)) // STEERED_COST + 2
    positions = int(min(settings.proof_positions or inf, share / prices.compared_step + 1))
    steps = (games + STEERED_COST * steered) * survey.mean_plies + min(positions, survey.histories)
    script = pair.loaded_module.script
    work = steps * prices.compared_step + _COMPILING * (script.code.count("\n") if script else 0)
    if survey.module.is_slow or steps * prices.interpreted_step < work:
        work, interpret = steps * prices.interpreted_step, "it is sooner done"
    meter.spent += work + _PAIRING * meter.step
    # In the same layout, the game's engine may have to change to suit the copy's.
    copy = pair.with_module(
        edited(pair.task.module, edit), with_new_game=pair.same_layout and bool(engine_of(pair.game).codec)
    )
    start_engines(copy, interpret)
    if not interpret and engine_of(copy.module).is_slow:  # the copy does not compile, or fit in a table
        pace = min(prices.compared_step / prices.interpreted_step, 1)
        games, steered, positions = (int(count * pace) + 2 for count in (games, steered, positions))
    evidence = Evidence()
    evidence.add("gate", random_games(copy, 0, games, seed))
    evidence.add("hunt", enumerate_states(copy, positions))
    horizon = usual_horizon(survey, settings)
    moves = most_steered_moves(steered, survey.mean_plies, horizon)
    evidence.add("hunt", steer(copy, steered, moves, horizon, seed, []))
    return copy, in_turn(evidence.witnesses.values())


def in_turn(groups: Iterable[list[Witness]]) -> list[Witness]:
    """The first witness of each group, then the second, and so on."""
    placed = [(place, len(one.route.steps), one) for group in groups for place, one in enumerate(group)]
    return [witness for *_, witness in sorted(placed, key=lambda entry: entry[:2])]


def edited(module: Origin, edit: Edit) -> Origin:
    def within(text: str, first_line: int) -> str:
        lines = enumerate(text.split("\n"), first_line)
        return "\n".join(
            line.replace(edit.old, edit.new, 1) if at == edit.line else line for at, line in lines
        )

    files = tuple(file._replace(text=within(file.text, file.first_line)) for file in module.files)
    return replace(module, text=within(module.text or "", 1), files=files)
