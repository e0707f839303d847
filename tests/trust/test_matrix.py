"""Each fault against each sort of reference, with dialects, layouts and engines in turn.

`benchmarks/fault_matrix.py` tries every cell.
"""

from itertools import count

import pytest
from trust.matrix import FAULTS, cells, try_cell


def covering():
    turns = count()
    for name in FAULTS:
        by_reference = {}
        for cell in cells(name):
            by_reference.setdefault(cell[3], []).append(cell)
        yield from (alike[next(turns) % len(alike)] for alike in by_reference.values())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("matrix")


@pytest.mark.parametrize("cell", list(covering()), ids="-".join)
def test_the_verdict_is_right(folder, cell):
    try_cell(folder, *cell)
