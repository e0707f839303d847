"""Turning a game's opening moves of chance into deals, for where the other side starts from deals."""

import math
from fractions import Fraction

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.dialects.common.adapters import Dealt

_MOST_DEALS = 20_000


def chance_moves(rules: Rules) -> list[list[bool]]:
    """For each move of each sample game, whether it was chance's."""
    return [
        [rules.current_player(state) == CHANCE for state in sample.turns]
        for sample in facts_of(rules).samples
    ]


def has_later_chance(rules: Rules) -> bool:
    return any(chances != sorted(chances, reverse=True) for chances in chance_moves(rules))


def opens_by_chance(rules: Rules) -> bool:
    return any(chances[:1] == [True] for chances in chance_moves(rules))


def only_deals(rules: Rules) -> bool:
    return opens_by_chance(rules) and not has_later_chance(rules)


def dealt(rules: Rules) -> Dealt:
    deals: list[tuple[tuple[Action, ...], State, Fraction]] = []
    waiting: list[tuple[tuple[Action, ...], Cursor, float]] = [((), Cursor.start(rules), 1.0)]
    while waiting:
        opening, cursor, weight = waiting.pop()
        if cursor.visit().over or cursor.mover != CHANCE:
            deals.append((opening, cursor.state, Fraction(weight).limit_denominator(_MOST_DEALS**2)))
            continue
        outcomes = sorted(
            zip(rules.moves(cursor.state), rules.chance_weights(cursor.state), strict=True), reverse=True
        )
        if weight / len(outcomes) < 1 / _MOST_DEALS or len(opening) >= rules.trail.limit:
            raise CwmError(
                f"{rules.name} has over {_MOST_DEALS:,} deals, too many to pair with the other side's"
            )
        waiting += [
            ((*opening, action), cursor.after(action), weight * chance) for action, chance in outcomes
        ]
    if (entries := math.lcm(*(odds.denominator for *_, odds in deals))) > _MOST_DEALS:
        raise CwmError(
            f"the odds of the deals of {rules.name} are too fine for a list of {_MOST_DEALS:,} equally likely ones, "
            "so they cannot be paired with the other side's"
        )
    return Dealt(
        rules, [(opening, state) for opening, state, odds in deals for _ in range(int(odds * entries))]
    )
