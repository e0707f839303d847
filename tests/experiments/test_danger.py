import csv
import json
import math
from pathlib import Path

import msgspec
import pytest

from cwm.analysis import Interval
from cwm.api import task_for
from cwm.contract.settings import Runtime, Settings
from cwm.experiments import rarity
from cwm.experiments.danger import DangerReport, Question, apply_law, measure_danger
from cwm.experiments.rarity import Rarity
from cwm.experiments.runs import measuring
from cwm.experiments.text import render_danger
from cwm.reports.model import Play
from support import MODULES

JACK = MODULES / "extra" / "kuhn__jack_beats_king.py"
FEW_GAMES = ("--play-games", 8, "--simulations", 20, "--engine", "python")

#: A walk that ends by a move of 0, or at its goal. Player 1 is paid whatever `PAY` says at the goal.
WALK = """
def initial_state(): return {"board": [0, 0], "current_player": 1}
def legal_actions(state): return [0, 1]
def is_terminal(state): return state["board"][1] == 1 or state["board"][0] == GOAL
def apply_action(state, action):
    return {"board": [state["board"][0] + action, 1 - action], "current_player": 3 - state["current_player"]}
def returns(state):
    pay = PAY if state["board"][0] == GOAL else 0
    return {1: pay, 2: -pay}
"""


def walk(folder, name, goal=3, pay="1", extra=""):
    path = folder / f"{name}.py"
    path.write_text(WALK.replace("GOAL", str(goal)).replace("PAY", pay) + extra)
    return path


def run_of(module, game, **settings):
    return measuring(task_for(module, game, Settings(engine="python", **settings)), Runtime(jobs=1))


def test_plain_numbers_follow_the_law(cwm):
    run = cwm("danger", "--rarity", 0.0263, "--cost", 0.112, "--gate-games", 40)
    assert run.status == 0
    assert run.result["danger"] == pytest.approx(
        dict.fromkeys(("estimate", "low", "high"), 0.112 * 0.9737**40)
    )
    assert run.result["required_n"] == math.ceil(math.log(0.01 / 0.112) / math.log(0.9737))
    curve = {point["games"]: point["estimate"] for point in run.result["curve"]}
    assert curve == pytest.approx(
        {games: 0.112 * 0.9737**games for games in (0, 1, 2, 5, 10, 20, 40, 50, 100, 200)}
    )


def test_counts_and_intervals_give_the_stored_sample(cwm):
    run = cwm("danger", "--rarity", "76/3000", "--cost", "0.112,0.086,0.137", "--gate-games", 40)
    stored = Path(__file__).with_name("danger.json").read_bytes()
    assert msgspec.json.decode(stored, type=DangerReport).required_n == run.result["required_n"] == 135
    assert run.result.keys() >= json.loads(stored).keys()
    assert "0.0401  [0.0229, 0.0628]" in run.out


def test_no_hit_certifies_no_gate(cwm):
    run = cwm("danger", "--rarity", "0/1000", "--cost", 0.3)
    assert run.result["required_n"] is None
    assert run.result["danger"]["high"] == 0.3
    assert "no gate is certified" in run.out


@pytest.mark.parametrize("numbers", [(0, 0), (1, 0.5), (1e-300, 0.5), (0.5, -0.1)])
def test_extreme_numbers_are_drawn(cwm, tmp_path, numbers):
    run = cwm(
        "danger",
        "--rarity",
        numbers[0],
        "--cost",
        numbers[1],
        "--gate-games",
        0,
        "--plot",
        tmp_path / "a.svg",
    )
    assert run.result["danger"]["estimate"] == max(numbers[1], 0)
    assert "<svg" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a MODULE"),
        ("kuhn --rarity 0.1 --cost 0.1", "give a MODULE"),
        ("--rarity 2 --cost 0.1", "rarity must be from 0 to 1"),
        ("--rarity nan --cost 0.1", "finite"),
        ("--rarity 5/3 --cost 0.1", "hits must be"),
        ("--rarity a/b --cost 0.1", "two whole numbers"),
        ("--rarity 0.1 --cost 0.1,0.2", "ESTIMATE,LOW,HIGH"),
        ("--rarity 0.1 --cost 0.1,0.2,0.3", "low <= estimate <= high"),
        ("--rarity 0.1 --cost 0.1 --fit", "need a MODULE"),
        ("--rarity 0.1 --cost 0.1 --plot curve.txt", "must end in"),
        ("kuhn --game kuhn --target 0", "target must be above 0"),
        ("missing.py --game kuhn", "cannot read missing.py"),
        ("connect4 --game connect4 --cost 0 --rarity-by enumeration", "too big to enumerate"),
    ],
)
def test_bad_calls(cwm, arguments, message):
    run = cwm("danger", *arguments.split())
    assert (run.status, run.result) == (2, None)
    assert message in run.err


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("def broken(:", "line 10"),
        ("del returns", "returns is not defined"),
        ("import os\ndef returns(state): os._exit(3)", "returns ends the process"),
        ("def legal_actions(state):\n    while True: pass", "legal_actions does not answer"),
    ],
)
def test_a_module_that_cannot_be_measured(cwm, tmp_path, extra, message):
    bad, good = walk(tmp_path, "bad", extra=extra), walk(tmp_path, "good")
    run = cwm("danger", bad, "--game", good, *FEW_GAMES, "--max-call-seconds", 0.5)
    assert (run.status, run.result) == (2, None)
    assert f"{bad} cannot be measured" in run.err
    assert message in run.err


def test_a_broken_reference_is_not_the_modules_fault(cwm, tmp_path):
    bad = walk(tmp_path, "bad", extra="import os\ndef returns(state): os._exit(3)")
    run = cwm("danger", walk(tmp_path, "good"), "--game", bad, *FEW_GAMES)
    assert run.status == 2
    assert f"the reference {bad} is broken" in run.err


def test_a_module_that_raises_has_a_rarity(cwm, tmp_path):
    run = cwm("danger", walk(tmp_path, "bad", pay="1 // 0"), "--game", walk(tmp_path, "good"), *FEW_GAMES)
    assert run.result["rarity"]["estimate"] == pytest.approx(1 / 8)
    assert run.result["play"]["forfeits"] == 8


def test_the_jack_that_beats_the_king_is_exposed(cwm):
    result = cwm("danger", JACK, "--game", "kuhn", "--gate-games", 5, *FEW_GAMES).result
    assert result["equilibrium"]["exploitability"] == pytest.approx(1 / 3, abs=0.002)
    assert result["equilibrium"]["game_exploitability"] < 0.001
    # A third of the deals are jack against king, and five random hands in eight are shown down.
    assert result["rarity"] == pytest.approx(dict.fromkeys(("estimate", "low", "high"), 5 / 24))
    assert result["danger"]["high"] == pytest.approx(result["play_cost"]["high"] * (19 / 24) ** 5)


def test_a_correct_module_has_nothing_to_catch(cwm):
    run = cwm("danger", MODULES / "kuhn__match.py", "--game", "kuhn", *FEW_GAMES)
    assert run.result["rarity"]["high"] == run.result["danger"]["estimate"] == 0
    assert run.result["equilibrium"]["exploitability"] < 0.001
    assert "no random game can show a fault" in run.out


def test_a_game_too_big_to_solve_says_so(cwm):
    run = cwm("danger", "connect4", "--game", "connect4", "--cost", 0, "--rarity", 0, "--equilibrium")
    assert run.result["equilibrium"] is None
    assert "too big to solve" in run.out


def test_the_flipped_beacon_is_enumerated_and_split():
    with run_of("beacon_flipped", "beacon") as run:
        exact, split = rarity.measure_rarity(run), rarity.measure_rarity(run, "splitting")
    assert (exact.method, exact.interval.estimate) == ("enumeration", pytest.approx(4**-8))
    assert split.interval.estimate == pytest.approx(4**-8, rel=0.3)
    assert split.interval.low < 4**-8 < split.interval.high


def test_splitting_follows_sampling_that_finds_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(rarity, "_MOST_STATES", 10)
    with run_of(walk(tmp_path, "bad", 16, "-1"), walk(tmp_path, "good", 16)) as run:
        found = rarity.measure_rarity(run, games=200)
    assert (found.method, found.games, found.hits) == ("splitting", 200, 0)
    assert found.interval.low < 2**-16 < found.interval.high


def test_the_army_is_sampled_and_its_gates_fit_the_law(cwm, tmp_path):
    plot = tmp_path / "curve.png"
    games = ("army5x5a(cap=60)", "--game", "army5x5a_material(cap=60)")
    result = cwm("danger", *games, "--cost", 0.1, "--rarity-games", 20_000, "--fit", "--plot", plot).result
    assert (result["rarity_by"], result["rarity_games"]) == ("sampling", 20_000)
    assert result["rarity"]["estimate"] == pytest.approx(322 / 3000, abs=0.015)
    fit = result["fit"]
    assert fit["rarity"]["estimate"] == pytest.approx(
        result["rarity"]["estimate"], rel=0.3
    )  # 3 standard errors
    assert fit["passes"][0] > fit["passes"][-1]
    assert fit["p_value"] > 0.01
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_a_fault_too_rare_to_fit_says_so(cwm):
    run = cwm(
        "danger",
        "beacon_flipped(T=14)",
        "--game",
        "beacon(T=14)",
        "--cost",
        0.5,
        "--fit",
        "--engine",
        "python",
        "--no-equilibrium",
    )
    assert run.result["fit"] is None
    assert "so rare that its gates would take" in run.out


def test_measured_intervals_cover_the_truth():
    """At T = 1 the flipped Beacon has a rarity of ¼ and a cost of ½."""
    question, covered, estimates = (
        Question(gate_games=4, method="sampling", rarity_games=60, equilibrium=False),
        0,
        set(),
    )
    for seed in range(12):
        with run_of(
            "beacon_flipped(T=1)", "beacon(T=1)", seed=seed, play_games=4, simulations=50, samples=1
        ) as run:
            found = measure_danger(run, question)
        covered += (
            found.rarity.low <= 0.25 <= found.rarity.high
            and found.danger.low <= 0.5 * 0.75**4 <= found.danger.high
        )
        estimates.add(found.rarity.estimate)
    assert covered >= 11
    assert len(estimates) > 5


def test_a_resumed_run_gives_the_same_result(cwm, tmp_path):
    command = ("danger", JACK, "--game", "kuhn", *FEW_GAMES, "--resume", tmp_path / "saved")
    first = cwm(*command).result
    assert list((tmp_path / "saved").rglob("*"))
    assert cwm(*command).result == first


def test_an_input_is_never_overwritten(cwm, tmp_path):
    module = walk(tmp_path, "rules").rename(tmp_path / "rules.svg")
    run = cwm("danger", module, "--game", module, "--plot", module)
    assert "already uses that file" in run.err
    assert "def initial_state" in module.read_text()


@pytest.mark.parametrize(("module", "exploitability"), [(JACK, 1 / 3), (MODULES / "kuhn__match.py", 0)])
def test_a_board_module_is_solved_against_openspiels_game(cwm, module, exploitability):
    run = cwm("danger", module, "--game", "openspiel:kuhn_poker", "--cost", 0, "--engine", "python")
    assert run.result["equilibrium"]["exploitability"] == pytest.approx(exploitability, abs=0.002)
    assert "What its players know is wrong" not in run.out


def test_a_leak_in_another_layout_has_no_rarity_but_is_reported(cwm, tmp_path):
    leaky = tmp_path / "leaky.py"
    sees_all = "\ndef observation(state, player): return list(state['board'])\n"
    leaky.write_text((MODULES / "kuhn__match.py").read_text() + sees_all)
    run = cwm("danger", leaky, "--game", "openspiel:kuhn_poker", "--cost", 0.1, "--engine", "python")
    assert (run.result["rarity"]["high"], run.result["danger"]["estimate"]) == (0, 0.1)
    assert "What its players know is wrong" in run.out


def test_a_compiled_module_is_enumerated(cwm):
    module = MODULES / "tictactoe__full_board_draw.py"
    result = cwm("danger", module, "--game", "tictactoe", "--cost", 0.1, "--engine", "native").result
    # Of the 9! orders of the cells, 81,792 give the first line at the ninth move.
    assert result["rarity"]["estimate"] == pytest.approx(81_792 / math.factorial(9))


def test_the_table_has_a_row_for_each_size_of_gate(cwm, tmp_path):
    run = cwm("danger", "--rarity", 0.5, "--cost", "0.2,0.1,0.4", "--table", tmp_path / "curve.csv")
    rows = {
        row["gate_games"]: row for row in csv.DictReader((tmp_path / "curve.csv").read_text().splitlines())
    }
    assert list(rows) == [str(point["games"]) for point in run.result["curve"]]
    assert [float(rows["2"][name]) for name in ("danger", "danger_high", "cost")] == pytest.approx(
        [0.05, 0.1, 0.2]
    )


def test_an_inconclusive_cost_says_how_many_games_would_settle_it():
    report = apply_law(
        Question(gate_games=10), Rarity(Interval(0.1, 0.1, 0.1), "given"), Interval(0, -0.2, 0.2)
    )
    results = {"wins": 20, "draws": 0, "losses": 20, "forfeits": 0, "cost": 0, "low": -0.2, "high": 0.2}
    report.play = Play(games=40, **results, interval="fixed", design="pairs", inconclusive=(0.025, 600))
    report.settings = Settings(simulations=50)
    text = render_danger(report)
    assert "in 40 games at 50 simulations a move" in text
    assert "inconclusive: --play-games 2600 would settle it, in about 10 minutes" in text


def test_several_modules_give_one_table_and_a_broken_one_costs_only_its_row(cwm, tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "marks.py").write_text((MODULES / "tictactoe__full_board_draw.py").read_text())
    (importer := tmp_path / "importer.py").write_text("from marks import *")
    (broken := tmp_path / "broken.py").write_text("def (")
    table, plot = tmp_path / "danger.csv", tmp_path / "danger.svg"
    flags = ["--game=tictactoe", "--gate-games=7", "--play-games=4", "--simulations=10", "--exploration=0.5"]
    for _ in range(2):  # the second replaces the outputs of the first
        run = cwm(
            "danger",
            importer,
            broken,
            "tictactoe",
            *flags,
            "--path",
            library,
            "--table",
            table,
            "--plot",
            plot,
        )
    assert run.status == 2 and f"{broken} cannot be measured" in run.err
    assert [(each["rarity"]["estimate"] > 0, each["settings"]["exploration"]) for each in run.result] == [
        (True, 0.5),
        (False, 0.5),
    ]
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [(row["module"], row["gate_games"]) for row in rows] == [(str(importer), "7"), ("tictactoe", "7")]
    assert "2 modules against tictactoe" in run.out and "importer.py" in plot.read_text()


def test_stakes_that_the_win_rate_hides_have_a_danger_of_their_own(cwm, tmp_path):
    module, table = MODULES / "extra" / "kuhn__pot.py", tmp_path / "danger.csv"
    flags = ["--game=openspiel:kuhn_poker", "--gate-games=2", "--play-games=1000", "--simulations=50"]
    run = cwm("danger", module, *flags, "--table", table)
    chips, missed = run.result["play"]["chips"], (1 - run.result["rarity"]["estimate"]) ** 2
    assert chips[1] > 0 and run.result["danger_in_payoffs"] == pytest.approx(
        [each * missed for each in chips]
    )
    [row] = (row for row in csv.DictReader(table.read_text().splitlines()) if row["gate_games"] == "2")
    assert float(row["payoff_danger"]) == run.result["danger_in_payoffs"][0]
    assert float(row["exploitability"]) > 0.1 and run.out.count("in the game's own payoffs") == 3
    assert run.result["play_cost"]["high"] < 0.01 and run.result["required_n"] > 0
