"""The sample modules that show a convention, and slips in them."""

import cwm
from support import MODULES, variant

TERMS = MODULES / "terms"


def check(module, game, **flags):
    """A hunt, on a module and a game that are samples unless they are paths or names of games."""
    module, game = (TERMS / each if str(each).endswith(".py") else each for each in (module, game))
    return cwm.check(module, game, **{"checks": "hunt", "jobs": 1} | flags)


def slipped(folder, name, *edits, more=""):
    """A sample with each (old, new) replaced once, and more code at its end."""
    path = variant(folder, f"terms/{name}", *edits)
    path.write_text(f"{path.read_text()}\n{more}\n")
    return path
