"""The parent's hold on one worker: it sends jobs, keeps the wall clock, and reads the trail of the dead."""

import signal
import socket
import threading
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Literal

import msgspec

from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Path, Trail
from cwm.workers.fork_server import ForkServer
from cwm.workers.jobs import Death, Reply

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
    """A confined process, set up by one job whose result is the first argument of all later ones.

    One thread at a time may use it, and any may interrupt it.
    """

    def __init__(self, setup: bytes, limits: Settings) -> None:
        self.alive = True
        #: Whether it seems to have been killed from outside, as by a job scheduler or for the machine's memory.
        self.struck_down = False
        self._setup, self._limits, self._server = setup, limits, ForkServer.shared()
        #: The layers of confinement that it lacks, once it has started.
        self._unconfined: tuple[str, ...] | None = None
        #: How long its first job took, which loads the rules. It is what replacing the worker would cost.
        self._cost = 0.0
        with TemporaryFile() as memory:
            memory.truncate(Trail.size(limits.max_plies))
            self._trail = Trail(limits.max_plies, memory.fileno())
            self._channel, theirs = socket.socketpair()
            with theirs:
                theirs.setblocking(True)
                self._leash = self._server.fork(theirs.fileno(), memory.fileno())

    def do(self, job: bytes, unwanted: threading.Event) -> Reply:
        """What comes of a job. Once it is unwanted, it may go on for as long as a new worker would take."""
        try:
            if self._unconfined is None:
                self._send(msgspec.json.encode(self._limits), self._setup)
                self._unconfined = msgspec.json.decode(self._receive(None), type=tuple[str, ...])
            started = time.monotonic()
            self._send(job)
            reply = msgspec.json.decode(self._receive(unwanted), type=Reply)
            self._cost = self._cost or time.monotonic() - started
        except TimeoutError:
            self.close()
            limit = self._limits.max_call_seconds
            reply = self._died("timeout", f"does not answer within the time limit of {limit:g} s")
        except (msgspec.DecodeError, UnicodeError, OverflowError):
            self.close()
            reply = self._died("crash", "garbles what the process sends to cwm")
        except (OSError, EOFError):
            interrupted, status = not self.alive, self.close()
            self.struck_down = not interrupted and status in (None, -signal.SIGKILL, -signal.SIGTERM)
            reply = self._ended(status)
        reply.unconfined = self._unconfined or ()
        return reply

    def interrupt(self) -> None:
        """Make `do` end now, from any thread."""
        self.alive = False
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> int | None:
        """End the process. Give its exit status, or minus the signal that ended it, where that is known."""
        started = self._unconfined is not None or self.alive  # or else the fork server may be loading yet
        self.alive = False
        with self._channel, self._leash, suppress(OSError, ValueError):
            self._leash.shutdown(socket.SHUT_WR)
            return int(self._leash.recv(16)) if started else -signal.SIGKILL
        return None

    def _send(self, *lines: bytes) -> None:
        self._channel.settimeout(None)
        self._channel.sendall(b"\n".join([*lines, b""]))

    def _receive(self, unwanted: threading.Event | None) -> bytearray:
        """The next line. The clock runs only for a job, since starting may take as long as it likes."""
        limit, view, line = self._limits.max_call_seconds, self._trail.view, bytearray()
        self._channel.settimeout(min(0.1, limit / 4) if unwanted else None)
        last, since = None, time.monotonic()
        wanted = since
        while not line.endswith(b"\n"):
            with suppress(TimeoutError):
                if not (more := self._channel.recv(1 << 16)):
                    raise EOFError
                line += more
                if len(line) > _MAX_REPLY:
                    raise OverflowError
                continue
            caller, now = view[CALLER], time.monotonic()
            place = (caller, view[CALLS]) if caller else view[:64].tobytes()
            if place != last:
                last, since = place, now
            if not (unwanted and unwanted.is_set()):
                wanted = now
            if now - since > limit + (0 if caller else _IDLE_SECONDS) or now - wanted > self._cost:
                raise TimeoutError
        return line

    def _ended(self, status: int | None) -> Reply:
        if status is None:
            self._server.bury()
            return Reply(error="the process that starts workers has ended unexpectedly")
        if status == OUT_OF_MEMORY:
            return self._died("memory", f"passes the memory limit of {self._limits.max_memory_mib:,} MiB")
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"
        return self._died("crash", f"ends the process ({how})")

    def _died(self, kind: Literal["timeout", "memory", "crash"], message: str) -> Reply:
        view = self._trail.view
        function = FUNCTIONS[view[FUNCTION] % len(FUNCTIONS)]
        return Reply(death=Death(kind, message, view[CALLER], function, self._trail.path))
