"""What a gate that found nothing bounds, in any game and without enumeration.

Each bound holds with probability 1 - delta. One of 1 or more says nothing.
"""

import math

from cwm.analysis._inputs import ImpossibleInput, fraction, number, whole


def gate_bound(games: int, delta: float = 0.05) -> float:
    """The most that the chance of a fault in one more such game can be: 1 - delta^(1/N)."""
    return -math.expm1(math.log(fraction("delta", delta)) / whole("games", games, 1))


def error_mass(games: int, share: float = 1.0, delta: float = 0.05) -> float:
    """The same for a policy that played a share of the gate's games: ln(1/delta) / (share N)."""
    if not number("share", share, 0, 1):
        raise ImpossibleInput(
            "share must be above 0: a gate bounds nothing for a policy that it never played"
        )
    return -math.log(fraction("delta", delta)) / (share * whole("games", games, 1))


def any_strategy_bound(games: int, branching: int, horizon: int, delta: float = 0.05) -> float:
    """The same for every strategy, with up to b actions a turn and h moves a game: b^h ln(1/delta) / N."""
    mass = error_mass(games, delta=delta)
    try:
        return mass * float(whole("branching", branching, 1)) ** whole("horizon", horizon)
    except OverflowError:
        return math.inf


def seen_games_bound(games: int, bits: int, delta: float = 0.05) -> float:
    """The same for a module of l bits that saw the gate's games: ((l + 1) ln 2 + ln(1/delta)) / N."""
    return error_mass(games, delta=delta) + (whole("bits", bits) + 1) * math.log(2) / games
