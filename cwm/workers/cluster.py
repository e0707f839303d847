"""The same jobs on Dask. Each Dask worker hands them to confined workers of its own, and only JSON comes back."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any
from uuid import uuid4

import msgspec

from cwm.contract.errors import CwmError, SetupError
from cwm.contract.settings import Settings
from cwm.storage.runs import cwm_version
from cwm.workers.jobs import Reply
from cwm.workers.local import LocalWorkers

_CONNECT_SECONDS = 10
#: How long a Dask worker keeps the workers of a client that has gone quiet, and perhaps been killed.
_KEEP_SECONDS = 120


class Cluster:
    """Workers on a Dask cluster. Where a Dask worker is lost, the scheduler gives its jobs to another."""

    def __init__(self, address: str, setup: bytes, limits: Settings) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise SetupError("--cluster needs Dask. Install cwm with the extra 'cluster'") from None
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise SetupError(
                f"no Dask scheduler answers at {address!r} ({error}). Start one with `dask scheduler`"
            ) from None
        self._address, self._context = address, (cwm_version(), setup, msgspec.json.encode(limits))
        # Each Dask worker keeps a group of confined workers for this client, under this name.
        self._group, self._closed = uuid4().hex, False
        self._size, self._counted = 1, -1e9

    @property
    def size(self) -> int:
        """The cluster's threads, as of a moment ago. With none yet, jobs wait for the first."""
        if time.monotonic() - self._counted > 2:
            with suppress(Exception):  # a lost scheduler is reported by the next job
                self._size = max(sum(self._client.nthreads().values()), 1)
            self._counted = time.monotonic()
        return self._size

    def do(self, job: bytes, unwanted: threading.Event) -> Reply:
        done = threading.Event()
        try:
            future = self._client.submit(do_remotely, self._group, *self._context, job, pure=False)
            future.add_done_callback(lambda _: done.set())
            while not done.wait(0.1):
                if self._closed or unwanted.is_set():
                    future.release()
                    return Reply(error="the unit was given up")
            reply = future.result()
            future.release()
            return msgspec.json.decode(reply, type=Reply)
        except CwmError:
            raise
        except Exception as error:
            raise SetupError(
                f"the cluster at {self._address} could not do the work ({type(error).__name__}: {error}). "
                "Its scheduler and workers must be running, with cwm installed"
            ) from None

    def restart(self) -> None:
        """Kill every worker, so that the next jobs meet freshly loaded rules."""
        old, self._group = self._group, uuid4().hex
        with suppress(Exception):  # a group that cannot be reached now expires by itself
            self._client.run(dismiss, old, on_error="ignore", callback_timeout=2)

    def close(self) -> None:
        self._closed = True
        self.restart()

    def disconnect(self) -> None:
        """Leave the scheduler, once no thread is in `do`."""
        # Dask would log a traceback after our own message about a lost scheduler.
        log = logging.getLogger("distributed.client")
        before, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = before


# The rest runs in a Dask worker.

_lock = threading.Lock()
_groups: dict[str, LocalWorkers] = {}


def do_remotely(name: str, version: str, setup: bytes, limits: bytes, job: bytes) -> bytes:
    """The reply to a job, from the group of workers of that name."""
    if version != cwm_version():
        raise SetupError(
            f"a Dask worker has cwm {cwm_version()}, and this is {version}. Install the same on all"
        )
    with _lock:
        if name not in _groups:
            _groups[name] = LocalWorkers(setup, msgspec.json.decode(limits, type=Settings))
            threading.Thread(target=_expire, args=(name, _groups[name]), daemon=True).start()
        workers = _groups[name]
    return msgspec.json.encode(workers.do(job, threading.Event()))


def dismiss(name: str) -> None:
    """Kill a group's workers."""
    with _lock:
        workers = _groups.pop(name, None)
    if workers:
        workers.close()


def _expire(name: str, workers: LocalWorkers) -> None:
    while _groups.get(name) is workers:
        time.sleep(1)
        with _lock:
            if _groups.get(name) is workers and workers.idle_seconds > _KEEP_SECONDS:
                del _groups[name]
                workers.restart()
