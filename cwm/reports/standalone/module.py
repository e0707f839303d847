"""Loading a module's file, and running one test of it in a child process."""

import ast
import faulthandler
import importlib
import math
import os
import re
import resource
import subprocess
import sys
import textwrap
import time
import traceback
import typing
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from cwm.reports.standalone.board import BoardRules
from cwm.reports.standalone.rules import Rules
from cwm.reports.standalone.strings import StringRules

_PASSED = "The test has passed."
_FENCED = r"^[ \t]*(```+|~~~+)[ \t]*([\w+-]*).*\n((?s:.*?))(?:^[ \t]*\1.*$|\Z)"
_BOARD = ("initial_state", "legal_actions", "is_terminal", "returns")
_STRINGS = ("get_initial_state", "get_legal_actions", "get_current_player", "get_rewards")
# What models use without importing it.
_MODULES = (
    "bisect collections copy dataclasses enum functools heapq itertools json math operator random re typing"
)
_MEMBERS = {
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "dataclasses": "dataclass field",
    "enum": "Enum IntEnum auto",
    "functools": "lru_cache partial reduce",
    "itertools": "chain combinations permutations product",
}


def _code_in(text: str) -> str:
    """The Python in a file that may be a chat reply, with every line keeping its number."""
    try:
        ast.parse(text)
    except SyntaxError:
        code, pending = "", ""
        for block in re.finditer(_FENCED, text, re.MULTILINE):
            body, label = textwrap.dedent(block[3]), block[2].lower()
            defines = re.search(r"^(def|class) ", body, re.MULTILINE)
            if label.startswith("py") or (defines and not label):
                pending += "\n" * (text.count("\n", 0, block.start(3)) - pending.count("\n")) + body
                code = pending if defines else code
        return code or text
    return text


def _execute(text: str, file: str) -> ModuleType:
    module = sys.modules.setdefault(name := f"rules_{len(sys.modules)}", ModuleType(name))
    names = vars(module)
    names.update({name: getattr(typing, name) for name in typing.__all__ if name[0].isupper()})
    for home in map(importlib.import_module, _MODULES.split()):
        names[home.__name__] = home
        names.update({name: getattr(home, name) for name in _MEMBERS.get(home.__name__, "").split()})
    exec(compile(_code_in(text), file, "exec"), names)
    return module


class Module:
    """A module's file, from this file's folder, and the limits that it was checked under."""

    def __init__(
        self, file: str, *, seconds: float, memory_mib: int, source_bytes: int, translation: str = ""
    ) -> None:
        """`translation` is the text of the file that was given as --actions."""
        self.translation = translation
        self.path = Path(os.path.normpath(Path(__file__).resolve().parent / file))
        self.seconds, self.memory_mib, self.source_bytes = seconds, memory_mib, source_bytes

    def checks(self, function: str) -> Callable[[Callable[[Rules], None]], Callable[[], None]]:
        """Run a test of one function in a process of its own, so that a hang or a crash only fails it."""

        def decorate(body: Callable[[Rules], None]) -> Callable[[], None]:
            def test() -> None:
                if __name__ == "__main__":
                    self._run(body, function)
                child = subprocess.run(
                    [sys.executable, __file__, body.__name__],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ
                    | {"OPENBLAS_NUM_THREADS": "1", "PYTHONOPTIMIZE": "", "PYTHONSAFEPATH": "1"},
                    check=False,
                )
                said = child.stdout.decode(errors="replace")
                if said != _PASSED:
                    import pytest

                    said = said or f"The module ends the process, with status {child.returncode}."
                    pytest.fail(f"{body.__doc__}\n\n{said}", pytrace=False)

            return test

        return decorate

    def _run(self, body: Callable[[Rules], None], function: str) -> None:
        report, last_tick = os.fdopen(os.dup(1), "wb"), -math.inf
        os.dup2(2, 1)  # what the module prints goes nowhere
        faulthandler.enable(report)

        def tick() -> None:
            nonlocal last_tick
            if time.monotonic() - last_tick > self.seconds / 100:
                last_tick = time.monotonic()
                faulthandler.dump_traceback_later(1.01 * self.seconds, exit=True, file=report)

        try:
            assert self.path.stat().st_size <= self.source_bytes, "the file is over the size limit"
            if b"numpy" in self.path.read_bytes():  # its time and memory are not the module's
                importlib.import_module("numpy")
            tick()
            if sys.platform == "linux":
                pages = int(Path("/proc/self/statm").read_text().split()[0])
                limit = pages * resource.getpagesize() + (self.memory_mib << 20)
                resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
            body(self._load(function, tick))
            said = _PASSED
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # they may hold all the memory there is
            said = traceback.format_exc(limit=-6)
        report.write(said.encode(errors="backslashreplace"))
        report.flush()
        os._exit(0)

    def _load(self, function: str, tick: Callable[[], None]) -> Rules:
        tick()
        module = _execute(decode_source(self.path.read_bytes()), str(self.path))
        in_strings = sum(hasattr(module, name) for name in _STRINGS) > sum(
            hasattr(module, name) for name in _BOARD
        )
        rules = (StringRules if in_strings else BoardRules)(module, function, tick)
        rules.reload = lambda: self._load(function, tick)
        if self.translation:
            rules.to_game = _execute(self.translation, "<translation>").to_game
        return rules
