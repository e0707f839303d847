import pytest
from interval_coverage import GAMES, coverage_by_stop


@pytest.mark.parametrize("case", GAMES.values(), ids=GAMES)
def test_an_interval_holds_the_true_cost_however_play_stops(case):
    """At exactly 95%, fewer than 16 of 20 would come about once in 400."""
    assert min(coverage_by_stop(case, 20).values()) >= 16 / 20
