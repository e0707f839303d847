"""Units of work spread over workers, with the results in the order of the units."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from msgspec.structs import astuple

from cwm.contract.errors import CwmError
from cwm.contract.settings import Runtime, Settings
from cwm.workers import jobs
from cwm.workers.cluster import Cluster
from cwm.workers.local import LocalWorkers, core_count
from cwm.workers.saved import RunFolder
from cwm.workers.worker import Died

Result = TypeVar("Result")

#: How many units for each worker may be started before the reader has come to them.
_AHEAD = 8
#: The most units that can be out on a cluster at once.
_MOST_REMOTE = 2048


class Pool:
    """Workers, here or on a cluster, that were all set up by the same job."""

    def __init__(self, setup: bytes, limits: Settings, runtime: Runtime) -> None:
        #: The layers of confinement that some worker lacked.
        self.unconfined: set[str] = set()
        self._saved = None if runtime.resume is None else RunFolder(Path(runtime.resume), setup)
        self._jobs = runtime.jobs or core_count()
        self._workers = (
            LocalWorkers(setup, limits)
            if runtime.cluster is None
            else Cluster(runtime.cluster, setup, limits)
        )
        self._threads = ThreadPoolExecutor(self._jobs if runtime.cluster is None else _MOST_REMOTE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()
        if isinstance(self._workers, Cluster):
            self._workers.disconnect()

    @property
    def size(self) -> int:
        """How many units can run at once. A cluster may grow."""
        return self._workers.size if isinstance(self._workers, Cluster) else self._jobs

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Do one unit. Raises Died if it costs the worker its life."""
        return next(self.map(function, [arguments]))

    def map(
        self, function: Callable[..., Result], units: Iterable[tuple[Any, ...]]
    ) -> Generator[Result, None, None]:
        """Do units, a few ahead of the reader, who may stop at any point and never hears of the rest."""
        unwanted = threading.Event()
        started = (self._threads.submit(self._do, jobs.encode(function, *unit), unwanted) for unit in units)
        try:
            waiting = deque(islice(started, _AHEAD * self.size))
            while waiting:
                reply = waiting.popleft().result()
                self.unconfined.update(reply.unconfined)
                if reply.death:
                    raise Died(*astuple(reply.death))
                if reply.error is not None:
                    raise CwmError(reply.error)
                waiting.extend(islice(started, max(_AHEAD * self.size - len(waiting), 0)))
                yield cast(Result, jobs.result(function, reply.value))
        finally:
            unwanted.set()

    def restart(self) -> None:
        """Kill every worker, so that the next units meet freshly loaded rules."""
        self._workers.restart()

    def _do(self, job: bytes, unwanted: threading.Event) -> jobs.Reply:
        if unwanted.is_set():
            return jobs.Reply()
        if self._saved and (reply := self._saved.recall(job)):
            return reply
        reply = self._workers.do(job, unwanted)
        if self._saved and reply.death is None and reply.error is None:
            self._saved.keep(job, reply)
        return reply
