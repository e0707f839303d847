import json
from pathlib import Path

import pytest

from support import MODULES, ROOT

FIELDS = ("info_sets", "min_reach", "branching", "depth", "loose_n", "tight_n", "least_n", "miss_bound")


@pytest.mark.parametrize(
    ("arguments", "figures"),
    [
        (("kuhn", "--gate-games", 80), (12, 1 / 12, 2, 2, 132, 66, 48, 0.0028475)),
        ((MODULES / "kuhn__match.py", "--gate-games", 80), (12, 1 / 12, 2, 2, 132, 66, 48, 0.0028475)),
        (("leduc", "--gate-games", 8000), (576, 1 / 2880, 3, 6, 818_099, 26_934, 18_435, 2.2197)),
        (
            ("leduc", "--gate-games", 8000, "--perfect-recall"),
            (936, 1 / 8640, 3, 7, 2_581_714, 84_995, 55_310, 30.686),
        ),
    ],
)
def test_the_poker_figures(cwm, arguments, figures):
    result = cwm("coverage", *arguments).result
    for name, expected in zip(FIELDS, figures, strict=True):
        assert result[name] == (
            expected if isinstance(expected, int) else pytest.approx(expected, rel=3e-5)
        ), name


def test_kuhns_bounds_are_those_of_the_stored_sample(cwm):
    run = cwm("coverage", "kuhn", "--gate-games", 80)
    stored = json.loads(Path(__file__).with_name("coverage.json").read_text())
    assert {name: run.result[name] for name in stored} == pytest.approx(stored)
    assert (run.result["horizon"], round(run.result["any_strategy_bound"], 5)) == (3, 0.29957)
    assert run.out in (ROOT / "docs" / "analysis.md").read_text()


def test_an_empty_bound_is_called_empty(cwm):
    assert "says nothing" in cwm("coverage", "kuhn", "--gate-games", 10).out


def test_over_the_equilibriums_sets(cwm):
    result = cwm("coverage", "kuhn", "--gate-games", 80, "--over", "equilibrium").result
    assert f"{result['missed_share']:.3%}" == "0.015%"


@pytest.mark.parametrize("keying", [(), ("--perfect-recall",)])
def test_over_the_planners_sets(cwm, keying):
    every = cwm("coverage", "kuhn", *keying, "--gate-games", 20).result
    some = cwm(
        "coverage",
        "kuhn",
        *keying,
        "--gate-games",
        20,
        "--over",
        "planner",
        "--planner-games",
        2,
        "--simulations",
        10,
    ).result
    assert 2 <= some["info_sets"] <= 6
    assert 0 < some["missed_share"] < some["miss_bound"] < every["miss_bound"]


def test_a_big_game_gets_the_bounds_that_need_no_enumeration(cwm):
    run = cwm("coverage", "connect4", "--gate-games", 2000)
    assert run.status == 0
    assert "too big" in run.out
    assert "says nothing" in run.out
    assert [run.result[name] for name in FIELDS] == [None] * len(FIELDS)
    assert run.result["gate_bound"] == pytest.approx(1 - 0.05 ** (1 / 2000))
    assert run.result["sampled"]["branching"] == 7


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def returns(", "def returns(:", "syntax error"),
        ("def apply_action(", "def apply_action(state, action): raise KeyError(7)\ndef unused(", "KeyError"),
        (
            "def apply_action(",
            "import os\ndef apply_action(state, action): os._exit(3)\ndef unused(",
            "ends the process",
        ),
    ],
)
def test_a_broken_game(cwm, tmp_path, old, new, message):
    game = tmp_path / "game.py"
    game.write_text((MODULES / "kuhn__match.py").read_text().replace(old, new))
    run = cwm("coverage", game)
    assert run.status == 2
    assert str(game) in run.err
    assert message in run.err


@pytest.mark.parametrize(
    ("arguments", "message"), [("khun", "Did you mean kuhn"), ("kuhn --delta 1", "delta must be")]
)
def test_bad_calls(cwm, arguments, message):
    run = cwm("coverage", *arguments.split())
    assert run.status == 2
    assert message in run.err
