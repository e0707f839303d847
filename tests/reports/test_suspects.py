"""The slip's line comes among the first suspects."""

import pytest

import cwm
from cwm.contract.facts import facts_of
from cwm.explain.experiments import Experiments
from cwm.explain.localise import localise
from cwm.explain.mutants import Mutants
from cwm.explain.trials import LAST, Meter, Trials
from support import FAULTY, MODULES, variant

FAST = {"checks": ["gate"], "gate_games": 60, "engine": "python", "jobs": 1}
#: Where a rule is missing, the line at which the function answers.
ANSWERS = {"mnk__no_draw.py": 50, "leduc__second_round_turn.py": 74}
PLAIN = "tictactoe__plain.py"


def line_of(module, text):
    source = module.read_text()
    return source.count("\n", 0, source.index(text)) + 1


@pytest.mark.parametrize("label", FAULTY, ids=lambda label: label["file"])
def test_the_labelled_slips_from_a_single_witness(witness_of, label):
    pair, witness = witness_of(label)
    trials = Trials(pair, pair.loaded_module.script, Meter(50e-6))
    [call] = trials.behind(witness, LAST)
    for game in facts_of(pair.game).samples[:4]:
        trials.add(game.route)
    experiments = Experiments(trials, Mutants(trials), call, trials, [])
    experiments.run(0.5)
    lines = localise(experiments, stopped_at=witness.finding.lines).lines
    assert (label["line"] or ANSWERS[label["file"]]) in lines[:3]


@pytest.mark.parametrize(
    ("module", "game", "slip", "layout"),
    [
        (MODULES / PLAIN, "tictactoe", ("(1, 4, 7)", "(1, 4, 6)"), "same"),
        (MODULES / "trike__coordinates.py", "trike", (", (-1, -1)]", "]  # five"), "same"),
        (MODULES / PLAIN, "tictactoe", ("board[action] = player", "board[action - 1] = player"), "own"),
        (
            MODULES / "strings/kuhn_poker.py",
            "openspiel:kuhn_poker",
            ("int(action[5:])", "int(action[5:]) % 2"),
            None,
        ),
    ],
    ids=["table", "missing direction", "slip that shows later", "string dialect"],
)
def test_slips_on_lines_that_the_failing_call_never_runs(tmp_path, module, game, slip, layout):
    wrong = tmp_path / "rules.py"
    wrong.write_text(module.read_text().replace(*slip))
    finding = cwm.check(wrong, game, layout=layout, **FAST).findings[0]
    assert line_of(wrong, slip[1]) in finding.lines[:3]


@pytest.mark.parametrize(
    "trap",
    [
        "n = 2\n    while n != 0:\n        try:\n            n -= 1\n        except BaseException:\n            pass",
        "n, big = 2, 3\n    while n != 0:\n        n, big = n - 1, big * big",
        "bytearray((2 - 2) << 40)",
        "knot, knots = [0, 0], 0\n    knot[0] = knot[1] = knots\n    if knot[0]:\n        return knot",
    ],
    ids=["loop", "huge product", "memory", "answer that holds itself"],
)
def test_mutants_that_run_away_cost_neither_the_worker_nor_the_finding(tmp_path, trap):
    edits = [
        ("def returns(state):\n", f"def returns(state):\n    {trap}\n"),
        ("{1: -1.0, 2: 1.0}", "{1: 7, 2: 7}"),
    ]
    module = variant(tmp_path, PLAIN, *edits)
    report = cwm.check(module, "tictactoe", max_call_seconds=1, **FAST)
    assert [(finding.function, finding.kind) for finding in report.findings] == [("returns", "mismatch")]
    assert line_of(module, "{1: 7") in report.findings[0].lines[:3]
