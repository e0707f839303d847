"""Systems unlike the developer's: other encodings, little memory, an old libseccomp, and macOS."""

import json
import os
import pty
import resource
import socket
import subprocess
import sys
from contextlib import suppress

import pytest
from workers.rigs import CWM, PLAIN, SMALL, flags, rigged

import cwm
from cwm.cli import COMMANDS, main
from cwm.contract.settings import Settings
from cwm.storage.reports import MAX_REPORT_BYTES, as_json, read_reports
from cwm.workers import jobs
from cwm.workers.confinement import NO_SECCOMP, _limit_memory
from cwm.workers.fork_server import ForkServer
from cwm.workers.worker import Worker
from support import run_cwm

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
def test_help_prints_in_any_encoding(encoding, tmp_path, monkeypatch):
    with (tmp_path / "out").open("w", encoding=encoding) as out:
        monkeypatch.setattr(sys, "stdout", out)
        for command in COMMANDS:
            monkeypatch.setattr(sys, "argv", ["cwm", command.__name__, "--help"])
            with pytest.raises(SystemExit, match=r"^0$"):
                main()
    times = "x" if encoding == "cp437" else "×"
    assert f"play cost {times} (1 - rarity)" in (tmp_path / "out").read_text(encoding)


def test_a_check_with_progress_bars_runs_in_an_ascii_terminal(write, tmp_path):
    module = write(rigged("returns", "raise ValueError('μ≠')", "0 not in state['board']"), "règles.py")
    stored = tmp_path / "résultat.json"
    screen, terminal = pty.openpty()
    command = [*CWM, "check", module, "--game=tictactoe", "--json", stored, *flags(SMALL)]
    environment, shown = os.environ | ASCII | {"TERM": "xterm"}, b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with suppress(OSError):  # as Linux tells that the terminal has closed
            while more := os.read(screen, 1 << 16):
                shown += more
    os.close(screen)
    assert process.returncode == 1
    assert "ValueError: mu\\u2260" in shown.decode("ascii")
    assert "μ≠" in read_reports(stored)[0].findings[0].message
    replayed = run_cwm("replay", stored, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="cp1252")
    assert (replayed.returncode, replayed.stderr) == (0, "")


def under_ulimit(option, mib, *arguments):
    command = ["sh", "-c", f'ulimit {option} {mib << 10} && exec "$@"', "sh", *CWM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@linux_only
@pytest.mark.parametrize(("option", "mib"), [("-v", 64), ("-v", 500), ("-d", 100)])
def test_a_low_ulimit_is_refused(option, mib):
    result = under_ulimit(option, mib, "check", PLAIN)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"cwm: too little memory to start: `ulimit {option}` allows {mib} MiB")


@linux_only
def test_a_module_is_not_blamed_for_a_ulimit_below_its_own_limit(write):
    module = write(PLAIN.read_text() + "\nTABLE = bytes(900 << 20)\n")
    result = under_ulimit("-v", 1000, "check", module, *flags(SMALL))
    assert (result.returncode, result.stdout) == (2, "")
    assert "MiB that `ulimit` leaves it" in result.stderr


def test_a_tiny_memory_limit_is_refused():
    with pytest.raises(cwm.CwmError, match="too little memory to start: --max-memory-mib is 8,"):
        cwm.check(PLAIN, "tictactoe", max_memory_mib=8)


def test_a_tiny_memory_limit_gives_a_batch_no_verdicts():
    result = run_cwm("check", PLAIN, PLAIN, "--max-memory-mib=8")
    assert (result.returncode, result.stdout) == (2, "")


def test_a_name_that_is_not_text_is_stored_as_text(tmp_path):
    (tmp_path / "out.json").write_bytes(as_json({"name": os.fsdecode(b"r\xe8gles.py")}))
    assert json.loads((tmp_path / "out.json").read_text()) == {"name": "r?gles.py"}


def test_a_huge_or_endless_report_is_refused(tmp_path):
    with (huge := tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_REPORT_BYTES + 1)
    for path in (huge, tmp_path / "/dev/zero"):
        with pytest.raises(cwm.CwmError, match="is over 64 MiB"):
            read_reports(path)


OLD_LIBSECCOMP = """
import os, sys
sys.path.remove(os.path.dirname(__file__))
del sys.modules["pyseccomp"]
import pyseccomp
resolve = pyseccomp.resolve_syscall
pyseccomp.resolve_syscall = lambda arch, name: -1 if name in {!r}.split() else resolve(arch, name)
"""


@pytest.mark.parametrize(
    ("unknown", "lacking"), [("clone3 faccessat2 membarrier statx", []), ("rseq", [NO_SECCOMP])]
)
def test_an_old_libseccomp_loses_a_name_or_the_layer(write, tmp_path, unknown, lacking):
    if cwm.check(PLAIN, checks="gate", **SMALL).unconfined:
        pytest.skip("this system lacks a layer")
    write(OLD_LIBSECCOMP.format(unknown), "pyseccomp.py")
    threaded = "\nimport threading\nthreading.Thread(target=int).start()\n"
    module, stored = write(PLAIN.read_text() + threaded), tmp_path / "out.json"
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    run_cwm(
        "check",
        module,
        "--checks=gate",
        "--json",
        stored,
        *flags(SMALL),
        env=os.environ | {"PYTHONPATH": path},
    )
    report = json.loads(stored.read_text())
    assert (report["verdict"], report["unconfined"]) == ("pass", lacking)


def test_sent_descriptors_stay_open_until_their_receipt(monkeypatch):
    ForkServer.shared()
    sent = []
    monkeypatch.setattr(socket, "send_fds", lambda _socket, _message, descriptors: sent.extend(descriptors))
    worker = Worker(jobs.encode(print), Settings())
    assert len([os.fstat(descriptor) for descriptor in sent]) == 3
    worker.close()
    for descriptor in sent:
        with pytest.raises(OSError, match="Bad file"):
            os.fstat(descriptor)


@linux_only
def test_a_memory_limit_that_an_emulator_ignores_is_lacking(monkeypatch):
    monkeypatch.setattr(resource, "setrlimit", lambda *_: None)
    monkeypatch.setattr(resource, "getrlimit", lambda _: (resource.RLIM_INFINITY,) * 2)
    assert _limit_memory(1 << 30) is None
