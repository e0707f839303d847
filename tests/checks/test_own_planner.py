import pytest

import cwm
from cwm.planners import ISMCTS, MCTS
from cwm.reports.text import render
from support import MODULES, variant

PILE = MODULES / "trust" / "pile.py"
FEW = {"checks": "search,play", "search_games": 2, "play_games": 8, "jobs": 1}
PERFECT = """
known = {}

def worth(rules, state):
    if (key := repr(state)) not in known:
        if rules.is_terminal(state):
            known[key] = rules.returns(state)
        else:
            after = [worth(rules, rules.apply_action(state, a)) for a in rules.legal_actions(state)]
            known[key] = max(after, key=lambda paid: paid[rules.current_player(state)])
    return known[key]

def choose(rules, state, seed):
    me = rules.current_player(state)
    return max(rules.legal_actions(state), key=lambda a: worth(rules, rules.apply_action(state, a))[me])
"""


@pytest.fixture
def planner(tmp_path):
    def write(text):
        if "def " not in text:
            text = f"import copy, random, time\ndef choose(rules, state, seed):\n    {text}\n"
        (tmp_path / "planner.py").write_text(text)
        return tmp_path / "planner.py"

    return write


def test_perfect_play_costs_exactly_nothing_on_a_right_module(planner):
    report = cwm.check(PILE, PILE, planner=planner(PERFECT), **FEW)
    assert (report.verdict, report.play.cost, set(report.play.scores)) == ("pass", 0, {0.5})
    assert (report.search.accuracy, report.search.rollout.checked, report.search.mu_high) == (1, 0, 1)
    assert (report.play.simulations, report.planner.source, report.notes) == (None, PERFECT, [])
    assert "planner.py" in render(report).plain


def test_what_a_planner_remembers_of_the_game_does_not_hide_the_modules_fault(planner, tmp_path):
    module = variant(tmp_path, "trust/pile.py", ("winner = 1 - state", "winner = state"))
    report = cwm.check(module, PILE, planner=planner(PERFECT), **FEW)
    assert (report.verdict, report.play.cost) == ("fail", 0.5)
    assert report.search.on_module.wrong and report.search.on_game.wrong


def test_only_its_questions_are_the_search(planner):
    first = planner("return rules.legal_actions(state)[0]")
    report = cwm.check(MODULES / "tictactoe__full_board_draw.py", "tictactoe", planner=first, **FEW)
    assert (report.verdict, report.search.states_on_game.states) == ("pass", 7)


def test_it_is_given_a_guess_and_never_the_hidden_truth(planner):
    cheat = planner("board = state['board']; return int(board[2 - state['current_player']] < board[2])")
    flipped = cwm.check(MODULES / "kuhn__one_order.py", "kuhn", planner=cheat, **FEW | {"play_games": 60})
    assert set(flipped.play.scores) != {0.5}


def test_one_that_is_not_deterministic_is_told_so(planner):
    seeded = planner("return random.Random(seed).choice(rules.legal_actions(state))")
    assert cwm.check("tictactoe", "tictactoe", planner=seeded, **FEW).notes == []
    unseeded = planner("return random.SystemRandom().choice(rules.legal_actions(state))")
    (note,) = cwm.check("tictactoe", "tictactoe", planner=unseeded, **FEW).notes
    assert "not deterministic" in note


def test_it_may_spoil_the_state_that_it_is_given(planner):
    rude = planner("action = rules.legal_actions(state)[0]; state['board'][:] = [1] * 9; return action")
    assert cwm.check(MODULES / "tictactoe__plain.py", "tictactoe", planner=rude, **FEW).verdict == "pass"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def pick(rules, state, seed): pass", "must define choose"),
        ("def choose(rules, state): pass", "takes 2 positional arguments"),
        ("return 1 / 0", r"ZeroDivisionError.*line 3"),
        ("return 'corner'", "gives 'corner', where the legal actions are"),
        ("return rules.apply_action(state, 99)", "it tries 99"),
        ("return rules.is_terminal(None)", "line 3"),
        ("rules.legal_actions(state); time.sleep(60)", "choose does not answer within"),
    ],
)
def test_a_broken_planner_is_named_and_blames_no_module(planner, text, message):
    with pytest.raises(cwm.CwmError, match=f"planner .*planner.py is broken.*{message}"):
        cwm.check(
            MODULES / "tictactoe__plain.py", "tictactoe", planner=planner(text), max_call_seconds=1, **FEW
        )


def test_a_module_that_leads_the_planner_to_crash_is_at_fault(planner, tmp_path):
    module = variant(tmp_path, "tictactoe__plain.py", ("== 0]", "== 0 and i != 8]"))
    corner = planner(
        "legal = rules.legal_actions(state); assert len(legal) == state['board'].count(0); return legal[0]"
    )
    report = cwm.check(module, "tictactoe", planner=corner, **FEW)
    assert (report.findings[0].function, report.play.forfeits) == ("legal_actions", 8)


@pytest.mark.parametrize(
    ("planner", "flags"),
    [
        (MCTS(9, 2, 0.3), {"simulations": 9, "samples": 2, "exploration": 0.3}),
        (ISMCTS(9, 3, 0.3), {"planner": "ismcts", "simulations": 9, "ismcts_samples": 3, "exploration": 0.3}),
    ],
)
def test_a_planner_object_stands_for_its_settings(planner, flags):
    report = cwm.check("leduc", "leduc", planner=planner, **FEW)
    assert report == cwm.check("leduc", "leduc", **flags, **FEW)
    assert report.search != cwm.check("leduc", "leduc", **flags | {"exploration": 5}, **FEW).search


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"planner": "alphabeta"}, "choose uct, ismcts or a file"),
        ({"planner": "absent.py"}, "cannot read absent.py"),
        ({"planner": "mine.py", "simulations": 5}, "for the built-in planners"),
        ({"planner": MCTS(), "simulations": 5}, "has its own simulations"),
        ({"planner": print}, "must be an MCTS or ISMCTS"),
        ({"exploration": -1}, "bad exploration"),
    ],
)
def test_bad_planner_settings(flags, message):
    with pytest.raises(cwm.CwmError, match=message):
        cwm.check("tictactoe", "tictactoe", **flags)
