"""Whole rule modules and the built-in games run natively, and play as they do in CPython."""

from dataclasses import replace

import pytest

from cwm.compiler import accelerate
from cwm.compiler.trials import Stepper
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.rules import Compilable
from cwm.loading import load
from support import CORRECT, MODULES, variant

#: What keeps the others interpreted.
LIBRARIES = {
    "kayles__regex.py": "line 21: a call of finditer",
}
FRESH = sorted((MODULES / "fresh").glob("*.py"))
FAULTY = ["army5x5a_material__tie_crash.py", "mnk__no_draw.py"]
SPECS = [*(MODULES / label["file"] for label in CORRECT), *(MODULES / name for name in FAULTY), *FRESH]

#: The compiler is given the functions on members. CPython answers by their names, with the usual functions.
WALK = """
from enum import Enum

class Move(Enum):
    LEFT, RIGHT = {values}

def get_legal_actions(state):
    return [Move.RIGHT] if state["at"] == 0 else list(Move)

def apply_action(state, move):
    return {{"at": state["at"] + (1 if move is Move.RIGHT else -1), "plies": state["plies"] + 1}}

def get_initial_state():
    return {{"at": 0, "plies": 0}}

def get_current_player(state):
    return -4 if state["plies"] == 6 else 0

def get_rewards(state):
    return [state["at"]]

def get_observations(state):
    return [state]

def get_player_name(player):
    return "walker"
"""


def name_of(spec):
    return getattr(spec, "name", spec)


@pytest.mark.parametrize("spec", [*SPECS, "army5x5a_material", "beacon_flipped"], ids=name_of)
def test_rules_compile_and_never_need_cpython(spec):
    rules = load(spec, engine="python")
    engine = engine_of(rules)
    accelerate(engine, Compilable(rules.functions), probes=True)
    assert engine.reason == LIBRARIES.get(name_of(spec))
    if engine.reason is None:
        stepper = Stepper(engine)
        stepper.dice.seed(1)
        assert engine.kind == "native"
        assert not engine.owner.trial(stepper, list(stepper.play(40)))


@pytest.mark.parametrize(
    ("values", "names"),
    [("'l', 'r'", {"l", "r"}), ("1, 2", {"LEFT", "RIGHT"}), ("'l', (0, 1)", {"l", "RIGHT"})],
)
def test_members_of_an_enum_are_listed_by_name_and_applied_as_themselves(tmp_path, values, names):
    (path := tmp_path / "walk.py").write_text(WALK.format(values=values))
    engine = engine_of(rules := load(path, rewards="total"))
    [right] = rules.legal_actions(start := rules.initial_state())
    assert set(rules.legal_actions(rules.apply_action(start, right))) == names
    assert (engine.kind, engine.reason) == ("native", None)
    stepper = Stepper(engine)
    assert not engine.owner.trial(stepper, list(stepper.play(40)))


def test_a_board_may_be_an_array(tmp_path):
    edits = (('.tolist(), "current_player": 1', ', "current_player": 1'), ("flatten().tolist()", "flatten()"))
    engine = engine_of(load(variant(tmp_path, "connect4__numpy.py", *edits)))
    assert (engine.kind, bool(engine.codec)) == ("native", True)
    stepper = Stepper(engine)
    assert not engine.owner.trial(stepper, list(stepper.play(100)))


@pytest.mark.parametrize("name", ["strings/pig.py", "strings/tic_tac_toe.py"])
def test_only_a_players_actions_may_come_unsorted(name):
    stepper = Stepper(engine := engine_of(load(MODULES / name)))
    orders = set()
    for sample in list(stepper.play(100)):
        stepper.replay(engine.step, replace(sample, flags=abi.UNSORTED))
        listed = stepper.answer[abi.ACTIONS :][: stepper.answer[abi.COUNT]].tolist()
        assert sorted(listed) == [*sample.result.actions]
        orders.add((sample.result.mover == abi.CHANCE, listed == sorted(listed)))
    assert (False, False) in orders and (True, False) not in orders


def test_inference_gets_an_observation_back_in_its_own_class(tmp_path):
    edits = (
        ("    return obs\n", "    return tuple(obs)\n"),
        ("    own = obs[", "    assert type(obs) is tuple\n    own = obs["),
    )
    assert engine_of(load(variant(tmp_path, "kuhn__history_strings.py", *edits))).kind == "native"
