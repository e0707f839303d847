"""What a proof needs beyond the moves: that the names and marks of both sides mean the same on both."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from cwm.contract.cursor import Cursor
from cwm.contract.facts import facts_of
from cwm.contract.finding import Premise
from cwm.contract.rules import CHANCE
from cwm.contract.trail import Route
from cwm.dialects.common.adapters import layers_of
from cwm.pairing.actions import together
from cwm.pairing.gathering import Gathered
from cwm.pairing.mislabels import mislabel_in
from cwm.pairing.names import swapped_outcome
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run


def check_labels(run: Run, report: Report, allowance: Allowance) -> None:
    if run.may_be_proved(report):
        run.do("hunt", compare_labels, run.survey.unlike_sights)


def compare_labels(pair: Pair, unlike_sights: list[Route]) -> Result[None]:
    doubts: dict[Premise, str | None] = {
        "knowledge": _of_players(pair) or _of_sights(pair, unlike_sights),
        "rewards": _of_charges(pair),
        "deals": _of_outcomes(pair),
    }
    return Result(None, doubts={premise: doubt for premise, doubt in doubts.items() if doubt})


def _of_charges(pair: Pair) -> str | None:
    mine, true = (rules.customs.charges_moves for rules in (pair.module, pair.game))
    if mine != true and (true or pair.settings.rewards == "step"):
        return (
            f"Only the {'game' if true else 'module'} pays -10 for each move, and that was read as no payoff."
        )
    return None


def _of_players(pair: Pair) -> str | None:
    mine, true = (list(rules.customs.seats) for rules in (pair.module, pair.game))
    if mine != true and sorted(mine) == sorted(true):
        return f"The module's players are {mine}, where the game's are {true}, which may be a fault."
    return None


def _of_outcomes(pair: Pair) -> str | None:
    """What a module draws is its own affair. An outcome that it lists is one that its users name."""
    layers = (layer for rules in (pair.module, pair.game) for layer in layers_of(rules))
    if not (sides := [layer for layer in layers if isinstance(layer, Gathered)]):
        return None
    for mine, truth in _sampled_positions(pair):
        if truth.mover == CHANCE and pair.module.drawn_at(mine.state) is None:
            ways, true_ways = sides[0].ways(mine.state), sides[-1].ways(truth.state)
            both = ((ways[name], true_ways[name]) for name in ways.keys() & true_ways.keys())
            if swap := swapped_outcome({way[0]: true[0] for way, true in both if len(way) == len(true) == 1}):
                return f"The module's outcome {swap[0]!r} does what {swap[1]!r} does in the game, which may be a fault."
    return None


def _of_sights(pair: Pair, rarer: list[Route]) -> str | None:
    module, game = pair.module, pair.game
    is_told = pair.settings.observations or pair.settings.deals is not None
    is_doubted_already = pair.terms.is_fitted("deals") and (pair.terms.deals or pair.terms.alphabetical)
    if pair.same_layout or is_told or is_doubted_already or not (module.observes and game.observes):
        return None
    turns = [position for position in _sampled_positions(pair, rarer) if position[1].mover != CHANCE]
    sights = [(truth.mover, _seen(mine), _seen(truth)) for mine, truth in turns]
    # A board may keep each player's card in another place, so their turns are also taken apart.
    for movers in (game.players, *zip(game.players)):
        seen = [(mine, true) for mover, mine, true in sights if mover in movers]
        if seen and (
            wrong := mislabel_in([mine for mine, _ in seen], [true for _, true in seen], pair.terms)
        ):
            return (
                f"The module's observation{wrong.place} is {wrong.got!r} where the game shows {wrong.expected!r}, "
                "which may be a fault. Say --observations own if that is meant."
            )
    return None


def _sampled_positions(pair: Pair, rarer: Sequence[Route] = ()) -> Iterator[tuple[Cursor, Cursor]]:
    """All of the sample games, and the ends of some other routes."""
    along = partial(together, pair.module, pair.game, pair.deals)
    for sample in facts_of(pair.game).samples:
        yield from along(sample.route)
    for route in rarer:
        yield from deque(along(route), 1)


def _seen(cursor: Cursor) -> Any:
    return cursor.rules.observation(cursor.state, cursor.mover)
