"""Each construct that the docs promise is answered natively, just as CPython answers it."""

import re
from random import Random

import pytest

from support import MODULES

_DICE = Random(0)
BOARDS = [[_DICE.randint(-3, 7) for _ in range(_DICE.randint(0, 9))] for _ in range(120)]


@pytest.mark.parametrize("path", sorted((MODULES / "constructs").glob("*.py")), ids=lambda path: path.stem)
def test_native_code_answers_whenever_cpython_does(compare, path):
    source = path.read_text()
    endings = compare(source, re.findall(r"def (case_\w+)", source), BOARDS)
    lacking = {case: ends for case, ends in endings.items() if set(ends) - {"raises"} != {"same"}}
    assert not lacking
