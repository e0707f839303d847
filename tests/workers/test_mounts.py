"""Machines whose folders are mounted otherwise. Each test has a mount namespace of its own."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def python_after():
    """Runs a shell script in a new namespace, and then Python there."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run(" ".join([*private, "true"]), shell=True, capture_output=True, check=False).returncode:
        pytest.skip("it needs a mount namespace")

    def run(script, program, **environment):
        command = [*private, "sh", "-ec", f'{script}; exec "$0" -P -c "$1"', sys.executable, program]
        return subprocess.check_output(command, env=os.environ | environment, text=True).strip()

    return run


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ("echo 50000 100000 > cpu.max", 1),
        ("mkdir cpu; echo 100000 > cpu/cpu.cfs_quota_us; echo 100000 > cpu/cpu.cfs_period_us", 1),
        ("echo max 100000 > cpu.max", sys.maxsize),
    ],
    ids=["cgroup v2", "cgroup v1", "no quota"],
)
def test_the_cores_are_those_of_a_containers_quota(python_after, files, most):
    script = f"mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup; {files}"
    cores = python_after(script, "from cwm.workers.local import core_count; print(core_count())")
    assert int(cores) == min(most, len(os.sched_getaffinity(0)))


def test_the_step_for_openspiel_is_built_and_kept_where_nothing_may_be_run(python_after, tmp_path):
    program = """
import os
from cwm.games.openspiel_library import library
built = library()
library.cache_clear()
os.environ["CXX"] = "false"
print(type(built).__name__, type(library()).__name__)
"""
    script = 'mount -t tmpfs -o noexec none "$TMPDIR"'
    assert python_after(script, program, TMPDIR=str(tmp_path), CWM_CACHE=f"{tmp_path}/cache") == "PyDLL PyDLL"
