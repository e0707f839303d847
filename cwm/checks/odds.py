"""Where the two sides' draws cannot be matched: whether whole games have the same odds on both."""

from collections import Counter
from random import Random

from cwm.compare.authority import blame
from cwm.compare.coupling import whole_games
from cwm.compare.whole_games import LEVEL
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.finding import Finding
from cwm.contract.streams import stream
from cwm.pairing.pair import Pair
from cwm.reports.model import Odds, Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

UNPAIRED = "the two sides' random draws cannot be matched, so neither can follow a game of the other"


def check_odds(run: Run, report: Report, allowance: Allowance) -> None:
    if run.terms.draws_pair:
        return
    with run.showing("odds"):
        report.odds, finding = run.do(
            "gate", compare_odds, allowance.count(run.prices.interpreted_step / 2, 1000)
        )
    report.findings += [finding] if finding else []


def compare_odds(pair: Pair, moves: int) -> Result[tuple[Odds, Finding | None]]:
    games, unlike, witnesses = whole_games(pair.source, pair.terms), None, []
    try:
        unlike = games.unlike(moves, Random(stream(pair.settings.seed, "odds")))
    except ModuleFault as fault:
        witnesses.append(blame(pair, fault, pair.trail.route))
    finding = unlike and Finding(
        function=pair.module.function_name("apply_action"),
        kind="mismatch",
        reason="game odds",
        message=f"gives games the wrong odds: {unlike.told()}",
        arguments=unlike.way,
        got=unlike.got,
        expected=unlike.expected,
        lines=_lines_that_draw(pair),
        checks=["gate"],
    )
    odds = Odds(
        exact_games=games.exact_games, sampled_games=games.sampled_games, level=LEVEL, differ=bool(unlike)
    )
    return Result((odds, finding), witnesses)


def _lines_that_draw(pair: Pair) -> list[int]:
    turns = (state for sample in facts_of(pair.module).samples for state in sample.turns)
    return [line for line, _ in Counter(map(pair.module.drawn_at, turns)).most_common() if line]
