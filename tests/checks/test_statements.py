"""The counts that budgets rest on. They are the same on Python 3.11, 3.12 and 3.13, whose tracers differ."""

from copy import deepcopy

import pytest

from cwm.contract.statements import Statements


def loop():
    total = 0
    for number in range(3):
        total += max(
            number,
            1,
        )


def comprehension():
    return [x for x in range(9) if x % 2]


def generator():
    return all(x < 2 for x in range(9))


def copying():
    return deepcopy({"board": [0, 0]})


@pytest.mark.parametrize(("work", "count"), [(loop, 10), (comprehension, 15), (generator, 9), (copying, 93)])
def test_a_count_does_not_depend_on_the_version_of_python(work, count):
    statements = Statements()
    with statements.counted():
        work()
    assert statements.run.total() == count
