"""The workers on this machine that have loaded the same rules."""

import threading
import time

from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings
from cwm.workers.jobs import Reply
from cwm.workers.memory import require_memory_for_workers
from cwm.workers.worker import Worker


def core_count() -> int:
    """The number of cores that this process may use, by its affinity and its container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())


class LocalWorkers:
    """Finds a worker for each thread that brings a job. One that dies is replaced."""

    def __init__(self, setup: bytes, limits: Settings) -> None:
        require_memory_for_workers(limits.max_memory_mib)
        self._setup, self._limits = setup, limits
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False
        self._last_used = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return 0 if self._busy else time.monotonic() - self._last_used

    def do(self, job: bytes, unwanted: threading.Event) -> Reply:
        """Do a job. If its worker is killed from outside, which is not the job's fault, try once more."""
        worker = self._take()
        reply = self._attempt(worker, job, unwanted)
        return self._attempt(self._take(fresh=True), job, unwanted) if worker.killed_from_outside else reply

    def restart(self) -> None:
        """Kill every worker, so that the next jobs meet freshly loaded rules."""
        with self._lock:
            idle, self._idle = self._idle, []
            for worker in self._busy:
                worker.interrupt()
        for worker in idle:
            worker.close()

    def close(self) -> None:
        self._closed = True
        self.restart()

    def _take(self, *, fresh: bool = False) -> Worker:
        with self._lock:
            if self._closed:
                raise CwmError("the workers have been stopped")
            try:
                worker = self._idle.pop() if self._idle and not fresh else Worker(self._setup, self._limits)
            except OSError as error:
                raise CwmError(f"cannot start a worker: {error}") from None
            self._busy.add(worker)
            return worker

    def _attempt(self, worker: Worker, job: bytes, unwanted: threading.Event) -> Reply:
        reply = worker.do(job, unwanted)
        with self._lock:
            self._last_used = time.monotonic()
            self._busy.remove(worker)
            if worker.alive:
                self._idle.append(worker)
                return reply
        worker.close()
        return reply
