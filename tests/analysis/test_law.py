import numpy as np
import pytest

from cwm.analysis import (
    ImpossibleInput,
    Interval,
    clopper_pearson,
    danger,
    danger_curve,
    fit_danger,
    measured_danger,
)

GRID = np.array([5, 10, 20, 40, 80, 160])
SCORES, CHANCES = np.array([0, 0.25, 0.5, 0.75, 1]), [0.25, 0.19, 0.37, 0.09, 0.10]
COST, RARITY = 0.5 - SCORES @ CHANCES, 0.0263


def covers(interval, truth):
    return interval.low <= truth <= interval.high


def test_the_papers_curve_over_caps():
    harms = [danger(0.12, hits / 3000, 40).danger.estimate for hits in (1010, 624, 322, 168, 76, 34, 20)]
    assert [round(harm, 3) for harm in harms] == [0, 0, 0.001, 0.012, 0.043, 0.076, 0.092]


@pytest.mark.parametrize(("steps", "miss"), [(4, 0.0003985), (6, 0.61364), (8, 0.96994), (10, 0.99809)])
def test_beacon(steps, miss):
    assert 2 * danger(0.5, 4.0**-steps, 2000).danger.estimate == pytest.approx(miss, rel=1e-4)


def test_the_limits_pair_up_and_the_required_n_is_the_least():
    cost, rarity = Interval(0.1, 0.05, 0.2), Interval(0.02, 0.01, 0.03)
    found = danger(cost, rarity, 40)
    assert (found.danger.low, found.danger.high) == pytest.approx((0.05 * 0.97**40, 0.2 * 0.99**40))
    before, after = danger_curve(cost, rarity, [found.required_n - 1, found.required_n])
    assert before.high > 0.01 >= after.high


def test_edges():
    assert danger(0.1, clopper_pearson(0, 3000), 40).required_n is None
    harmless = danger(Interval(-0.02, -0.05, 0.005), 0.1, 0)
    assert (harmless.danger, harmless.required_n) == (Interval(0, 0, 0.005), 0)
    assert danger_curve(0.5, 1, [0, 1]) == [Interval(0.5, 0.5, 0.5), Interval(0, 0, 0)]
    assert danger(0.005, 0, 40).required_n == 0
    assert danger(0.5, 1, 0).required_n == 1
    assert danger(0.5, 1e-20, 10**20).danger.estimate == pytest.approx(0.5 / np.e)


def test_measured_danger_covers():
    dice = np.random.default_rng(0)
    found = [
        measured_danger(dice.choice(SCORES, 200, p=CHANCES), dice.binomial(3000, RARITY), 3000, 40)
        for _ in range(200)
    ]
    assert np.mean([covers(each.danger, COST * (1 - RARITY) ** 40) for each in found]) >= 0.95
    assert np.mean([covers(each.rarity, RARITY) for each in found]) >= 0.95


def test_the_fit_covers_and_seldom_rejects_a_true_law():
    passes = np.random.default_rng(1).binomial(30, (1 - RARITY) ** GRID, (200, len(GRID)))
    fits = [fit_danger(GRID, row, 30, resamples=99) for row in passes]
    assert 0.92 <= np.mean([covers(fit.rarity, RARITY) for fit in fits]) <= 0.99
    assert 0.01 <= np.mean([fit.p_value <= 0.05 for fit in fits]) <= 0.09


def test_the_fit_rejects_a_fault_that_only_some_modules_have():
    passes = np.round(60 * (0.4 + 0.6 * 0.9**GRID))
    assert fit_danger(GRID, passes, 60).p_value < 0.01


def test_a_perfect_fit_with_scores():
    fit = fit_danger([1, 2, 3], [400, 200, 200], [800, 800, 1600], scores=[0.25] * 300)
    assert (fit.rarity.estimate, fit.deviance, fit.p_value) == pytest.approx((0.5, 0, 1), abs=1e-9)
    assert fit.play_cost.estimate == 0.25
    assert [harm.estimate for harm in fit.danger] == pytest.approx([1 / 8, 1 / 16, 1 / 32])


def test_fits_at_the_edges_are_exact():
    clean, caught = fit_danger([10, 20], [5, 5], 5).rarity, fit_danger([1], [0], 5).rarity
    assert (clean.estimate, clean.low, clean.high) == (0, 0, pytest.approx(clopper_pearson(0, 150).high))
    assert (caught.estimate, caught.low, caught.high) == (1, pytest.approx(clopper_pearson(5, 5).low), 1)
    assert fit_danger([100, 1000], [0, 0], 5).rarity.estimate == 1


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (danger, (0.1, 1.5, 40), "rarity must be from 0 to 1"),
        (danger, (float("nan"), 0.1, 40), "finite"),
        (danger, (Interval(0.1, 0.2, 0.3), 0.1, 40), "low <= estimate"),
        (danger, (0.1, 0.1, -1), "games"),
        (danger, (0.1, 0.1, 1, 0), "target"),
        (fit_danger, ([1, 2], [1], 5), "equally long"),
        (fit_danger, ([1, 2], [1, 6], 5), "more passes"),
        (fit_danger, ([1, 2], [1, 0.5], 5), "whole"),
    ],
)
def test_impossible_input(function, arguments, complaint):
    with pytest.raises(ImpossibleInput, match=complaint):
        function(*arguments)
