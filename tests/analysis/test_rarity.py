from dataclasses import dataclass

import numpy as np
import pytest

from cwm.analysis import ImpossibleInput, TooBig, clopper_pearson, exact_rarity, rarity_floor, split_rarity
from cwm.loading import load
from support import MODULES


class Inference:
    """Random play of a game, faulty where a module infers other states."""

    def __init__(self, module, game):
        self.module, self.game = load(module, engine="python"), load(game, engine="python")
        self.after, self.key = self.game.apply_action, self.game.key

    def roots(self):
        deals = self.game.initial_states()
        return [(deal, 1 / len(deals)) for deal in deals]

    def moves(self, state):
        actions = self.game.legal_actions(state)
        return [(action, 1 / len(actions)) for action in actions]

    def faulty(self, state):
        if self.game.is_terminal(state):
            return False
        seen = self.game.observation(state, 1)
        return self.module.infer_states(seen, 1) != self.game.infer_states(seen, 1)


@dataclass
class Ladder:
    """Climb a rung or fall off. Of the games that reach the top, a share shows the fault."""

    rungs: int
    climb: float = 0.5
    share: float = 1.0

    def roots(self):
        return [(0, 1.0)]

    def moves(self, node):
        if node == self.rungs:
            return [("fault", self.share), ("end", 1 - self.share)]
        return [] if isinstance(node, str) else [(node + 1, self.climb), ("end", 1 - self.climb)]

    def after(self, node, move):
        return move

    def faulty(self, node):
        return node == "fault"

    def key(self, node):
        return node


@pytest.mark.parametrize("steps", [1, 4, 10, 20])
def test_the_flipped_beacon_exactly(steps):
    tree = Inference(f"beacon_flipped(T={steps})", f"beacon(T={steps})")
    assert exact_rarity(tree) == pytest.approx(4.0**-steps, rel=1e-12, abs=0)


def test_a_correct_module_has_rarity_zero():
    assert exact_rarity(Inference(MODULES / "kuhn__match.py", "kuhn")) == 0


def test_enumeration_keeps_to_its_budget():
    with pytest.raises(TooBig):
        exact_rarity(Ladder(50), budget=20)


def test_the_floor_counts_each_path_once_and_to_its_first_fault():
    tree = Inference("beacon_flipped(T=1)", "beacon(T=1)")
    hitting = [(deal, [deal // 2, deal % 2]) for deal in range(4)]
    assert rarity_floor(tree, [hitting[0], (0, [0, 0, 1]), (0, [1]), (1, [0])]) == 1 / 16
    assert rarity_floor(tree, hitting) == exact_rarity(tree)
    with pytest.raises(ImpossibleInput, match="cannot be played"):
        rarity_floor(tree, [(0, [7])])


@pytest.mark.parametrize("seed", range(3))
def test_splitting_finds_the_flipped_beacon(seed):
    found = split_rarity(Inference(MODULES / "beacon__flipped.py", "beacon"), seed=seed)
    assert found.settled
    assert found.rarity.estimate == pytest.approx(4.0**-8, rel=0.3)
    assert found.rarity.high < found.sampled.high / 50


@pytest.mark.parametrize("ladder", [Ladder(10), Ladder(3, share=0.05), Ladder(3, share=0.001)])
def test_splitting_covers(ladder):
    truth = ladder.climb**ladder.rungs * ladder.share
    intervals = [split_rarity(ladder, 50, 6, seed).rarity for seed in range(150)]
    assert np.mean([interval.low <= truth <= interval.high for interval in intervals]) >= 0.92


def test_splitting_gives_only_a_bound_where_length_is_no_guide():
    found = split_rarity(Ladder(3, climb=1, share=1e-9))
    assert not found.settled
    assert found.rarity == clopper_pearson(0, 2000)


def test_splitting_never_has_zero_width():
    assert split_rarity(Ladder(2, climb=1)).rarity == clopper_pearson(2000, 2000)


def test_splitting_bounds_nothing_for_games_that_it_cannot_finish():
    assert split_rarity(Ladder(10**6, climb=1), 2, 2).rarity.high == 1
