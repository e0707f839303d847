"""A proof holds in the user's own Python: under any hash seed, on any import, and with no name supplied."""

import sys

import pytest
from trust.samples import check, slipped

ELECTION = '    elected = max(COLOURS, key=state["votes"].count)\n'
VOTES = "VOTES = 4\n"


def verdict_on(module):
    return check(module, "ballot.py", engine="python")


@pytest.mark.parametrize(
    ("module", "game", "line"),
    [("ballot__no_import.py", "ballot.py", 21), ("ring__zobrist.py", "ring.py", 5)],
)
def test_what_another_python_would_do_otherwise_is_named_by_its_line(module, game, line):
    report = check(module, game)
    assert report.verdict == "pass" and f"(line {line})" in report.not_checked["portability"]


@pytest.mark.parametrize(
    "ordering",
    [
        "rest = list(OTHERS)",
        "rest = [*OTHERS]",
        "kept = []; kept.append([colour for colour in OTHERS]); rest = kept[0]",
        "[rest] = [(first, second) for first, second in [OTHERS]]",
        "[rest] = map(list, [OTHERS])",
        "join = ' '; rest = join.join(OTHERS).split()",
        "rest = sorted(['red', 'blue'], key=hash)",
    ],
)
def test_a_tie_that_the_hash_seed_breaks_is_never_proved(tmp_path, ordering):
    """One of the two orders is the game's."""
    for step in (1, -1):
        election = (
            f'    {ordering}\n    elected = max(("white", *rest[::{step}]), key=state["votes"].count)\n'
        )
        module = slipped(
            tmp_path, "ballot.py", (ELECTION, election), more='OTHERS = frozenset(("red", "blue"))'
        )
        assert check(module, "ballot.py", engine="python", effort=0.05).verdict != "proved"


@pytest.mark.parametrize(
    "setting",
    [
        'import os; VOTES = int(os.environ.get("VOTES", 4))',
        'import sys; VOTES = 5 if "--long" in sys.argv else 4',
        'import os; VOTES = int(open("votes.txt").read()) if os.access("votes.txt", os.R_OK) else 4',
        'import configparser; ini = configparser.ConfigParser(); VOTES = 4 + len(ini.read("rules.ini"))',
        "import random; LUCK = random.random(); VOTES = 4 + (LUCK < 1e-9)",
        "import secrets; VOTES = 4 + (secrets.randbelow(10**9) == 0)",
        "import numpy; VOTES = 4 + int(numpy.random.normal() > 6)",
    ],
)
def test_rules_that_another_import_may_change_only_pass(tmp_path, setting):
    report = verdict_on(slipped(tmp_path, "ballot.py", (VOTES, f"{setting}\n")))
    assert report.verdict == "pass" and "(line 6)" in report.not_checked["portability"]


@pytest.mark.parametrize(
    ("statement", "more"),
    [
        ('cast(set, set(state["votes"])).add("none")', "from typing import cast"),
        ('loads(dumps(set(state["votes"]))).add("none")', "from pickle import dumps, loads"),
        ('reduce(set.union, [{"none"}], set(state["votes"]))', "from functools import reduce"),
        ("secrets = []; secrets.append(open(state))", "def open(state):\n    return state"),
        ("pass", 'import sys\ndef main():\n    open(sys.argv[1])\nif __name__ == "__main__":\n    main()'),
    ],
)
def test_code_that_only_looks_unportable_is_proved(tmp_path, statement, more):
    module = slipped(tmp_path, "ballot.py", (ELECTION, f"    {statement}\n{ELECTION}"), more=more)
    assert verdict_on(module).verdict == "proved"


def test_a_type_statement_is_read_by_any_python(tmp_path):
    report = verdict_on(slipped(tmp_path, "ballot.py", more="type State = dict[str, list[str]]"))
    assert report.verdict == ("proved" if sys.version_info >= (3, 12) else "pass")


@pytest.mark.parametrize(
    "use",
    [
        "from beside import votes as count; VOTES = count()",
        "from beside import LUCK as ODDS; VOTES = 4 + (ODDS < 1e-9)",
        "import beside; VOTES = 4 + (beside.LUCK < 1e-9)",
    ],
)
def test_rules_that_a_file_beside_them_may_change_only_pass(tmp_path, use):
    source = (
        'import os, random\nLUCK = random.random()\ndef votes():\n    return int(os.getenv("VOTES", 4))\n'
    )
    (tmp_path / "beside.py").write_text(source)
    report = verdict_on(slipped(tmp_path, "ballot.py", (VOTES, f"{use}\n")))
    assert report.verdict == "pass" and "beside.py" in report.not_checked["portability"]
