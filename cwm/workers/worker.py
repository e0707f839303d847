"""The parent's side of one worker: it sends jobs, enforces the time limit, and says where a lost worker was."""

import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from tempfile import TemporaryFile

import msgspec

from cwm.contract import stored_code
from cwm.contract.errors import CwmError
from cwm.contract.settings import Settings
from cwm.contract.trail import CALLER, CALLS, FUNCTION, FUNCTIONS, OUT_OF_MEMORY, Route, Trail
from cwm.workers import jobs
from cwm.workers.confinement import Confinement
from cwm.workers.fork_server import Fork
from cwm.workers.jobs import Death, Job, Loss, Reply

_MAX_REPLY = 1 << 28
#: How long a worker may make no progress between calls of the rules. A module can hang it there too, as in
#: the `__eq__` of a state.
_IDLE_SECONDS = 60


@dataclass(eq=False)
class Died(CwmError):
    """A worker was lost. `message` reads on from the name of `function`; `caller` is 0 if no call was running."""

    kind: Loss
    message: str
    caller: int
    function: str
    route: Route

    def __str__(self) -> str:
        return f"{self.function if self.caller else 'a worker'} {self.message}"


class Worker:
    """A confined process, set up by one job whose result is the first argument of all later ones.

    One thread at a time may use it, and any may interrupt it.
    """

    def __init__(self, setup: bytes, limits: Settings) -> None:
        self.alive = True
        #: Whether something other than cwm seems to have killed it, such as a job scheduler or the OOM killer.
        self.killed_from_outside = False
        self._setup, self._limits = setup, limits
        #: None until it has started.
        self._confinement: Confinement | None = None
        #: How long its first job took, which loads the rules. It is what replacing the worker would cost.
        self._cost = 0.0
        trail_file = TemporaryFile()  # noqa: SIM115 (the Fork closes it)
        trail_file.truncate(Trail.size(limits.max_plies))
        self._trail = Trail(limits.max_plies, trail_file.fileno())
        self._fork = Fork(trail_file, msgspec.json.decode(setup, type=Job).preload)
        self._channel = self._fork.channel

    def do(self, job: bytes, unwanted: threading.Event) -> Reply:
        """Do a job. One that becomes unwanted is cut off once waiting has cost more than a new worker would."""
        try:
            if self._confinement is None:
                self._fork.wait()
                self._send(msgspec.json.encode(self._limits), self._setup)
                self._confinement = msgspec.json.decode(self._receive(None), type=Confinement)
            started = time.monotonic()
            self._send(job)
            reply = self._await_reply(unwanted)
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
            self.killed_from_outside = not interrupted and status in (None, -signal.SIGKILL, -signal.SIGTERM)
            reply = self._ended(-signal.SIGKILL if interrupted and status is None else status)
        reply.unconfined = self._confinement.lacking if self._confinement else ()
        return reply

    def interrupt(self) -> None:
        """Make `do` end now, from any thread."""
        self.alive = False
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> int | None:
        """End the process. Give its exit status, or minus the signal that ended it, where that is known."""
        self.alive = False
        return self._fork.kill()

    def _await_reply(self, unwanted: threading.Event) -> Reply:
        line = self._receive(unwanted)
        for _ in range(jobs.MOST_PROGRAMS):
            if line.startswith(jobs.CODE_WANTED):
                text = msgspec.json.decode(line.removeprefix(jobs.CODE_WANTED), type=str)
                self._send(msgspec.json.encode(self._machine_code(text, unwanted)))
                line = self._receive(unwanted)
        return msgspec.json.decode(line, type=Reply)

    def _machine_code(self, text: str, unwanted: threading.Event) -> bytes:
        """The text may be a module's forgery, so it goes to a new confined process, which does nothing else."""

        def assemble(text: str) -> bytes:
            assembler = Worker(jobs.encode(_open_assembler), self._limits)
            try:
                reply = assembler.do(jobs.encode(_assemble, text), unwanted)
            finally:
                assembler.close()
            return (
                b""
                if reply.death or reply.error is not None
                else msgspec.json.decode(reply.value, type=bytes)
            )

        return stored_code.machine_code(text, assemble)

    def _send(self, *lines: bytes) -> None:
        self._channel.settimeout(None)
        self._channel.sendall(b"\n".join([*lines, b""]))

    def _receive(self, unwanted: threading.Event | None) -> bytearray:
        """The worker's next line. While it starts, `unwanted` is None and there is no time limit."""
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
            self._fork.server.clear_up()
            return Reply(error="the process that starts workers has ended unexpectedly")
        left = self._confinement.ulimit_mib if self._confinement else None
        if status == OUT_OF_MEMORY and left is not None:  # the module may have kept within its own limit
            return Reply(
                error=f"too little memory: a worker used up the {left:,} MiB that `ulimit` leaves it, which is "
                f"less than --max-memory-mib {self._limits.max_memory_mib}. Raise the first or lower the second"
            )
        if status == OUT_OF_MEMORY:
            return self._died("memory", f"passes the memory limit of {self._limits.max_memory_mib:,} MiB")
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"
        return self._died("crash", f"ends the process ({how})")

    def _died(self, kind: Loss, message: str) -> Reply:
        view = self._trail.view
        function = FUNCTIONS[view[FUNCTION] % len(FUNCTIONS)]
        return Reply(death=Death(kind, message, view[CALLER], function, self._trail.route))


def _open_assembler(_trail: Trail) -> Callable[[str], bytes]:
    assemble: Callable[[str], bytes] = resolve_name("cwm.compiler.linking.assembler:assemble")
    return assemble


def _assemble(assemble: Callable[[str], bytes], text: str) -> bytes:
    return assemble(text)
