"""A module with no game, and several of them."""

import pytest

import cwm
from cwm.reports.table import ranked, render_table
from support import MODULES, QUICK, variant

TICTACTOE = "tictactoe__plain.py"
ALONE = QUICK | {"proof_positions": 20_000}


def batch(names, game=None, **settings):
    return cwm.check([str(MODULES / name) for name in names], game, **ALONE | settings)


def test_a_pass_is_never_a_proof_and_says_what_was_not_checked():
    report = cwm.check(MODULES / "tictactoe__full_board_draw.py", **ALONE)
    assert (report.verdict, report.game, report.play, report.engine.game) == ("pass", None, None, None)
    assert "rules themselves were not checked" in report.ground


@pytest.mark.parametrize(
    ("name", "edit", "function", "kind"),
    [
        (TICTACTOE, ("or 0 not in board", ""), "legal_actions", "stuck"),
        (TICTACTOE, ("board[action] = player", "pass"), "is_terminal", "endless"),
        (TICTACTOE, ('state["board"][:]', 'state["board"]'), "apply_action", "mutates"),
        (
            TICTACTOE,
            ("return {1: 1.0, 2: -1.0}", "return {1: 1 / (9 - sum(map(bool, state['board']))), 2: 0}"),
            "returns",
            "raises",
        ),
        (TICTACTOE, ("return {1: 1.0,", "return {1: random.random(),"), "returns", "nondeterministic"),
        (TICTACTOE, ("return {1: 0.0, 2: 0.0}", "return {1: 0.5, 2: 0.5}"), "returns", "mismatch"),
        (TICTACTOE, ("if cell == 0]", "if cell == 0] * 2"), "legal_actions", "repeated"),
        ("kuhn__one_order.py", ("CARDS", "CARDS"), "infer_states", "mismatch"),
    ],
)
def test_it_finds_breaches_of_the_contract(tmp_path, name, edit, function, kind):
    report = cwm.check(variant(tmp_path, name, edit), **ALONE | {"max_plies": 300})
    assert report.verdict == "fail"
    assert (report.findings[0].function, report.findings[0].kind) == (function, kind)


def test_a_batch_is_ranked_and_a_bad_module_costs_only_its_row(tmp_path):
    (tmp_path / "broken.py").write_text("def (")
    reports = batch([tmp_path / "broken.py", "tictactoe__full_board_draw.py", TICTACTOE], "tictactoe")
    assert [report.verdict for report in reports] == ["fail", "fail", "proved"]
    assert ranked(reports) == reports[::-1]


def test_a_module_that_cannot_be_checked_costs_only_its_row(tmp_path):
    timed = variant(
        tmp_path,
        TICTACTOE,
        ("def is_terminal(state):\n", "def is_terminal(state):\n    __import__('time').time()\n"),
    )
    first, second = batch([timed, TICTACTOE], "tictactoe", engine="native")
    assert (first.findings[0].kind, first.gate, second.verdict) == ("unchecked", None, "proved")


def test_modules_that_behave_alike_are_grouped_and_the_groups_part_at_the_shortest_position():
    reports = batch([TICTACTOE, "tictactoe__full_board_draw.py", "tictactoe__defensive.py"])
    assert [report.group for report in reports] == [1, 2, 1]
    (parting,) = reports[1].partings
    assert (parting.finding.function, len(parting.finding.actions)) == ("returns", 9)
    assert "Groups 1 and 2 part here" in render_table(reports).plain
