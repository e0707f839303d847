"""How often the 95% intervals cover a known truth, by seeded simulation. It takes a few minutes."""

from types import SimpleNamespace

import numpy as np

from cwm.analysis import BettingSequence, betting_interval, betting_sequence, split_rarity, t_interval
from cwm.checks.play import is_clear
from cwm.checks.scores import Cost, Round, ScoreSheet
from cwm.contract.settings import Settings

SCORES = np.array([0, 0.25, 0.5, 0.75, 1])
CASES = {"a cost of 0.1": [0.25, 0.19, 0.37, 0.09, 0.10], "1% forced losses": [0.01, 0, 0.99, 0, 0]}
#: What the module is paid in a game, the chance of each, and the bounds of the game's payoffs.
GAMES = {
    "a cost of 0.1": ([-1, 0, 1], [0.5, 0.2, 0.3], (-1, 1)),
    "1% forced losses": ([-1, 0], [0.01, 0.99], (-1, 1)),
    "a rare jackpot": ([-100, -1, 1], [0.02, 0.48, 0.5], (-100, 100)),
}
MOST_PAIRS, MOVES = 400, 16


class Walk:
    """Beacon's shape: each move ends the game with chance ½, and the fault lies behind the last."""

    def roots(self):
        return [(0, 1.0)]

    def moves(self, node):
        return [] if node is None else [(node + 1, 0.5), (None, 0.5)]

    def after(self, node, move):
        return move

    def faulty(self, node):
        return node == MOVES

    def key(self, node):
        return node


def share_covering(intervals, truth):
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


def games_to_show_harm(scores):
    sequence = BettingSequence()
    for score in scores:
        sequence.add(score)
        if sequence.interval.high < 0.5:
            break
    return 2 * sequence.count


def run_of_play(case, dice):
    """By way of stopping, the interval that a check would report for one simulated run."""
    payoffs, chances, bounds = case
    games = dice.choice(payoffs, (MOST_PAIRS, 2), p=chances)
    survey = SimpleNamespace(duel=True, payoff_range=bounds, has_stakes=bounds != (-1, 1))
    sheets = [ScoreSheet(survey, bounds, 0.95, *tuning) for tuning in ([200], [None], [200, 0.05])]
    costs, costs_with_limit, costs_to_precision = paths = [], [], []
    for pair in games.tolist():
        for sheet, seen in zip(sheets, paths, strict=True):
            sheet.add(Round(pair, [-payoff for payoff in pair]))
            seen.append(sheet.costs)

    def until(ends, seen=costs):
        return next((now for now, has_ended in zip(seen, ends, strict=True) if has_ended), seen[-1])[-1]

    def until_clear(seen=costs, **settings):
        return until((is_clear(now, Settings(**settings), is_spent=False) for now in seen), seen)

    # A lost game takes five times as long, so when the time or the work runs out depends on the results.
    work = np.where(games < 0, 5, 1).sum(axis=1).cumsum()
    seconds = work * dice.uniform(0.9, 1.1)
    usual_pair = 2 * np.where(np.array(payoffs) < 0, 5, 1) @ chances
    is_late = seconds > 200 * usual_pair  # in about half of the runs of 200 pairs
    shares = 0.5 + games[:200].mean(axis=1) / (bounds[1] - bounds[0])
    truth = true_cost(case)
    return {
        "the answer is clear": until_clear(),
        "`--max-cost 0.05` is decided": until_clear(costs_with_limit, max_cost=0.05),
        "`--precision 0.05` is reached": until_clear(costs_to_precision, precision=0.05),
        "the work is spent": until(work > 150 * usual_pair),
        "the clock runs out": until(is_late),
        "`--play-games` or the clock, whichever is first": (
            until(is_late) if is_late[198] else Cost.of(betting_interval(shares))
        ),
        "the interval first misses the truth, the worst possible Ctrl-C": until(
            not now[-1].low <= truth <= now[-1].high for now in costs
        ),
    }


def true_cost(case):
    """As a share of the range of the payoffs."""
    payoffs, chances, (low, high) = case
    return -np.dot(payoffs, chances) / (high - low)


def coverage_by_stop(case, runs):
    dice = np.random.default_rng(1)
    found = [run_of_play(case, dice) for _ in range(runs)]
    return {stop: share_covering([run[stop] for run in found], true_cost(case)) for stop in found[0]}


def main():
    for case, chances in CASES.items():
        samples = np.random.default_rng(0).choice(SCORES, (1000, 200), p=chances)
        for method in t_interval, betting_interval, betting_sequence:
            print(f"{case}, {method.__name__}: {share_covering(map(method, samples), SCORES @ chances):.3f}")
    for name, case in GAMES.items():
        for stop, share in coverage_by_stop(case, 400).items():
            print(f"{name}, until {stop}: {share:.3f}", flush=True)
    samples = np.random.default_rng(3).choice(SCORES, (201, 2000), p=CASES["a cost of 0.1"])
    print(f"median games to show a cost of 0.1: {np.median(list(map(games_to_show_harm, samples))):.0f}")
    truth, found = 0.5**MOVES, [split_rarity(Walk(), seed=seed).rarity for seed in range(300)]
    error = np.std([interval.estimate / truth for interval in found])
    print(f"splitting: covers {share_covering(found, truth):.3f}, relative error {error:.3f}")


if __name__ == "__main__":
    main()
