"""How often the 95% intervals cover a known truth, by seeded simulation. It takes a few minutes."""

import numpy as np

from cwm.analysis import BettingSequence, betting_interval, betting_sequence, split_rarity, t_interval

SCORES = np.array([0, 0.25, 0.5, 0.75, 1])
CASES = {"a cost of 0.1": [0.25, 0.19, 0.37, 0.09, 0.10], "1% forced losses": [0.01, 0, 0.99, 0, 0]}
MOVES = 16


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


def stopped(scores, has_ended, horizon=None):
    """The sequence's interval at the first point where a rule says stop."""
    sequence = BettingSequence(horizon=horizon)
    for score in scores:
        sequence.add(score)
        if has_ended(sequence.interval, scores[: sequence.count]):
            break
    return sequence.interval


#: Each way in which play stops, with its horizon. The meter is made to depend on the results, as it may.
STOPS = {
    "the answer is clear": (lambda found, _: found.high < 0.5 or found.low > 0.49, 200),
    "the work is spent": (lambda _, scores: (1 + 4 * (scores < 0.5)).sum() > 400, 200),
    "--max-cost 0.05": (lambda found, _: found.high < 0.45 or found.low > 0.45, None),
    "--precision 0.05": (lambda found, _: found.high - found.low <= 0.1, 200),
}


def main():
    for case, chances in CASES.items():
        samples = np.random.default_rng(0).choice(SCORES, (1000, 200), p=chances)
        for method in t_interval, betting_interval, betting_sequence:
            print(f"{case}, {method.__name__}: {share_covering(map(method, samples), SCORES @ chances):.3f}")
        samples, truth = np.random.default_rng(1).choice(SCORES, (400, 600), p=chances), SCORES @ chances
        worst = {"it is wrong": (lambda found, _, truth=truth: not found.low <= truth <= found.high, 200)}
        for name, rule in (STOPS | worst).items():
            print(
                f"{case}, until {name}: {share_covering([stopped(row, *rule) for row in samples], truth):.3f}"
            )
    samples = np.random.default_rng(3).choice(SCORES, (201, 2000), p=CASES["a cost of 0.1"])
    print(f"median games to show a cost of 0.1: {np.median(list(map(games_to_show_harm, samples))):.0f}")
    truth, found = 0.5**MOVES, [split_rarity(Walk(), seed=seed).rarity for seed in range(300)]
    error = np.std([interval.estimate / truth for interval in found])
    print(f"splitting: covers {share_covering(found, truth):.3f}, relative error {error:.3f}")


if __name__ == "__main__":
    main()
