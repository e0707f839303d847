"""Jobs spread over workers, with the results in the order of the jobs."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import NamedTuple, Self

import msgspec
from msgspec import Raw
from msgspec.structs import astuple

from cwm.contract.settings import Runtime, Settings
from cwm.storage.runs import RunFolder
from cwm.workers import jobs
from cwm.workers.cluster import Cluster
from cwm.workers.local import LocalWorkers, core_count
from cwm.workers.worker import Died

#: How many jobs for each worker may be started before the reader has come to them.
_AHEAD = 8
#: The most jobs that can be out on a cluster at once.
_MOST_REMOTE = 2048
#: The seconds between calls of a reader's `meanwhile`.
_TICK = 0.2


class Unit(NamedTuple):
    """A job, and the name under which a run folder keeps its reply."""

    job: bytes
    name: str = ""


class Pool:
    """Workers, here or on a cluster, that were all set up by the same job."""

    def __init__(
        self, setup: bytes, limits: Settings, runtime: Runtime, folder: RunFolder | None = None
    ) -> None:
        self._folder = folder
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

    def restart(self) -> None:
        """Kill every worker, so that the next jobs meet freshly loaded rules."""
        self._workers.restart()

    def map(
        self, units: Iterable[Unit], meanwhile: Callable[[], None] = lambda: None
    ) -> Generator[Raw, None, None]:
        """Do jobs, a few ahead of the reader, who may stop at any point and never hears of the rest."""
        unwanted = threading.Event()
        started = (self.start(unit, unwanted) for unit in units)
        try:
            waiting = deque(islice(started, _AHEAD * self.size))
            while waiting:
                value = self.collect(waiting.popleft(), meanwhile)
                waiting.extend(islice(started, max(_AHEAD * self.size - len(waiting), 0)))
                yield value
        finally:
            unwanted.set()

    def start(self, unit: Unit, unwanted: threading.Event) -> Future[jobs.Reply]:
        return self._threads.submit(self._do, unit, unwanted)

    def collect(self, started: Future[jobs.Reply], meanwhile: Callable[[], None]) -> Raw:
        """A job's value. Raises Died for one that has cost its worker its life."""
        while not wait([started], _TICK).done:
            meanwhile()
        reply = started.result()
        self.unconfined.update(reply.unconfined)
        if reply.death:
            raise Died(*astuple(reply.death))
        if reply.error is not None:
            raise jobs.error_in(reply)
        return reply.value

    def _do(self, unit: Unit, unwanted: threading.Event) -> jobs.Reply:
        if unwanted.is_set():
            return jobs.Reply()
        if self._folder and (saved := self._folder.recall(unit.name)):
            return msgspec.json.decode(saved, type=jobs.Reply)
        reply = self._workers.do(unit.job, unwanted)
        if self._folder and reply.death is None and reply.error is None:
            self._folder.keep(unit.name, msgspec.json.encode(reply))
        return reply
