"""A module's own draws, and classes that are stepped, run natively with CPython's outcomes and odds."""

import pytest

from cwm.compiler.linking.runtime import ANSWERED
from cwm.compiler.trials import SampledStep, Stepper
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.loading import load
from cwm.planners import MCTS
from support import MODULES

GAME = """
import random
from collections import namedtuple
from dataclasses import dataclass
from enum import Enum
from random import choice

import numpy as np

DICE, GENERATOR = random.Random(), np.random.default_rng()
EVENTS = [{{"gain": 1}}, {{"gain": 2, "odds": [0.5]}}, {{"gain": 1}}]
Point = namedtuple("Point", "x y")

class Suit(Enum):
    RED, BLACK = 1, 2

@dataclass
class Card:
    rank: int
    suit: Suit

class Tile:
    def __init__(self, pips):
        self.pips = pips

    def __str__(self):
        return f"tile {{self.pips}}"

def total(items):
    return sum([item * random.randint(0, 1) for item in items[:2]])

def apply_action(state, action):
    xs, n = list(state["xs"]), state["n"]
    {move}
    return {{"n": int(r) % 5, "xs": xs, "ply": state["ply"] + 1}}

def get_initial_state():
    return {{"n": 0, "xs": [1, 2, 2, 3], "ply": 0}}

def get_current_player(state):
    return -4 if state["ply"] == 6 else state["ply"] % 2

def get_legal_actions(state):
    return ["left", "right"]

def get_rewards(state):
    return [state["n"], -state["n"]]

def get_observations(state):
    return [state, state]

def get_player_name(player):
    return str(player)
"""
MOVES = {
    "ranges": "r = random.randint(1, 6) + random.randrange(n + 1) + DICE.randrange(0, 9, 2) + random.getrandbits(1)",
    "lists": "random.shuffle(xs); r = choice(xs) + sum(random.sample(xs, 2)) + len(random.choice(['a', 'bb']))",
    "weights": "r = sum(random.choices(xs, [1, n, 3, 0.5], k=2)) + random.choices([1, 2], cum_weights=[1, 4])[0]",
    "thresholds": "u = random.random(); r = (u < 0.3) + (u < 0.7) + (np.float64(0.25) > GENERATOR.random())",
    "roundings": "r = int(random.random() * 6) + round(random.uniform(0, 3))",
    "integers": "r = np.random.randint(1, 4) + GENERATOR.integers(0, 2, size=2).sum() + GENERATOR.binomial(3, 0.5)",
    "choices": "r = np.random.choice(xs) + GENERATOR.choice(3, size=2, replace=False, p=[0.2, 0.3, 0.5])[1]",
    "arrays": "g = np.array(xs); GENERATOR.shuffle(g); r = g[0] + choice(np.argwhere(np.array([g, g]) > 2))[0]",
    "values": "r = choice(list(Suit)).value + choice([Point(1, n), Point(1, 1)]).y + (choice([1, '1', 0.5]) == 1)",
    "objects": "cs = [Card(x, Suit.RED) for x in xs]; random.shuffle(cs); r = choice([Tile(c.rank) for c in cs]).pips",
    "containers": "r = choice(EVENTS)['gain'] + choice([[1, n], [2]])[0] + choice(list(zip(*np.nonzero(xs))))[0]",
    "new generators": "r = random.Random().randint(0, 1) + np.random.default_rng().integers(2)",
    "a call that is repeated": "r = total(state['xs']) - 2 * total(state['xs'])",
}
LEFT_TO_CPYTHON = {
    "r = random.gauss(0, 9)": "cannot be listed",
    "r = random.random() ** 2 * 9": "cannot be listed",
    "r = random.Random(n).randint(0, 9) + random.randint(0, 1)": "is seeded",
}


def loaded(tmp_path, move, engine="auto"):
    (path := tmp_path / "game.py").write_text(GAME.format(move=move))
    return load(path, engine, rewards="total")


def failures(rules):
    """How native code falls short over some random games, which must have a draw that it can answer."""
    engine = engine_of(rules)
    samples = list((stepper := Stepper(engine)).play(300))
    assert any(sample.result.mover == abi.CHANCE for sample in samples) == bool(engine.codec.longest_way)
    return engine.owner.trial(stepper, samples)


@pytest.mark.parametrize("kind", MOVES)
def test_draws_have_cpythons_outcomes_and_odds(tmp_path, kind):
    assert not failures(loaded(tmp_path, MOVES[kind], "native"))


@pytest.mark.parametrize("move", LEFT_TO_CPYTHON)
def test_draws_that_are_sampled_or_seeded_stay_interpreted(tmp_path, move):
    assert LEFT_TO_CPYTHON[move] in engine_of(loaded(tmp_path, move)).reason


def test_a_search_through_draws_is_the_same_on_both_engines(tmp_path):
    choices = []
    for engine in ("native", "python"):
        rules = loaded(tmp_path, "r = n + random.randint(0, 2) * (action == 'left')", engine)
        choices.append([MCTS(30).choose(rules, rules.initial_state(), seed) for seed in range(12)])
    assert choices[0] == choices[1]
    assert len(set(choices[0])) == 2


@pytest.mark.parametrize("path", sorted((MODULES / "environments").glob("*.py")), ids=lambda path: path.stem)
def test_environments_compile(path):
    if "pettingzoo" in path.read_text():
        pytest.importorskip("pettingzoo")
    assert not failures(load(path, "native"))


def test_a_game_that_is_cut_off_ends_at_the_same_move_on_both_engines():
    rules = load(MODULES / "environments" / "forage__endless.py", "native")
    engine, movers = engine_of(rules), []
    stepper, mover = Stepper(engine), 0
    engine.put(rules.initial_state(), stepper.row)
    action = abi.STAY
    while mover != abi.OVER:
        sample = SampledStep(stepper.state(), action, abi.AUDIT, None)
        assert stepper.replay(engine.fallback, sample) == abi.OK
        expected = stepper.result(abi.AUDIT)
        assert stepper.replay(engine.owner.code.attempt, sample) == ANSWERED
        assert stepper.result(abi.AUDIT) == expected
        movers.append(mover := expected.mover)
        action = stepper.dice.choice(expected.actions or [abi.STAY])
    assert movers.count(0) == rules.horizon.moves
    assert abi.CHANCE in movers
    assert expected.payoffs != (0,)
