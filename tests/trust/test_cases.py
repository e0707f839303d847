"""Model-written modules that were once proved though wrong, or failed though right."""

import pytest
from trust.faults import ACCEPTED, FAIL, PROVED, UNPROVED
from trust.samples import check

import cwm
from support import MODULES

OSHI_ZUMO = "openspiel:turn_based_simultaneous_game(game=oshi_zumo(coins=6,size=1,horizon=8))"
FLAGS = {"checks": "gate,hunt", "gate_games": 100, "hunt_games": 200, "jobs": 1}
ALL = {"checks": "gate,search,play,hunt", "simulations": 20, "search_games": 4, "play_games": 20}
CASES = [
    ("pile__global_winner.py", "pile.py", {}, FAIL),
    ("pile__shared_default.py", "pile.py", {}, FAIL),
    ("tictactoe__rare_global.py", "tictactoe", {}, FAIL),
    ("tictactoe__thin_cache.py", "tictactoe", {}, UNPROVED),
    ("count__slots.py", "count.py", {"layout": "own", "checks": "hunt", "proof_positions": 2000}, UNPROVED),
    ("tictactoe__set_order.py", "tictactoe", {"checks": "hunt"}, FAIL),
    ("hide__leak.py", "hide.py", {}, FAIL),
    ("pile__blind.py", "pile.py", {}, FAIL),
    ("high_card__even_deals.py", "high_card.py", {"layout": "own"}, FAIL),
    ("kuhn__loaded_deals.py", "openspiel:kuhn_poker", {}, FAIL),
    ("guess__swapped_odds.py", "guess.py", ALL | {"play_games": 800}, FAIL),
    ("duel__one_guess.py", "duel.py", {"proof_positions": 1000}, FAIL),
    ("../beacon__flipped.py", "beacon", ALL | {"layout": "own", "checks": "search,play"}, FAIL),
    ("pile.py", "pile.py", {}, PROVED),
    ("guess.py", "guess.py", ALL, PROVED),
    ("pile__sentinel.py", "pile.py", {}, ACCEPTED),
    ("race__standings.py", "race.py", {}, ACCEPTED),
    ("race.py", "race__standings.py", {}, ACCEPTED),
    ("pennies__echo.py", "pennies__echo.py", ALL, ACCEPTED),
    ("oshi__no_resample.py", OSHI_ZUMO, {"proof_positions": 2000}, ACCEPTED),
    ("../replies/pile__think.py", "pile.py", {}, PROVED),
    ("../replies/pile__tests.py", "pile.py", {}, PROVED),
    ("../replies/pile__glued.py", "pile.py", {}, PROVED),
]
#: The same, where the fault or the false alarm lay in the terms.
TERMS_CASES = [
    ("kuhn__low_wins.py", "kuhn.py", FAIL),
    ("kuhn__low_numbers.py", "openspiel:kuhn_poker", FAIL),
    ("ballot__set.py", "ballot.py", FAIL),
    ("drop__canonical.py", "drop.py", FAIL),
    ("high_card__one_guess.py", "high_card.py", FAIL),
    ("kuhn__movers_card.py", "kuhn.py", FAIL),
    ("reroll__digits.py", "reroll.py", PROVED),
    ("reroll.py", "reroll__score.py", ACCEPTED),
    ("reroll__rounded.py", "reroll.py", ACCEPTED),
    ("urn__repeats.py", "urn.py", ACCEPTED),
    ("kuhn__enum.py", "kuhn.py", PROVED),
    ("ring__defaultdict.py", "ring.py", ACCEPTED),
]


@pytest.mark.parametrize(("module", "game", "flags", "verdicts"), CASES, ids=[case[0] for case in CASES])
def test_the_verdict_is_right_and_agrees_with_the_play_cost(monkeypatch, module, game, flags, verdicts):
    monkeypatch.chdir(MODULES / "trust")
    report = cwm.check(module, game, **FLAGS | flags)
    assert report.verdict in verdicts, report.ground
    if report.play and report.play.low > 0:
        assert report.verdict == "fail"
        assert report.search.mu_high >= report.play.low


@pytest.mark.parametrize(("module", "game", "verdicts"), TERMS_CASES, ids=[case[0] for case in TERMS_CASES])
def test_the_verdict_does_not_bend_to_the_terms(module, game, verdicts):
    report = check(module, game)
    assert report.verdict in verdicts, report.ground
