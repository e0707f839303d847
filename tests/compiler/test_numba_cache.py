"""The cache for Numba code stands on private parts of Numba. This must pass before its pin is raised."""

import os
import subprocess
import sys

PROGRAM = """
from cwm.contract import abi
from cwm.contract.native import entry, helper, step_function

@helper
def scaled(number: int) -> int:
    return {factor} * number

@entry
def first(number: int) -> int:
    return scaled(number)

@step_function
def second(a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    return scaled(f)

print(first(5), abi.Step(second.address)(0, 0, 0, 0, 0, 7), first._cache_hits.total(), second.cache_hits)
"""


def test_code_comes_from_the_cache_until_a_function_that_it_calls_has_changed(tmp_path):
    def run(factor):
        (path := tmp_path / "program.py").write_text(PROGRAM.format(factor=factor))
        environment = os.environ | {"CWM_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, path], env=environment, text=True).strip()

    assert [run(2), run(2), run(3)] == ["10 14 0 0", "10 14 1 1", "15 21 0 0"]
