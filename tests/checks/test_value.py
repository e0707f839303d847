"""Value functions: planning with one, checking it, and weighing it."""

import pytest

import cwm
from cwm.checks.value import examine_values, weighed_rounds
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of, valuing
from cwm.contract.settings import settings_from
from cwm.loader.origin import Origin
from cwm.pairing.task import Task
from cwm.planners import ISMCTS, MCTS, arena
from cwm.reports.html import page
from cwm.reports.regression import pytest_source
from cwm.reports.text import render
from support import MODULES, paired

#: Whoever takes the last counter wins, so a multiple of three is lost.
HEAP = """
import random
CALLS = []
def initial_state(): return {"board": [19], "current_player": 1}
def legal_actions(s): return [take for take in (1, 2) if take <= s["board"][0]]
def apply_action(s, take): return {"board": [s["board"][0] - take], "current_player": 3 - s["current_player"]}
def is_terminal(s): return s["board"] == [0]
def returns(s): return {p: is_terminal(s) * (-1 if p == s["current_player"] else 1) for p in (1, 2)}
def perfect(s, player): return 1 if (s["board"][0] % 3 > 0) == (player == s["current_player"]) else -1
"""
#: Three players each bid 0 or 1 and are paid their bid, once a coin has been tossed for nothing.
BIDS = """
def get_initial_state(): return {"moves": ()}
def get_current_player(s): return (0, -1, 1, 2, -4)[len(s["moves"])]
def get_player_name(player): return ""
def get_legal_actions(s): return ["0", "1"]
def apply_action(s, action): return {"moves": (*s["moves"], int(action))}
def get_observations(s): return [s] * 3
def get_rewards(s): return [s["moves"][i] * (len(s["moves"]) == 4) if s["moves"][3:] else 0 for i in (0, 2, 3)]
def value_function(s, player):
    assert get_current_player(s) >= 0
    return -sum(s["moves"])
"""


def heap(value):
    return f"{HEAP}def value_function(s, player): return {value}\n"


def pair_of(text, engine="python"):
    task = Task(Origin("rules.py", text), None, settings_from({"value": True, "engine": engine}))
    return paired(task)


@pytest.fixture
def saved(tmp_path):
    def write(text):
        (path := tmp_path / "rules.py").write_text(text)
        return path

    return write


@pytest.mark.parametrize("planner", [MCTS, ISMCTS])
@pytest.mark.parametrize(("value", "best"), [("perfect(s, player)", 1), ("-perfect(s, player)", 2)])
def test_the_planner_follows_the_value_function(saved, planner, value, best):
    rules = cwm.load(saved(heap(value)), "python")
    assert {planner(5, value=True).choose(rules, rules.initial_state(), seed) for seed in range(5)} == {best}


@pytest.mark.parametrize(
    "text",
    [
        heap("perfect(s, player) / (1 + s['board'][0])"),
        (MODULES / "strings/kuhn_poker.py").read_text()
        + "def value_function(s, p): return (s['cards'][p] - s['cards'][1 - p]) * len(s['bets']) / 3",
    ],
    ids=["board", "hidden strings"],
)
def test_both_engines_play_the_same_games(saved, text):
    native, python = (cwm.load(saved(text), engine) for engine in ("native", "python"))
    for seed, planner in enumerate([MCTS(9, value=True), ISMCTS(9, value=True)] * 3):
        assert arena.play(planner, Cursor.start(native), seed) == arena.play(
            planner, Cursor.start(python), seed
        )
    assert (engine_of(valuing(native)).kind, engine_of(valuing(native)).interpreted) == ("native", 0)


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("1 / (s['board'][0] - 7)", "raises"),
        ("float('inf') if s['board'] == [7] else 0", "invalid"),
        ("None", "invalid"),
        ("s.setdefault('seen', 0)", "mutates"),
        ("random.random()", "nondeterministic"),
        ("CALLS.append(0) or len(CALLS) % 7", "nondeterministic"),
    ],
)
def test_a_faulty_function_is_found(value, kind):
    assert {witness.sort for witness in examine_values(pair_of(heap(value)), 5, None).witnesses} == {
        ("value_function", kind)
    }


@pytest.mark.parametrize(
    ("value", "words"),
    [("1 / s['board'][0]", "After the end"), ("50 * perfect(s, player)", "gives from -50 to 50")],
)
def test_what_breaks_no_search_is_a_note(value, words):
    found = examine_values(pair_of(heap(value)), 5, None)
    [note] = found.notes
    assert words in note and not found.witnesses and found.value.exhaustive


def test_a_function_that_does_not_compile_leaves_the_rules_compiled():
    pair = pair_of(heap("random.Random(s['board'][0]).random()"), "auto")
    found = examine_values(pair, 5, None)
    assert "value_function runs interpreted: line 10" in found.notes[0] and "purity" in found.doubts
    assert engine_of(pair.module).kind == "native" and not found.witnesses


def test_among_several_players_each_seat_is_held_against_rollouts_in_that_seat():
    [played] = weighed_rounds(pair_of(BIDS), 0, 1, 3, False).value
    assert played.payoffs == [0, 0, 1] and played.rivals[2] == 1


def test_a_good_function_gains_and_the_report_shows_it(saved):
    path = saved(heap("perfect(s, player)"))
    report = cwm.check(
        path, path, value=True, checks="hunt", simulations=5, play_games=40, jobs=1, engine="python"
    )
    assert report.verdict == "proved" and not report.lines.never_run
    assert 0 < report.value.low < report.value.gain <= report.value.high <= 0.5
    assert "value_function keeps the contract in all 38 states" in render(report).plain
    assert f"{report.value.gain:+.3f}" in page([report])


def test_a_fault_fails_the_module_only_if_it_was_asked_for(saved):
    path = saved(heap("1 / (s['board'][0] - 15) + 0 * random.random()"))
    settings = {"checks": "hunt,play", "simulations": 2, "play_games": 8, "jobs": 1, "engine": "python"}
    report = cwm.check(path, path, **settings)
    assert report.verdict == "proved" and any(
        "value_function was not checked" in note for note in report.notes
    )
    report = cwm.check(path, path, value=True, max_cost=0.5, **settings)
    assert report.verdict == "fail" and report.value is None and "value" in report.not_run
    assert [(each.kind, each.actions, each.lines[0]) for each in report.findings] == [("raises", [2, 2], 10)]
    assert "rules.expect_values(" in pytest_source([report], path)


def test_asking_for_a_function_that_is_not_there_is_an_error(saved):
    with pytest.raises(cwm.CwmError, match="--value needs value_function"):
        cwm.check(saved(HEAP), value=True, jobs=1, engine="python")
    rules = cwm.load(saved(HEAP), "python")
    with pytest.raises(cwm.CwmError, match="does not define value_function"):
        MCTS(value=True).choose(rules, rules.initial_state())
