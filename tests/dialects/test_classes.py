"""Rules that come as a class, or as a PettingZoo environment."""

import subprocess
import sys

import pytest

import cwm
from cwm.dialects import petting_zoo
from cwm.planners import MCTS
from cwm.reports.regression import pytest_source
from support import MODULES

OTHELLO = MODULES / "classes/azg/othello/OthelloGame.py"
#: By file, a slip that leaves a diagonal out.
SLIPS = {
    "azg_tictactoe.py": ("board[::-1].trace()", "board[::1].trace()"),
    "methods_tictactoe.py": ("in self.lines:", "in self.lines[:-1]:"),
    "spiel_tictactoe.py": (" or mine[::-1].diagonal().all()", ""),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_class_is_a_game(name, check):
    assert check(MODULES / "tictactoe__plain.py", MODULES / "classes" / name, gate_games=40).verdict == "pass"


@pytest.mark.parametrize("name", SLIPS)
def test_a_class_is_a_module_with_suspect_lines_and_an_emitted_test(name, check, edited, tmp_path):
    wrong = edited(f"classes/{name}", *SLIPS[name])
    right = (MODULES / "classes" / name).read_text()
    report = check(wrong, "tictactoe", gate_games=40)
    assert right.count("\n", 0, right.index(SLIPS[name][0])) + 1 in report.findings[0].lines[:3]

    (test := tmp_path / "test_rules.py").write_text(pytest_source([report], test))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test.name]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    wrong.write_text(right)
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_class_of_a_dialect_is_compiled_and_proved():
    report = cwm.check(MODULES / "classes/methods_tictactoe.py", "tictactoe", checks="hunt", jobs=1)
    assert (report.verdict, report.engine.module) == ("proved", "native")


def test_what_an_object_remembers_stops_a_proof(edited):
    counting = edited(
        "classes/methods_tictactoe.py",
        "        board = list(",
        "        self.moves = getattr(self, 'moves', 0) + 1\n        board = list(",
    )
    report = cwm.check(counting, "tictactoe", checks="hunt", jobs=1, hunt_games=10)
    assert report.verdict == "pass" and "purity" in report.not_checked


def test_a_class_takes_its_arguments_after_the_file(check):
    with pytest.raises(cwm.CwmError, match=r"OthelloGame\(n=\.\.\.\)"):
        check(OTHELLO, "tictactoe")
    assert check(f"{OTHELLO}:OthelloGame(4)", f"{OTHELLO}:OthelloGame(n=4)").verdict == "pass"
    rules = cwm.load(f"{MODULES}/classes/spiel_tictactoe.py:MarksGame(size=4)")
    assert len(rules.legal_actions(rules.initial_state())) == 16


@pytest.mark.parametrize(
    ("call", "says"),
    [("", "several games: TicTacToe, Other"), (":Third", "no class Third"), (":Other(1 + x)", "cannot read")],
)
def test_a_class_that_cannot_be_chosen_is_refused(call, says, check, edited):
    source = (MODULES / "classes/methods_tictactoe.py").read_text()
    two = edited("classes/methods_tictactoe.py", more=source.replace("class TicTacToe", "class Other"))
    with pytest.raises(cwm.CwmError, match=says):
        check("tictactoe", f"{two}{call}")


@pytest.mark.parametrize(
    ("edits", "verdict", "says"),
    [
        (
            ("1 if 3 * player in s else -1 if -3 * player", "1 if 3 in s else -1 if -3"),
            "pass",
            "Coach is misled",
        ),
        (
            ("return 9", "return 9\n    def stringRepresentation(self, b): return b.to_text()"),
            "proved",
            "raises",
        ),
        (("else 1e-4", "else -1"), "fail", "expected {1: 0, 2: 0}, got {1: 1, 2: -1}"),
    ],
)
def test_the_habits_of_alpha_zero_generals_own_games_are_read_as_its_search_reads_them(
    check, edited, edits, verdict, says
):
    more = "TicTacToeGame.getCanonicalForm = lambda self, board, player: player * board"
    report = check(edited("classes/azg_tictactoe.py", *edits, more=more), "tictactoe", checks="hunt")
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())


@pytest.mark.parametrize(("size", "verdict"), [(9, "proved"), (None, "proved"), (8, "pass")])
def test_the_count_of_actions_must_cover_the_legal_ones(check, edited, size, verdict):
    more = f"TicTacToeGame.getActionSize = lambda self: {size}"
    report = check(edited("classes/azg_tictactoe.py", more=more), "tictactoe", checks="hunt")
    assert (report.verdict, "never plays" in str(report)) == (verdict, verdict == "pass")


def test_a_canonical_form_must_have_the_same_result(check, edited):
    more = "TicTacToeGame.getCanonicalForm = lambda self, board, player: -player * board"
    (finding, *_) = check(edited("classes/azg_tictactoe.py", more=more), "tictactoe").findings
    assert "canonical form" in finding.message


@pytest.mark.parametrize(
    ("module", "game", "verdict"),
    [
        ("tictactoe__plain.py", "tictactoe_v3", "pass"),
        ("tictactoe__full_board_draw.py", "classic.tictactoe_v3", "fail"),
        ("connect4__loops.py", "classic/connect_four_v3", "pass"),
    ],
)
def test_pettingzoo_is_a_game(module, game, verdict, check):
    assert check(MODULES / module, f"pettingzoo:{game}", gate_games=30).verdict == verdict


def test_pettingzoo_is_a_module_to_plan_with(check):
    assert check("pettingzoo:classic.tictactoe_v3", "tictactoe", checks="search,play").play.cost == 0
    rules = cwm.load("pettingzoo:classic.tictactoe_v3")
    state = rules.initial_state()
    for action in (0, 3, 1, 4):
        state = rules.apply_action(state, action)
    assert MCTS(simulations=100).choose(rules, state) == 2


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("classic.draughts_v1", "no such environment.*classic/connect_four-v3"),
        ("classic.go_v6(sise=5)", "sise"),
    ],
)
def test_an_unfit_environment_is_refused(name, says):
    with pytest.raises(cwm.CwmError, match=says):
        cwm.load(f"pettingzoo:{name}")


def test_without_pettingzoo_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(petting_zoo, "find_spec", lambda _: None)
    with pytest.raises(cwm.CwmError, match=r"pip install 'pettingzoo\[classic\]'"):
        cwm.load("pettingzoo:classic.tictactoe_v3")
