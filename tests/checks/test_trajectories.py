import json
import tracemalloc

import pytest
from trust.samples import TERMS

import cwm
from cwm.api import task_for
from cwm.contract.settings import Runtime, Settings
from cwm.record import record
from cwm.storage.records import read_games
from support import MODULES, ROOT, variant

STORED = ROOT / "tests" / "stored" / "trajectories-1.jsonl"
RIGHT, WRONG = MODULES / "tictactoe__plain.py", MODULES / "tictactoe__full_board_draw.py"


def gate(module, file, **settings):
    return cwm.check(module, trajectories=file, checks="gate", jobs=1, **settings)


def recorded(folder, game, games):
    record(task_for(game, None, Settings()), games, folder / "games.jsonl", Runtime(1))
    return folder / "games.jsonl"


def rewritten(folder, lines):
    (folder / "games.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder / "games.jsonl"


def stored_lines():
    return [json.loads(line) for line in STORED.read_text().splitlines()]


def test_recording_gives_the_stored_sample(tmp_path):
    assert recorded(tmp_path, "tictactoe", 20).read_text() == STORED.read_text()


def test_a_right_module_earns_a_bound_and_a_wrong_one_names_the_line():
    report = gate(RIGHT, STORED)
    assert (report.verdict, report.gate.games, report.gate.checked) == ("pass", 20, len(stored_lines()))
    assert report.gate.bound == pytest.approx(1 - 0.05 ** (1 / 20))
    (finding,) = gate(WRONG, STORED).findings
    number = int(finding.message.split("(line ")[1].split()[0])
    assert (finding.function, len(finding.actions)) == ("returns", 9)
    assert stored_lines()[number - 1]["returns"] == finding.expected


def test_nobody_need_be_to_move_in_a_recorded_end(tmp_path):
    lines = stored_lines()
    for line in lines:
        if line.get("terminal"):
            line["next_state"]["current_player"] = None
    file = rewritten(tmp_path, lines)
    assert "null" in file.read_text()
    assert [gate(module, file).verdict for module in (RIGHT, WRONG)] == ["pass", "fail"]


def test_a_file_as_windows_saves_it_gives_the_same_result(tmp_path):
    lines = [json.dumps(line | {"comment": "é"}, ensure_ascii=False) for line in stored_lines()]
    (tmp_path / "games.jsonl").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig", newline="")
    assert gate(WRONG, tmp_path / "games.jsonl").gate == gate(WRONG, STORED).gate


def test_whole_games_need_no_states_and_any_deal_may_explain_them(tmp_path):
    file = rewritten(tmp_path, [{"actions": [1, 1], "returns": [-2, 2]}, {"actions": [0, 1, 0]}])
    assert gate(MODULES / "kuhn__match.py", file).verdict == "pass"
    for line in ({"actions": [1, 1], "returns": [-3, 3]}, {"actions": [0, 1]}, {"actions": [1, 0, 0]}):
        assert gate(MODULES / "kuhn__match.py", rewritten(tmp_path, [line])).verdict == "fail"


def test_excerpts_earn_no_bound(tmp_path):
    report = gate(
        RIGHT, rewritten(tmp_path, [line for line in stored_lines() if sum(line["state"]["board"]) > 3])
    )
    assert (report.verdict, report.gate.bound) == ("pass", None)


def test_a_wrong_first_state_is_found(tmp_path):
    module = variant(tmp_path, RIGHT.name, ('9, "current_player": 1', '9, "current_player": 2'))
    assert [finding.function for finding in gate(module, STORED).findings] == ["initial_state"]


def test_own_layout_follows_the_actions(tmp_path):
    module = variant(tmp_path, RIGHT.name, ("[0] * 9", "[0] * 9 + [7]"))
    assert gate(module, STORED, layout="own").verdict == "pass"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no games"),
        ('{"actions": [0]}\n\n{"actions": [0\n', "line 3"),
        ('{"game": 1}', "line 1: it has neither `actions` nor `state`"),
        ('[{"actions": [0]}]', "line 1: Expected `object`"),
        ('{"format": 2, "actions": [0]}', "format 2"),
    ],
)
def test_a_broken_file_is_named_and_blames_no_module(tmp_path, text, message):
    (tmp_path / "games.jsonl").write_text(text)
    with pytest.raises(cwm.CwmError, match=message):
        gate(RIGHT, tmp_path / "games.jsonl")


def test_a_file_is_streamed(tmp_path):
    (tmp_path / "games.jsonl").write_text(STORED.read_text() * 200)
    tracemalloc.start()
    games = sum(1 for _ in read_games(tmp_path / "games.jsonl", 100))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert games == 4000
    assert peak < (tmp_path / "games.jsonl").stat().st_size / 20


def test_a_changed_file_is_refused_on_resuming(tmp_path):
    gate(RIGHT, rewritten(tmp_path, stored_lines()), resume=tmp_path / "run")
    with pytest.raises(cwm.CwmError, match="trajectories"):
        gate(RIGHT, rewritten(tmp_path, stored_lines()[:9]), resume=tmp_path / "run")


def with_states(change):
    return [line | {key: change(line[key]) for key in ("state", "next_state")} for line in stored_lines()]


@pytest.mark.parametrize(
    ("change", "noted"),
    [
        (lambda state: state | {"clock": sum(state["board"]), "id": "x"}, False),
        (lambda state: state | {"board": list(map(float, state["board"]))}, False),
        (lambda state: state | {"board": [".XO"[cell] for cell in state["board"]]}, True),
        (lambda state: "".join(map(str, state["board"])), True),
    ],
)
def test_states_may_have_more_keys_or_another_form(tmp_path, change, noted):
    file = rewritten(tmp_path, with_states(change))
    report = gate(RIGHT, file)
    assert (report.verdict, report.gate.games, bool(report.notes)) == ("pass", 20, noted)
    assert gate(WRONG, file).findings[0].function == "returns"


def test_an_extra_key_that_the_module_has_too_is_compared(tmp_path):
    counts = ('"current_player": 1}', '"current_player": 1, "marks": 0}')
    file = rewritten(tmp_path, with_states(lambda state: state | {"marks": 9 - state["board"].count(0)}))
    for step, verdict in ((1, "pass"), (2, "fail")):
        moves = ("else 1}", f'else 1, "marks": state["marks"] + {step}}}')
        assert gate(variant(tmp_path, RIGHT.name, counts, moves), file).verdict == verdict


def test_payoffs_may_be_on_another_scale(tmp_path):
    lines = stored_lines()
    for line in lines:
        line["returns"] = [(paid + 1) / 2 * line["terminal"] for paid in line["returns"].values()]
    report = gate(RIGHT, rewritten(tmp_path, lines))
    assert (report.verdict, report.terms.scale, report.terms.is_fitted("scale")) == ("pass", (0.5, 0.5), True)
    (finding,) = gate(WRONG, tmp_path / "games.jsonl").findings
    assert sorted(finding.expected.values()) == [-1, 1]
    assert gate(RIGHT, tmp_path / "games.jsonl", layout="same").verdict == "fail"


def test_actions_may_be_translated(tmp_path):
    (actions := tmp_path / "cells.py").write_text(
        "def to_game(action, state):\n    return 3 * int(action[2]) + int(action[4])\n"
    )
    report = gate(MODULES / "strings" / "tic_tac_toe.py", STORED, actions=actions)
    assert (report.verdict, report.gate.games, report.gate.wrong) == ("pass", 20, 0)


@pytest.mark.parametrize(("module", "verdict"), [("stones.py", "pass"), ("stones__mover.py", "fail")])
def test_the_player_to_move_is_compared_in_any_layout(module, verdict):
    assert gate(TERMS / module, TERMS / "stones.jsonl", layout="own").verdict == verdict


def test_a_whole_game_may_say_who_moves(tmp_path):
    game = {"actions": ["red"] * 4, "returns": [1, -1]}
    files = (rewritten(tmp_path, [game | {"seats": seats}]) for seats in ([0, 1, 0, 1], [0, 1, 1, 0]))
    assert [gate(TERMS / "ballot.py", file).verdict for file in files] == ["pass", "fail"]


def test_a_loaded_die_fails_against_games_with_a_fair_one(tmp_path):
    file = recorded(tmp_path, TERMS / "reroll.py", 300)
    assert gate(TERMS / "reroll.py", file).verdict == "pass"
    assert [finding.reason for finding in gate(TERMS / "reroll__loaded.py", file).findings] == [
        "recorded odds"
    ]


def test_nan_under_a_key_that_is_ignored_does_no_harm(tmp_path):
    lines = [line | {"value": float("nan")} for line in stored_lines()]
    assert gate(RIGHT, rewritten(tmp_path, lines)).verdict == "pass"


@pytest.mark.parametrize(
    ("action", "says"),
    [("\ud800", "surrogates"), ("x" * 2**24, "16 MiB")],
    ids=["half a character", "too long"],
)
def test_a_line_that_no_worker_could_be_sent_is_named(tmp_path, action, says):
    with pytest.raises(cwm.CwmError, match=f"line 1: .*{says}"):
        gate(RIGHT, rewritten(tmp_path, [{"actions": [action]}]))
