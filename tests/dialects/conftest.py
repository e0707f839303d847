import itertools

import pytest

from support import MODULES


@pytest.fixture
def edited(tmp_path):
    """Writes a copy of a sample module with each old text replaced by the new one after it, and more at the end."""
    numbers = itertools.count()

    def write(name, *edits, more=""):
        text = (MODULES / name).read_text()
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / f"rules_{next(numbers)}.py"
        path.write_text(f"{text}\n\n{more}\n")
        return path

    return write


@pytest.fixture
def check():
    """`cwm.check` with tiny counts, and only the gate unless `checks` says otherwise."""
    import cwm

    def run(module, game=None, **settings):
        counts = {"gate_games": 10, "search_games": 2, "play_games": 2, "hunt_games": 12, "simulations": 5}
        return cwm.check(
            module, game, **{"jobs": 1, "checks": "gate", "engine": "python", **counts, **settings}
        )

    return run
