"""What a module of the string dialect does not declare, found out by playing it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, pairwise, zip_longest
from math import log
from random import Random
from statistics import correlation, fmean

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, MAX_PLAYERS
from cwm.contract.values import spread
from cwm.dialects.common.answers import reject
from cwm.dialects.strings import Rewards, StringRules
from cwm.loader.script import Script

#: To see whether moves are hidden, so many are tried at each of so many sampled positions.
_SIBLINGS, _FORKS = 24, 60
_MOST_CHANCE_MOVES = 150


def string_rules(
    name: str, script: Script, hidden: bool | None, rewards: Rewards | None, play: bool
) -> StringRules:
    """A script's rules. What is given as None is found out if it may be played, and is otherwise the usual."""
    trial = StringRules(name, script, _count_players(StringRules(name, script, MAX_PLAYERS)))
    if not play:
        hidden, rewards = bool(hidden), rewards or "total"
    trial.hidden = _hides_something(trial) if hidden is None else hidden
    if (rewards := rewards or likely_rewards(trial)) == trial.rewards:
        return trial  # whose sample games need not be played again
    return StringRules(name, script, len(trial.players), hidden=trial.hidden, rewards=rewards)


def _count_players(rules: StringRules) -> int:
    """The length of the first list of rewards in a random game. Before the end, get_rewards may not answer."""
    rewards: list[object] = []
    for cursor in Cursor.start(rules).at_random(Random(0)):
        try:
            rewards = rules.reward_list(cursor.state)
        except Fault as fault:
            if fault.kind not in ("raises", "invalid") or cursor.over:
                raise
        if rewards:
            break
    if not 1 <= len(rewards) <= MAX_PLAYERS:
        reject(rules.guard, "get_rewards", rewards, f"a reward for each of 1 to {MAX_PLAYERS} players")
    return len(rewards)


def sampled_rewards(rules: StringRules) -> list[list[tuple[float, ...]]]:
    """For each sample game in which get_rewards always answers, what it gives in each state."""
    games = []
    for sample in facts_of(rules).samples:
        with suppress(Fault):
            games.append([rules.reward(cursor.state) for cursor in sample.cursors(rules)])
    return games


def pays_early(rules: StringRules) -> bool:
    return any(any(rewards) for game in sampled_rewards(rules) for rewards in game[:-1])


def likely_rewards(rules: StringRules) -> Rewards:
    """How to read get_rewards, with nothing to hold it against. Only what looks like step rewards is summed.

    A running total changes less than it varies. Standings among several players seldom return to zero, and whoever
    is further ahead than usual tends to stay so.
    """
    if not pays_early(rules):
        return "total"
    moves = [move for game in sampled_rewards(rules) for move in pairwise(game)]
    values = Counter(tuple(round(reward, 9) for reward in after) for _, after in moves)
    changes = Counter(tuple(round(new - old, 9) for old, new in zip(*move, strict=True)) for move in moves)
    lasting = [any(after) for before, after in moves if any(before)]
    standings = len(rules.players) > 1 and 2 * sum(lasting) >= len(lasting) and _persistence(rules) > 0.3
    return "total" if standings or _entropy(changes) < _entropy(values) else "step"


def _persistence(rules: StringRules) -> float:
    """The correlation of the first player's rewards a round apart, once each ply's mean has been taken off."""
    games, lag = [[rewards[0] for rewards in game] for game in sampled_rewards(rules)], len(rules.players)
    means = [fmean(reward for reward in ply if reward is not None) for ply in zip_longest(*games)]
    leads = [[reward - mean for reward, mean in zip(game, means, strict=False)] for game in games]
    pairs = [(early, late) for game in leads for early, late in zip(game, game[lag:], strict=False) if early]
    with suppress(ValueError, TypeError):  # nothing varies
        return correlation(*zip(*pairs, strict=True))
    return 0


def _entropy(counts: Counter[tuple[float, ...]]) -> float:
    return -sum(count * log(count / counts.total()) for count in sorted(counts.values()))


def _hides_something(rules: StringRules) -> bool:
    """Whether some players can tell two moves apart and others cannot.

    Where nobody can, the moves may simply lead to one position. Then resample_history shows what was meant.
    """
    hidden_from_all = False
    for sights in _sights_after_moves(rules):
        for first, second in combinations(sights, 2):
            alike = [one == other for one, other in zip(first, second, strict=True)]
            if any(alike) and not all(alike):
                return True
            hidden_from_all |= all(alike)
    return bool(rules.inference) and (hidden_from_all or not rules.resampler.obstacle)


def _sights_after_moves(rules: StringRules) -> Iterator[list[list[object]]]:
    """For some positions: what the players see after each of some moves, once chance has had its turns."""
    positions = (
        cursor for sample in facts_of(rules).samples for cursor in islice(sample.cursors(rules), 150)
    )
    forks = list({cursor.route: cursor for cursor in positions}.values())
    for fork in forks[: _FORKS // 2] + spread(forks[_FORKS // 2 :], _FORKS // 2):
        sights = []
        with suppress(Fault):
            for action in [] if fork.visit().over else spread(rules.legal_actions(fork.state), _SIBLINGS):
                child, last = fork.after(action), min(fork.depth + _MOST_CHANCE_MOVES, rules.trail.limit)
                while child.mover == CHANCE and child.depth < last:
                    child = child.after(rules.moves(child.state)[-1])
                if child.mover >= 0:
                    sights.append([rules.observation(child.state, player) for player in rules.players])
        yield sights
