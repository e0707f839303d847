from collections import Counter

import numpy as np
import pytest
from scipy import stats

from cwm import analysis
from cwm.analysis import (
    BettingSequence,
    accuracy_interval,
    betting_interval,
    betting_sequence,
    clopper_pearson,
    t_interval,
    wilson,
)
from cwm.contract.errors import CwmError

SCORES = np.array([0, 0.25, 0.5, 0.75, 1])
HARMFUL = np.array([0.25, 0.19, 0.37, 0.09, 0.10])
RARE_LOSSES = np.array([0.01, 0, 0.99, 0, 0])


def limits(interval):
    return interval.low, interval.high


def share_covering(intervals, truth):
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (1, 1), (0, 40), (76, 3000), (40, 40)])
@pytest.mark.parametrize("confidence", [0.95, 0.8])
def test_proportions_agree_with_scipy(hits, trials, confidence):
    test = stats.binomtest(hits, trials)
    for ours, method in (clopper_pearson, "exact"), (wilson, "wilson"):
        assert limits(ours(hits, trials, confidence)) == pytest.approx(test.proportion_ci(confidence, method))


@pytest.mark.parametrize("truth", [0.001, 0.0263, 0.5])
def test_clopper_pearson_covers(truth):
    hits = np.random.default_rng(0).binomial(300, truth, 2000)
    assert share_covering([clopper_pearson(count, 300) for count in hits], truth) >= 0.945


def test_wilson_takes_half_hits():
    assert limits(wilson(969.5, 2400)) == pytest.approx((0.384, 0.424), abs=6e-4)


def test_t_interval():
    values = [0.4, 0.43, 0.38, 0.41, 0.5]
    assert limits(t_interval(values)) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert limits(t_interval([0.5] * 9)) == (0.5, 0.5)
    assert limits(t_interval([0.5])) == (-np.inf, np.inf)


@pytest.mark.parametrize("chances", [HARMFUL, RARE_LOSSES])
def test_the_betting_interval_covers(chances):
    samples = np.random.default_rng(1).choice(SCORES, (400, 200), p=chances)
    assert share_covering(map(betting_interval, samples), SCORES @ chances) >= 0.95


def test_the_t_interval_does_not_cover_rare_losses():
    samples = np.random.default_rng(1).choice(SCORES, (400, 200), p=RARE_LOSSES)
    assert share_covering(map(t_interval, samples), SCORES @ RARE_LOSSES) < 0.9


@pytest.mark.parametrize("chances", [HARMFUL, RARE_LOSSES])
def test_the_sequence_covers_at_every_count_at_once(chances):
    samples = np.random.default_rng(2).choice(SCORES, (80, 120), p=chances)
    always = [share_covering(running(sample), SCORES @ chances) == 1 for sample in samples]
    assert np.mean(always) >= 0.95


def running(values):
    sequence = BettingSequence()
    for value in values:
        sequence.add(value)
        yield sequence.interval


def games_until(values, clear):
    return next(2 * pairs for pairs, interval in enumerate(running(values), 1) if clear(interval))


def test_widths_where_all_200_pairs_are_level():
    assert limits(betting_interval([0.5] * 200)) == pytest.approx((0.4895, 0.5105), abs=1e-4)
    assert limits(betting_sequence([0.5] * 200)) == pytest.approx((0.486, 0.514), abs=5e-4)


def test_stopping_times():
    assert 530 <= games_until([0.5] * 400, lambda score: score.low >= 0.49) <= 570
    samples = np.random.default_rng(3).choice(SCORES, (41, 2000), p=HARMFUL)
    assert (
        100 <= np.median([games_until(sample, lambda score: score.high < 0.5) for sample in samples]) <= 260
    )


@pytest.mark.parametrize("method", [betting_interval, betting_sequence])
class TestBetting:
    def test_one_value_tells_next_to_nothing(self, method):
        interval = method([0.5])
        assert interval.low < 0.02 and interval.high > 0.98

    def test_all_losses_and_all_wins(self, method):
        losses, wins = method([0] * 100), method([1] * 100)
        assert losses.low == losses.estimate == 0 and wins.high == wins.estimate == 1
        assert clopper_pearson(0, 100).high < losses.high < 0.07
        assert wins.low == pytest.approx(1 - losses.high)

    def test_even_sorted_values_give_limits_around_the_estimate(self, method):
        interval = method([0.5] * 150 + [0] * 50)
        assert interval.low <= interval.estimate == 0.375 < interval.high

    def test_more_confidence_is_wider(self, method):
        values = np.random.default_rng(4).random(50)
        assert method(values, 0.99).low < method(values, 0.9).low


@pytest.mark.parametrize("wrong", [0, 1, 17, 40])
def test_accuracy_of_games_that_are_all_right_or_all_wrong(wrong):
    interval = accuracy_interval({(30, 0): 40 - wrong, (30, 30): wrong, (0, 0): 5})
    assert limits(interval) == pytest.approx(limits(clopper_pearson(40 - wrong, 40)))


def test_one_wrong_position_never_raises_the_lower_limit():
    clean, flawed = accuracy_interval({(20, 0): 2000}), accuracy_interval({(20, 0): 1999, (20, 1): 1})
    assert flawed.estimate == 39999 / 40000
    assert flawed.low < clean.low < clean.high == 1


@pytest.mark.parametrize(
    ("faulty", "wrong_share", "stretch"),
    [(0.02, 1, 1), (0.02, 0.1, 1), (0.05, 0.8, 4), (0.6, 0.3, 2), (1, 0.5, 1)],
)
def test_accuracy_covers_when_errors_come_in_clusters(faulty, wrong_share, stretch):
    dice, intervals = np.random.default_rng(5), []
    for _ in range(300):
        bad = dice.random(100) < faulty
        lengths = dice.integers(5, 40, 100) * np.where(bad, stretch, 1)
        wrong = dice.binomial(lengths, wrong_share * bad)
        intervals.append(accuracy_interval(Counter(zip(lengths.tolist(), wrong.tolist(), strict=True))))
    truth = 1 - faulty * stretch * wrong_share / (faulty * stretch + 1 - faulty)
    assert share_covering(intervals, truth) >= 0.94


def test_bounds():
    assert (1 - analysis.gate_bound(2000)) ** 2000 == pytest.approx(0.05)
    assert f"{analysis.error_mass(80):.5g}" == "0.037447"
    assert f"{analysis.any_strategy_bound(80, 2, 3):.5g}" == "0.29957"
    assert f"{analysis.error_mass(8000):.4e}" == "3.7447e-04"
    assert f"{analysis.error_mass(8000, share=0.5):.4e}" == "7.4893e-04"
    assert analysis.any_strategy_bound(80, 50, 1000) == np.inf
    assert analysis.seen_games_bound(1000, bits=99) == pytest.approx((100 * np.log(2) + np.log(20)) / 1000)


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (clopper_pearson, (5, 4), "hits must be from 0 to 4"),
        (clopper_pearson, (1.5, 4), "whole number"),
        (wilson, (0, 0), "trials must be at least 1"),
        (wilson, ("1", 2), "finite number"),
        (wilson, (1, 2, 95), "confidence"),
        (t_interval, ([],), "one or more"),
        (t_interval, ([1, np.nan],), "finite"),
        (t_interval, (["a"],), "numbers"),
        (betting_interval, ([0.5, -1],), "from 0 to 1"),
        (betting_sequence, ([[0.5]],), "flat"),
        (BettingSequence().add, (2,), "from 0 to 1"),
        (lambda: BettingSequence().interval, (), "first value"),
        (accuracy_interval, ({},), "no position"),
        (accuracy_interval, ({(2, 3): 1},), "positions wrong"),
        (analysis.gate_bound, (0,), "games"),
        (analysis.error_mass, (10, 0), "share"),
    ],
)
def test_impossible_input(function, arguments, complaint):
    with pytest.raises(CwmError, match=complaint) as caught:
        function(*arguments)
    assert isinstance(caught.value, ValueError)


def test_a_sequence_that_is_tuned_to_a_precision_gets_there_in_fewer_games():
    def count(**tuning):
        sequence = BettingSequence(**tuning)
        for score in np.random.default_rng(0).choice([0, 0.5, 1], 5000, p=[0.3, 0.6, 0.1]):
            sequence.add(score)
            if sequence.interval.high - sequence.interval.low <= 0.05:
                return sequence.count
        return np.inf

    assert count(precision=0.025) < 0.8 * count(horizon=800)
