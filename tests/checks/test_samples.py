"""The verdict on each model-written sample."""

import runpy

import pytest

import cwm
from support import CORRECT, FAULTY, MODULES, QUICK

SMALL = {"tictactoe", "masked_tictactoe", "kuhn", "leduc", "beacon"}


def name(label):
    return label["file"]


@pytest.mark.parametrize("label", CORRECT, ids=name)
def test_a_correct_module_passes_and_costs_exactly_nothing(label):
    small = label["game"] in SMALL
    settings = QUICK | {"proof_positions": 20_000 if small else 500}
    report = cwm.check(MODULES / label["file"], label["game"], **settings)
    assert (report.verdict, report.findings) == ("proved" if small else "pass", [])
    assert (report.gate.accuracy, report.search.accuracy, report.play.cost) == (1, 1, 0)
    assert report.play.low < 0 < report.play.high
    assert "note" not in label or any("After the end" in note for note in report.notes)


@pytest.mark.parametrize("label", FAULTY, ids=name)
def test_a_faulty_module_fails_with_a_witness_that_replays(label):
    interpreted = "connect4" in label["file"]
    settings = QUICK | {
        "hunt_games": 600 if interpreted else 20_000,
        "proof_positions": 500 if interpreted else 20_000,
    }
    report = cwm.check(MODULES / label["file"], label["game"], **settings)
    assert report.verdict == "fail"
    finding = next(finding for finding in report.findings if finding.function == label["function"])
    assert len(finding.actions) <= len(label["witness"]["actions"])

    module, game = runpy.run_path(str(MODULES / label["file"])), cwm.load(label["game"], "python")
    mine = truth = {"board": finding.deal, "current_player": 1} if finding.deal else game.initial_state()
    for action in finding.actions:
        assert action in game.legal_actions(truth)
        mine, truth = module["apply_action"](mine, action), game.apply_action(truth, action)
    if finding.kind == "raises":
        with pytest.raises(TypeError):
            module[finding.function](mine)
    elif finding.function == "apply_action":
        assert (mine, truth) == (finding.got, finding.expected)
        assert mine != truth
    else:
        assert mine == truth
        assert module[finding.function](*finding.arguments) != getattr(game, finding.function)(
            *finding.arguments
        )
