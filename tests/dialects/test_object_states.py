"""Modules of the string dialect whose states are no dicts."""

import pytest

import cwm
from cwm.planners import MCTS

NIM = """
import random
from dataclasses import dataclass
from typing import NamedTuple

{}

def get_initial_state():
    return make(7, 0)

def get_current_player(state):
    stones, player = read(state)
    return player if stones else -4

def get_player_name(player):
    return str(player)

def get_legal_actions(state):
    return [str(take) for take in (1, 2) if take <= read(state)[0]]

def apply_action(state, action):
    stones, player = read(state)
    return make(stones - int(action), 1 - player)

def get_rewards(state):
    stones, player = read(state)
    return [0, 0] if stones else [[-1, 1], [1, -1]][player]

def get_observations(state):
    return [read(state)] * 2
"""
FIELDS = "\n    stones: int\n    player: int\nread = lambda state: (state.stones, state.player)"
FORMS = {
    "dict": "make = lambda *both: {'both': both}\nread = lambda state: state['both']",
    "dataclass": f"@dataclass\nclass make:{FIELDS}",
    "slots": f"@dataclass(frozen=True, slots=True)\nclass make:{FIELDS}",
    "named tuple": f"class make(NamedTuple):{FIELDS}",
    "tuple": "make = lambda *both: both\nread = lambda state: state",
    "int": "make = lambda stones, player: 2 * stones + player\nread = lambda state: divmod(state, 2)",
}
DRAWS = "make(7, 0)", "make(random.choice([6, 7]), 0)"


@pytest.fixture
def nim(tmp_path):
    def written(form, old="", new="", name="rules.py"):
        (path := tmp_path / name).write_text(NIM.format(FORMS[form]).replace(old, new))
        return path

    return written


def hunted(module, game):
    return cwm.check(module, game, checks="hunt", jobs=1, effort=0.2)


@pytest.mark.parametrize("form", FORMS)
def test_a_state_of_any_form_is_compiled_and_proved(nim, form):
    report = hunted(nim(form), nim("dict", name="game.py"))
    assert (report.verdict, report.engine.module) == ("proved", "native")


@pytest.mark.parametrize("form", ["dataclass", "int"])
def test_such_a_module_may_draw(nim, form):
    assert hunted(nim(form, *DRAWS), nim("dict", *DRAWS, name="game.py")).verdict == "proved"


@pytest.mark.parametrize(
    ("slip", "says"),
    [
        (("1 - player)", "player)"), "gives the turn to player 0"),
        (("    return make(stones -", "    make(stones -"), "should give a state"),
        (
            ("    return make(stones -", "    state.stones = 0\n    return make(stones -"),
            "changes its argument",
        ),
    ],
)
def test_its_slips_are_findings(nim, slip, says):
    report = hunted(nim("dataclass", *slip), nim("dict", name="game.py"))
    assert says in " ".join(finding.message for finding in report.findings)


def test_a_planner_takes_the_users_own_object(nim):
    rules = cwm.load(nim("dataclass"))
    start = rules.initial_state()
    assert start == {"stones": 7, "player": 0}
    assert MCTS(simulations=500).choose(rules, type(start.given)(5, 1), seed=1) == "2"
    start.given.stones = 4
    assert MCTS(simulations=500).choose(rules, start, seed=1) == "1"
    with pytest.raises(cwm.CwmError, match="is a make, not"):
        MCTS(simulations=5).choose(rules, {"stones": 5, "player": 1})


@pytest.mark.parametrize(("form", "state"), [("dict", {"both": (5, 1)}), ("tuple", (5, 1))])
def test_a_planner_takes_the_users_own_state_of_a_module_that_deals(nim, form, state):
    assert MCTS(simulations=500).choose(cwm.load(nim(form, *DRAWS)), state, seed=1) == "2"
