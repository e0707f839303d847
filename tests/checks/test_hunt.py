import pytest

import cwm
from support import MODULES, variant


def hunt(module, game, **settings):
    return cwm.check(module, game, checks="hunt", jobs=1, **settings)


def test_tictactoe_is_proved():
    report = hunt(MODULES / "tictactoe__plain.py", "tictactoe")
    assert (report.verdict, report.hunt.states, report.hunt.transitions) == ("proved", 5478, 16_167)


@pytest.mark.parametrize(
    ("game", "states"), [("mnk(3,4,3)", 111_973), ("connect4(4,4)", 161_029), ("kuhn", 54)]
)
def test_small_games_have_their_known_state_counts(game, states):
    assert hunt(game, game).hunt.states == states


def test_an_unfinished_enumeration_proves_nothing():
    report = hunt("tictactoe", "tictactoe", proof_positions=16_166, hunt_games=100)
    assert (report.verdict, report.hunt.exhaustive) == ("pass", False)


def test_a_fault_in_one_state_stops_a_proof(tmp_path):
    edit = (
        "def returns(state):\n",
        "def returns(state):\n    if state['board'] == [2, 1, 0, 0, 2, 1, 1, 0, 0]:\n        return {1: 0.5, 2: 0}\n",
    )
    report = hunt(variant(tmp_path, "tictactoe__plain.py", edit), "tictactoe")
    assert [(finding.function, len(finding.actions)) for finding in report.findings] == [("returns", 5)]


def test_steering_finds_what_random_games_do_not(tmp_path):
    """Each test in the condition is a branch that the hunt can keep a path to."""
    cells = " and ".join(
        f"board[{cell}] == {1 + cell % 2}"
        for cell in (35, 36, 41, 28, 29, 34, 21, 22, 27, 14, 15, 20, 7, 8, 13, 0, 1, 6, 3, 10)
    )
    edit = (
        "    if _winner(board):\n        return True\n",
        f"    if _winner(board) or ({cells}):\n        return True\n",
    )
    module = variant(tmp_path, "connect4__loops.py", edit)
    assert cwm.check(module, "connect4", checks="gate", gate_games=200_000).verdict == "pass"
    report = hunt(module, "connect4", hunt_games=200_000, proof_positions=1000)
    assert [finding.function for finding in report.findings] == ["is_terminal"]


def test_two_causes_give_two_findings(tmp_path):
    first = (
        "    if state['board'][0] == 2 and state['board'][8] == 2:\n        return [i for i in range(9)]\n"
    )
    second = "    if state['board'][2] == 1 and state['board'][6] == 1:\n        return [9]\n"
    edit = ("    return [i for i, cell", f"{first}{second}    return [i for i, cell")
    findings = hunt(variant(tmp_path, "tictactoe__plain.py", edit), "tictactoe").findings
    assert [len(finding.actions) for finding in findings] == [3, 4]
    assert {27, 28} & set(findings[0].lines[:2])
    assert {25, 26} & set(findings[1].lines[:2])


def test_lines_that_nothing_ran_are_listed():
    assert hunt(MODULES / "tictactoe__defensive.py", "tictactoe").lines.never_run == [
        22,
        24,
        26,
        28,
        52,
        59,
        61,
    ]


def test_the_hunt_stays_out_of_the_gate():
    alone = cwm.check("army5x5a", "army5x5a_material", checks="gate", gate_games=50, jobs=1)
    both = cwm.check(
        "army5x5a", "army5x5a_material", checks="gate,hunt", gate_games=50, hunt_games=3000, jobs=1
    )
    assert both.hunt.wrong > 0
    assert alone.gate == both.gate


LOOPING = """
def initial_state():
    return {"board": [0], "current_player": 1}

def legal_actions(state):
    return [0, 1]

def apply_action(state, action):
    step = state["board"][0]
    return {"board": [LAST if step == 30 else step + 1 if action else -1], "current_player": 1}

def is_terminal(state):
    return state["board"][0] < 0

def returns(state):
    return {1: 0, 2: 0}
"""


def test_a_loop_with_no_way_out_is_endless_however_rare(tmp_path):
    (trap := tmp_path / "trap.py").write_text(LOOPING.replace("LAST", "30"))
    assert [finding.kind for finding in hunt(trap, None).findings] == ["endless"]
    with pytest.raises(cwm.CwmError, match=r"reference .* does not end"):
        hunt(trap, trap)
    (sound := tmp_path / "sound.py").write_text(LOOPING.replace("LAST", "29"))
    assert hunt(sound, sound).verdict == "proved"


def test_it_says_how_likely_the_gate_was_to_miss_a_fault():
    report = cwm.check("beacon_flipped", "beacon", checks="gate,hunt", hunt_games=1_000_000, jobs=1)
    _, low, high = report.hunt.gate_miss_chance
    assert (report.gate.wrong, report.gate.miss_chance) == (0, None)
    assert 0.9 < low < 0.96994 < high < 1


DIAL = """
def get_initial_state(): return {{"keys": "", "marked": True}}
def get_current_player(state): return -4 if len(state["keys"]) == {length} else 0
def get_player_name(player): return str(player)
def get_observations(state): return [state["keys"]]
def get_legal_actions(state): return [] if get_current_player(state) else list("abcdefgh")
def get_rewards(state): return [float(len(state["keys"]) == {length} and not state["marked"])]
def apply_action(state, action):
    keys = state["keys"] + action
    return {{"keys": keys, "marked": {marked}}}
"""


def dials(folder, length, marked):
    """A module that does not pay where a condition holds, and the game, which always does."""
    (folder / "wrong.py").write_text(DIAL.format(length=length, marked=marked))
    (folder / "right.py").write_text(DIAL.format(length=length, marked=False))
    return folder / "wrong.py", folder / "right.py"


def test_interpreted_code_is_steered_by_the_halves_of_its_conditions(tmp_path):
    marked = " and ".join(f"keys[{index}:{index + 1}] == {key!r}" for index, key in enumerate("hcafbge"))
    report = hunt(*dials(tmp_path, 7, marked), engine="python", hunt_games=4000, proof_positions=100)
    assert [finding.actions for finding in report.findings] == [list("hcafbge")]


def test_a_few_long_games_do_not_retry_the_move_that_loses_a_branch(tmp_path):
    """It is the one that has been played least, and the games are cut short long before their end."""
    wrong, right = dials(tmp_path, 600, 'state["marked"] and action not in "de" and len(keys) > 0')
    late = 'list("abcdefg" if state["marked"] and len(state["keys"]) > 60 else "abcdefgh")'
    wrong.write_text(wrong.read_text().replace('list("abcdefgh")', late))
    assert hunt(wrong, right, hunt_games=8, proof_positions=10).verdict == "fail"


def test_a_game_holds_on_to_a_branch_that_random_play_soon_loses(tmp_path):
    """As with a right to castle. Random games keep this one to the end once in 500 million."""
    marked = 'state["marked"] and action != "d" and len(keys) > 0'
    assert hunt(*dials(tmp_path, 150, marked), hunt_games=1600, proof_positions=10).verdict == "fail"


def test_steered_games_that_could_go_on_and_on_keep_to_their_share_of_moves():
    """A random game has about 20 moves, and one that is steered can have hundreds."""
    trek = MODULES / "customs/trek.py"
    checked = hunt(trek, trek, rewards="step", hunt_games=40_000).hunt.checked
    assert checked["random"] < checked["steered"] < 3 * checked["random"]
