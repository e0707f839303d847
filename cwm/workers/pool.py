"""Jobs spread over workers, with the results in the order of the jobs."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Protocol, Self

from msgspec import Raw
from msgspec.structs import astuple

from cwm.contract.settings import Runtime, Settings
from cwm.workers import jobs
from cwm.workers.cluster import Cluster
from cwm.workers.local import LocalWorkers, core_count
from cwm.workers.worker import Died

#: How many jobs for each worker may be started before the reader has come to them.
_AHEAD = 8
#: The most jobs that can be out on a cluster at once.
_MOST_REMOTE = 2048


class Store(Protocol):
    """Where the replies to finished jobs are kept."""

    def recall(self, job: bytes) -> jobs.Reply | None: ...
    def keep(self, job: bytes, reply: jobs.Reply) -> None: ...


class Pool:
    """Workers, here or on a cluster, that were all set up by the same job."""

    def __init__(self, setup: bytes, limits: Settings, runtime: Runtime) -> None:
        #: The layers of confinement that some worker lacked.
        self.unconfined: set[str] = set()
        self._jobs = runtime.jobs or core_count()
        self._workers: LocalWorkers | Cluster
        if runtime.cluster is None:
            self._workers, threads = LocalWorkers(setup, limits), self._jobs
        else:
            self._workers, threads = Cluster(runtime.cluster, setup, limits), _MOST_REMOTE
        self._threads = ThreadPoolExecutor(threads)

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
        """How many jobs can run at once. A cluster may grow."""
        return self._workers.size if isinstance(self._workers, Cluster) else self._jobs

    def map(self, work: Iterable[bytes], store: Store | None = None) -> Generator[Raw, None, None]:
        """Do jobs, a few ahead of the reader, who may stop at any point and never hears of the rest.

        Raises Died for a job that costs its worker its life.
        """
        unwanted = threading.Event()
        started = (self._threads.submit(self._do, job, store, unwanted) for job in work)
        try:
            waiting = deque(islice(started, _AHEAD * self.size))
            while waiting:
                reply = waiting.popleft().result()
                self.unconfined.update(reply.unconfined)
                if reply.death:
                    raise Died(*astuple(reply.death))
                if reply.error is not None:
                    raise jobs.error_in(reply)
                waiting.extend(islice(started, max(_AHEAD * self.size - len(waiting), 0)))
                yield reply.value
        finally:
            unwanted.set()

    def restart(self) -> None:
        """Kill every worker, so that the next jobs meet freshly loaded rules."""
        self._workers.restart()

    def _do(self, job: bytes, store: Store | None, unwanted: threading.Event) -> jobs.Reply:
        if unwanted.is_set():
            return jobs.Reply()
        if store and (reply := store.recall(job)):
            return reply
        reply = self._workers.do(job, unwanted)
        if store and reply.death is None and reply.error is None:
            store.keep(job, reply)
        return reply
