"""The parent's hold on one worker: it sends jobs, keeps the wall clock, and reads the trail of the dead."""

import signal
import threading
import time
from multiprocessing import Pipe
from tempfile import TemporaryFile
from typing import Literal

import msgspec

from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Path, Trail
from cwm.workers.nursery import Nursery

_MAX_REPLY = 1 << 28
#: How long the trail may stand still outside any call: a module's objects can hang us there too.
_IDLE_SECONDS = 60


class Died(CwmError):
    """A worker was lost. The message continues the function's name, and `caller` is 0 if no call was running."""

    def __init__(
        self,
        kind: Literal["timeout", "memory", "crash"],
        message: str,
        caller: int,
        function: str,
        path: Path,
    ) -> None:
        super().__init__(kind, message, caller, function, path)
        self.kind, self.message, self.caller, self.function, self.path = kind, message, caller, function, path

    def __str__(self) -> str:
        return f"{self.function if self.caller else 'a worker'} {self.message}"


class Worker:
    """A confined process, set up by one job whose result is the first argument of all later ones."""

    def __init__(self, setup: bytes, limits: Settings) -> None:
        self._limits, self._nursery, self._lock = limits, Nursery.shared(), threading.Lock()
        self._status: int | None = None
        self._connection, theirs = Pipe()
        with theirs, TemporaryFile() as memory:
            memory.truncate(Trail.size(limits.max_plies))
            self._trail = Trail(limits.max_plies, memory.fileno())
            self._pid = self._nursery.fork(theirs.fileno(), memory.fileno())
        self._connection.send_bytes(msgspec.json.encode(limits))
        #: The layers of confinement that this system lacks.
        self.unconfined = msgspec.json.decode(self.do(setup), type=list[str])

    @property
    def alive(self) -> bool:
        return self._status is None

    def do(self, job: bytes) -> bytes:
        """The reply to a job. Raises Died."""
        try:
            self._connection.send_bytes(job)
            self._wait()
            return self._connection.recv_bytes(_MAX_REPLY)
        except (OSError, EOFError):
            status = self.kill()
        if status == OUT_OF_MEMORY:
            raise self._died("memory", f"passes the memory limit of {self._limits.max_memory_mib:,} MiB")
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"
        raise self._died("crash", f"ends the process ({how})")

    def kill(self) -> int:
        """End the process, from any thread, and give its exit status."""
        with self._lock:
            if self._status is None:
                self._status = self._nursery.kill(self._pid)
            return self._status

    def _wait(self) -> None:
        limit, view = self._limits.max_call_seconds, self._trail.view
        last, since = None, time.monotonic()
        while not self._connection.poll(min(0.1, limit / 4)):
            caller = view[CALLER]
            now = (caller, view[CALLS]) if caller else view[:64].tobytes()
            if now != last:
                last, since = now, time.monotonic()
            elif time.monotonic() - since > (limit if caller else limit + _IDLE_SECONDS):
                self.kill()
                raise self._died("timeout", f"does not answer within the time limit of {limit:g} s")

    def _died(self, kind: Literal["timeout", "memory", "crash"], message: str) -> Died:
        view = self._trail.view
        return Died(kind, message, view[CALLER], FUNCTIONS[view[FUNCTION] % len(FUNCTIONS)], self._trail.path)
