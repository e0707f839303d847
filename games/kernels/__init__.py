"""Tuned Numba steps for the built-in games. Importing this package compiles them all, or loads them."""

from collections.abc import Callable

from cwm.contract.engine import Engine
from cwm.games._game import Game
from cwm.games.kernels.army import adopt_army
from cwm.games.kernels.lines import adopt_connect4, adopt_mnk

#: By kernel, what puts an engine on it for a game, and gives whether that game's board fits.
_ADOPTERS: dict[str, Callable[..., bool]] = {"army": adopt_army, "connect4": adopt_connect4, "mnk": adopt_mnk}


def adopt_kernel(engine: Engine, game: Game) -> bool:
    """Put an engine on a game's tuned kernel. False where there is none for its parameters."""
    kernel = vars(type(game)).get("kernel")
    return kernel is not None and _ADOPTERS[kernel](engine, game)
