"""OpenSpiel's games on the C++ step, which must be just what they are in CPython, and the building of that step."""

import gc
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import cwm
from cwm.compare.twin import Twin
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.errors import GAME, MODULE, Fault
from cwm.contract.facts import facts_of
from cwm.contract.rules import code
from cwm.contract.settings import Settings
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS
from cwm.games import openspiel_engine, openspiel_library
from cwm.games.openspiel import OpenSpielRules
from cwm.loader.origin import Origin
from cwm.pairing.task import Task
from cwm.planners import ISMCTS, MCTS
from support import MODULES, QUICK, paired, run_cwm

pytestmark = pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")

#: Chance lists its outcomes out of order, and one of them cannot happen.
ODD_CHANCE = """EFG 2 R "odd" { "one" "two" } ""
p "" 1 1 "start" { "late" "early" "stop" } 0
 c "" 1 "first" { "a" 1/2 "b" 1/2 } 0
  t "" 1 "" { 1 -1 }
  t "" 2 "" { -1 1 }
 c "" 2 "second" { "c" 1/4 "never" 0 "a" 3/4 } 0
  t "" 3 "" { 2 -2 }
  t "" 4 "" { 3 -3 }
  t "" 5 "" { -2 2 }
 t "" 6 "" { 0 0 }
"""


def native(spec, spelling="numbers"):
    rules = OpenSpielRules(spec, spelling)
    openspiel_engine.accelerate(rules, rules)
    assert (engine_of(rules).kind, engine_of(rules).reason) == ("native", None)
    return rules


def step(engine, source, action, target, flags=abi.AUDIT):
    """The mover, the actions, chance's weights and the payoffs that a step gives. Raises its fault."""
    rows, answer = engine.rows(2), engine.answer
    arguments = rows[source].ctypes.data, action, rows[target].ctypes.data, answer.ctypes.data, flags
    if abi.Step(engine.step)(engine.context, *arguments) != abi.OK:
        raise engine.error()
    mover, count = answer[: abi.VIEW_COUNT].tolist()
    listed, reals = answer[abi.ACTIONS :], answer.view(float)
    weights = listed[count : 2 * count].view(float).tolist() if mover == abi.CHANCE else None
    payoffs = reals[abi.PAYOFFS :][: len(engine.rules.players)].tolist()
    return mover, [engine.action(word) for word in listed[:count].tolist()], weights, payoffs


def begin(engine, state):
    engine.put(state, engine.rows(2)[0])
    return step(engine, 0, abi.STAY, 0)


@pytest.mark.parametrize("spelling", ["numbers", "strings"])
@pytest.mark.parametrize(
    "spec",
    [
        *("mancala", "pig(players=5,winscore=12)", "leduc_poker(players=3)", "blackjack", "cliff_walking"),
        *("turn_based_simultaneous_game(game=goofspiel(num_cards=4))", "efg_game(filename=odd.efg)"),
    ],
)
def test_the_step_answers_as_pyspiel_does(spec, spelling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("odd.efg").write_text(ODD_CHANCE)
    rules, plain, dice = native(spec, spelling), OpenSpielRules(spec, spelling), Random(1)
    for _ in range(10):
        state, row = plain.initial_state(), 0
        answer = begin(engine_of(rules), state)
        while answer[0] != abi.OVER:
            assert answer == begin(engine_of(plain), state)
            action, source, row = plain.random_action(state, dice), row, dice.randrange(2)
            answer, state = (
                step(engine_of(rules), source, code(action), row),
                plain.apply_action(state, action),
            )
        assert answer == begin(engine_of(plain), state)
        assert engine_of(rules).get(engine_of(rules).rows(2)[row].ctypes.data).history() == state.history()
    assert engine_of(rules).interpreted == 0


@pytest.mark.parametrize(
    ("spec", "planner"),
    [("connect_four", MCTS(30)), ("pig(winscore=9)", MCTS(30)), ("leduc_poker", ISMCTS(30, 8))],
)
def test_a_planner_chooses_alike_on_both_engines(spec, planner):
    fast, slow = (cwm.load(f"openspiel:{spec}", engine) for engine in ("native", "python"))
    turns = [state for game in facts_of(slow).samples for state in game.turns if state.is_player_node()][:12]
    for seed, state in enumerate(turns):
        assert planner.choose(fast, state, seed) == planner.choose(slow, state, seed)
    assert (engine_of(fast).interpreted, engine_of(slow).kind) == (0, "python")


@pytest.mark.parametrize(
    ("module", "game", "states"),
    [
        ("mnk(m=2,n=3,k=2)", "openspiel:mnk(m=3,n=2,k=2)", 129),  # equal positions
        (MODULES / "strings" / "kuhn_poker.py", "openspiel:kuhn_poker", 58),  # strings and chance
        ("kuhn", "openspiel:kuhn_poker", 54),  # deals
        ("openspiel:nim(pile_sizes=1;2)", "openspiel:nim(pile_sizes=1;2)", 8),
    ],
)
def test_a_check_reports_alike_on_both_engines(module, game, states):
    settings = QUICK | {"proof_positions": 20_000}
    fast, slow = (cwm.check(module, game, engine=engine, **settings) for engine in ("auto", "python"))
    assert [report.engine.game for report in (fast, slow)] == ["native", "python"]
    assert (fast.verdict, fast.hunt.states) == ("proved", states)
    fast.play.inconclusive = slow.play.inconclusive  # it says how long more games would take
    assert (fast.gate, fast.search, fast.hunt, fast.play) == (slow.gate, slow.search, slow.hunt, slow.play)


@pytest.mark.parametrize("action", [4, 9, -1, 2**40])
def test_an_illegal_action_is_a_fault_and_leaves_the_state(action):
    engine = engine_of(native("tic_tac_toe"))
    begin(engine, engine.rules.initial_state())
    before = step(engine, 0, 4, 0)
    with pytest.raises(Fault, match="not legal"):
        step(engine, 0, action, 0)
    assert step(engine, 0, abi.STAY, 0) == before


def test_a_step_that_fails_half_way_gives_the_fault_of_cpython():
    engine = engine_of(native("pig(diceoutcomes=0)"))
    begin(engine, engine.rules.initial_state())
    with pytest.raises(Fault, match="gives no action"):
        step(engine, 0, 0, 0)
    assert engine.interpreted == 1


def test_a_broken_game_is_the_references_fault():
    with pytest.raises(cwm.CwmError, match=r"the reference .* is broken.* gives no action"):
        cwm.check("openspiel:pig(diceoutcomes=0)", "openspiel:pig(diceoutcomes=0)", **QUICK)


@pytest.mark.parametrize(
    "fen", ["7k/8/8/8/8/8/8/K5R1 w - - 0 1", "7k/8/8/8/8/8/8/K5R1 b - - 0 1"], ids=["white", "black"]
)
def test_a_position_that_was_set_up_is_searched_in_cpython(fen):
    fast, slow = (cwm.load("openspiel:chess", engine) for engine in ("native", "python"))
    state = fast.game.new_initial_state(fen)
    state = state.child(state.legal_actions()[0]) if " b " in fen else state
    assert begin(engine_of(fast), state) == begin(engine_of(slow), state)
    assert engine_of(fast).interpreted == 1


@pytest.mark.parametrize("side", [MODULE, GAME])
def test_the_trail_shows_whose_call_is_running(side, monkeypatch):
    rules, seen = OpenSpielRules("nim", "strings", side=side), set()
    view = rules.trail.view

    def spy(action):  # the step calls it in the midst of listing actions that are new to it
        seen.add((view[CALLER], FUNCTIONS[view[FUNCTION]]))
        return code(action)

    engine = openspiel_engine.OpenSpielEngine(rules, rules, str)
    monkeypatch.setattr(engine, "code", spy)
    engine.put(rules.initial_state(), engine.rows(2)[0])
    calls = view[CALLS]
    step(engine, 0, abi.STAY, 0)
    assert seen == {(side, "legal_actions")}
    assert (view[CALLER], view[CALLS]) == (0, calls + 1)


def test_the_states_of_a_twin_go_with_it():
    nim = Origin("openspiel:nim")
    pair = paired(Task(nim, nim, Settings()))
    twin, engine = Twin(pair), engine_of(pair.game)
    address = twin.deals[0, -engine.width :].ctypes.data
    assert engine.get(address).history() == []
    del twin
    gc.collect()
    assert not engine._library.cwm_history(engine.context, address)


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("python_tic_tac_toe", "is written in Python"),
        ("misere(game=python_tic_tac_toe())", "is written in Python"),
        ("morpion_solitaire", "cannot safely copy"),
    ],
)
def test_what_cannot_run_natively_says_why(spec, reason):
    engine = engine_of(cwm.load(f"openspiel:{spec}"))
    assert engine.kind == "python"
    assert reason in engine.reason


def test_a_step_that_differs_from_pyspiel_is_not_used(monkeypatch):
    monkeypatch.setattr(OpenSpielRules, "returns", lambda _, state: {0: len(state.history()) // 3, 1: 0})
    engine = engine_of(cwm.load("openspiel:connect_four"))
    assert engine.kind == "python"
    assert "disagree after 3 moves" in engine.reason


def test_without_a_compiler_a_check_is_interpreted_and_says_what_it_would_gain(tmp_path):
    cache = tmp_path / "cache"
    cwm.check(
        "tictactoe", "tictactoe", checks="gate", gate_games=1, jobs=1
    )  # Numba's part of the cache is filled
    shutil.copytree(
        openspiel_library.cache_folder(), cache, ignore=shutil.ignore_patterns("openspiel-*", ".*")
    )
    environment = os.environ | {"CWM_CACHE": str(cache), "CXX": "no-such-compiler"}
    command = "check tictactoe --game openspiel:tic_tac_toe --checks gate --gate-games 5 --jobs 1 --json"
    assert run_cwm(*command.split(), tmp_path / "report.json", env=environment).returncode == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["engine"]["game"] == "python"
    assert any("no C++ compiler" in note and "as fast" in note for note in report["notes"])


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads the library in a new process with a cache of its own, and gives its answer and the builds so far.

    The compiler only copies the real library, which is quicker than a build.
    """
    assert not isinstance(openspiel_library.library(), str)
    real = next(openspiel_library.cache_folder().absolute().glob(f"{openspiel_library._stem()}-*"))
    (tmp_path / "c++").write_text(f'for last; do :; done; echo >> {tmp_path}/builds; cp {real} "$last"\n')
    program = "from cwm.games.openspiel_library import library; print(library())"

    def run(cache=tmp_path / "cache", compiler=f"sh {tmp_path}/c++", processes=1):
        environment = os.environ | {"CWM_CACHE": str(cache), "CXX": compiler}
        command = [sys.executable, "-P", "-c", program]
        started = [
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
            for _ in range(processes)
        ]
        answers = {
            "loaded" if (said := one.communicate()[0]).startswith("<PyDLL") else said.strip()
            for one in started
        }
        return *answers, len((tmp_path / "builds").read_text())

    (tmp_path / "builds").touch()
    return run


def test_the_library_is_built_once_and_again_if_it_is_damaged(load, tmp_path):
    answer, builds = load(processes=2)
    assert (answer, load()) == ("loaded", ("loaded", builds))
    [stored] = (tmp_path / "cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:20_000])
    assert load() == load() == ("loaded", builds + 1)


def test_a_cache_that_cannot_be_written_costs_only_a_build(load, tmp_path):
    assert load(cache=tmp_path / "builds" / "cache") == ("loaded", 1)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo 'step.cpp:1: error: too old' >&2; exit 1", "could not be built: step.cpp:1: error: too old"),
        ('for last; do :; done; echo junk > "$last"', "does not work"),
    ],
)
def test_a_failed_build_gives_its_reason_and_is_not_kept(load, tmp_path, script, reason):
    (tmp_path / "c++").write_text(script)
    assert reason in load()[0]
    assert not (tmp_path / "cache").exists()
