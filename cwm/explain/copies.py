"""Loading an edited copy of a module as a user would, and giving it a short gate and hunt of its own."""

from collections.abc import Iterable
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from cwm.checks.gate import random_games
from cwm.checks.hunt import STEERED_COST, usual_horizon
from cwm.checks.proof import enumerate_states
from cwm.checks.steering import steer
from cwm.contract.engine import engine_of
from cwm.contract.finding import Edit, Witness
from cwm.contract.streams import stream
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


class Brief(Struct):
    """What a run knows and allows, for a worker that is to explain its witnesses."""

    survey: Survey
    #: The work after which no more edits are tried. With 0, none is.
    seconds: float
    #: Why native code is not to be used.
    interpret: str | None = None


def with_edit(pair: Pair, edit: Edit, brief: Brief, meter: Meter) -> tuple[Pair, list[Witness]]:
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
    if not pair.loaded_module.compiled or steps * prices.interpreted_step < work:
        work, interpret = steps * prices.interpreted_step, "it is sooner done"
    meter.spent += work + _PAIRING * meter.step
    # In the same layout, the game's engine may have to change to suit the copy's.
    copy = pair.with_module(
        edited(pair.task.module, edit), with_new_game=pair.same_layout and bool(engine_of(pair.game).codec)
    )
    start_engines(copy, interpret)
    evidence = Evidence()
    evidence.add("gate", random_games(copy, 0, games, seed))
    evidence.add("hunt", enumerate_states(copy, positions))
    evidence.add("hunt", steer(copy, steered, usual_horizon(survey, settings), seed, []))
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
