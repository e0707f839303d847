"""Hidden information in another layout: deals, what players know, and what they infer."""

import pytest

from cwm.contract.errors import CwmError
from support import MODULES

ALL = "gate,search,play,hunt"
KUHN, POKER = "strings/kuhn_poker.py", "openspiel:kuhn_poker"
LEDUC, LEDUC_POKER = "strings/leduc_poker.py", "openspiel:leduc_poker"
RESAMPLE = "def resample_history(history, player):\n    "

#: Kuhn poker, where card 0 is the king, around a board module in the built-in layout.
KING_FIRST = """
_returns = returns

def returns(state):
    board = state["board"]
    return _returns({**state, "board": [2 - card for card in board[:3]] + board[3:]})
"""


def findings(report):
    return {finding.function: finding.message for finding in report.findings}


@pytest.mark.parametrize(
    ("module", "game"), [("kuhn", POKER), (POKER, "kuhn"), (MODULES / "kuhn__match.py", POKER)], ids=str
)
def test_deals_are_matched_with_opening_chance_moves(check, module, game):
    report = check(module, game, checks=ALL)
    assert (report.verdict, report.not_run) == ("proved", {})
    assert report.search.on_module.checked > 0


def test_deals_are_matched_by_behaviour_and_not_by_how_they_are_written(check, edited):
    module = edited("kuhn__match.py", more=KING_FIRST)
    for game, flags in (("kuhn", {"checks": ALL, "layout": "own"}), (POKER, {"checks": "hunt"})):
        fitted = check(module, game, **flags)
        assert (fitted.verdict, list(fitted.not_checked), fitted.terms.deals) == (
            "pass",
            ["deals"],
            (5, 4, 3, 2, 1, 0),
        )
        assert check(module, game, deals="5,4,3,2,1,0", **flags).verdict == "proved"
        assert check(module, game, deals="in-order", **flags).verdict == "fail"


def test_chance_moves_under_other_names_are_matched_as_deals(check, edited):
    assert check(edited(KUHN, "Deal:", "card "), POKER, checks=ALL).verdict == "proved"


def test_wrong_payoffs_are_not_blamed_on_the_observations(check):
    report = check(MODULES / "extra/kuhn__jack_beats_king.py", POKER, checks="hunt")
    assert findings(report).keys() == {"returns"}
    assert all(finding.expected.keys() == finding.got.keys() for finding in report.findings)


def test_a_fault_that_only_pairing_the_deals_met_still_fails(check):
    report = check(MODULES / "extra/kuhn__jack_beats_king.py", POKER, gate_games=1, proof_positions=1)
    assert report.gate.wrong == 0
    assert "however the deals are paired" in findings(report)["initial_states"]


def test_a_missing_deal_fails_and_a_needless_one_is_refused(check, edited):
    fewer = edited("kuhn__match.py", more="_deals = initial_states\ninitial_states = lambda: _deals()[:5]")
    assert "5 deals where the game has 6" in findings(check(fewer, POKER))["initial_states"]
    twice = "[{**deal, 'coin': side} for deal in _deals() for side in (0, 1)]"
    more = edited("kuhn__match.py", more=f"_deals = initial_states\ninitial_states = lambda: {twice}")
    with pytest.raises(CwmError, match="one has 12 and the other 6"):
        check(more, POKER)


@pytest.mark.parametrize(("module", "game"), [("leduc", LEDUC_POKER), (MODULES / LEDUC, "leduc")], ids=str)
def test_chance_in_mid_game_cannot_be_matched_with_a_board(check, module, game):
    with pytest.raises(CwmError, match="chance moves in mid-game"):
        check(module, game)


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ('"all": state["cards"], "card": cards[player],', "shows player 0 what the game hides"),
        ('"card": min(cards[player], 1),', "hides from player 0 what the game shows"),
    ],
)
def test_observations_must_tell_apart_what_the_games_do(check, edited, new, words):
    report = check(edited(KUHN, '"card": cards[player],', new), POKER, checks="hunt")
    assert words in findings(report)["get_observations"]


def test_sampling_finds_a_leak_but_proves_nothing(check, edited):
    sound = check(MODULES / LEDUC, LEDUC_POKER, checks=ALL, proof_positions=400)
    assert (sound.verdict, sound.not_run) == ("pass", {})
    late = '"own": cards[p : p + 1], "hint": len(cards) == 3 and cards[1 - p] > 3,'
    leaky = check(edited(LEDUC, '"own": cards[p : p + 1],', late), LEDUC_POKER, gate_games=40)
    assert "what the game hides" in findings(leaky)["get_observations"]


def test_agreeing_states_are_no_proof_while_histories_are_left(check, edited):
    walk = edited("strings/cliff_walking.py", more=RESAMPLE + "return [move for _, move in history if move]")
    reports = [
        check(walk, walk, checks="hunt", rewards="step", proof_positions=positions)
        for positions in (300, 3000)
    ]
    assert [(report.hunt.exhaustive, report.verdict) for report in reports] == [
        (True, "pass"),
        (True, "proved"),
    ]


@pytest.mark.parametrize(
    ("edits", "body", "words"),
    [
        ((), "return []", "placeholder"),
        ((), "pass", "placeholder"),
        ((), "raise NotImplementedError", "raises NotImplementedError"),
        ((), "return ['Deal:1', 'Deal:1']", "not legal: action 2"),
        ((), "return ['Deal:0', 'Deal:1'] + history[-1][0]['bets']", "does not explain the observations"),
        (("obs_action_history[-1]", "obs_action_history.pop()"), None, "changes its argument"),
    ],
)
def test_a_resampler_that_does_not_work_fails_and_nothing_plans_with_it(check, edited, edits, body, words):
    report = check(
        edited(KUHN, *edits, more=RESAMPLE + body if body else ""), POKER, checks="gate,search,play"
    )
    assert words in findings(report)["resample_history"]
    assert (report.search, report.play) == (None, None)
    assert "resample_history" in report.not_run["search"]


def test_without_a_resampler_the_planner_replays_games(check, edited):
    report = check(edited(KUHN, "def resample_history", "def unused"), POKER, checks=ALL)
    assert (report.verdict, report.not_run) == ("proved", {})


@pytest.mark.parametrize("game", [POKER, None])
def test_a_resampler_may_neither_peek_nor_leave_out_the_truth(check, edited, game):
    peeking = edited(
        KUHN,
        *('    return {"cards": cards,', '    DEALT[:] = cards\n    return {"cards": cards,'),
        *("random.choice([card for card in DECK if card != own])", "DEALT[1 - player_id]"),
        more="DEALT = []",
    )
    assert "leaks the hidden state" in findings(check(peeking, game))["resample_history"]
    narrow = edited(KUHN, "random.choice(", "min(")
    assert "omits a history" in findings(check(narrow, game))["resample_history"]


@pytest.mark.parametrize(
    "edits",
    [
        (
            "player_id):\n    obs",
            "player_id, last_is_terminal):\n    assert last_is_terminal is False\n    obs",
        ),
        ("player_id):\n    obs", "player_id, tries=9):\n    assert tries == 9\n    obs"),
        ('+ observation["bets"]', '+ [seen["bets"][-1] for seen, _ in obs_action_history[1:]]'),
        ('+ observation["bets"]', '+ [seen["bets"][-1] for seen, _ in obs_action_history[3:]]'),
        ("random.choice", "random.SystemRandom().choice"),
    ],
    ids=["last_is_terminal", "its own argument", "every turn", "every state", "its own generator"],
)
def test_sound_resamplers_differ_in_style(check, edited, edits):
    report = check(edited(KUHN, *edits), POKER, checks="search,hunt")
    assert (report.verdict, report.not_run) == ("proved", {})


@pytest.mark.parametrize("game", ["openspiel:phantom_ttt", None])
def test_a_reference_that_cannot_resample_leaves_search_and_play_unrun(check, edited, game):
    module = game or MODULES / KUHN
    report = check(module, game or edited(KUHN, more=RESAMPLE + "return []"), checks="gate,search,play")
    assert (report.verdict, report.search, report.play) == ("pass", None, None)
    assert all("resample" in report.not_run[name] for name in ("search", "play"))


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("found[:1]", "omits the true state"),
        ("found + initial_states()", "would see as"),
        ("found + [{**found[0], 'board': [seen[player - 1]] * 3 + seen[3:]}]", "which no game leads to"),
    ],
)
def test_inference_is_judged_in_the_modules_own_layout(check, edited, extra, words):
    wrapper = f"""
def infer_states(seen, player, infer=infer_states):
    found = infer(seen, player)
    return {extra}"""
    report = check(edited("kuhn__match.py", more=wrapper), POKER, checks="hunt")
    assert words in findings(report)["infer_states"]


@pytest.mark.parametrize(
    ("name", "verdict"), [("beacon__offsets.py", "proved"), ("beacon__flipped.py", "fail")]
)
def test_a_fault_of_inference_behind_sixteen_moves_is_found(check, name, verdict):
    assert check(MODULES / name, "beacon", layout="own", checks="hunt").verdict == verdict
