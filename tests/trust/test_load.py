"""`cwm.load` plans in the game that was checked, or says why it cannot."""

import shutil

import pytest
from trust.samples import TERMS, check, slipped

import cwm
from cwm.planners import MCTS
from support import run_cwm


def paid_for(rules, *actions):
    state = rules.initial_state()
    for action in actions:
        state = rules.apply_action(state, action)
    return rules.returns(state)[0]


@pytest.fixture(scope="module")
def standings():
    """Its rewards are the score as it stands."""
    return check("reroll__score.py", "reroll.py")


def test_a_report_says_that_standings_do_not_add_up(standings):
    rules = cwm.load(standings)
    assert (standings.verdict, paid_for(rules, "face 6", "keep")) == ("proved", 6)
    assert MCTS(2000).choose(rules, rules.apply_action(rules.initial_state(), "face 6")) == "keep"


@pytest.mark.parametrize("name", ["reroll__score.py", "maze.py"])
@pytest.mark.parametrize("engine", ["auto", "python"])
def test_a_bare_file_with_rewards_before_the_end_is_refused(name, engine):
    with pytest.raises(cwm.CwmError, match='rewards="step" if they add up'):
        cwm.load(TERMS / name, engine)


def test_so_is_one_that_pays_only_while_chance_is_to_move(tmp_path):
    toll = ('phase="throw")', 'phase="throw", toll=-1.0)'), ("else 0.0]", 'else state.get("toll", 0.0)]')
    with pytest.raises(cwm.CwmError, match="before the end"):
        cwm.load(slipped(tmp_path, "reroll.py", *toll), "python")


def test_and_one_whose_reward_random_games_seldom_reach(tmp_path):
    with pytest.raises(cwm.CwmError, match="before the end"):
        cwm.load(slipped(tmp_path, "maze.py", ("(0, 5), 10.0, 6", "(0, 7), 10.0, 8")), "python")


@pytest.mark.parametrize(("rewards", "paid"), [("step", 11), ("total", 1)])
def test_it_may_be_told_what_they_mean(rewards, paid):
    assert paid_for(cwm.load(TERMS / "maze.py", "python", rewards=rewards), *["north"] * 5, "east") == paid


def test_a_check_with_no_game_does_not_settle_them():
    report = check("reroll__score.py", None)
    with pytest.raises(cwm.CwmError, match="before the end"):
        cwm.load(report)
    assert paid_for(cwm.load(report, rewards="total"), "face 6", "keep") == 6


@pytest.mark.parametrize("told", [{"rewards": "step"}, {"hidden": True}], ids=str)
def test_the_terms_of_a_report_cannot_be_overruled(standings, told):
    with pytest.raises(cwm.CwmError, match="was checked with"):
        cwm.load(standings, **told)


@pytest.mark.parametrize("told", [{"rewards": "sum"}, {"hidden": "no"}, {"engine": "fast"}], ids=str)
def test_a_bad_keyword_is_named(told):
    with pytest.raises(cwm.CwmError, match=f"{next(iter(told))} must be"):
        cwm.load(TERMS / "reroll.py", **told)


def test_a_list_of_reports_is_refused(standings):
    with pytest.raises(cwm.CwmError, match="one path, name or report"):
        cwm.load([standings])


def test_a_stored_report_loads_until_its_module_changes(tmp_path):
    module, stored = shutil.copy(TERMS / "maze.py", tmp_path), tmp_path / "report.json"
    run_cwm("check", module, "--game", TERMS / "maze.py", "--rewards=step", "--checks=hunt", "--json", stored)
    assert paid_for(cwm.load(stored), *["north"] * 5, "east") == 11
    slipped(tmp_path, "maze.py", ("10.0", "1.0"))
    with pytest.raises(cwm.CwmError, match="has changed since it was checked"):
        cwm.load(stored)


def test_the_report_of_a_module_that_does_not_load_is_refused(tmp_path):
    report = check(slipped(tmp_path, "maze.py", more="syntax error"), "maze.py")
    with pytest.raises(cwm.CwmError, match="no terms"):
        cwm.load(report)


@pytest.mark.parametrize(("name", "squares"), [("mines.py", 3), ("mines__no_resample.py", 60)])
def test_a_planner_does_not_see_the_mine(tmp_path, name, squares):
    rules = cwm.load(
        slipped(tmp_path, name, ('["a", "b", "c"]', f"list(map(str, range({squares})))")), "python"
    )
    starts = [rules.apply_action(rules.initial_state(), f"hide {square}") for square in range(3)]
    assert rules.hidden
    assert all(len({MCTS(100).choose(rules, start, seed) for start in starts}) == 1 for seed in range(5))


def test_a_module_that_is_proved_can_be_planned_with_although_one_view_is_blank():
    rules = cwm.load(report := check("ring__blank_view.py", "ring.py"))
    assert report.verdict == "proved"
    assert MCTS(200).choose(rules, rules.initial_state()) in ("one", "two")
