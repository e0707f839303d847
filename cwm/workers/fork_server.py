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
from typing import ClassVar, NoReturn

from cwm.contract.files import cache_folder
from cwm.workers import confinement

#: A confined worker cannot use the cache, so all our Numba code is loaded beforehand.
PRELOADED = ("cwm.vetting", "cwm.compiler", "cwm.games.kernels", "cwm.workers.child")
_INHERITED = ("HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE")


class ForkServer:
    """The parent's end. Nothing here waits for the server, which may still be loading."""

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
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {"CWM_CACHE": str(cache_folder().absolute()), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)  # whatever default timeout the program has set
        with theirs:
            theirs.setblocking(True)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(os.getpid())],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=environment | confinement.ENVIRONMENT,
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )

    def fork(self, channel: int, memory: int) -> socket.socket:
        """Start a worker on these descriptors, and give its leash.

        Once the leash is shut for writing, the worker is killed and its exit status comes back as text.
        """
        leash, theirs = socket.socketpair()
        leash.setblocking(True)
        with theirs, suppress(OSError):  # a server that has ended leaves the channel closed
            socket.send_fds(self._socket, [b"+"], [theirs.fileno(), channel, memory])
        return leash

    def bury(self) -> None:
        """Clear up after a server that has ended: only on Linux do its workers die with it."""
        with self._lock:
            if self._process.returncode is None:
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()


def _serve(parent: int) -> NoReturn:
    def end(*_: object) -> NoReturn:
        os.killpg(0, signal.SIGKILL)  # this process and its workers
        os._exit(1)

    # The socket alone would tell nothing while this loads, or while a fork of the parent holds it open.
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
                _put_down(key.data, key.fd)
                continue
            if not (descriptors := socket.recv_fds(requests, 1, 3)[1]):
                for key in watched.get_map().values():
                    if key.data:
                        _put_down(key.data, key.fd)
                os._exit(0)
            leash, channel, memory = descriptors
            if (pid := os.fork()) == 0:
                child.serve(server, channel, memory)
            watched.register(leash, selectors.EVENT_READ, pid)
            os.close(channel)
            os.close(memory)


def _put_down(pid: int, leash: int) -> None:
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(OSError):
        os.write(leash, b"%d" % status)
    os.close(leash)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
