"""A fault never passes as a convention, and a convention is never taken for a fault."""

import pytest
from trust.samples import check, slipped

from cwm.reports.text import render
from support import variant

#: Kuhn poker with the built-in game's numbers for its actions.
NUMBERED = """
_legal = get_legal_actions
_apply = apply_action
_resample = resample_history
NUMBERS = {"Pass": "0", "Bet": "1"}

def get_legal_actions(state):
    return [NUMBERS.get(action, action) for action in _legal(state)]

def apply_action(state, action):
    return _apply(state, {"0": "Pass", "1": "Bet"}.get(action, action))

def resample_history(history, player):
    return [NUMBERS.get(action, action) for action in _resample(history, player)]
"""
DEALT_AT_ONCE = (
    (
        'f"deal {card}" for card in CARDS if card not in state["cards"]',
        "a + b for a in CARDS for b in CARDS if a != b",
    ),
    ('state["cards"] + [action[-1]]', "list(action)"),
    ('[f"deal {card}" for card in cards]', '["".join(cards)]'),
)
A_STEP_LATE = (
    '"reward": reward}',
    '"reward": state.get("due", 0) + reward * (steps == LENGTH), "due": reward}',
)


def outcome(report):
    return report.verdict, list(report.not_checked)


def test_cards_that_both_sides_name_are_not_swapped(tmp_path):
    spelled_out = ('"J", "Q", "K"', '"Jack", "Queen", "King"'), ("action[-1]", "action[5:]")
    report = check(slipped(tmp_path, "kuhn__low_wins.py", *spelled_out), "kuhn.py")
    assert (report.verdict, report.terms.sources["outcomes"]) == ("fail", "names")


def test_an_edit_is_tried_on_the_terms_of_the_unedited_module():
    """With line 37 turned round as well, the lowest card would win, and that fits if the cards are swapped."""
    [finding] = check("kuhn__called.py", "kuhn.py").findings
    assert finding.edit.line == 39


def test_cards_in_one_word_go_by_their_ranks(tmp_path):
    right = slipped(tmp_path, "kuhn.py", *DEALT_AT_ONCE, more=NUMBERED)
    assert outcome(check(right, "kuhn")) == ("proved", [])
    as_text = slipped(tmp_path, "kuhn.py", *DEALT_AT_ONCE, ('"Q", "K"', '"K", "Q"'), more=NUMBERED)
    assert outcome(check(as_text, "kuhn")) == ("pass", ["deals"])


@pytest.mark.parametrize("deck", [["-2", "-1", "0"], ["S-J", "H-Q", "D-K"], ["h", "d", "c"]], ids=str)
def test_cards_that_are_compared_as_text_are_never_proved(tmp_path, deck):
    module = variant(tmp_path, "small/kuhn__strings.py", ('["0", "1", "2"]', str(deck)))
    assert outcome(check(module, "kuhn", engine="python")) == ("pass", ["deals"])


def test_deals_that_fit_in_alphabetical_order_prove_nothing_until_that_is_stated(tmp_path):
    words = ('"J", "Q", "K"', '"high", "low", "mid"'), ("action[-1]", "action[5:]")
    module = slipped(tmp_path, "kuhn.py", *words, more=NUMBERED)
    assert outcome(report := check(module, "kuhn")) == ("pass", ["deals"])
    assert "(--deals in-order)" in render(report).plain
    assert outcome(check(module, "kuhn", deals="in-order")) == ("proved", [])


def test_nor_do_outcomes_in_mid_game(tmp_path):
    words = (
        ('[f"face {face}" for face in range(1, 7)]', "FACES"),
        ("int(action[-1])", "sorted(FACES).index(action) + 1"),
    )
    module = slipped(tmp_path, "reroll.py", *words, more='FACES = "one two three four five six".split()')
    assert outcome(report := check(module, "reroll.py")) == ("pass", ["deals"])
    assert "--actions" in report.not_checked["deals"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, ("pass", ["rewards"])),
        ({"rewards": "step"}, ("proved", [])),
        ({"game_rewards": "step"}, ("proved", [])),
    ],
    ids=["unstated", "rewards", "game_rewards"],
)
def test_a_reward_that_comes_a_step_late_is_right_once_steps_add_up(tmp_path, flags, expected):
    assert outcome(check(slipped(tmp_path, "maze.py", A_STEP_LATE), "maze.py", **flags)) == expected


def test_a_rare_wrong_reward_is_not_absorbed_by_reading_rewards_as_totals():
    assert check("maze__chest.py", "maze.py").verdict != "proved"
    assert check("maze__chest.py", "maze.py", rewards="step").verdict == "fail"


@pytest.mark.parametrize("engine", ["native", "python"])
def test_nor_is_one_that_is_paid_while_chance_is_to_move(tmp_path, engine):
    toll = ('phase="throw")', 'phase="throw", toll=-1.0)'), ("else 0.0]", 'else state.get("toll", 0.0)]')
    game = slipped(tmp_path, "reroll.py", *toll)
    assert outcome(check("reroll.py", game, engine=engine)) == ("pass", ["rewards"])


def test_a_module_that_adds_up_standings_does_not_make_them_steps(tmp_path):
    adding = (
        ('"throws": 0,', '"throws": 0, "sum": 0,'),
        ('"throws": throws,', '"throws": throws, "sum": state["sum"] + int(action[-1]),'),
        ('phase="over")', 'phase="over", sum=state["sum"] + state["face"])'),
        ('float(state["face"]) if', 'float(state["sum"]) if'),
    )
    module = slipped(tmp_path, "reroll.py", *adding)
    assert outcome(check(module, "reroll__score.py")) == ("pass", ["rewards"])
    assert check(module, "reroll__score.py", game_rewards="total").verdict == "fail"


def test_a_reading_that_only_the_proof_shows_to_matter_is_printed(tmp_path):
    report = check(
        "maze.py", slipped(tmp_path, "maze.py", ("(x, y) == CHEST", "(x, y, steps) == (*CHEST, LENGTH)"))
    )
    assert report.verdict == "proved" and "(--rewards total)" in render(report).plain


def test_rounded_odds_are_no_proof_that_play_costs_nothing(tmp_path):
    odds = (
        "def get_chance_outcomes(state):\n    return zip(get_legal_actions(state), [0.16] * 2 + [0.17] * 4)"
    )
    report = check(
        slipped(tmp_path, "reroll.py", more=odds), "reroll.py", checks="hunt,search,play", effort=0.05
    )
    assert outcome(report) == ("pass", ["odds"])
    assert report.search.games and report.play.games


@pytest.mark.parametrize(("first", "verdict"), [([0.33, 0.33, 0.34], "pass"), ([0.32, 0.33, 0.35], "fail")])
def test_odds_may_be_rounded_where_chance_deals(tmp_path, first, verdict):
    odds = f"""
def get_chance_outcomes(state):
    return zip(get_legal_actions(state), [0.5, 0.5] if state["cards"] else {first})
"""
    assert check(slipped(tmp_path, "kuhn.py", more=NUMBERED + odds), "kuhn").verdict == verdict


def test_two_enums_may_share_their_names(tmp_path):
    kinds = """
import enum
First, Later = (enum.Enum(name, {"KEEP": "keep", "AGAIN": "again"}) for name in ("First", "Later"))

def choices(state):
    return First if state["throws"] == 1 else Later
"""
    edits = ('["keep", "again"]', "list(choices(state))"), ('== "keep"', "is choices(state).KEEP")
    assert check(slipped(tmp_path, "reroll.py", *edits, more=kinds), "reroll.py").verdict == "proved"
