"""Each construct that the docs promise is answered natively, just as CPython answers it."""

import re
from random import Random

import pytest

from support import MODULES

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

_DICE = Random(0)
BOARDS = [[_DICE.randint(-3, 7) for _ in range(_DICE.randint(0, 9))] for _ in range(120)]
FILES = {
    path.stem: re.findall(r"def (case_\w+)", path.read_text())
    for path in (MODULES / "constructs").glob("*.py")
}
CORNERS = FILES.pop("corners")
#: Cases are compiled a few at a time, which is quickest.
GROUPS = [(name, cases[i : i + 2]) for name, cases in sorted(FILES.items()) for i in range(0, len(cases), 2)]


@pytest.mark.parametrize(
    ("name", "cases"), GROUPS, ids=lambda part: part if isinstance(part, str) else "+".join(part)
)
def test_native_code_answers_whenever_cpython_does(compare, name, cases):
    endings = compare((MODULES / "constructs" / f"{name}.py").read_text(), cases, BOARDS)
    assert {case: set(ends) - {"raises"} for case, ends in endings.items()} == {
        case: {"same"} for case in cases
    }


@pytest.mark.parametrize("cases", [CORNERS[i : i + 8] for i in range(0, len(CORNERS), 8)])
def test_native_code_gives_cpythons_answer_or_none(compare, cases):
    """`compare` fails on any other answer."""
    endings = compare((MODULES / "constructs" / "corners.py").read_text(), cases, BOARDS[:40])
    assert all(sum(ends.values()) == 40 for ends in endings.values())
