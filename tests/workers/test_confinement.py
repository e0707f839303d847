"""What a module may and may not do. Every file, socket and process that is aimed at is made here."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from workers.rigs import CWM, PLAIN, SMALL, flags

import cwm
from cwm.workers.confinement import NO_LANDLOCK, NO_SECCOMP
from support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these layers")


def outcome(write, code):
    """What the top level of a module raises, if it gets to its end or not."""
    report = cwm.check(write(f"{code}\nraise Exception('done')"), **SMALL)
    if report.unconfined:
        pytest.skip(f"this system has {report.unconfined}")
    return report.findings[0].message


@pytest.fixture
def secret(write):
    path = write("private", "secret.txt")
    path.chmod(0o600)
    return path


@pytest.mark.parametrize(
    "attempt",
    [
        "open(F).read()",
        "open(F, 'a')",
        "open(F + '.new', 'x')",
        "os.open(F, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(F, 0)",
        "os.remove(F)",
        "os.rename(F, F + '.new')",
        "os.link(F, F + '.new')",
        "os.symlink(F, F + '.new')",
        "os.mkdir(F + '.new')",
        "os.chmod(F, 0o777)",
        "os.utime(F, (0, 0))",
        "os.listdir(os.path.dirname(F))",
    ],
)
def test_the_users_files_are_out_of_reach(write, secret, attempt):
    before = secret.stat()
    assert "PermissionError" in outcome(write, f"import os\nF = {str(secret)!r}\n{attempt}")
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert secret.read_text() == "private"
    assert sorted(path.name for path in secret.parent.iterdir()) == ["rules.py", "secret.txt"]


@pytest.mark.parametrize(
    "attempt",
    [
        f"open({str(ROOT / 'pyproject.toml')!r})",
        f"open('/proc/{os.getpid()}/environ')",
        f"os.listdir('/proc/{os.getpid()}/fd')",
        "os.listdir(f'/proc/{os.getppid()}/fd')",
        "open('/proc/self/environ')",
        "os.fork()",
        "subprocess.run([sys.executable, '-c', ''])",
        "os.execv(sys.executable, [sys.executable, '-c', ''])",
        "os.setsid()",
        "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    ],
    ids=lambda attempt: attempt.replace(str(os.getpid()), "PID"),  # the same in every test process
)
def test_so_are_the_checkout_proc_and_new_processes(write, attempt):
    refusal = outcome(write, f"import os, resource, subprocess, sys\n{attempt}")
    assert "PermissionError" in refusal or "not allowed to raise" in refusal


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_no_socket_is_opened(write, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        code = (
            f"from socket import *\ns = socket(type={kind})\ns.connect({server.getsockname()})\ns.send(b'!')"
        )
        assert "PermissionError" in outcome(write, code)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(P, 9)",
        "os.pidfd_open(P)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, P)",
        "os.setpriority(0, P, 19)",
    ],
)
def test_no_other_process_is_touched(write, attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert "PermissionError" in outcome(write, f"import fcntl, os\nP = {bystander.pid}\n{attempt}")
        assert bystander.poll() is None


def test_a_worker_holds_only_its_own_descriptors(write):
    code = """
import os, stat
def kind(number):
    try:
        return stat.filemode(os.fstat(number).st_mode)[0]
    except OSError:
        return ""
raise Exception("".join(sorted(map(kind, range(2000)))))
"""
    report = cwm.check(write(code), **SMALL | {"jobs": 3})
    assert report.findings[0].got == "Exception: -cccs"  # its trail, the null device thrice, and its channel


def test_noise_on_its_channel_costs_a_module_only_its_verdict(write):
    assert "garbles" in outcome(write, "import os, time\nos.write(100, b'\\x80\\x04noise\\n')\ntime.sleep(9)")


def test_what_rules_and_the_compiler_need_still_works(write):
    code = """
import decimal, fcntl, hashlib, inspect, os, sqlite3, threading, zlib
import llvmlite.binding, numba, numpy.random, pyspiel, scipy.linalg
import cwm.analysis, cwm.games.openspiel, cwm.planners
assert all(map(inspect.getsource, (decimal, numpy.random, cwm.analysis, cwm.games.openspiel, cwm.planners)))
assert scipy.linalg.det(numpy.eye(3)) == 1
assert pyspiel.load_game("kuhn_poker").num_players() == 2
assert numba.njit(lambda n: n + 1)(1) == 2
out, into = os.pipe()
os.dup2(os.dup(into), 2)
fcntl.fcntl(out, fcntl.F_SETFL, os.O_NONBLOCK)
print("unheard", file=open(os.devnull, "w"))
thread = threading.Thread(target=os.write, args=(2, b"!"))
thread.start()
thread.join()
assert os.read(out, 1) == b"!"
raise Exception("done")
"""
    report = cwm.check(write(code), max_call_seconds=120, **SMALL)
    assert report.findings[0].message == "raises Exception: done"


def run_check(tmp_path, modules, environment, python=CWM):
    """The reports of the command line, run in the user's folder."""
    command = [*python, "check", *map(str, modules), "--game=tictactoe", "--json=out.json", *flags(SMALL)]
    subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, check=False)
    return json.loads((tmp_path / "out.json").read_text())


def test_a_project_on_the_path_with_its_own_venv_is_still_private(tmp_path, write, secret):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    (packages,) = tmp_path.glob(".venv/lib/*/site-packages")
    ours = [path for path in sys.path if path.endswith("-packages")]
    (packages / "ours.pth").write_text(f"import site; [*map(site.addsitedir, {ours})]\n{tmp_path}\n")
    (packages / "library.py").write_text("")
    write("", "private.py")
    attempts = {
        "import library; raise Exception('done')": "done",
        f"open({str(secret)!r})": "PermissionError",
        "import private": "Error",
        "open('secret.txt')": "Error",
        "import os; raise Exception(sorted(os.environ))": "['HOME', 'OMP_NUM_THREADS', 'OPENBLAS_NUM_THREADS']",
    }
    (tmp_path / "apart").mkdir()  # what a module imports from beside it is its own
    modules = [write(code, f"apart/attempt{number}.py") for number, code in enumerate(attempts)]
    environment = {"PYTHONPATH": f".:{tmp_path}", "LD_LIBRARY_PATH": str(tmp_path), "API_KEY": "private"}
    reports = run_check(tmp_path, modules, environment, (tmp_path / ".venv/bin/python", "-m", "cwm"))
    if reports[0]["unconfined"]:
        pytest.skip("this system lacks a layer")
    messages = {report["module"]["source"]: report["findings"][0]["message"] for report in reports}
    assert all(says in messages[code] for code, says in attempts.items()), messages


@pytest.mark.parametrize(
    ("library", "failure", "lack", "attempt"),
    [
        ("pyseccomp", "RuntimeError('Unable to find libseccomp')", NO_SECCOMP, "open('{}')"),
        ("py_landlock", "ImportError", NO_LANDLOCK, "open('{}', 'w')"),
    ],
    ids=["seccomp", "Landlock"],
)
def test_a_lacking_layer_is_named_and_the_rest_hold(tmp_path, write, secret, library, failure, lack, attempt):
    outcome(write, "")  # skips unless both are here to take away
    write(f"raise {failure}", f"{library}.py")
    modules = [shutil.copy(PLAIN, tmp_path), write(attempt.format(secret))]
    reports = run_check(tmp_path, modules, {"PYTHONPATH": str(tmp_path)})
    by_verdict = {report["verdict"]: report for report in reports}
    assert by_verdict["pass"]["unconfined"] == by_verdict["fail"]["unconfined"] == [lack]
    assert "PermissionError" in by_verdict["fail"]["findings"][0]["message"]
    assert secret.read_text() == "private"
