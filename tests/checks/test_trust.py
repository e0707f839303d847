"""Cases in which a careless checker gives the wrong verdict, or blames the wrong side."""

import json

import pytest

import cwm
from cwm.api import task_for
from cwm.contract.settings import Runtime, Settings
from cwm.record import record
from support import MODULES, QUICK

NIM = """
def initial_state():
    return {"board": [7], "current_player": 1}

def legal_actions(state):
    return [take for take in (1, 2) if take <= state["board"][0]]

def apply_action(state, action):
    return {"board": [state["board"][0] - action], "current_player": 3 - state["current_player"]}

def is_terminal(state):
    return state["board"][0] == 0

def returns(state):
    loser = state["current_player"]
    return {loser: -1, 3 - loser: 1} if is_terminal(state) else {1: 0, 2: 0}
"""

# Player 1 holds a secret and gives a sign, and player 2 guesses the secret.
SECRET = """
def initial_states():
    return [{"board": [secret, -1, -1], "current_player": 1} for secret in (0, 1)]

def initial_state():
    return initial_states()[0]

def legal_actions(state):
    return [] if is_terminal(state) else [0, 1]

def apply_action(state, action):
    board, player = state["board"], state["current_player"]
    return {"board": board[:player] + [action] + board[player + 1:], "current_player": 3 - player}

def is_terminal(state):
    return state["board"][2] != -1

def returns(state):
    won = state["board"][2] == state["board"][0]
    return {1: 1 - 2 * won, 2: 2 * won - 1} if is_terminal(state) else {1: 0, 2: 0}

def observation(state, player):
    return list(state["board"]) if player == 1 else [-1, *state["board"][1:]]

def infer_states(obs, player):
    secrets = [obs[0]] if player == 1 else [0, 1]
    return [{"board": [secret, obs[1], obs[2]], "current_player": 1 + (obs[1] != -1)} for secret in secrets]
"""
TUPLE_BOARDS = [
    ("[secret, -1, -1]", "(secret, -1, -1)"),
    ("+ [action] +", "+ (action,) +"),
    ("[secret, obs[1], obs[2]]", "(secret, obs[1], obs[2])"),
]
TUPLE_VIEWS = [
    (
        'list(state["board"]) if player == 1 else [-1, *state["board"][1:]]',
        'tuple(state["board"]) if player == 1 else (-1, *state["board"][1:])',
    ),
    ("in secrets]", 'in secrets if observation({"board": [secret, obs[1], obs[2]]}, player) == obs]'),
]
OMITS = ("else [0, 1]\n    return [{", "else [0]\n    return [{")
REMEMBERS = """
pure_apply, last = apply_action, [1]

def apply_action(state, action):
    last[0] = state["current_player"]
    return pure_apply(state, action)

def returns(state):
    return {last[0]: 1, 3 - last[0]: -1} if is_terminal(state) else {1: 0, 2: 0}
"""


@pytest.fixture
def write(tmp_path):
    def module(text, *edits):
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / f"rules_{len(list(tmp_path.iterdir()))}.py"
        path.write_text(text)
        return path

    return module


@pytest.mark.parametrize("engine", ["auto", "python"])
def test_an_inferred_state_cannot_pass_for_an_observation(write, engine):
    module = write(SECRET, ("[obs[0]] if", "([0, 1] if obs[:2] == [1, -1] else [obs[0]]) if"))
    report = cwm.check(module, write(SECRET), engine=engine, **QUICK)
    assert [finding.function for finding in report.findings] == ["infer_states"]


def test_a_global_that_remembers_the_last_call_is_not_proved(write):
    report = cwm.check(write(NIM + REMEMBERS), write(NIM), **QUICK)
    assert (report.verdict, report.findings[0].kind) == ("fail", "nondeterministic")


ROLL = "import random\ndef roll(): return random.random()\n"
#: By how a draw is reached: the top of the module, and the draw.
DRAWS = {
    "star import": ("from random import *", "randint(0, 10**9)"),
    "lambda": ("import random\nroll = lambda: random.random()", "roll()"),
    "alias": ("import random\nroll = random.random", "roll()"),
    "rare method": ("import random\nDICE = random.Random()", "DICE.expovariate(1)"),
    "table": (ROLL + "TABLE = {0: roll}", "TABLE[0]()"),
    "table filled by a call": (ROLL + "TABLE = []\nTABLE.append(roll)", "TABLE[0]()"),
    "decorator": (ROLL.replace("def", "TABLE = []\n@TABLE.append\ndef"), "TABLE[0]()"),
    "under an if": (ROLL + "if roll:\n    throw = roll", "throw()"),
    "partial": ("import functools, random\nroll = functools.partial(random.uniform, 1, 2)", "roll()"),
    "closure": (ROLL + "throw = (lambda inner: lambda: inner())(roll)", "throw()"),
    "attribute": (ROLL + "class Cup: pass\nCup.throw = staticmethod(roll)", "Cup.throw()"),
    "clock": ("import time\nCLOCKS = []\nCLOCKS.append(time.perf_counter)", "CLOCKS[0]()"),
}
NO_DRAWS = {
    "drawn on import": ("import random\nKEYS = [random.Random(1).random() for _ in range(2)]", "KEYS[0]"),
    "table that no rule uses": (ROLL + "PLAYERS = {'random': roll}", "1"),
}


@pytest.mark.parametrize("way", DRAWS | NO_DRAWS)
def test_a_rare_draw_stops_a_proof_however_it_is_reached(write, way):
    (top, draw), verdict = (DRAWS | NO_DRAWS)[way], "pass" if way in DRAWS else "proved"
    module = write(top + NIM, ("- action]", f"- action + ({draw} == 0)]"))
    assert cwm.check(module, write(NIM), checks="hunt", engine="python", **QUICK).verdict == verdict


@pytest.mark.parametrize("edits", [TUPLE_BOARDS, TUPLE_VIEWS])
def test_each_side_is_asked_in_its_own_types(write, edits):
    for sides in ((write(SECRET, *edits), write(SECRET)), (write(SECRET), write(SECRET, *edits))):
        report = cwm.check(*sides, **QUICK)
        assert (report.verdict, report.play.cost, report.play.forfeits) == ("proved", 0, 0)


@pytest.mark.parametrize("edits", [[], TUPLE_BOARDS])
def test_an_omitted_true_state_is_found_without_a_game(write, edits):
    assert "omits the true state" in cwm.check(write(SECRET, OMITS, *edits), **QUICK).findings[0].message


def test_an_observation_may_be_a_dict_in_a_layout_of_its_own(write):
    edits = [
        (
            'list(state["board"]) if player == 1 else [-1, *state["board"][1:]]',
            '{"secret": state["board"][0] if player == 1 else -1, "signs": state["board"][1:]}',
        ),
        ("    secrets =", '    obs = [obs["secret"], *obs["signs"]]\n    secrets ='),
    ]
    assert cwm.check(write(SECRET, *edits), write(SECRET), layout="own", **QUICK).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (NIM, ("[7]", "[5 + __import__('secrets').randbelow(5000)]")),
        (NIM, ('"current_player": 1', '"current_player": 0')),
        (NIM, ("else {1: 0, 2: 0}", "else {1: 0, 2: state['board'][0] == 3}")),
        (NIM, ("{1: 0, 2: 0}\n", "{1: 0, 2: 0}\n" + REMEMBERS)),
        (SECRET, OMITS),
    ],
    ids=["random deal", "no such player", "pays early", "hidden state", "omits the truth"],
)
def test_a_broken_reference_is_never_the_modules_fault(write, text, edit):
    with pytest.raises(cwm.CwmError, match=r"the reference .* is broken"):
        cwm.check(write(text), write(text, edit), **QUICK)


def test_a_crash_in_a_mixed_gate_without_a_game_is_a_finding(write):
    module = write(
        NIM,
        (
            "def apply_action(state, action):\n",
            "def apply_action(state, action):\n    assert state['board'][0] != 2\n",
        ),
    )
    assert cwm.check(module, mix=0.5, **QUICK).findings[0].kind == "raises"


def test_a_cost_beyond_the_payoffs_of_random_games_still_counts(write):
    game = [
        ("[7]", "[20, 0]"),
        ('[take for take in (1, 2) if take <= state["board"][0]]', "[0, 1]"),
        (
            '[state["board"][0] - action], "current_player": 3 - state["current_player"]',
            '[state["board"][0] - 1, state["board"][1] + action], "current_player": 1',
        ),
        ("{loser: -1, 3 - loser: 1}", '{1: state["board"][1], 2: 0}'),
    ]
    module = write(NIM, *game, ('{1: state["board"][1],', '{1: state["board"][1] % 18,'))
    report = cwm.check(module, write(NIM, *game), checks="play", simulations=200, max_cost=0.1, jobs=1)
    assert (report.verdict, report.play.design, report.play.payoff_range) == ("fail", "arms", (0, 20))
    assert report.play.low > 0.1


def test_recorded_games_show_a_missing_deal(write, tmp_path):
    record(task_for(write(SECRET), None, Settings()), 30, file := tmp_path / "games.jsonl", Runtime(1))
    report = cwm.check(write(SECRET, ("in (0, 1)]", "in (0,)]")), trajectories=file, checks="gate", jobs=1)
    assert (report.verdict, report.gate.bound) == ("fail", None)


def test_interleaved_games_are_refused_where_they_cannot_be_followed(write, tmp_path):
    record(task_for(write(NIM), None, Settings()), 5, file := tmp_path / "games.jsonl", Runtime(1))
    lines = sorted(file.read_text().splitlines(), key=lambda line: -json.loads(line)["state"]["board"][0])
    file.write_text("\n".join(lines))
    assert cwm.check(write(NIM), trajectories=file, checks="gate", jobs=1).verdict == "pass"
    with pytest.raises(cwm.CwmError, match="together and in order"):
        cwm.check(write(NIM), trajectories=file, checks="gate", layout="own", jobs=1)


def test_alike_refusals_cost_only_their_rows(write):
    names = [str(MODULES / "strings" / "kuhn_poker.py")] * 2 + [str(write(NIM))]
    reports = cwm.check(names, write(NIM), **QUICK)
    assert [report.verdict for report in reports] == ["fail", "fail", "proved"]


def test_the_turn_after_the_end_is_a_note_even_where_states_have_more_keys(write):
    extra = [("[7],", '[7], "last": 0,'), ("- action],", '- action], "last": state["current_player"],')]
    extra.append(('loser = state["current_player"]', 'loser = 3 - state["last"]'))
    keeps_turn = (
        '3 - state["current_player"]}',
        '3 - state["current_player"] if state["board"][0] > action else 1}',
    )
    report = cwm.check(write(NIM, *extra, keeps_turn), write(NIM, *extra), **QUICK)
    assert report.verdict == "proved"
    assert any("current_player differs" in note for note in report.notes)
