"""Units of work spread over workers, with the results in the order of the units."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, Self, TypeVar, cast

from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime, Settings
from cwm.workers import jobs
from cwm.workers.worker import Worker

Result = TypeVar("Result")


def core_count() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers that were all set up by the same job. One that dies is replaced."""

    def __init__(self, setup: bytes, limits: Settings, runtime: Runtime) -> None:
        self.size = runtime.jobs or core_count()
        #: The layers of confinement that some worker lacked.
        self.unconfined: set[str] = set()
        self._setup, self._limits = setup, limits
        self._threads = ThreadPoolExecutor(self.size)
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self.restart()
        self._threads.shutdown(cancel_futures=True)

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Do one unit. Raises Died if it costs the worker its life."""
        return next(self.map(function, [arguments]))

    def map(
        self, function: Callable[..., Result], units: Iterable[tuple[Any, ...]]
    ) -> Generator[Result, None, None]:
        """Do units, a few ahead of the reader, who may stop at any point."""
        started = (self._submit(jobs.encode(function, *arguments)) for arguments in units)
        waiting = deque(islice(started, 8 * self.size))
        try:
            while waiting:
                reply = waiting.popleft().result()
                waiting.extend(islice(started, 1))
                yield cast(Result, jobs.decode(function, reply))
        finally:
            for future in waiting:
                future.cancel()

    def restart(self) -> None:
        """Kill every worker, so that the next units meet freshly loaded rules."""
        with self._lock:
            workers, self._idle = [*self._idle, *self._busy], []
        for worker in workers:
            worker.kill()

    def _submit(self, job: bytes) -> Future[bytes]:
        return self._threads.submit(self._do, job)

    def _do(self, job: bytes) -> bytes:
        with self._lock:
            worker = self._idle.pop() if self._idle else Worker(self._setup, self._limits)
            self._busy.add(worker)
            self.unconfined.update(worker.unconfined)
        try:
            if self._closed:
                worker.kill()
                raise CwmError("the pool is closed")
            return worker.do(job)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.alive:
                    self._idle.append(worker)
