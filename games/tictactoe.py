"""Tic-tac-toe."""

from dataclasses import dataclass, field

from cwm.games.mnk import Mnk


@dataclass(frozen=True)
class TicTacToe(Mnk):
    """Three in a line on a 3 by 3 board."""

    m: int = field(default=3, init=False)
    n: int = field(default=3, init=False)
    k: int = field(default=3, init=False)

    kernel = "mnk"
