"""The terms for rewards, where a dialect leaves open whether they are totals or steps that add up."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise, zip_longest
from math import log
from statistics import correlation, fmean

from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules
from cwm.contract.settings import Settings
from cwm.contract.terms import Rewards

#: What each player is given in each state of a game.
_Game = list[tuple[float, ...]]


def readings(
    module: Rules, game: Rules | None, settings: Settings
) -> list[tuple[Rewards | None, Rewards | None]]:
    """The ways in which the module and a game may be read, the likeliest first."""
    mine = _choices(module, settings.rewards, None)
    if game is None:
        return [(each, None) for each in mine]
    true = _choices(game, settings.game_rewards, settings.rewards)
    # Read as totals, two sides that both pay by the step would agree however wrong those steps were.
    if mine[0] == true[0] == "step" and pays_early(module) == pays_early(game) and _likely(game) == "step":
        true = true[:1]
    return [(each, other) for other in true for each in mine]


def _choices(rules: Rules, told: Rewards | None, preferred: Rewards | None) -> list[Rewards | None]:
    if rules.rewards is None or told:
        return [told if rules.rewards else None]
    return ["step", "total"] if (preferred or _likely(rules)) == "step" else ["total", "step"]


def pays_early(rules: Rules) -> bool:
    """Whether some sample game has a reward before its end."""
    return any(any(rewards) for game in _sampled(rules) for rewards in game[:-1])


def _sampled(rules: Rules) -> list[_Game]:
    """Of rules that are read as totals: the sample games in which they always give rewards."""
    if "rewards" not in rules.derived:
        rules.derived["rewards"] = []
        for sample in facts_of(rules).samples:
            with suppress(Fault):
                paid = [tuple(rules.paid_early(cursor.state).values()) for cursor in sample.cursors(rules)]
                rules.derived["rewards"].append(paid)
    games: list[_Game] = rules.derived["rewards"]
    return games


def _likely(rules: Rules) -> Rewards:
    """Only what looks like step rewards is summed. A running total changes less than it varies."""
    if not pays_early(rules) or _are_standings(games := _sampled(rules), len(rules.players)):
        return "total"
    moves = [move for game in games for move in pairwise(game)]
    values = Counter(tuple(round(reward, 9) for reward in after) for _, after in moves)
    changes = Counter(tuple(round(new - old, 9) for old, new in zip(*move, strict=True)) for move in moves)
    return "total" if _entropy(changes) < _entropy(values) else "step"


def _are_standings(games: list[_Game], players: int) -> bool:
    """Standings among several players seldom return to zero, and whoever is further ahead than usual stays so."""
    lasting = [any(after) for game in games for before, after in pairwise(game) if any(before)]
    return players > 1 and 2 * sum(lasting) >= len(lasting) and _persistence(games, players) > 0.3


def _persistence(games: list[_Game], players: int) -> float:
    """The correlation of the first player's rewards a round apart, once each ply's mean has been taken off."""
    firsts = [[rewards[0] for rewards in game] for game in games]
    means = [fmean(reward for reward in ply if reward is not None) for ply in zip_longest(*firsts)]
    leads = [[reward - mean for reward, mean in zip(game, means, strict=False)] for game in firsts]
    pairs = [
        (early, late) for game in leads for early, late in zip(game, game[players:], strict=False) if early
    ]
    with suppress(ValueError, TypeError):  # nothing varies
        return correlation(*zip(*pairs, strict=True))
    return 0


def _entropy(counts: Counter[tuple[float, ...]]) -> float:
    return -sum(count * log(count / counts.total()) for count in sorted(counts.values()))
