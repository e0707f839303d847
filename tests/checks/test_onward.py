"""Going on past a disagreement, below the workers."""

import pytest

from cwm.api import task_for
from cwm.checks.gate import random_games
from cwm.compare.authority import examine, examine_end
from cwm.compare.twin import Twin
from cwm.contract.abi import ACTIONS, COUNT
from cwm.contract.engine import engine_of
from cwm.contract.finding import Finding, Witness
from cwm.contract.rules import code
from cwm.contract.settings import Settings
from cwm.contract.trail import Route
from cwm.running.evidence import Evidence, Result
from support import MODULES, paired, variant

PLAIN, PIG = "tictactoe__plain.py", MODULES / "strings" / "pig.py"
NEVER_CENTRE = ("if cell == 0]", "if cell == 0 and i != 4]")
KEEPS_TURN = ("2 if player == 1 else 1", "player")
PAYS_LOSER = ("return {1: -1.0, 2: 1.0}", "return {1: 1.0, 2: 1.0}")


def pair_of(module, game, **settings):
    return paired(task_for(module, game, Settings(**settings)))


def pig(folder, old, new):
    (module := folder / "pig.py").write_text(PIG.read_text().replace(old, new))
    return pair_of(module, PIG, engine="python")


@pytest.mark.parametrize("engine", ["native", "python"])
@pytest.mark.parametrize(
    ("layout", "slips", "functions"),
    [
        ("own", [NEVER_CENTRE, PAYS_LOSER], {"legal_actions", "returns"}),
        ("same", [NEVER_CENTRE, KEEPS_TURN, PAYS_LOSER], {"legal_actions", "apply_action", "returns"}),
    ],
)
def test_faults_behind_one_in_every_game_are_met_and_not_counted(tmp_path, engine, layout, slips, functions):
    pair = pair_of(variant(tmp_path, PLAIN, *slips), "tictactoe", engine=engine, layout=layout)
    found = random_games(pair, 0, 40, 1)
    assert engine_of(pair.module).kind == engine
    assert {witness.finding.function for witness in found.witnesses} == functions
    assert found.value.games == [(1, 1, 40)]
    for witness in found.witnesses:
        assert witness.sort in [other.sort for other in examine_end(pair, witness.route)]
        assert witness.behind == (witness.route != Route())
        assert 4 not in witness.route.steps


def test_a_module_is_handed_its_own_sort_of_board(tmp_path):
    slips = [
        ("[0] * 9", "(0,) * 9"),
        ("board[action] = player", "board = board[:action] + (1,) + board[action + 1 :]"),
    ]
    found = random_games(pair_of(variant(tmp_path, PLAIN, *slips), "tictactoe", engine="python"), 0, 20, 1)
    assert {witness.sort for witness in found.witnesses} == {("apply_action", "mismatch")}


def test_a_move_that_raises_is_passed_in_the_same_layout(tmp_path):
    raises = ("board[action] = player", "board[action + 9 * (not any(board))] = player")
    pair = pair_of(variant(tmp_path, PLAIN, raises, PAYS_LOSER), "tictactoe", engine="python")
    behind = next(one for one in random_games(pair, 0, 40, 1).witnesses if one.finding.function == "returns")
    assert examine(pair, behind.route).sort == ("apply_action", "raises")


def test_chance_keeps_its_odds_among_the_shared_outcomes(tmp_path):
    twin = Twin(pig(tmp_path, "range(1, 7)", "range(3, 9)"), onward=True)
    twin.replay(Route(0, (code("roll"),)))
    assert twin.answer[COUNT] == 4
    assert set(twin.answer[ACTIONS:][:4]) == {code(f"Roll {face}") for face in range(3, 7)}
    assert twin.answer[ACTIONS:][4:8].view(float) == pytest.approx([0.25] * 4)


def test_shared_actions_that_never_end_a_game_do_not_blame_the_reference(tmp_path):
    text = PIG.read_text().replace("HORIZON = 1000", "HORIZON = 10**9")
    (game := tmp_path / "game.py").write_text(text)
    (module := tmp_path / "module.py").write_text(text.replace('["roll", "stop"]', '["stop"]'))
    found = random_games(pair_of(module, game, engine="python", max_plies=300), 0, 2, 1)
    assert {witness.sort for witness in found.witnesses} == {("get_legal_actions", "mismatch")}


def test_a_long_witness_that_runs_another_line_outlasts_short_ones():
    def witness(length, action, line):
        finding = Finding(function="legal_actions", kind="mismatch", message=f"lacks [{action}]")
        return Witness(Route(0, (action,) * length), finding, ran=[1, line])

    evidence, rare = Evidence(), witness(50, 0, 3)
    evidence.add("gate", Result(None, [rare, *(witness(2, action, 2) for action in range(60))]))
    (kept,) = evidence.witnesses.values()
    assert (len(kept), kept[-1]) == (24, rare)
