"""Intervals, the danger law and coverage, on plain numbers and on small games."""

if __name__ != "cwm.analysis":
    raise ImportError("import this package as cwm.analysis")

from cwm.analysis._inputs import ImpossibleInput
from cwm.analysis.betting import BettingSequence, betting_interval, betting_sequence
from cwm.analysis.bounds import any_strategy_bound, error_mass, gate_bound, seen_games_bound
from cwm.analysis.intervals import Interval, accuracy_interval, clopper_pearson, t_interval, wilson

__all__ = [
    "BettingSequence",
    "ImpossibleInput",
    "Interval",
    "accuracy_interval",
    "any_strategy_bound",
    "betting_interval",
    "betting_sequence",
    "clopper_pearson",
    "error_mass",
    "gate_bound",
    "seen_games_bound",
    "t_interval",
    "wilson",
]
