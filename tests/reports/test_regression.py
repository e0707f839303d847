"""Emitted tests fail on the faulty module, and pass once it is mended."""

import runpy
import subprocess
import sys

import pytest
from msgspec.structs import replace

import cwm
from cwm.contract.finding import Finding, Imagined
from cwm.contract.settings import Settings
from cwm.explain.describe import describe
from cwm.reports.regression import pytest_source
from cwm.schedule.vet import blank_report
from cwm.storage.reports import as_json, read_reports
from support import CORRECT, FAULTY, MODULES

FAST = {"checks": ["gate"], "gate_games": 30, "engine": "python", "jobs": 1}
PLAIN, KUHN, LEDUC = "tictactoe__plain", "kuhn__history_strings", "leduc__indices"
CARDS, POKER = "strings/kuhn_poker", "openspiel:kuhn_poker"
OWN, LIMITED = {"layout": "own"}, {"max_call_seconds": 0.4, "max_memory_mib": 200}


def in_returns(statement):
    return "def returns(state):", f"def returns(state):\n    if state['board'][4] == 2:\n        {statement}"


# fmt: off
# By "function kind" and a remark: a correct module, the game, the slip, and any settings.
CASES = {
    "returns mismatch before the end": (PLAIN, None, in_returns("return {1: 1, 2: 0}")),
    "apply_action mismatch of turn": (PLAIN, "tictactoe", ("2 if player == 1 else 1", "2"), OWN),
    "initial_state mismatch": (PLAIN, "tictactoe", ('"current_player": 1}', '"current_player": 2}')),
    "initial_states mismatch": (LEDUC, "leduc", ("permutations(DECK, 3)", "combinations(DECK, 3)")),
    "returns raises": (PLAIN, None, in_returns("raise SystemExit(0)")),
    "returns raises on input": (PLAIN, "tictactoe", in_returns("input()")),
    "apply_action mutates": (PLAIN, None, ('state["board"][:]', 'state["board"]')),
    "legal_actions repeated": (PLAIN, "tictactoe", ("if cell == 0]", "if cell == 0] * 2")),
    "returns invalid": (PLAIN, None, ("{1: -1.0, 2: 1.0}", "{1: -1.0, 2: float('nan')}")),
    "legal_actions stuck": (PLAIN, None, (" or 0 not in board", "")),
    "is_terminal endless": (PLAIN, None, ("board[action] = player", "pass"), {"max_plies": 50}),
    "returns nondeterministic": (PLAIN, "tictactoe", in_returns("return {1: random.random(), 2: 0}")),
    "returns nondeterministic by a stale cache": (PLAIN, "tictactoe", (
        "def returns(state):\n    winner = _winner(state[\"board\"])",
        "SEEN = {}\ndef returns(state):\n    board = state['board']\n"
        "    winner = SEEN.setdefault(tuple(board[:7]), _winner(board))")),
    "import load": (PLAIN, "tictactoe", ("def returns(state):", "def returns(state)")),
    "import load of a large file": (PLAIN, None, ("\n", "\n" * 5000), {"max_source_bytes": 4000}),
    "returns missing": (PLAIN, "tictactoe", ("def returns", "def rewards")),
    "returns timeout": (PLAIN, "tictactoe", in_returns("sum(itertools.count())"), LIMITED),
    "returns memory": (PLAIN, "tictactoe", in_returns("bytearray(1 << 30)"), LIMITED),
    "returns crash": (PLAIN, "tictactoe", in_returns("__import__('os')._exit(0)")),
    "observation knowledge": (KUHN, "kuhn", ("    obs[2] = -1\n", ""), OWN),
    "get_rewards mismatch": (CARDS, POKER, ("stake = 2.0 if", "stake = 3.0 if")),
    "get_current_player mismatch": (CARDS, POKER, ('len(state["bets"]) % 2', 'min(len(state["bets"]), 1)')),
    "get_current_player mismatch of end": (CARDS, POKER, ('(["Pass", "Pass"], ', '(["Pass"], ')),
    "get_legal_actions mismatch": (CARDS, POKER, ('"Bet"]\n', '"Bet"][len(state["bets"]) // 2:]\n')),
    "get_legal_actions mismatch of odds": (CARDS, POKER, ("DECK if card not", "DECK + [0] if card not")),
    "apply_action mutates a string state": (CARDS, None, ('list(state["bets"])', 'state["bets"]')),
    "get_initial_state nondeterministic": (CARDS, None, ('"cards": []', '"cards": [], "id": time.time_ns()')),
    "get_observations knowledge": (CARDS, POKER, ('"card": cards[player]', '"card": cards[player], "all": cards')),
    "resample_history knowledge": (CARDS, POKER, ("[own, other] if", "[other, own] if")),
    "resample_history knowledge of one card": (CARDS, POKER, ("random.choice(", "min(")),
}
# fmt: on


def failures(folder, reports):
    """For each emitted test, whether it fails."""
    file = folder / "test_rules.py"
    file.write_text(pytest_source(reports, file), encoding="utf-8")
    outcomes = []
    for name, test in runpy.run_path(str(file)).items():
        if name.startswith("test_"):
            try:
                test()
                outcomes.append(False)
            except AssertionError as failure:
                print(failure)
                outcomes.append(True)
    return outcomes


def fails_until_mended(folder, right, wrong, game, **settings):
    module = folder / "rules.py"
    module.write_text(wrong, encoding="utf-8")
    report = cwm.check(module, game, **FAST | settings)
    assert failures(folder, [report]) == [True] * len(report.findings) != []
    module.write_text(right, encoding="utf-8")
    (folder / "report.json").write_bytes(as_json(report))
    assert failures(folder, read_reports(folder / "report.json")) == [False] * len(report.findings)
    return report


def source(name):
    return (MODULES / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_finding(tmp_path, case):
    name, game, slip, *settings = CASES[case]
    right = source(name)
    assert slip[0] in right
    report = fails_until_mended(tmp_path, right, right.replace(*slip, 1), game, **dict(*settings))
    assert case.split()[:2] in [[finding.function, finding.kind] for finding in report.findings]


@pytest.mark.parametrize("label", FAULTY, ids=lambda label: label["file"])
def test_the_labelled_modules_and_a_correct_twin(tmp_path, witness_of, label):
    pair, witness = witness_of(label)
    report = blank_report(pair.task.module, pair.task.game, Settings(layout="same"))
    report.findings = [describe(pair, witness)]
    assert failures(tmp_path, [report]) == [True]
    twin = next(other["file"] for other in CORRECT if other["game"] == label["game"])
    report.module = replace(report.module, name=str(MODULES / twin))
    assert failures(tmp_path, [report]) == [False]


def test_a_leak_in_resampling(tmp_path):
    right = source(CARDS)
    wrong = right.replace('    return {"cards": cards,', '    LAST[:] = cards\n    return {"cards": cards,')
    wrong = wrong.replace(
        "    cards = [own,", "    other = next((c for c in LAST if c != own), other)\n    cards = [own,"
    )
    report = fails_until_mended(tmp_path, right, wrong + "LAST = []\n", POKER)
    assert "leaks" in report.findings[0].message


def test_a_chat_reply_with_missing_imports_and_its_own_order_of_actions(tmp_path):
    code = (
        source(PLAIN)
        .replace("if cell == 0]", "if cell == 0][::-1]")
        .replace('state["board"][:]', 'deepcopy(state["board"])')
    )
    reply = f"\ufeffHere it is:\n```python\n{code}print('hello')\n```\nUse it so:\n```python\nplay()\n```\n"
    fails_until_mended(tmp_path, reply, reply.replace("cell == 0]", "cell == 0 and i != 5]"), "tictactoe")


def test_translated_actions_and_a_deal_made_by_chance(tmp_path):
    (tmp_path / "actions.py").write_text("def to_game(action, state):\n    return int(action == 'Bet')\n")
    right = source(CARDS)
    wrong = right.replace("stake = 2.0 if", "stake = 3.0 if")
    report = fails_until_mended(tmp_path, right, wrong, "kuhn", actions=tmp_path / "actions.py")
    assert len(report.findings[0].opening) == 2


def test_actions_in_other_letters(tmp_path):
    right = (
        source("trust/pile")
        .replace("[str(n) for", "[f'Take {n}' for")
        .replace("int(action)", "int(action[-1])")
    )
    (tmp_path / "game.py").write_text(right.replace("Take ", "take"))
    fails_until_mended(
        tmp_path, right, right.replace('["pile"]]', '["pile"] != 2 * n]'), tmp_path / "game.py"
    )


def test_payoffs_on_the_modules_own_scale(tmp_path):
    right = (
        source(PLAIN)
        .replace("-1.0", "0")
        .replace("0.0", "0.5")
        .replace(
            "    winner = _winner(state",
            "    if not is_terminal(state):\n        return {1: 0, 2: 0}\n    winner = _winner(state",
        )
    )
    wrong = right.replace("{1: 0.5, 2: 0.5}", "{1: 0.25, 2: 0.25}")
    report = fails_until_mended(tmp_path, right, wrong, "tictactoe", **OWN)
    assert report.terms.scale == (2, -1)


def test_an_imagined_state(tmp_path):
    module = tmp_path / "rules.py"
    module.write_text(source(PLAIN).replace("{1: 1.0, 2: -1.0}", "{1: 0, 2: 0}"))
    report = cwm.check(module, "tictactoe", **FAST)
    imagined = Imagined(1, {"board": [1, 1, 0, 2, 2, 0, 0, 0, 0], "current_player": 1})
    report.findings = [
        Finding(
            function="returns",
            kind="mismatch",
            message="",
            actions=[8, 2],
            expected={1: 1, 2: -1},
            imagined=imagined,
        )
    ]
    assert failures(tmp_path, [report]) == [True]
    module.write_text(source(PLAIN))
    assert failures(tmp_path, [report]) == [False]


def test_the_file_runs_under_pytest_and_keeps_text_as_data(tmp_path):
    hostile = "'''\"\"\"\n\\\r\x00\x1b[2J\ud800{0}\nraise SystemExit #"
    reports = []
    for name in ('it\'s "one"\n.py', "two.py"):
        (tmp_path / name).write_text(source(PLAIN).replace(*in_returns(f"raise ValueError({hostile!r})")))
        reports.append(cwm.check(tmp_path / name, "tictactoe", **FAST))
    (tmp_path / "two.py").write_text(source(PLAIN))
    file = tmp_path / "tests" / "test_rules.py"
    file.parent.mkdir()
    file.write_text(text := pytest_source(reports, file), encoding="utf-8")
    assert len(text.splitlines()) < 30
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", file.name]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, check=False)
    assert "1 failed, 1 passed" in done.stdout
    assert "ValueError" in done.stdout
    assert "\x1b" not in done.stdout
