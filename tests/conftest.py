"""What keeps the suite short. With CWM_TEST_ALL=1, none of it applies."""

from collections import Counter
from functools import partial

import pytest

from cwm.explain.copies import Means
from cwm.schedule import vet
from support import EVERYTHING


def pytest_collection_modifyitems(config, items):
    met, kept, left = Counter(), [], []
    for item in items:
        test, part = (item.path, item.originalname), item.get_closest_marker("one_in")
        is_left = item.get_closest_marker("long") or (part and met[test] % part.args[0])
        (left if is_left and not EVERYTHING else kept).append(item)
        met[test] += 1
    config.hook.pytest_deselected(items=left)
    items[:] = kept


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Trying edits takes most of a small check that fails, so only the tests that are marked for it do."""
    vet.Means = partial(Means, tries_edits=EVERYTHING or bool(item.get_closest_marker("edits")))
