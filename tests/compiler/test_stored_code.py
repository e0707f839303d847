"""A module's machine code is made once, and what confined code asks for can do no harm to others."""

import os
import subprocess
import sys

import pytest

from cwm.contract import stored_code
from support import MODULES

LOAD = "import cwm, sys; cwm.load(sys.argv[1], engine='native')"
#: It has sets and dicts of strings, whose hashes differ from process to process.
MODULE = MODULES / "strings" / "tic_tac_toe.py"


@pytest.fixture
def programs(tmp_path):
    """Run Python with a folder of its own for machine code. Gives each file there, with its inode."""
    (cache := tmp_path / "cache").mkdir()
    for numba_code in stored_code.cache_folder().glob("cwm.*"):
        (cache / numba_code.name).symlink_to(numba_code)

    def run(*arguments):
        environment = os.environ | {"CWM_CACHE": str(cache), "PYTHONHASHSEED": "random"}
        subprocess.run(
            [sys.executable, "-P", *map(str, arguments)], env=environment, check=True, capture_output=True
        )
        return {path: path.stat().st_ino for path in cache.glob("programs/*")}

    return run


def test_another_process_finds_the_code_and_mends_it_if_it_is_damaged(programs):
    (path,) = first = programs("-c", LOAD, MODULE)
    assert programs("-c", LOAD, MODULE) == first
    code = path.read_bytes()
    path.write_bytes(code[:-1])
    assert programs("-c", LOAD, MODULE).keys() == first.keys()
    assert path.read_bytes() == code


def test_workers_share_one_program_with_each_other_and_with_the_next_run(programs):
    check = ["-m", "cwm", "check", MODULE, "--checks", "gate", "--jobs", "2", "--engine", "native"]
    first = programs(*check)
    assert len(first) == 1
    assert programs(*check) == first


def test_a_text_that_a_module_makes_up_gets_nothing_kept(programs, tmp_path):
    asks = "from cwm.contract import stored_code\nassert stored_code.ask_parent('not a program') == b''\n"
    (path := tmp_path / "asks.py").write_text(asks + MODULE.read_text())
    assert programs("-m", "cwm", "check", path, "--checks", "gate", "--jobs", "1", "--engine", "python") == {}


def test_only_the_newest_programs_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("CWM_CACHE", str(tmp_path))
    for number in range(1001):
        stored_code.machine_code(str(number), str.encode)
    assert len(list(tmp_path.glob("programs/*"))) == 900
    assert stored_code.machine_code("1000", lambda _: b"made again") == b"1000"
