"""The built-in games. Each is one file of this package, which holds one subclass of Game."""

if __name__ != "cwm.games":
    raise ImportError("import this package as cwm.games")

from cwm.games._game import Game
from cwm.games._registry import find, names

__all__ = ["Game", "find", "names"]
