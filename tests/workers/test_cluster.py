"""A real Dask scheduler and two Dask workers, on loopback."""

import json
import logging
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from workers.rigs import PLAIN, SMALL, is_gone, rigged, wait_for, workers_of

import cwm
from cwm.workers import cluster

distributed = pytest.importorskip("distributed")

WRONG = rigged("returns", "return {1: 0, 2: 0}", "0 not in state['board']")


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("dask"), []
    card = folder / "scheduler.json"

    def start(*arguments):
        common = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *common, f"--scheduler-file={card}"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port=0")
        for _ in range(2):
            start("worker", "--nthreads=1", "--no-nanny")
        address = json.loads(wait_for(lambda: card.exists() and card.read_text()))["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=processes[0], workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    "text",
    [
        WRONG,
        rigged("apply_action", "os.abort()", "action == 4", "import os"),
        "open(__import__('os').sep).read()",
    ],
    ids=["wrong", "crashes", "reads"],
)
def test_the_report_is_the_local_one_and_no_worker_is_left(dask, write, text):
    module = write(text)
    assert cwm.check(module, "tictactoe", cluster=dask.address, **SMALL) == cwm.check(
        module, "tictactoe", **SMALL
    )
    wait_for(lambda: not any(workers_of(worker.pid) for worker in dask.workers), 10)


def test_a_dask_worker_runs_openspiel_as_this_machine_does(dask):
    settings = SMALL | {"engine": "auto", "checks": "gate"}
    there, here = (
        cwm.check("tictactoe", "openspiel:tic_tac_toe", cluster=at, **settings) for at in (dask.address, None)
    )
    assert there == here


def test_a_broken_reference_is_told_as_it_is_here(dask, write):
    with pytest.raises(cwm.CwmError, match=r"^the reference .* is broken"):
        cwm.check(PLAIN, write("1 / 0"), cluster=dask.address, **SMALL)


def test_another_version_of_cwm_on_the_cluster_is_refused(dask, monkeypatch):
    monkeypatch.setattr(cluster, "cwm_version", lambda: "99")
    with pytest.raises(cwm.CwmError, match="this is 99"):
        cwm.check(PLAIN, cluster=dask.address, **SMALL)


def test_killing_a_dask_worker_in_mid_run_changes_nothing(dask, write):
    module, settings, orphans = write(WRONG), SMALL | {"play_games": 12, "simulations": 300}, []

    def kill_once(stage, done, total):
        if stage == "play" and done and not orphans:
            victim = next(worker for worker in dask.workers if workers_of(worker.pid))
            orphans.extend(workers_of(victim.pid))
            victim.kill()

    settings |= {"checks": "play,hunt"}
    report = cwm.check(module, "tictactoe", cluster=dask.address, progress=kill_once, **settings)
    assert orphans
    assert report == cwm.check(module, "tictactoe", **settings | {"jobs": 2})
    wait_for(lambda: all(map(is_gone, orphans)), 10)


def test_losing_the_scheduler_is_a_clear_error(dask, caplog, monkeypatch):
    """This ends the cluster, so it is the last test to use it."""
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    with pytest.raises(cwm.CwmError, match="could not do the work"):
        cwm.check(PLAIN, cluster=dask.address, progress=kill_at_gate(dask.scheduler), **SMALL)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def kill_at_gate(process):
    return lambda stage, done, total: stage == "gate" and process.kill()


def test_an_address_at_which_nothing_answers_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "nonsense://127.0.0.1", ""):
            with pytest.raises(cwm.CwmError, match="no Dask scheduler answers"):
                cwm.check(PLAIN, cluster=address)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(cwm.CwmError, match="extra 'cluster'"):
        cwm.check(PLAIN, cluster="127.0.0.1:1")
