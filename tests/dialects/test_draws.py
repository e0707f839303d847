"""A module's own random draws are moves of chance, with exact odds."""

import random
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest

import cwm
from cwm.contract.rules import CHANCE
from cwm.planners import MCTS
from cwm.reports.regression import pytest_source
from support import MODULES

WILD = MODULES / "wild"
ALL = "gate,search,play,hunt"
ONE_DRAW = """
import random
import numpy as np
from random import choice as pick

RNG, GENERATOR = random.Random(1), np.random.default_rng(1)

def shuffled(items, shuffle):
    shuffle(items)
    return items

def get_initial_state(): return {{"drawn": str({draw})}}
def apply_action(state, action): return state
def get_current_player(state): return -4
def get_player_name(player): return ""
def get_legal_actions(state): return []
def get_rewards(state): return [0.0]
def get_observations(state): return [None]
"""


def odds_of_ends(rules):
    odds, waiting = defaultdict(float), [(rules.initial_state(), 1.0)]
    for state, chance in waiting:
        if rules.current_player(state) == CHANCE:
            outcomes = zip(rules.legal_actions(state), rules.chance_weights(state), strict=True)
            waiting += [(rules.apply_action(state, action), chance * weight) for action, weight in outcomes]
        else:
            odds[state["drawn"]] += chance
    return {drawn: str(Fraction(chance).limit_denominator(1000)) for drawn, chance in odds.items()}


@pytest.mark.parametrize(
    ("draw", "odds"),
    [
        ("random.randint(1, 2) + random.randrange(2)", {"1": "1/4", "2": "1/2", "3": "1/4"}),
        ("pick('aab')", {"a": "2/3", "b": "1/3"}),
        ("RNG.choices('ab', [1, 3])[0]", {"a": "1/4", "b": "3/4"}),
        ("random.Random().choices('ab', cum_weights=[1, 3])[0]", {"a": "1/3", "b": "2/3"}),
        ("sum(random.sample([1, 1, 2], 2))", {"2": "1/3", "3": "2/3"}),
        ("shuffled([1, 1, 2], random.shuffle)", {"[1, 1, 2]": "1/3", "[1, 2, 1]": "1/3", "[2, 1, 1]": "1/3"}),
        ("random.random() < 0.3", {"True": "3/10", "False": "7/10"}),
        ("0.2 < random.random() <= 0.3", {"True": "1/10", "False": "9/10"}),
        ("int(random.random() * 3)", {"0": "1/3", "1": "1/3", "2": "1/3"}),
        ("round(random.uniform(0, 2))", {"0": "1/4", "1": "1/2", "2": "1/4"}),
        ("1 - random.random() > 0.25", {"True": "3/4", "False": "1/4"}),
        ("np.argmax(np.cumsum([0.5, 0, 0.5]) > GENERATOR.random())", {"0": "1/2", "2": "1/2"}),
        ("np.random.choice(['a', 'b'], p=[0.1, 0.9])", {"a": "1/10", "b": "9/10"}),
        ("np.random.randint(1, 3, size=2).sum()", {"2": "1/4", "3": "1/2", "4": "1/4"}),
        ("np.random.default_rng().integers(1, endpoint=True)", {"0": "1/2", "1": "1/2"}),
        ("GENERATOR.choice(3, 2, replace=False, p=[0.5, 0.5, 0]).sum()", {"1": "1"}),
        ("np.random.RandomState().binomial(2, 0.5)", {"0": "1/4", "1": "1/2", "2": "1/4"}),
        ("shuffled(np.arange(2), np.random.shuffle)", {"[0 1]": "1/2", "[1 0]": "1/2"}),
        ("GENERATOR.permutation(2)", {"[0 1]": "1/2", "[1 0]": "1/2"}),
        ("np.random.default_rng(5).integers(100)", {str(np.random.default_rng(5).integers(100)): "1"}),
        ("random.Random(5).randrange(100)", {str(random.Random(5).randrange(100)): "1"}),
    ],
)
def test_a_draw_has_its_exact_odds(tmp_path, draw, odds):
    (path := tmp_path / "rules.py").write_text(ONE_DRAW.format(draw=draw))
    assert odds_of_ends(cwm.load(path, engine="python")) == odds


def test_the_users_own_generators_are_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist(), dict(vars(random))
    rules = cwm.load(WILD / "ladder__no_six.py")
    assert MCTS(simulations=50).choose(rules, rules.initial_state()) in ("walk", "roll")
    assert (random.getstate(), np.random.get_state()[1].tolist(), vars(random)) == before


def test_a_draw_that_cannot_be_listed_is_sampled_and_rules_out_a_proof(check, edited):
    module = edited("wild/ladder__no_six.py", "random.randrange(1, 6)", "2 + (random.gauss(0, 1) > 0)")
    report = check(module, module)
    assert report.verdict == "pass"
    assert "cannot be listed (line 31)" in report.not_checked["odds"]


@pytest.mark.parametrize(
    "die",
    [
        "random.randint(1, 6)",
        "random.randrange(6) + 1",
        "int(random.random() * 6) + 1",
        "random.randint(0, 1) * 3 + random.randint(1, 3)",
        "6 - random.randrange(6)",
    ],
)
def test_a_fair_die_is_never_failed_however_it_is_drawn(check, edited, die):
    module = edited("wild/ladder__no_six.py", "random.randrange(1, 6)", die)
    assert check(module, WILD / "ladder.py", effort=0.1).verdict == "pass"


@pytest.mark.parametrize(
    ("module", "game", "lines"),
    [
        ("kuhn__any_index.py", "openspiel:kuhn_poker", {12, 13}),
        ("ladder__no_six.py", WILD / "ladder.py", {31}),
        ("frozen_lake__firm_ice.py", "gymnasium:FrozenLake-v1", {27}),
        ("shed__lost_card.py", WILD / "shed.py", {40, 41, 42}),
    ],
)
def test_wrong_odds_are_a_finding_with_the_line(check, module, game, lines):
    finding, *_ = check(WILD / module, game, gate_games=30, effort=0.1).findings
    assert finding.kind == "mismatch"
    assert lines & set(finding.lines[:3])


def test_dice_that_are_numbered_otherwise_stay_native(check, edited):
    module = edited("wild/ladder__no_six.py", "random.randrange(1, 6)", "random.randrange(6) + 1")
    report = check(module, WILD / "ladder.py", engine="auto", effort=0.1)
    assert (report.verdict, report.engine.module) == ("pass", "native")
    assert "in the order of the values drawn" in " ".join(str(report).split())


def test_a_small_game_that_shuffles_is_proved(check):
    assert check(WILD / "kuhn__shuffled.py", "openspiel:kuhn_poker", checks=ALL).verdict == "proved"


def test_a_game_whose_lowest_card_wins_is_not_proved(check, edited):
    module = edited("wild/kuhn__shuffled.py", '[0] > state["hands"][1]', '[0] < state["hands"][1]')
    assert check(module, "openspiel:kuhn_poker", checks="hunt").verdict != "proved"


DEALS_OTHERWISE = ("self.stock.pop() for _", "self.stock.pop(0) for _")


def test_draws_that_cannot_be_matched_are_compared_by_the_odds_of_whole_games(check, edited):
    report = check(edited("wild/shed.py", *DEALS_OTHERWISE), WILD / "shed.py", checks=ALL, effort=0.1)
    assert (report.verdict, report.odds.differ, report.gate, report.play) == ("pass", False, None, None)
    assert report.odds.sampled_games > 0
    assert "rare fault" in report.not_checked["coverage"]
    assert "Whole games show no difference" in report.to_html()


def test_a_fault_shows_although_draws_are_made_in_another_order(check, edited):
    module = edited("wild/shed.py", *DEALS_OTHERWISE, "card // RANKS == suit or ", "")
    assert check(module, WILD / "shed.py", effort=0.1).verdict == "fail"


def test_an_emitted_test_fails_until_the_die_is_mended(check, edited, tmp_path):
    module = edited("wild/ladder__no_six.py")
    report = check(module, WILD / "ladder.py", effort=0.1)
    (file := tmp_path / "test_rules.py").write_text(pytest_source([report], file))
    names = {"__file__": str(file)}
    exec(file.read_text(), names)
    test = next(value for name, value in names.items() if name.startswith("test_"))
    with pytest.raises(AssertionError):
        test()
    module.write_text(module.read_text().replace("randrange(1, 6)", "randrange(1, 7)"))
    test()


def dealt(rules, outcomes):
    state = rules.initial_state()
    for outcome in outcomes:
        state = rules.apply_action(state, str(outcome))
    return state


def test_guesses_in_a_small_game_go_by_what_the_player_has_seen_alone():
    rules = cwm.load(WILD / "kuhn__shuffled.py", engine="python")
    first, second = (list(rules.resample(dealt(rules, deal), range(200))) for deal in ((1, 0, 2), (1, 2, 0)))
    assert first == second
    assert Counter(map(tuple, first)).keys() == {("1", "0", "2"), ("1", "2", "0")}


def test_guesses_in_a_pack_keep_the_cards_that_were_seen_and_no_others():
    rules = cwm.load(WILD / "shed.py", engine="python", rewards="total")
    state = dealt(rules, range(10))
    guesses = [dealt(rules, next(rules.resample(state, [seed]))) for seed in range(60)]
    assert all(rules.observation(guess, 0) == rules.observation(state, 0) for guess in guesses)
    held = Counter(card for guess in guesses for card in guess["env"].hands[1])
    assert held.keys() == {0, 1, 2, 4, 5, 6}
    assert all(18 <= count <= 42 for count in held.values())
