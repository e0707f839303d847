"""A rollout picks among many actions without sorting them, and picks the same ones."""

from random import Random

import numba
import numpy as np

import cwm
from cwm.planners import MCTS
from cwm.planners.playout import of_rank

MANY_ACTIONS = """
def get_initial_state():
    return {"ply": 0, "total": 0}

def get_current_player(state):
    return -4 if state["ply"] == 5 else state["ply"] % 2

def get_legal_actions(state):
    return [f"add {n}" for n in range(3 if state["ply"] == 0 else 20 + state["total"] % 300)]

def apply_action(state, action):
    return {"ply": state["ply"] + 1, "total": state["total"] + int(action.split()[1])}

def get_rewards(state):
    score = state["total"] % 3 - 1 if state["ply"] == 5 else 0
    return [score, -score]

def get_observations(state):
    return [state, state]

def get_player_name(player):
    return str(player)
"""


def test_the_code_of_a_rank_is_the_one_that_sorting_puts_there():
    select, dice = numba.njit(lambda address, count, rank: of_rank(address, count, rank)), Random(0)
    for bound in (1, 5, 2**62):
        for count in (1, 2, 7, 60):
            codes = [dice.randrange(-bound, bound) for _ in range(count)]
            lists = np.array([codes] * count)
            assert [select(row.ctypes.data, count, rank) for rank, row in enumerate(lists)] == sorted(codes)


def test_a_search_among_many_actions_is_the_same_on_both_engines(tmp_path):
    (path := tmp_path / "game.py").write_text(MANY_ACTIONS)
    native, python = (
        [MCTS(12).choose(rules, rules.initial_state(), seed) for seed in range(20)]
        for rules in (cwm.load(path, "native"), cwm.load(path, "python"))
    )
    assert native == python
    assert len(set(native)) == 3


def test_the_second_opinion_of_a_check_allows_for_unsorted_actions(tmp_path):
    (path := tmp_path / "game.py").write_text(MANY_ACTIONS)
    report = cwm.check(path, path, checks=["play"], play_games=40, simulations=400, jobs=1)
    assert (report.engine.module, report.findings) == ("native", [])
