"""Runs small functions natively and in CPython, by wrapping them in a rule module."""

from collections import Counter

import pytest

from cwm.compiler.driver import Compiled
from cwm.compiler.inference.kinds import ints
from cwm.compiler.linking.runtime import ANSWERED
from cwm.compiler.states.boards import BoardLimits
from cwm.compiler.trials import Stepper
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.rules import Compilable
from cwm.loading import load

#: `case_N(xs)` is applied by action N. Its result is spelled out as a board, classes and order included.
WRAPPER = """

import numpy as _np

def _spell(value, out):
    if isinstance(value, (_np.ndarray, _np.generic)):
        out.extend((-7030, ord(value.dtype.kind), value.itemsize, *value.shape))
        _spell(value.tolist(), out)
    elif value is None or isinstance(value, bool):
        out.append(-7000 if value is None else -7001 - value)
    elif isinstance(value, int):
        out.extend(divmod(value, 2**32) if abs(value) > 2**40 else (int(value),))
    elif isinstance(value, float):
        out.extend((-7003, int(value * 1024)))
    elif isinstance(value, str):
        out.append(-7004)
        out.extend(map(ord, value))
    else:
        out.append(-7005 - isinstance(value, list) - 2 * isinstance(value, tuple) - 4 * isinstance(value, dict))
        for item in value.items() if isinstance(value, dict) else value:
            _spell(item, out)
        out.append(-7020)


def apply_action(state, action):
    out, result = [], None
{dispatch}
    _spell(result, out)
    return {{"board": out, "current_player": 1}}


def initial_state():
    return {{"board": [0] * 1000, "current_player": 1}}


def is_terminal(state):
    return True


def returns(state):
    return {{1: 0, 2: 0}}


def legal_actions(state):
    return []
"""


@pytest.fixture
def compare(tmp_path):
    def run(source, cases, boards):
        """For each case, how its boards ended: "same", "raises", or why native code gave up."""
        dispatch = "\n".join(
            f"    if action == {number}:\n        result = {case}(list(state['board']))"
            for number, case in enumerate(cases)
        )
        (path := tmp_path / "cases.py").write_text(source + WRAPPER.format(dispatch=dispatch))
        rules = load(path, engine="python")
        limits = BoardLimits(ints(0, rules.capacity), ints(1 - 2**62, 2**62 - 1), ints(1, 2))
        compiled = Compiled(engine_of(rules), Compilable(rules.functions), limits, probes=True, hopeful=False)
        stepper, endings = Stepper(engine_of(rules)), {case: Counter() for case in cases}
        for number, case in enumerate(cases):
            for board in boards:
                outcomes = []
                for step, success in ((engine_of(rules).fallback, abi.OK), (compiled.code.attempt, ANSWERED)):
                    engine_of(rules).put({"board": board, "current_player": 1}, stepper.row)
                    code = stepper.take(step, number, 0)
                    outcomes.append(stepper.result(0) if code == success else None)
                expected, got = outcomes
                assert got in (None, expected), f"{case}({board})\n{source}"
                endings[case]["same" if got else compiled.reasons[code] if expected else "raises"] += 1
        return endings

    return run
