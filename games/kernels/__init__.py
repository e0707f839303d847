"""Tuned Numba steps for the built-in games. Importing this package compiles them all, or loads them."""

from collections.abc import Callable

from cwm.games.kernels.army import adopt_army
from cwm.games.kernels.lines import adopt_connect4, adopt_mnk

#: By kernel, what puts an engine on it for a game, and gives whether that game's board fits.
ADOPTERS: dict[str, Callable[..., bool]] = {"army": adopt_army, "connect4": adopt_connect4, "mnk": adopt_mnk}
