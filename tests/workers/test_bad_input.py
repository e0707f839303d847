"""What each kind of bad module gets, and each kind of bad reference."""

from itertools import product
from typing import NamedTuple

import pytest
from workers.rigs import PLAIN, RARE, SMALL, line_of, rigged

import cwm
from cwm.reports.text import render

CHECKS = ("gate", "search", "play", "hunt")
ENGINES = ("auto", "python")
ENOUGH = SMALL | {"gate_games": 300, "play_games": 6, "proof_positions": 2000, "simulations": 40}
FATAL = ("timeout", "memory", "crash")


class Row(NamedTuple):
    function: str
    code: str
    kind: str
    says: str
    top: str = ""
    limits: tuple = ()


HASTY, FRUGAL = (("max_call_seconds", 0.25),), (("max_memory_mib", 400),)
ROWS = {
    "raises": Row("apply_action", "raise KeyError(7)", "raises", "KeyError: 7"),
    "divides by zero": Row("is_terminal", "1 // (len(state['board']) - 9)", "raises", "ZeroDivisionError"),
    "exits": Row("legal_actions", "sys.exit(0)", "raises", "exits the process", "import sys"),
    "is interrupted": Row("apply_action", "raise KeyboardInterrupt", "raises", "KeyboardInterrupt"),
    "recurses": Row("legal_actions", "return legal_actions(state)", "raises", "recurses without end"),
    "waits for input": Row("is_terminal", "input('move? ')", "raises", "waits for input"),
    "opens a file": Row("apply_action", "open('/log.txt', 'w')", "raises", "PermissionError"),
    "segfaults": Row("apply_action", "ctypes.string_at(0)", "crash", "Segmentation fault", "import ctypes"),
    "ends the process": Row("is_terminal", "os._exit(0)", "crash", "exit status 0", "import os"),
    "loops": Row("legal_actions", "while True: pass", "timeout", "limit of 0.25 s", limits=HASTY),
    "sleeps": Row("apply_action", "time.sleep(99)", "timeout", "limit of 0.25 s", "import time", HASTY),
    "allocates": Row("is_terminal", "return sum([0] * 10**9) > 0", "memory", "400 MiB", limits=FRUGAL),
    "has no action": Row("legal_actions", "return []", "mismatch", "lacks"),
    "changes its argument": Row("legal_actions", "state['board'][0] += 3", "mutates", "changes its argument"),
    "is random": Row(
        "legal_actions",
        "return [random.randrange(10**6)]",
        "nondeterministic",
        "deterministic",
        "import random",
    ),
    "has hidden state": Row(
        "legal_actions", "N[0] += 1\nreturn [9 + N[0]]", "nondeterministic", "deterministic", "N = [0]"
    ),
    "gives a wrong type": Row("legal_actions", "return 'left'", "invalid", "'left'"),
    "gives no state": Row("apply_action", "return None", "invalid", "None"),
    "gives NaN": Row("returns", "return {1: float('nan'), 2: 0.0}", "invalid", "nan"),
    "gives infinity": Row("returns", "return {1: 1e308 * 10, 2: 0.0}", "invalid", "inf"),
}


def meetings(turn):
    """Each row with one check and engine, taken in turn."""
    settings = list(product(CHECKS, ENGINES))
    return [(name, *settings[(3 * index + turn) % len(settings)]) for index, name in enumerate(ROWS)]


@pytest.mark.parametrize(("name", "check", "engine"), meetings(0))
def test_a_module_that_misbehaves_in_a_rare_state_fails(write, name, check, engine):
    row = ROWS[name]
    text = rigged(row.function, row.code, RARE, row.top)
    report = cwm.check(write(text), "tictactoe", checks=[check], **ENOUGH | dict(row.limits, engine=engine))
    assert report.verdict == "fail"
    finding = next(found for found in report.findings if found.kind == row.kind)
    assert finding.function == row.function
    assert finding.checks in ([check], ["load"])  # the terms are tried on random games too
    assert row.says in finding.message
    game = cwm.load("tictactoe")
    states = [game.initial_state()]
    for action in finding.actions:
        states.append(game.apply_action(states[-1], action))
    assert eval(RARE, {"state": states[-2 if row.function == "apply_action" else -1]})
    assert (check in report.not_run) == (row.kind in FATAL)


@pytest.mark.parametrize(("name", "engine"), sorted({(name, engine) for name, _, engine in meetings(1)}))
def test_it_fails_without_a_game_too(write, name, engine):
    row = ROWS[name]
    text = rigged(row.function, row.code, "state['board'][4] == 2", row.top)
    report = cwm.check(write(text), **SMALL | dict(row.limits, engine=engine))
    kinds = {(found.function, found.kind) for found in report.findings}
    assert report.verdict == "fail"
    assert (row.function, "stuck" if name == "has no action" else row.kind) in kinds
    if row.kind in FATAL:
        assert (report.gate, report.search, report.play, report.hunt) == (None,) * 4


@pytest.mark.parametrize(("name", "check", "engine"), meetings(2))
def test_a_reference_that_misbehaves_is_blamed_and_the_module_is_not(write, name, check, engine):
    row = ROWS[name]
    reference = write(rigged(row.function, row.code, RARE, row.top), "reference.py")
    with pytest.raises(cwm.CwmError, match=r"the reference .*reference\.py is broken"):
        cwm.check(PLAIN, reference, checks=[check], **ENOUGH | dict(row.limits, engine=engine))


ENDLESS = """
def initial_state(): return {"board": [0], "current_player": 1}
def legal_actions(state): return [0, 1]
def apply_action(state, action): return {"board": [action], "current_player": 3 - state["current_player"]}
def is_terminal(state): return False
def returns(state): return {1: 0, 2: 0}
"""


@pytest.mark.parametrize(("check", "engine"), list(product(("gate", "search", "hunt"), ENGINES)))
def test_a_game_that_never_ends_fails(write, check, engine):
    report = cwm.check(write(ENDLESS), checks=[check], max_plies=60, **SMALL | {"engine": engine})
    assert (report.verdict, report.findings[0].kind) == ("fail", "endless")
    assert "60" in report.findings[0].message
    assert report.findings[0].frames


@pytest.mark.parametrize("check", CHECKS)
def test_a_reference_that_never_ends_is_blamed(write, check):
    with pytest.raises(cwm.CwmError, match=r"reference\.py is broken"):
        cwm.check(write(ENDLESS), write(ENDLESS, "reference.py"), checks=[check], max_plies=60, **SMALL)


TEXT = PLAIN.read_text()
LAST = TEXT.count("\n") + 1
UNLOADABLE = {
    "syntax error": (TEXT + "def broken(:\n", "syntax error", [LAST]),
    "raises on import": (TEXT + "import no_such_library\n", "ModuleNotFoundError", [LAST]),
    "exits on import": (TEXT + "exit()\n", "exits", [LAST]),
    "asks on import": (TEXT + "input()\n", "waits for input", [LAST]),
    "hangs on import": (TEXT + "while True: pass\n", "time limit", []),
    "crashes on import": (TEXT + "import os; os.abort()\n", "Abort", []),
    "lacks a function": (TEXT.replace("def returns", "def payoffs"), "returns is not defined", []),
    "is empty": ("", "is not defined", []),
    "is prose": ("I'm sorry, but I cannot write that.\n", "syntax error", [1]),
    "is too long": (TEXT + "#" * 1_000_000, "1,000,000 bytes", []),
    "is binary": (bytes(range(256))[::-1], "UTF-8", []),
    "is nested without end": ("x = " + "-" * 200_000 + "1\n", "cannot parse", []),
    "is all fence": ("`" * 900_000, "syntax error", [1]),
}


@pytest.mark.parametrize("name", UNLOADABLE)
def test_a_file_that_does_not_load_fails_as_a_module_and_is_refused_as_a_reference(write, name):
    content, says, lines = UNLOADABLE[name]
    settings = SMALL | dict(HASTY if "hangs" in name else ())
    report = cwm.check(write(content), "tictactoe", **settings)
    (finding,) = report.findings
    assert (report.verdict, finding.lines) == ("fail", lines)
    assert says in f"{finding.function} {finding.message}"
    assert (report.gate, report.search, report.play, report.hunt) == (None,) * 4
    with pytest.raises(cwm.CwmError, match=rf"reference\.py is broken.*{says}"):
        cwm.check(PLAIN, write(content, "reference.py"), **settings)


FAULTY = rigged("apply_action", "raise KeyError(7)", "action == 8")
ELIFS = "def unused(n):\n    if n == 0: pass\n" + "".join(
    f"    elif n == {n}: n += 1\n" for n in range(1, 900)
)
DRESSED = {
    "chat reply": f"Sure! Here it is:\n\n```python\n{FAULTY}```\n\nTry:\n```python\nplay()\n```\nEnjoy.",
    "two fences": "First:\n```\n" + FAULTY.replace("def legal", "```\nThen:\n```py\ndef legal") + "```",
    "BOM and CRLF": "\ufeff" + FAULTY.replace("\n", "\r\n"),
    "chat reply with BOM and CRLF": f"\ufeffHere:\n```python\n{FAULTY}```\n".replace("\n", "\r\n"),
    "prints": FAULTY.replace("    winner =", "    print(state); sys.stderr.write('!'); winner =")
    + "import sys",
    "main block": FAULTY + "if __name__ == '__main__':\n    input()\n",
    "low recursion limit": FAULTY + "import sys; sys.setrecursionlimit(40)\n",
    "long elif chain": FAULTY + ELIFS,
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "rules.py"
    path.write_text(FAULTY)
    return cwm.check(path, "tictactoe", checks="gate", **SMALL)


@pytest.mark.parametrize("name", DRESSED)
def test_a_dressed_up_file_gets_the_clean_result_with_its_own_line_numbers(write, name, clean, capfd):
    dressed = cwm.check(write(DRESSED[name]), "tictactoe", checks="gate", **SMALL)
    assert dressed.gate == clean.gate
    assert [(f.message, f.actions) for f in dressed.findings] == [("raises KeyError: 7", [8])]
    [finding], raised = dressed.findings, line_of(DRESSED[name], "raise KeyError")
    expected = [raised - 1, raised] if finding.edit else [raised]  # an edit goes to the condition
    assert finding.lines[: len(expected)] == expected
    assert capfd.readouterr() == ("", "")


def test_a_common_name_is_supplied_even_if_a_local_has_it_too(write):
    text = rigged(
        "apply_action", "state = copy.deepcopy(state)", top="def f(copy: List) -> Optional[int]: ..."
    )
    report = cwm.check(write(text), "tictactoe", checks="gate", **SMALL)
    assert report.verdict == "pass"
    assert report.notes == ["Used without being imported, and supplied here: List, Optional, copy."]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise ValueError('\\x1b[2J\\x1b]0;title\\x07\\r\\ud800')", "raises ValueError: \x1b[2J"),
        ("raise ValueError(object())", "raises ValueError: <object object>"),
        ("raise type('Odd', (Exception,), {'__str__': lambda _: 1 / 0})", "raises Odd"),
    ],
)
def test_whatever_a_module_raises_is_shown_as_text(write, code, message):
    report = cwm.check(
        write(rigged("returns", code), "\x1b[31m\udcff.py"), "tictactoe", checks="gate", **SMALL
    )
    assert report.findings[0].message.startswith(message)
    assert render(report).plain.replace("\n", "").isprintable()
