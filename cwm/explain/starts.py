"""The lines behind a wrong start. No game can then be played beside the reference, so the module is tried alone."""

from collections import Counter
from contextlib import suppress
from itertools import takewhile
from math import isclose
from random import Random

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.finding import Finding
from cwm.contract.parts import Parts, differing, leaves
from cwm.contract.rules import CHANCE, Rules
from cwm.contract.terms import Reading, Terms
from cwm.contract.values import frozen, plain
from cwm.explain.edits import candidates
from cwm.explain.lines import on_import
from cwm.explain.mutants import Mutants
from cwm.explain.trials import Meter, Trials
from cwm.pairing.pair import Pair
from cwm.running.workplace import Workplace

#: In seconds: the work of trying edits, and of making one deal.
_TRYING, _A_DEAL = 1.5, 30e-6
#: The chance moves at the start whose odds are read.
_OPENING = 4
#: The merit of an edit that changes the start, but brings it no nearer to the game's.
_BEARING = 0.05
_LISTED = 8


def start_lines(workplace: Workplace, finding: Finding) -> list[int]:
    """The lines that bring the first state, the number of deals or their odds nearest to the game's."""
    workplace.sides.written()
    side = workplace.sides.module.read(Reading(), None, None)
    if not (script := side.script) or finding.function == side.rules.function_name("returns"):
        return []
    rules, meter = side.rules, Meter(_A_DEAL)
    deals = [(deal, deal) for deal in rules.initial_states()]
    trials = Trials(Pair(workplace.sides, Terms(), side, side, deals), script, meter)
    mutants = Mutants(trials)
    plies = 0
    with suppress(Fault):  # a wrong start need not be one that can be played from
        plies = sum(1 for _ in takewhile(_is_chances, Cursor.start(rules).at_random(Random(0), _OPENING)))
    trials.ran()
    start, ran = _start(rules, plies, finding), dict.fromkeys(trials.ran(), 1.0)
    hints = [(finding.got, finding.expected)]
    edits = candidates(script.code, script.tree, {*ran, *on_import(script.tree, ran)}, hints)
    merits, limit = dict[int, float](), meter.spent + _TRYING * (workplace.task.settings.effort or 1)
    for candidate in sorted(edits, key=lambda one: -one.likelihood):
        if meter.spent > limit:
            break
        meter.count(len(deals) + _OPENING)
        with mutants.loaded(candidate), suppress(Exception):  # a copy's answers can be of any shape
            if (other := _start(rules, plies, finding)) != start:
                merit = max(_progress(start, other, finding), _BEARING / len(differing(start, other)))
                merits[candidate.line] = max(merit, merits.get(candidate.line, 0))
    return sorted(merits, key=lambda line: (-merits[line], -line))[:_LISTED]


def _is_chances(cursor: Cursor) -> bool:
    return not cursor.over and cursor.mover == CHANCE


def _start(rules: Rules, plies: int, finding: Finding) -> Parts:
    """The deal that is nearest to the one expected; or else the odds of each deal, or of chance's opening moves."""
    deals = rules.initial_states()
    if isinstance(finding.expected, dict):
        expected = leaves(finding.expected)
        return min((leaves(plain(deal)) for deal in deals), key=lambda deal: len(differing(deal, expected)))
    odds: Parts = {
        (deal,): count / len(deals) for deal, count in Counter(frozen(plain(one)) for one in deals).items()
    }
    state = deals[0]
    for ply in range(plies):
        outcomes = rules.legal_actions(state)
        weights = zip(outcomes, rules.chance_weights(state), strict=True)
        odds = (odds if ply else {}) | {(ply, outcome): weight for outcome, weight in weights}
        state = rules.apply_action(state, outcomes[0])
    return odds


def _progress(start: Parts, other: Parts, finding: Finding) -> float:
    """From 0 to 1, how much nearer to the game's another start is."""
    if isinstance(finding.expected, dict):
        before, after = (differing(parts, leaves(finding.expected)) for parts in (start, other))
        return len(before - after) / len(before | after)
    if finding.reason == "deal odds":
        has_the_odds = any(isclose(odds, finding.expected) for odds in other.values())
        return 0.5 * (start.keys() == other.keys()) + 0.5 * has_the_odds
    return 1 if len(other) == finding.expected else 0.5 * (len(other) != len(start))
