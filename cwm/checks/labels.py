"""What a proof needs beyond the moves: that names which both sides show mean the same on both."""

from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE
from cwm.pairing.actions import together
from cwm.pairing.pair import Pair
from cwm.pairing.shown import swap_in
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run


def check_labels(run: Run, report: Report, allowance: Allowance) -> None:
    if run.may_be_proved(report):
        run.do("hunt", compare_labels)


def compare_labels(pair: Pair) -> Result[None]:
    doubt = _of_players(pair) or _of_sights(pair)
    return Result(None, doubts={"knowledge": doubt} if doubt else {})


def _of_players(pair: Pair) -> str | None:
    mine, true = (list(rules.customs.seats) for rules in (pair.module, pair.game))
    if mine != true and sorted(mine) == sorted(true):
        return f"The module's players are {mine}, where the game's are {true}, which may be a fault."
    return None


def _of_sights(pair: Pair) -> str | None:
    module, game = pair.module, pair.game
    if pair.same_layout or pair.settings.observations or not (module.observes and game.observes):
        return None
    routes = (sample.route for sample in facts_of(game).samples)
    positions = (position for route in routes for position in together(module, game, pair.deals, route))
    turns = [position for position in positions if position[1].mover != CHANCE]
    mine, true = (
        [cursor.rules.observation(cursor.state, cursor.mover) for cursor in (turn[side] for turn in turns)]
        for side in (0, 1)
    )
    if swap := swap_in(mine, true):
        return (
            f"The module's observation{swap.place} is {swap.got!r} wherever the game shows {swap.expected!r}, which "
            "may be a fault. Say --observations own if that is meant."
        )
    return None
