"""Tuned Numba steps for the built-in games. Importing this package compiles them all, or loads them."""

from cwm.games.kernels.army import adopt_army
from cwm.games.kernels.lines import adopt_connect4, adopt_mnk

__all__ = ["adopt_army", "adopt_connect4", "adopt_mnk"]
