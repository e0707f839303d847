"""Whatever joins a module to its game, it stays native, and a proof finds the same on both engines."""

import pytest

from cwm.api import task_for
from cwm.checks.proof import enumerate_states
from cwm.contract.engine import engine_of
from cwm.contract.settings import Settings
from support import MODULES, paired

ROWS = """
def initial_state():
    return {"board": [[0, 0], [0, 0]], "current_player": 1, "last": None}

def legal_actions(state):
    return [cell for cell in (3, 0, 2, 1) if not state["board"][cell // 2][cell % 2]]

def apply_action(state, action):
    board = [list(row) for row in state["board"]]
    board[action // 2][action % 2] = state["current_player"]
    player = 3 - state["current_player"] if min(map(min, board)) == 0 else None
    return {"board": board, "current_player": player, "last": divmod(action, 2)}

def is_terminal(state):
    return not legal_actions(state)

def returns(state):
    return {1: state["board"][0][0], 2: 0}
"""
TICTACTOE, NAME = "strings/tic_tac_toe.py", "{mark}({row},{col})"


def prove(module, game=None, actions=None, budget=200, layout=None):
    """The pair on its fastest engines, and what the proof finds, which must be what it finds in CPython."""
    task, found = task_for(module, game, Settings(layout=layout), actions=actions), []
    for engine in ("python", "auto"):
        proof = enumerate_states(pair := paired(task, engine), budget)
        found.append((proof.value, proof.witnesses))
    assert found[0] == found[1]
    return pair, *found[1]


def written(path, text):
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("name", "spelling", "game", "body"),
    [
        (TICTACTOE, "{3 * row + col}", "tictactoe", None),
        (TICTACTOE, "{mark}{(3 * row + col + 9 * (mark == 'o'))}", "tictactoe", "int(action[1:]) - 9 * state['turn']"),
        ("strings/kuhn_poker.py", "", "kuhn", "int(array.array('b', [action == 'Bet'])[0])"),
        ("tictactoe__plain.py", "", "tictactoe", "8 - action + 9 * state['board'][action]"),
    ],
    ids=["numbers", "by the state", "dealt, by a library", "a flat board"],
)  # fmt: skip
def test_other_names_for_actions(tmp_path, name, spelling, game, body):
    module = written(tmp_path / "rules.py", (MODULES / name).read_text().replace(NAME, spelling))
    actions = body and written(tmp_path / "names.py", f"def to_game(action, state):\n    return {body}\n")
    pair, proof, witnesses = prove(module, game, actions, layout="own")
    assert (engine_of(pair.module).reason, engine_of(pair.module).interpreted, witnesses) == (None, 0, [])
    assert proof.states > 40


def test_step_rewards_are_part_of_a_state():
    pair, proof, _ = prove(MODULES / "strings/cliff_walking.py", budget=2000)
    assert (pair.module.rewards, engine_of(pair.module).kind, proof.finished) == ("step", "native", True)


@pytest.mark.parametrize(
    ("old", "new", "engine", "wrong"),
    [
        ("divmod(action, 2)}", "[*divmod(action, 2)]}", "python", 0),
        ("divmod(action, 2)}", "divmod(action * (board != [[1, 2], [2, 1]]), 2)}", "native", 4),
    ],
    ids=["another form", "another state"],
)  # fmt: skip
def test_nested_boards_with_more_keys_are_compared_as_they_are(tmp_path, old, new, engine, wrong):
    module, game = written(tmp_path / "a.py", ROWS.replace(old, new)), written(tmp_path / "b.py", ROWS)
    pair, proof, _ = prove(module, game)
    assert (engine_of(pair.module).kind, proof.finished, proof.wrong) == (engine, True, wrong)


def test_words_that_differ_only_in_form_are_no_disagreement(tmp_path):
    either = ROWS.replace("divmod(action, 2)}", "(tuple if action % 2 {} else list)([action])}")
    module, game = (written(tmp_path / f"{n}.py", either.replace("{}", f"== {n}")) for n in (0, 1))
    pair, proof, _ = prove(module, game)
    assert (engine_of(pair.module).kind, proof.finished, proof.wrong) == ("native", True, 0)
