"""A module's guesses at what is hidden, where comparing the states of real games would not show the slip."""

import pytest

import cwm
from support import MODULES


@pytest.mark.parametrize(
    ("module", "game", "layout", "verdict", "says"),
    [
        ("kb_tuple", "kb", "same", "fail", "TypeError"),
        ("kb_tuple", "kb", "own", "fail", "TypeError"),
        ("peek_forget", "peek", "own", "pass", "what its player has been shown"),
        ("speek_forget", "speek", None, "pass", "what its player has been shown"),
        ("speek", "speek", None, "proved", ""),
        ("stash", "stash", None, "proved", ""),
    ],
)
def test_the_verdict(module, game, layout, verdict, says):
    files = (MODULES / "guesses" / f"{name}.py" for name in (module, game))
    report = cwm.check(*files, layout=layout, checks="hunt", jobs=1)
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())
