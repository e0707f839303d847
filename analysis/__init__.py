"""Intervals, the danger law and coverage, on plain numbers and on small games.

`cwm.analysis.equilibrium` adds the cost of a fault at equilibrium.
"""

if __name__ != "cwm.analysis":
    raise ImportError("import this package as cwm.analysis")

from cwm.analysis._inputs import ImpossibleInput
from cwm.analysis.betting import BettingSequence, betting_interval, betting_sequence
from cwm.analysis.bounds import any_strategy_bound, error_mass, gate_bound, seen_games_bound
from cwm.analysis.fit import fit_danger
from cwm.analysis.intervals import Interval, accuracy_interval, clopper_pearson, t_interval, wilson
from cwm.analysis.law import danger, danger_curve, measured_danger, play_cost
from cwm.analysis.rarity import FaultTree, exact_rarity, rarity_floor, split_rarity
from cwm.analysis.sets import info_set, info_sets, miss_bound
from cwm.analysis.tree import TooBig

__all__ = [
    "BettingSequence",
    "FaultTree",
    "ImpossibleInput",
    "Interval",
    "TooBig",
    "accuracy_interval",
    "any_strategy_bound",
    "betting_interval",
    "betting_sequence",
    "clopper_pearson",
    "danger",
    "danger_curve",
    "error_mass",
    "exact_rarity",
    "fit_danger",
    "gate_bound",
    "info_set",
    "info_sets",
    "measured_danger",
    "miss_bound",
    "play_cost",
    "rarity_floor",
    "seen_games_bound",
    "split_rarity",
    "t_interval",
    "wilson",
]
