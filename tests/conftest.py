from functools import partial

import pytest

from cwm import vet
from cwm.explain.copies import Means
from support import EVERYTHING


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Trying edits takes most of a small check that fails, so only the tests that are marked for it do."""
    vet.Means = partial(Means, tries_edits=EVERYTHING or bool(item.get_closest_marker("edits")))
