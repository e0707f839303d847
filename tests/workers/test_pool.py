"""Order, deaths and lifetimes."""

import os
import signal
import subprocess
import time
from contextlib import closing, contextmanager

import psutil
import pytest
from workers.rigs import CWM, PLAIN, SMALL, flags, is_gone, rigged, wait_for, workers_of

import cwm
from cwm.api import task_for
from cwm.contract.settings import Runtime, Settings
from cwm.contract.trail import Route
from cwm.running.run import open_run
from cwm.schedule.lost_workers import retrace
from cwm.workers.worker import Died

SAFE, FATAL = (Route(0, (0, 1)),), (Route(0, (4,)),)
#: A test that waits for this has hung.
FOREVER = 3600


@contextmanager
def run_on(write, code, jobs):
    text = rigged("apply_action", code, "action == 4", "import os")
    with open_run(
        task_for(write(text), "tictactoe", Settings(max_call_seconds=FOREVER)), Runtime(jobs)
    ) as run:
        yield run.set_up(unplayed=True)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_death_is_told_in_its_turn_and_the_worker_is_replaced(write, jobs):
    with run_on(write, "os._exit(3)", jobs) as run:
        results = run.map("load", retrace, [SAFE, SAFE, FATAL, SAFE])
        assert [next(results), next(results)] == [None, None]
        with pytest.raises(Died, match=r"apply_action ends the process \(exit status 3\)") as raised:
            next(results)
        assert raised.value.route == FATAL[0]
        assert run.do("load", retrace, *SAFE) is None


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("code", ["os._exit(3)", "while True: pass"])
def test_a_unit_that_ran_ahead_of_the_reader_changes_nothing(write, code, jobs):
    with run_on(write, code, jobs) as run:
        with closing(run.map("load", retrace, [SAFE, *[FATAL] * 9])) as results:
            next(results)
            time.sleep(0.1)
        assert list(run.map("load", retrace, [SAFE] * 5)) == [None] * 5


def test_closing_a_pool_ends_a_call_that_is_running(write):
    with run_on(write, "while True: pass", 2) as run:
        results = run.map("load", retrace, [SAFE, FATAL, FATAL, FATAL])
        next(results)
        wait_for(lambda: len(workers_of(os.getpid())) == 2)
    assert workers_of(os.getpid()) == []


def test_checks_leave_no_descriptor_behind(write):
    def open_descriptors():
        assert cwm.check(write("import os; os._exit(1)"), **SMALL).verdict == "fail"
        me = psutil.Process()
        return [process.num_fds() for process in (me, *me.children())]

    first = open_descriptors()
    wait_for(lambda: open_descriptors() <= first, 10)


def test_kills_from_outside_are_not_held_against_the_module():
    killed = {}

    def kill(stage, done, total):
        if done == 0 and stage in ("gate", "search", "play") and stage not in killed:
            (killed[stage],) = workers_of(os.getpid())
            (killed[stage].parent() if stage == "play" else killed[stage]).kill()

    assert cwm.check(PLAIN, "tictactoe", progress=kill, **SMALL) == cwm.check(PLAIN, "tictactoe", **SMALL)
    assert len(killed) == 3
    assert all(map(is_gone, killed.values()))


@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_no_child_outlives_its_parent(write, signal_number, status):
    settings = flags(SMALL | {"jobs": 2, "max_call_seconds": FOREVER})
    command = [*CWM, "check", write("while True: pass"), *settings]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as parent:
        workers = wait_for(lambda: len(found := workers_of(parent.pid)) == 2 and found)
        server = workers[0].parent()
        if signal_number == signal.SIGKILL:  # of both, so that neither can clear up
            server.suspend()
            parent.kill()
            server.kill()
        else:
            parent.send_signal(signal_number)
        _, complaint = parent.communicate(timeout=60)
    assert parent.returncode == status
    assert "Traceback" not in complaint
    wait_for(lambda: all(map(is_gone, [server, *workers])), 10)


def test_a_fork_server_that_is_loading_neither_delays_ctrl_c_nor_outlives_it(tmp_path, write):
    write("import time; time.sleep(3600)", "pyseccomp.py")  # only the fork server imports it
    command = [*CWM, "check", PLAIN, "--resume", tmp_path / "run"]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as parent:
        wait_for((tmp_path / "run" / "units").exists)
        time.sleep(0.3)
        children = psutil.Process(parent.pid).children()
        parent.send_signal(signal.SIGINT)
        assert parent.wait(60) == 130
    wait_for(lambda: all(map(is_gone, children)), 30)
