"""OpenSpiel's games as references, and the ways in which two sides' actions are matched."""

import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from cwm.api import task_for
from cwm.cli import app
from cwm.compare.authority import examine
from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings
from cwm.contract.trail import Route
from support import CORRECT, FAULTY, MODULES, ROOT, paired

ALL = "gate,search,play,hunt"
THEIRS = {"tictactoe": "openspiel:tic_tac_toe", "connect4": "openspiel:connect_four"}
TICTACTOE, NAME = "strings/tic_tac_toe.py", "{mark}({row},{col})"


def shared(labels):
    return pytest.mark.parametrize(
        "label", [x for x in labels if x["game"] in THEIRS], ids=lambda x: x["file"]
    )


@shared(CORRECT)
def test_sound_board_modules_pass_against_openspiel_too(check, label):
    positions, verdict = (17_000, "proved") if label["game"] == "tictactoe" else (300, "pass")
    module, game = MODULES / label["file"], THEIRS[label["game"]]
    report = check(module, game, checks="hunt", engine="auto", proof_positions=positions)
    assert report.verdict == verdict
    assert report.engine.module == "native" or "numpy" in module.read_text()


@shared(FAULTY)
def test_faulty_board_modules_show_the_same_fault_against_openspiel(label):
    pair = paired(task_for(MODULES / label["file"], THEIRS[label["game"]], Settings()), "python")
    route = Route(0, tuple(label["witness"]["actions"]))
    witness = examine(pair, route)
    assert witness == examine(
        paired(task_for(MODULES / label["file"], label["game"], Settings()), "python"),
        route,
    )
    assert witness.finding.function == label["function"]


@pytest.mark.parametrize(
    ("spelling", "game"),
    [(NAME, THEIRS["tictactoe"]), ("{3 * row + col}", THEIRS["tictactoe"]), ("{3 * row + col}", "tictactoe")],
)
def test_strings_are_matched_with_openspiels_or_read_as_numbers(check, edited, spelling, game):
    rules = edited(TICTACTOE, NAME, spelling)
    for module, reference in ((rules, game), (game, rules)):
        report = check(module, reference, checks="gate,search,play", gate_games=3)
        assert (report.verdict, report.not_run) == ("pass", {})


def test_other_names_are_shown_side_by_side_and_are_no_verdict(check, edited):
    with pytest.raises(CwmError, match=r"first move.*\['0 0', '0 1'.*\['x\(0,0\)', .*--actions FILE.py"):
        check(edited(TICTACTOE, NAME, "{row} {col}"), THEIRS["tictactoe"])


def test_outcomes_are_matched_by_what_their_names_share(check, edited):
    report = check(edited("strings/pig.py", "Roll {", "die {"), "openspiel:pig(winscore=10)")
    assert (report.verdict, report.terms.sources["outcomes"]) == ("pass", "names")


def test_numbers_that_are_off_by_one_fail_with_the_hint(check, edited):
    report = check(edited(TICTACTOE, NAME, "{3 * row + col + 1}"), "tictactoe", gate_games=1)
    assert (report.findings[0].function, report.findings[0].actions) == ("get_legal_actions", [])
    assert any("--actions" in note for note in report.notes)


def translation(tmp_path, body):
    route = tmp_path / "actions.py"
    route.write_text(f"def to_game(action, state):\n    {body}\n")
    return route


@pytest.mark.parametrize(
    ("name", "edits", "game", "body"),
    [
        (TICTACTOE, (NAME, "{row},{col}"), THEIRS["tictactoe"], "return f'{\"xo\"[state[\"turn\"]]}({action})'"),
        ("strings/pig.py", ("Roll {", "die {"), "openspiel:pig(winscore=10)", "return action.replace('die', 'Roll')"),
        ("strings/kuhn_poker.py", (), "kuhn", "return int(action == 'Bet')"),
        ("tictactoe__plain.py", (), THEIRS["tictactoe"], "return 8 - action"),
    ],
)  # fmt: skip
def test_a_translation_joins_the_two_sides(check, edited, tmp_path, name, edits, game, body):
    report = check(
        edited(name, *edits), game, actions=translation(tmp_path, body), checks=ALL, proof_positions=100
    )
    assert (report.findings, report.not_run) == ([], {})


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return {}[action]", r"given 0, to_game raises KeyError: 0 \(line 2\)"),
        ("return 0", "two actions one name"),
        ("return None", "not an int, a string or a tuple"),
        ("return (", "syntax error"),
        ("while True: pass", "to_game does not answer"),
    ],
)
def test_a_broken_translation_is_not_the_modules_fault(check, tmp_path, body, words):
    with pytest.raises(CwmError, match=f"the module was not judged.*{words}"):
        check("tictactoe", THEIRS["tictactoe"], actions=translation(tmp_path, body), max_call_seconds=0.5)


@pytest.mark.parametrize(
    "game", ["catch", "kuhn_poker(players=3)", "dots_and_boxes", "pig(winscore=6,players=3)"]
)
def test_any_number_of_players_extra_turns_and_chance_go_through_every_check(check, game):
    report = check(f"openspiel:{game}", f"openspiel:{game}", checks=ALL, proof_positions=100)
    assert (report.verdict, report.not_run, report.play.cost) == ("pass", {}, 0)


def test_one_openspiel_game_fails_against_another(check):
    [finding] = check("openspiel:nim(is_misere=false)", "openspiel:nim").findings
    assert finding.function == "returns"


def test_a_crash_inside_openspiel_is_not_the_modules_fault(check):
    with pytest.raises(
        CwmError, match=r"the reference openspiel:y.* is broken, so the module was not judged"
    ):
        check(MODULES / TICTACTOE, "openspiel:y(board_size=-1)")


@pytest.mark.parametrize("page", ["dialects.md", "openspiel.md"])
def test_the_walk_through_prints_what_it_shows(page, tmp_path, monkeypatch):
    text = (ROOT / "docs" / page).read_text()
    shutil.copytree(MODULES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, source in re.findall(r"^```python\n# (\S+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        (tmp_path / name).write_text(source)
    examples = re.findall(r"^\$ cwm (.*)\n((?:[^$`\n].*\n)+)", text, re.MULTILINE)
    assert examples
    for command, shown in examples:
        result = CliRunner().invoke(app, [*shlex.split(command), "--jobs", "1"])
        assert [line for line in shown.splitlines() if line not in result.output] == []
