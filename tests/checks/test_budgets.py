"""Metered defaults, the ways in which play stops, and the paper's search accuracy."""

import msgspec
import numpy as np
import pytest

import cwm
from cwm.analysis import betting_interval
from cwm.api import task_for
from cwm.contract.settings import Runtime, Settings
from cwm.running.survey import take_survey
from cwm.schedule.settling import settled_run
from support import MODULES, ROOT, paired, variant

RIGHT, WRONG = MODULES / "tictactoe__plain.py", MODULES / "tictactoe__full_board_draw.py"


def test_a_metered_run_is_the_same_on_any_workers_and_its_settings_repeat_it():
    module = MODULES / "connect4__only_column_zero.py"
    first, second = (cwm.check(module, "connect4", effort=0.02, simulations=50, jobs=jobs) for jobs in (1, 2))
    assert first == second
    again = cwm.check(module, "connect4", jobs=1, **msgspec.to_builtins(first.settings))
    for field in ("gate", "search", "play", "hunt", "findings", "settings"):
        assert getattr(again, field) == getattr(first, field)


def test_the_gate_is_charged_for_steps_that_go_to_cpython():
    def games(engine):
        module = MODULES / "connect4__loops.py"
        return cwm.check(module, "connect4", checks="gate", effort=0.05, engine=engine, jobs=1).gate.games

    assert games("auto") == 100 > games("python")


def test_a_module_that_is_known_to_be_wrong_gets_a_short_hunt(tmp_path):
    module = variant(tmp_path, "connect4__loops.py", ("range(ROWS - 1, -1, -1)", "range(ROWS - 1, 0, -1)"))
    wrong, right = (
        cwm.check(each, "connect4", checks="gate,hunt", effort=0.02, jobs=1)
        for each in (module, MODULES / "connect4__loops.py")
    )
    assert (wrong.verdict, right.verdict) == ("fail", "pass")
    assert wrong.settings.hunt_games * 4 < right.settings.hunt_games


def test_games_that_are_too_long_cut_the_search_and_leave_out_play():
    module = MODULES / "connect4__numpy.py"
    report = cwm.check(module, "connect4", checks="search,play", effort=0.01, jobs=1, engine="python")
    assert (report.settings.search_plies, report.search.mu_high, report.play) == (1, 1, None)
    assert "--play-games 2" in report.not_run["play"]


def test_play_that_was_asked_for_is_not_left_out():
    report = cwm.check(WRONG, "tictactoe", checks="gate,play", simulations="20,5000", effort=0.001, jobs=1)
    assert [play.simulations for play in report.plays] == [20, 5000]


def test_a_precision_does_not_stop_play_before_the_limit_on_the_cost_is_decided():
    settings = {"checks": "play", "simulations": 5, "max_cost": 0.03, "effort": 0.1, "jobs": 1}
    assert cwm.check(WRONG, "tictactoe", precision=0.05, **settings).play.high < 0.03


def test_with_no_game_there_is_no_accuracy_by_the_papers_measure():
    search = cwm.check(RIGHT, checks="search", search_games=2, simulations=20, jobs=1).search
    assert (search.states_on_game, search.states_on_module) == (None, None)


def test_a_limit_on_the_cost_is_judged_at_the_default_simulations():
    slow = {"checks": "play", "effort": 0.001, "play_games": 2, "jobs": 1}
    assert cwm.check(WRONG, "tictactoe", **slow).play.simulations < 600
    assert cwm.check(WRONG, "tictactoe", max_cost=0.05, **slow).play.simulations == 600


def test_precision_sets_the_width_and_a_wide_interval_says_what_would_settle_it():
    settings = {"checks": "play", "simulations": 30, "jobs": 1}
    play = cwm.check(WRONG, "tictactoe", precision=0.04, **settings).play
    assert 0.075 < play.high - play.low <= 0.08
    assert (play.inconclusive, len(play.scores), 0.5 - np.mean(play.scores)) == (
        None,
        play.games / 2,
        pytest.approx(play.cost),
    )
    precision, seconds = cwm.check(WRONG, "tictactoe", play_games=8, **settings).play.inconclusive
    assert precision == 0.05
    assert 0 < seconds < 60


def test_each_strength_gets_the_cost_that_it_would_get_alone():
    settings = {"checks": "play", "play_games": 20, "jobs": 1}
    report = cwm.check(WRONG, "tictactoe", simulations="200,20", **settings)
    assert [play.simulations for play in report.plays] == [20, 200]
    assert report.play == report.plays[1]
    assert report.plays[0] == cwm.check(WRONG, "tictactoe", simulations=20, **settings).play


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"simulations": "1,000"}, "no comma inside one"),
        ({"simulations": [20, 200], "checks": "gate"}, "needs the play check"),
        ({"precision": 0.1, "play_games": 10}, "give one of them"),
        ({"play_limit": 4, "play_games": 10}, "give one of them"),
        ({"effort": 0}, "bad effort"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, words):
    with pytest.raises(cwm.CwmError, match=words):
        cwm.check(RIGHT, "tictactoe", **settings)


@pytest.mark.parametrize("engine", ["auto", "python"])
def test_the_papers_accuracy_counts_each_state_once(engine):
    """Here only the 62 full boards with a winner are wrong, among 5,478 states."""
    search = cwm.check(
        WRONG, "tictactoe", checks="search", search_games=4, simulations=300, engine=engine, jobs=1
    ).search
    for side in (search.states_on_game, search.states_on_module):
        assert 0 < side.wrong <= 62
        assert side.states <= 5478
        assert side.accuracy > 0.98 > search.accuracy


def test_the_first_finding_is_told_once_and_before_the_end():
    events = []
    tell = {
        "on_finding": lambda finding: events.append(finding.function),
        "progress": lambda stage, done, total: events.append(stage if done <= total > 0 else "no total"),
    }
    cwm.check(WRONG, "tictactoe", checks="gate,search", effort=0.1, jobs=1, **tell)
    assert (events.count("returns"), events.count("no total")) == (1, 0)
    assert events.index("returns") < events.index("search")


def test_a_fixed_interval_does_not_depend_on_the_order_and_is_not_lopsided():
    scores = np.random.default_rng(0).choice([0, 0.25, 0.5, 1], 1200, p=[0.3, 0.2, 0.3, 0.2])
    found = betting_interval(scores)
    assert found == betting_interval(np.sort(scores)) == betting_interval(scores[::-1])
    assert found.high - found.estimate == pytest.approx(found.estimate - found.low, rel=0.15)


LONG_GAME = """
def initial_state(): return {"board": [0, 0], "current_player": 1}
def is_terminal(state): return state["board"][0] == 600
def legal_actions(state): return [] if is_terminal(state) else [0, 1]
def returns(state): return {1: 0.0, 2: 0.0}
def apply_action(state, action):
    moves, total = state["board"]
    scale = moves if moves > LATE else 1
    total = (total + action) * scale * scale * scale * scale * scale * scale * scale * scale * scale % 7
    return {"board": [moves + 1, total], "current_player": 3 - state["current_player"]}
"""


def test_native_steps_that_mostly_go_to_cpython_are_priced_so():
    """Late in the game the numbers outgrow a word, which the compiler's samples do not show."""

    def prices(late):
        module = cwm.Source(f"LATE = {late}{LONG_GAME}")
        with settled_run(task_for(module, module, Settings(effort=0.1)), Runtime(1)) as run:
            assert run.survey.module.engine == "native"
            return run.prices

    native, falling = prices(600), prices(200)
    assert native.survey.module.fallbacks < 0.01 and falling.survey.module.fallbacks > 0.4
    assert falling.random_game > 20 * native.random_game
    assert falling.planned_game("play", 20) > 20 * native.planned_game("play", 20)


def test_a_leak_is_found_before_the_hunt_can_use_the_time_up(tmp_path):
    game, stages = ROOT / "benchmarks/modules/varied/temple_gold.py", []
    leak = game.read_text().replace('"my_choice": state.choices.get(p)', '"choices": dict(state.choices)')
    (module := tmp_path / "rules.py").write_text(leak)
    report = cwm.check(
        module, game, checks="hunt", effort=0.1, progress=lambda stage, *_: stages.append(stage)
    )
    assert [finding.reason for finding in report.findings] == ["leaks"]
    assert stages.index("knowledge") < stages.index("hunt")


@pytest.mark.parametrize(("name", "is_quick"), [("no_thanks_env", False), ("seed_sowing_env", True)])
def test_no_planner_leads_the_hunt_where_it_would_have_to_guess_a_pack(name, is_quick):
    game = ROOT / f"benchmarks/modules/varied/{name}.py"
    pair = paired(task_for(game, game, Settings()))
    assert take_survey(pair, None).value.plans_quickly == is_quick
