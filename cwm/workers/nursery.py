"""A process that has loaded Numba and the planner once, and forks each worker in a few milliseconds.

It never sees a module or the user's environment. When its parent goes, it kills the workers and ends.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import ClassVar, NoReturn

from cwm.contract.errors import CwmError
from cwm.contract.files import cache_folder

#: A confined worker cannot use the cache, so all our Numba code is loaded beforehand.
PRELOADED = ("cwm.vetting", "cwm.games.kernels", "cwm.workers.child")
_INHERITED = ("HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE")
_FORK = 0


class Nursery:
    """The parent's end. A request is one number: _FORK, or the id of a worker to kill."""

    _lock: ClassVar = threading.Lock()
    _running: ClassVar[dict[int, "Nursery"]] = {}

    @classmethod
    def shared(cls) -> "Nursery":
        """This process's nursery, started if need be. It loads in the background."""
        with cls._lock:
            nursery = cls._running.get(os.getpid())
            if nursery is None or nursery._process.poll() is not None:
                nursery = cls._running[os.getpid()] = cls()
            return nursery

    def __init__(self) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {"CWM_CACHE": str(cache_folder().absolute()), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                env=environment,
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )

    def fork(self, *descriptors: int) -> int:
        """Start a worker on these descriptors, and give its process id."""
        return self._request(_FORK, descriptors)

    def kill(self, pid: int) -> int:
        """Kill a worker if it is alive, and give its exit status, or minus the signal that ended it."""
        return self._request(pid, ())

    def _request(self, number: int, descriptors: tuple[int, ...]) -> int:
        with self._lock, suppress(OSError):
            socket.send_fds(self._socket, [_pack(number)], descriptors)
            if reply := self._socket.recv(8, socket.MSG_WAITALL):
                return int.from_bytes(reply, signed=True)
        raise CwmError("the process that starts workers has ended unexpectedly")


def _pack(number: int) -> bytes:
    return number.to_bytes(8, signed=True)


def _kill(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _serve() -> NoReturn:
    *_, child = map(import_module, PRELOADED)
    parent, workers, nursery = socket.socket(fileno=0), set[int](), os.getpid()
    with suppress(OSError):
        while (request := socket.recv_fds(parent, 8, 2))[0]:
            pid, descriptors = int.from_bytes(request[0], signed=True), request[1]
            if pid != _FORK:
                workers.remove(pid)
                parent.sendall(_pack(_kill(pid)))
                continue
            if (pid := os.fork()) == 0:
                child.serve(nursery, *descriptors)
            workers.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            parent.sendall(_pack(pid))
    for pid in workers:
        _kill(pid)
    os._exit(0)


if __name__ == "__main__":
    _serve()
