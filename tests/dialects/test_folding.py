"""Actions that differ only in spaces or letter case."""

import json
import shutil

import pytest

import cwm
from cwm.pairing.names import folding_for
from support import MODULES, QUICK, variant

PILE = (MODULES / "trust" / "pile.py").read_text()
HUNT = QUICK | {"checks": "gate,hunt"}


def pile(folder, name, one, two, last=None):
    """The pile game with these names for its moves, and with another for taking the last two."""
    text = PILE.replace("int(action)", f"(1 if action == {one!r} else 2)").replace(
        "[str(n) for", f"[({one!r}, {last or two!r} if state['pile'] == 2 else {two!r})[n - 1] for"
    )
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize(
    ("names", "folding"),
    [
        (("Take(1, 0)", "Take(2, 0)"), "spaces"),
        (("take(1,0)", "TAKE(2,0)"), "letter case"),
        (("take (1,0)", "take (2,0)"), "spaces and letter case"),
        (("Take(1,0)", "Take(2,0)", "take(2,0)"), "letter case"),
        (("Take(1, 0)", "Take(2, 0)", "take(2,0)"), "spaces and letter case"),
    ],
)
def test_they_are_the_same_action_wherever_they_first_show(tmp_path, names, folding):
    game = pile(tmp_path, "game.py", "Take(1,0)", "Take(2,0)")
    report = cwm.check(pile(tmp_path, "rules.py", *names), game, **HUNT)
    assert (report.verdict, report.folding, report.engine.module) == ("proved", folding, "native")
    assert any(f"differ only in {folding} " in note for note in report.notes)


def test_another_action_is_still_wrong(tmp_path):
    game = pile(tmp_path, "game.py", "a b", "c d")
    assert cwm.check(pile(tmp_path, "rules.py", "AB", "CD", "CE"), game, **HUNT).verdict == "fail"


def test_what_tells_two_moves_apart_is_never_overlooked(tmp_path):
    assert folding_for(["b c3", "B c3"], ["bc3", "Bc3"], None) == "spaces"
    assert folding_for(["1 12 x", "11 2 x"], ["1 12 X", "11 2 X"], None) == "letter case"
    assert folding_for(["b", "B"], ["b"], None) is None
    game = pile(tmp_path, "game.py", "b", "c", "B")
    with pytest.raises(cwm.CwmError, match="which are different moves"):
        cwm.check(pile(tmp_path, "rules.py", "b", "C", "B"), game, **HUNT)


def test_recorded_games_too(tmp_path):
    game = {"actions": ["Take 2", "Take 2", "Take 2", "Take 1"], "returns": [-1, 1]}
    (tmp_path / "games.jsonl").write_text(json.dumps(game))
    module = pile(tmp_path, "rules.py", "take1", "take2")
    report = cwm.check(module, trajectories=tmp_path / "games.jsonl", checks="gate", jobs=1)
    assert (report.verdict, report.gate.checked, report.folding) == ("pass", 4, "spaces and letter case")


def test_openspiel_stays_native(tmp_path):
    module = variant(
        tmp_path, "strings/tic_tac_toe.py", ("{mark}({row},{col})", "{mark.upper()}({row}, {col})")
    )
    report = cwm.check(module, "openspiel:tic_tac_toe", **HUNT)
    assert (report.findings, report.folding) == ([], "spaces and letter case")
    assert report.engine.game == ("native" if shutil.which("c++") else "python")
