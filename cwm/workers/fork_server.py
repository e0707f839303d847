"""A process that has loaded Numba and the planner once, and forks each worker in a few milliseconds.

It never sees a module or the user's environment. When its parent goes, it kills the workers and ends.
"""

import gc
import os
import selectors
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pkgutil import resolve_name
from typing import IO, ClassVar, NoReturn

from cwm.contract.files import cache_folder, discard_drafts
from cwm.workers import confinement

#: A confined worker cannot read Numba's cache on disk, so the server loads all our Numba code before it forks.
PRELOADED = ("cwm.schedule.vet", "cwm.compiler", "cwm.games.kernels", "cwm.workers.child")
#: What the server needs to find Python's packages, and a C++ compiler. Workers see none of it.
_INHERITED = "HOME LD_LIBRARY_PATH PYTHONHOME PYTHONPATH PYTHONUSERBASE CXX PATH TMPDIR"


class ForkServer:
    """The parent's connection to the server. Making one does not wait for the server to load."""

    _lock: ClassVar = threading.Lock()
    _running: ClassVar[dict[int, "ForkServer"]] = {}

    @classmethod
    def shared(cls) -> "ForkServer":
        """This process's fork server, started if need be. It loads in the background."""
        with cls._lock:
            server = cls._running.get(os.getpid())
            if server is None or server._process.poll() is not None:
                server = cls._running[os.getpid()] = cls()
            return server

    def __init__(self) -> None:
        environment = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
        environment |= {"CWM_CACHE": str(cache_folder().absolute()), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        self.requests, theirs = socket.socketpair()
        self.requests.setblocking(True)  # whatever default timeout the program has set
        with theirs:
            theirs.setblocking(True)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(os.getpid())],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=environment | confinement.ENVIRONMENT,
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )

    def clear_up(self) -> None:
        """Kill the workers of a server that has ended, since only on Linux do they die with it."""
        with self._lock:
            if self._process.returncode is None:
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()


class Fork:
    """The parent's handle on one process that it has asked the server for.

    The server is sent three descriptors: a control socket, the process's `channel`, and the file that holds its
    trail. On the control socket the server finds the name of a function to call before it forks, if there is one,
    and confirms the receipt. Once the parent shuts that socket for writing, the server kills the process and
    answers with the exit status.
    """

    def __init__(self, trail_file: IO[bytes], preload: str) -> None:
        self.server, self._received = ForkServer.shared(), False
        self._control, their_control = socket.socketpair()
        self.channel, their_channel = socket.socketpair()
        for end in (self._control, their_channel):
            end.setblocking(True)  # whatever default timeout the program has set
        self._control.sendall(f"{preload}\n".encode())
        # macOS can lose a descriptor that its sender closes in transit, so these stay open until the receipt.
        self._in_transit = (their_control, their_channel, trail_file)
        with suppress(OSError):  # `wait` tells of a server that has ended
            socket.send_fds(self.server.requests, [b"+"], [sent.fileno() for sent in self._in_transit])

    def wait(self) -> None:
        """Wait for the server's receipt. Raises EOFError if the server ends or the channel is shut first."""
        with selectors.PollSelector() as watched:
            for end in (self._control, self.channel, self.server.requests):
                watched.register(end, selectors.EVENT_READ)
            watched.select()
        with suppress(BlockingIOError):
            self._received = bool(self._control.recv(1, socket.MSG_DONTWAIT))
        self._close_copies()
        if not self._received:
            raise EOFError

    def kill(self) -> int | None:
        """End the process. Give its exit status, or minus the signal that ended it, if the server can say."""
        self._close_copies()
        with self.channel, self._control, suppress(OSError, ValueError):
            self._control.shutdown(socket.SHUT_WR)
            if self._received:  # otherwise the server may still be loading, and is not waited for
                return int(self._control.recv(16))
        return None

    def _close_copies(self) -> None:
        for sent in self._in_transit:
            sent.close()


def _serve(parent: int) -> NoReturn:
    def end(*_: object) -> NoReturn:
        discard_drafts()
        os.killpg(0, signal.SIGKILL)  # this process and its workers
        os._exit(1)

    # A timer watches for the parent's end. Its socket closes too, but is not read while the imports run,
    # and stays open if the parent has forked.
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or end())
    signal.setitimer(signal.ITIMER_REAL, 0.25, 0.25)
    *_, child = map(import_module, PRELOADED)
    confinement.prepare()
    gc.freeze()  # or a worker's first collection would copy every page that it shares
    requests, server = socket.socket(fileno=0), os.getpid()
    watched = selectors.PollSelector()
    watched.register(requests, selectors.EVENT_READ)
    while True:
        for key, _ in watched.select():
            if key.fileobj is not requests:
                watched.unregister(key.fd)
                _kill_and_report(key.data, key.fd)
                continue
            if not (descriptors := socket.recv_fds(requests, 1, 3)[1]):
                for key in watched.get_map().values():
                    if key.data:
                        _kill_and_report(key.data, key.fd)
                os._exit(0)
            control, channel, trail_file = descriptors
            with suppress(Exception):  # the worker will meet the same error, and can report it
                if preload := os.read(control, 256).decode().strip():
                    resolve_name(preload)()
            with suppress(OSError):  # the parent may have given this worker up already
                os.write(control, b"+")
            if (pid := os.fork()) == 0:
                child.serve(server, channel, trail_file)
            watched.register(control, selectors.EVENT_READ, pid)
            os.close(channel)
            os.close(trail_file)


def _kill_and_report(pid: int, control: int) -> None:
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(OSError):
        os.write(control, b"%d" % status)
    os.close(control)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
