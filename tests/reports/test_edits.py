"""A finding's edit is checked before it is shown, and `--patch` writes what `git apply` takes."""

import ast
import subprocess
from importlib.util import decode_source
from pathlib import Path

import pytest
from msgspec.structs import replace

import cwm
from cwm.cli.report import write_reports
from cwm.contract.finding import Edit
from cwm.explain.edits import candidates
from cwm.reports.finding_text import finding_lines
from cwm.reports.text import render
from cwm.storage.kinds import PATCH
from cwm.storage.outputs import Output
from support import MODULES, variant

FAST = {"checks": ["gate"], "gate_games": 40, "engine": "python", "jobs": 1, "effort": 0.4}
PLAIN = "tictactoe__plain.py"
#: A race to 12, in steps of 2 or 3. A runner who lands on 5 slides back.
RACE = """\
SLIDES = (5,)

def get_initial_state():
    return {"at": [0, 0], "turn": 0}

def get_current_player(state):
    return -4 if max(state["at"]) >= 12 else state["turn"]

def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return ["2", "3"] if state["at"][state["turn"]] < 9 else ["2"]

def apply_action(state, action):
    at, me = list(state["at"]), state["turn"]
    at[me] += int(action)
    if at[me] in SLIDES:
        at[me] = 4
    return {"at": at, "turn": 1 - me}

def get_rewards(state):
    if max(state["at"]) < 12:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["at"][0] >= 12 else [-1.0, 1.0]

def get_observations(state):
    return [state, state]

def get_player_name(player):
    return str(player)
"""


def race(folder, *slips):
    text = RACE
    for old, new in slips:
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "game.py").write_text(RACE)
    (folder / "rules.py").write_text(text)
    return cwm.check(folder / "rules.py", folder / "game.py", **FAST)


def patched(report):
    """Write the patch in the current folder, and apply it."""
    assert write_reports([report], None, None, None, Output(Path("edits.patch"), PATCH))
    subprocess.run(["git", "apply", "--whitespace=nowarn", "edits.patch"], check=True)


def test_three_slips_give_three_edits_and_the_file_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    slips = ("< 9", "<= 9"), ("at[me] = 4", "at[me] = 3"), ("else [-1.0, 1.0]", "else [1.0, 1.0]")
    report = race(tmp_path, *slips)
    assert sorted(finding.edit.line for finding in report.findings) == [12, 18, 24]
    assert all(finding.clears and finding.lines[0] == finding.edit.line for finding in report.findings)
    assert (tmp_path / "rules.py").read_text() == report.module.source
    assert '- return ["2", "3"] if state["at"][state["turn"]] <= 9' in render(report).plain
    patched(report)
    assert cwm.check("rules.py", "game.py", **FAST).verdict == "pass"


def test_a_constant_is_blamed_at_the_move_that_spoilt_the_state(tmp_path):
    report = race(tmp_path, ("(5,)", "(6,)"))
    [finding] = report.findings
    assert finding.edit == Edit(1, "SLIDES = (6,)", "SLIDES = (5,)")
    assert 3 <= finding.cause < len(finding.actions)
    text = render(report).plain
    assert f"the module's state goes wrong at move {finding.cause}" in text
    assert "module" in text.split("\n")[3] and "game" in text.split("\n")[3]


def test_a_slip_that_no_edit_mends_has_one_finding_for_all_its_symptoms(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    report = race(tmp_path, ("at[me] = 4", "at.reverse()"))
    [finding] = report.findings
    assert 18 in finding.lines[:3]
    assert finding.edit is None and not finding.clears
    assert write_reports([report], None, None, None, Output(Path("edits.patch"), PATCH)) == []
    assert "no edit was found" in capsys.readouterr().err


def test_a_slip_is_mended_although_a_missing_rule_spoils_the_same_moves(tmp_path):
    slips = ("1 - me}", "0 - me}"), ("    if at[me] in SLIDES:\n        at[me] = 4\n", "")
    mended, missing = race(tmp_path, *slips).findings
    assert mended.edit.new.endswith("1 - me}")
    assert missing.edit is None


def test_a_rule_that_is_skipped_is_blamed_on_its_condition(tmp_path):
    [finding] = race(tmp_path, ("at[me] in SLIDES", "at[me] in SLIDES and len(set(at)) < 2")).findings
    assert finding.lines[0] == 17


def test_an_edit_that_returns_no_state_at_all_is_no_cure(tmp_path):
    slip = "    at[me] += int(action)\n", '    other = {"to": at}\n    at[me] += len(action)\n'
    ending = 'return {"at": at, "turn": 1 - me}', 'after = {"at": at, "turn": 1 - me}\n    return after'
    assert race(tmp_path, slip, ending).findings[0].lines[0] == 17


def test_a_line_that_only_wrong_games_run_outranks_edits_that_break_right_answers(tmp_path):
    [finding] = race(tmp_path, ("at[me] = 4", "at = [9, 9]")).findings
    assert finding.edit is None
    assert {17, 18} <= set(finding.lines[:3])


@pytest.mark.parametrize(
    ("choices", "mended"), [("(5, 6)", "if at[me] == 5:"), ("[None, 5, 7]", "if at[me] in (None, 5):")]
)
def test_a_choice_too_many_is_dropped(tmp_path, choices, mended):
    [finding] = race(tmp_path, ("in SLIDES", f"in {choices}")).findings
    assert finding.edit.new.strip() == mended


def test_a_missing_entry_is_tried_before_the_far_values_of_those_that_are_there():
    code = "SAFE = (0, 4, 12)"
    chances = {one.edit.new: one.likelihood for one in candidates(code, ast.parse(code), {1})}
    assert chances["SAFE = (0, 4, 12, 8)"] > chances["SAFE = (0, 8, 12)"]


@pytest.mark.parametrize(("header", "mended"), [("import copy", "copy.deepcopy(state)"), ("", None)])
def test_a_shallow_copy_is_made_deep_and_the_move_is_never_dropped(tmp_path, header, mended):
    edits = ("import copy", header), ("copy.deepcopy(state)", "dict(state)")
    module = variant(tmp_path, "strings/nim.py", *edits)
    [finding] = cwm.check(module, MODULES / "strings/nim.py", **FAST).findings
    assert (finding.edit and finding.edit.new.split(" = ")[1]) == mended


def test_an_edit_reveals_the_slip_behind_it(tmp_path):
    slips = ('"turn": 1 - me}', '"turn": 1 - you}'), ("else [-1.0, 1.0]", "else [1.0, 1.0]")
    first, second = race(tmp_path, *slips).findings
    assert (first.kind, first.revealed, second.revealed) == ("raises", False, True)
    assert second.edit.line == 24


def test_an_edit_that_trades_one_fault_for_another_is_not_shown(tmp_path):
    report = race(tmp_path, ('state["at"][state["turn"]] < 9', 'state["turn"] < 9'))
    assert [(finding.lines[0], finding.edit) for finding in report.findings] == [(12, None)]


def test_an_edit_may_not_open_up_moves_after_the_end(tmp_path):
    """With `and` for `or`, every answer that a check asks for would be right."""
    [finding] = race(tmp_path, ("== -4:", '== -4 or state["at"] == [3, 3]:')).findings
    assert finding.edit.new.strip() == "if get_current_player(state) == -4:"


def test_without_a_game_no_edit_can_be_checked(tmp_path):
    module = variant(tmp_path, PLAIN, ('state["board"][:]', 'state["board"]'))
    assert [finding.edit for finding in cwm.check(module, **FAST).findings] == [None]


def test_the_patch_reaches_an_imported_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("track.py").write_bytes(b"# The track.\r\nSLIDES = (6,)")
    patched(race(tmp_path, ("SLIDES = (5,)", "from track import SLIDES")))
    assert Path("track.py").read_bytes() == b"# The track.\r\nSLIDES = (5,)"


@pytest.mark.parametrize(
    "content",
    [
        b"A = 1\r\nB = 2\r\n",
        b"B = 2\nA = 1",
        b"A = 1\nB = 2",
        b"\xef\xbb\xbfA = 1\nB = 2\n",
        b"# coding: latin-1\nA = 1  # \xe9\n",
        b"B = 2\x0c\rA = 1\r",
    ],
    ids=["CRLF", "on an unended line", "before an unended line", "BOM", "Latin-1", "CR"],
)
def test_the_patch_keeps_every_other_byte(tmp_path, monkeypatch, failed, content):
    monkeypatch.chdir(tmp_path)
    file = Path('my "règles".py')
    file.write_bytes(content)
    failed.module = replace(failed.module, name=str(file), source=decode_source(content))
    line, old = next(each for each in enumerate(failed.module.source.split("\n"), 1) if "A" in each[1])
    failed.findings[0].edit = Edit(line, old, old.replace("1", "3"))
    patched(failed)
    assert file.read_bytes() == content.replace(b"A = 1", b"A = 3")
    with pytest.raises(cwm.CwmError, match="has changed since the check"):
        patched(failed)


def test_a_long_way_keeps_its_last_moves(failed):
    finding = replace(failed.findings[0], actions=list(range(500)))
    text = " ".join(" ".join(finding_lines(failed, finding)).split())
    assert f"18 19 … 420 more … {' '.join(map(str, range(440, 500)))}" in text


def test_a_report_from_before_edits_still_reads(released):
    assert not any(finding.edit or finding.cause or finding.revealed for finding in released.findings)
    assert "--patch" not in render(released).plain


def test_an_elif_that_never_runs_where_it_matters_is_made_an_if():
    code = "if a:\n    b = 1\nelif c:\n    b = 2"
    assert Edit(3, "elif c:", "if c:") in [one.edit for one in candidates(code, ast.parse(code), {1})]


def test_a_negative_number_becomes_a_plain_zero():
    code = "PAID = [1.0, -1.0]"
    edits = [one.edit.new for one in candidates(code, ast.parse(code), {1})]
    assert "PAID = [1.0, 0.0]" in edits and "PAID = [1.0, -0.0]" not in edits


def test_a_limit_on_moves_gets_the_games_own_value(tmp_path):
    """Any larger limit mends the first wrong answer."""
    capped = (
        RACE.replace(">= 12 else state", '>= 90 or state["moves"] >= LIMIT else state')
        .replace('"turn": 0}', '"turn": 0, "moves": 0}')
        .replace("1 - me}", '1 - me, "moves": state["moves"] + 1}')
    )
    for name, limit in (("rules.py", 10), ("game.py", 20)):
        (tmp_path / name).write_text(f"LIMIT = {limit}\n{capped}")
    [finding] = cwm.check(tmp_path / "rules.py", tmp_path / "game.py", **FAST).findings
    assert finding.edit == Edit(1, "LIMIT = 10", "LIMIT = 20")


def test_actions_are_listed_as_a_person_would(tmp_path):
    [finding] = race(tmp_path, ('["2", "3"]', "[str(step) for step in range(2, 12)]")).findings
    assert finding.message.endswith("should not have ['4', '5', '6', '7', '8', '9', '10', '11']")
    assert (finding.expected, finding.got) == (["2", "3"], [str(step) for step in range(2, 12)])


def test_a_wrong_first_board_gets_its_cells_and_its_line(tmp_path):
    module = variant(tmp_path, PLAIN, ("[0] * 9", "[0] * 8 + [1]"))
    [finding] = cwm.check(module, MODULES / PLAIN, **FAST).findings
    assert "The boards differ at [8]" in finding.message
    assert "[0] * 8 + [1]" in module.read_text().split("\n")[finding.lines[0] - 1]


def test_of_two_edits_that_mend_a_wrong_turn_the_one_that_gets_through_games_is_shown(tmp_path):
    """The other puts off the end of the deal, and leaves every die with one player."""
    name = "fresh_strings/liars_dice__counter.py"
    module = variant(tmp_path, name, ("owner = 0 if", "owner = 1 if"))
    [finding] = cwm.check(module, MODULES / name, **FAST).findings
    assert finding.edit.new.strip().startswith("owner = 0 if")
