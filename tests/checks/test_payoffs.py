"""A scale of payoffs needs evidence from every kind of result, and a finding never shows two equal values."""

import pytest

import cwm
from cwm.api import task_for
from cwm.compare import differences
from cwm.compare.authority import examine
from cwm.contract.settings import Settings
from cwm.contract.terms import Terms
from cwm.contract.trail import Route
from cwm.pairing.fitting import refit
from support import paired

#: Player 1 picks a number. 0 gives the rare result, and the others the usual ones.
PICK = """
def initial_state():
    return {{"board": [-1], "current_player": 1}}

def legal_actions(state):
    return list(range(3000))

def apply_action(state, action):
    return {{"board": [action], "current_player": 2}}

def is_terminal(state):
    return state["board"][0] >= 0

def returns(state):
    pick = state["board"][0]
    paid = (0, 0) if pick < 0 else {rare} if pick == 0 else {usual}
    return dict(zip((1, 2), paid))
"""
RARE = Route(0, (0,))


def files(folder, mine, true):
    for name, (usual, rare) in (("module.py", mine), ("game.py", true)):
        (folder / name).write_text(PICK.format(usual=usual, rare=rare))
    return folder / "module.py", folder / "game.py"


def pair_of(folder, mine, true):
    task = task_for(*files(folder, mine, true), Settings(layout="own"))
    return paired(task, "python")


@pytest.mark.parametrize(
    ("mine", "true", "scale"),
    [
        (((1, 0), (0, 0)), ((1, -1), (0, 0)), (1, 0)),  # the loser is unpaid
        (((0, -1), (0, 0)), ((1, -1), (0, 0)), (1, 0)),  # the winner is
        (((1, 0), (0.5, 0.5)), ((1, -1), (0, 0)), (2, -1)),
        (((10, -10), (5, 5)), ((1, -1), (0, 0)), (0.1, 0)),  # only the draw is wrong
        (((0.5, 0.5), (1, -1)), ((0, 0), (1, -1)), (1, 0)),  # so it is here, where it is the usual result
        (((0, 0), (10, -10)), ((0, 0), (1, -1)), (0.1, 0)),
        (((0, 0), (2, 0)), ((0, 0), (1, 0)), (1, 0)),  # two kinds would fit any scale
    ],
)
def test_a_rare_result_decides_the_scale(tmp_path, mine, true, scale):
    assert refitted(pair_of(tmp_path, mine, true), [RARE]) == pytest.approx(scale)


def test_one_players_unpaid_losses_are_no_scale(tmp_path):
    """They are the commoner ones here, so 1, 0 would fit more games than 1, -1 does."""
    mine, true = ((f"(1, -1) if pick % 5 < 2 else ({lost}, 1)", (1, -1)) for lost in (0, -1))
    assert pair_of(tmp_path, mine, true).scale == (1, 0)


def test_wrong_results_alone_show_no_scale(tmp_path):
    """The module can follow no sample game, and two kinds of its wrong results are both too low by 1."""
    module, game = files(tmp_path, ((-1, 1), (0, 0)), ((0, 0), (1, -1)))
    module.write_text(module.read_text().replace("range(3000)", "range(2)"))
    pair = paired(task_for(module, game, Settings(layout="own")), "python")
    assert refitted(pair, [RARE, Route(0, (1,))]) == (1, 0)


def test_an_unpaid_loser_is_the_finding_although_draws_are_rare(tmp_path):
    sides = files(tmp_path, ((1, 0), (0, 0)), ((1, -1), (0, 0)))
    report = cwm.check(*sides, layout="own", engine="python", checks="hunt", hunt_games=4, jobs=1)
    assert [(finding.expected, finding.got) for finding in report.findings] == [
        ({"1": 1, "2": -1}, {"1": 1, "2": 0})
    ]
    assert report.payoff_scale == (1, 0)


def test_a_finding_is_on_the_modules_scale(tmp_path):
    finding = examine(pair_of(tmp_path, ((100, 0), (0, 0)), ((1, -1), (0, 0))), RARE).finding
    assert finding.message == "is wrong: expected {1: 50, 2: 50}, got {1: 0, 2: 0}"
    assert finding.expected == {1: 50, 2: 50}


def test_wrong_odds_name_their_outcomes_in_order():
    message = differences.of_odds(Terms(), ["10", "9"], [0.5, 0.5], [0.25, 0.75]).message
    assert message.endswith("expected {'9': 0.75, '10': 0.25}, got {'9': 0.5, '10': 0.5}")


@pytest.mark.parametrize(
    "difference",
    [
        differences.of_odds(Terms(), [0, 1, 2], [0.33333, 0.33333, 0.33334], [1 / 3] * 3),
        differences.of_odds(Terms(), list(range(100)), [0.01] * 98 + [0.005, 0.015], [0.01] * 100),
        differences.of_observations([0] * 200 + [1], [0] * 201),
        differences.of_states({"board": ["." * 90 + "x"]}, {"board": ["." * 91]}),
    ],
)
def test_what_is_cut_or_rounded_still_shows_the_difference(difference):
    expected, got = difference.message.partition("expected ")[2].split(", got ")
    assert expected != got


def refitted(pair, routes):
    return refit(pair.source, pair.terms, routes).scale
