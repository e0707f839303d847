"""The module that emitted tests are about. Each runs in a process of its own, so a hang only fails that test."""

import faulthandler
import math
import os
import resource
import runpy
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from cwm.contract.rules import Rules
from cwm.contract.settings import Settings
from cwm.contract.terms import Folding, Horizon, Reading, Supplies
from cwm.contract.trail import Trail
from cwm.dialects.common.locate import locate
from cwm.dialects.common.recognise import recognise
from cwm.pairing.sides import Side
from cwm.pairing.translation import Translation
from cwm.reports.words import inert
from cwm.testing.under_test import UnderTest

_PASSED = "The test has passed."
_VARIABLES = {"OPENBLAS_NUM_THREADS": "1", "PYTHONOPTIMIZE": "", "PYTHONHASHSEED": "0"}
_CHILD = "import sys; from cwm.testing.module import run_test; run_test(*sys.argv[1:])"
Test = Callable[[UnderTest], None]


class Module:
    """A module's file, with the terms and the limits under which it was checked. Paths start beside the test file."""

    def __init__(
        self,
        file: str,
        *,
        beside: str,
        hidden: bool | None = None,
        folding: Folding | None = None,
        reading: dict[str, Any] | None = None,
        horizon: int | None = None,
        supplies: dict[str, Any] | None = None,
        actions: str | None = None,
        path: Sequence[str] = (),
        **limits: Any,
    ) -> None:
        """`limits` are keywords of `cwm.check`. The others are from a report's `terms`, whose `module` is `reading`."""
        self._test_file, folder = beside, Path(beside).resolve().parent
        self._file, self._actions = folder / file, actions and folder / actions
        self._path, self._limits = [folder / each for each in path], Settings(**limits)
        self._hidden, self._folding, self._reading = hidden, folding, msgspec.convert(reading or {}, Reading)
        self._horizon = Horizon(horizon, is_declared=True) if horizon else None
        self._supplies = msgspec.convert(supplies or {}, Supplies)

    def checks(self, body: Test) -> Callable[[], None]:
        """Make a function of the module's rules a test."""

        def test() -> None:
            __tracebackhide__ = True  # pytest then shows only the message
            command = [sys.executable, "-P", "-c", _CHILD, self._test_file, body.__name__]
            child = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | _VARIABLES,
                check=False,
            )
            said = (
                child.stdout.decode(errors="replace")
                or f"The module ends the process, with status {child.returncode}."
            )
            if said != _PASSED:
                raise AssertionError(inert(f"{body.__doc__}\n\n{said}"))

        vars(test)["run_here"] = lambda: self._run(body)
        return test

    def _run(self, body: Test) -> NoReturn:
        report, last_tick, seconds = (
            os.fdopen(os.dup(1), "wb"),
            -math.inf,
            min(self._limits.max_call_seconds, 1e6),
        )
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what the module prints goes nowhere
        os.dup2(1, 2)
        faulthandler.enable(report)

        def tick() -> None:
            nonlocal last_tick
            if time.monotonic() - last_tick > seconds / 100:
                last_tick = time.monotonic()
                faulthandler.dump_traceback_later(1.01 * seconds, exit=True, file=report)

        try:
            self._limit_memory()
            body(UnderTest(lambda set_order: self._load(tick, set_order)))
            said = _PASSED
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # they may hold all the memory there is
            said = getattr(error, "located", None) or traceback.format_exc(limit=-4)
        report.write(said.encode(errors="backslashreplace"))
        report.flush()
        os._exit(0)

    def _limit_memory(self) -> None:
        if sys.platform == "linux":
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            limit = pages * resource.getpagesize() + (self._limits.max_memory_mib << 20)
            resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))

    def _load(self, tick: Callable[[], None], set_order: int) -> Rules:
        tick()
        most = self._limits.max_source_bytes
        origin = locate(str(self._file), most, self._path)
        side = Side(recognise(origin, Trail(), set_order=set_order, supply=lambda: self._supplies))
        side.source.guard.after_call = tick
        written = side.written(self._hidden, self._horizon)
        translation = Translation(locate(self._actions, most, self._path), written) if self._actions else None
        return side.read(self._reading, self._folding, translation).rules


def run_test(file: str, name: str) -> None:
    runpy.run_path(file)[name].run_here()
