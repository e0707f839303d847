"""What an emitted test needs in order to run its module. It is copied, so it uses the standard library only."""

import ast
import copy
import faulthandler
import importlib
import math
import os
import random
import re
import resource
import subprocess
import sys
import textwrap
import time
import traceback
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.util import decode_source
from numbers import Integral, Real
from pathlib import Path
from typing import Any

_PASSED = "The test has passed."
_FENCED = r"^[ \t]*(```+|~~~+)[ \t]*([\w+-]*).*\n((?s:.*?))(?:^[ \t]*\1.*$|\Z)"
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


def _load(path: Path) -> types.ModuleType:
    module = sys.modules["rules_under_test"] = types.ModuleType("rules_under_test")
    names = vars(module)
    names.update({name: getattr(typing, name) for name in typing.__all__ if name[0].isupper()})
    for home in map(importlib.import_module, _MODULES.split()):
        names[home.__name__] = home
        names.update({name: getattr(home, name) for name in _MEMBERS.get(home.__name__, "").split()})
    exec(compile(_code_in(decode_source(path.read_bytes())), path, "exec"), names)
    return module


def plain(value: Any) -> Any:
    """A value as JSON would hold it, so that tuples, arrays and lists compare equal."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | Real):
        return value
    if getattr(value, "__dict__", None) and not hasattr(value, "_value_") and not callable(value):
        return {type(value).__name__: plain(vars(value))}
    return re.sub(r" at 0x[0-9a-f]+", "", repr(value))


def expect(got: Any, expected: Any) -> None:
    assert plain(got) == expected, f"expected {expected}, got {plain(got)}"


def expect_in_any_order(got: Any, expected: list[Any]) -> None:
    lacking = [item for item in expected if item not in plain(got)]
    extra = [item for item in plain(got) if item not in expected]
    assert not lacking, f"{lacking} should be there"
    assert not extra, f"{extra} should not be there"


def expect_close(got: list[float], expected: list[float], tolerance: float = 1e-9) -> None:
    close = (
        abs(mine - true) <= tolerance * (1 + abs(true)) for mine, true in zip(got, expected, strict=True)
    )
    assert len(got) == len(expected) and all(close), f"expected {expected}, got {got}"


def ranking(payoffs: list[float]) -> list[int]:
    """For each player, how many others are paid less."""
    return [sum(other < payoff - 1e-9 for other in payoffs) for payoff in payoffs]


class Rules:
    """A module of the board dialect. Each method gives a function's answer, and asserts that it is well formed."""

    def __init__(self, load: Callable[[], types.ModuleType], function: str, tick: Callable[[], None]) -> None:
        """`function` is the one under test, and `tick` starts the clock for a call."""
        self.module, self._load, self._function, self._tick = load(), load, function, tick

    def defines(self, name: str) -> bool:
        return callable(getattr(self.module, name, None))

    def call(self, name: str, *arguments: Any) -> Any:
        self._tick()
        given = copy.deepcopy(arguments)
        answer = getattr(self.module, name)(*given)
        assert name != self._function or plain(given) == plain(arguments), f"{name} changes its argument"
        return answer

    def deals(self) -> list[Any]:
        first = self._state(self.call("initial_state"))
        if not self.defines("initial_states"):
            return [first]
        deals = [self._state(deal) for deal in self._listed(self.call("initial_states"))]
        if self._function.startswith("initial_state"):
            assert plain(first) in plain(deals), f"initial_state gives {first}, which is none of the deals"
        return deals

    def is_terminal(self, state: Any) -> bool:
        over = plain(self.call("is_terminal", state))
        assert over is None or isinstance(over, Integral), f"is_terminal gives {over!r}"
        return bool(over)

    def current_player(self, state: Any) -> int:
        assert state["current_player"] in (1, 2), f"nobody is to move in {state}"
        return int(state["current_player"])

    def legal_actions(self, state: Any) -> list[Any]:
        actions = plain(self._listed(self.call("legal_actions", state)))
        assert all(_is_int(action) and abs(action) < 2**62 for action in actions), f"not ints: {actions}"
        return sorted(actions)

    def apply_action(self, state: Any, action: Any) -> Any:
        return self._state(self.call("apply_action", state, action))

    def returns(self, state: Any) -> list[float]:
        paid = plain(self.call("returns", state))
        if isinstance(paid, dict) and paid.keys() == {"1", "2"}:
            paid = [paid["1"], paid["2"]]
        assert _are_payoffs(paid) and len(paid) == 2, f"returns gives {paid!r}"
        return list(paid)

    def observation(self, state: Any, player: int) -> Any:
        return plain(self.call("observation", state, player))

    def infer_states(self, observation: Any, player: int) -> list[Any]:
        guesses = self._listed(self.call("infer_states", observation, player))
        return sorted((plain(self._state(guess)) for guess in guesses), key=repr)

    def starts(self, board: list[Any] | None = None) -> list[Any]:
        """The deals with this board. There are several where chance decides who begins."""
        deals = [deal for deal in self.deals() if board is None or plain(deal["board"]) == board]
        assert deals, f"{board} is none of the deals"
        return deals

    def play(self, state: Any, actions: Sequence[Any]) -> Any:
        for action in actions:
            state = self.apply_action(state, action)
        return state

    def along(self, starts: list[Any], actions: Sequence[Any]) -> Iterator[Any]:
        """The states on a path, as far as the module allows it."""
        for state in starts:
            yield state
            for action in actions:
                if self.is_terminal(state) or action not in self.legal_actions(state):
                    break
                state = self.apply_action(state, action)
                yield state

    def answers(self, state: Any) -> list[Any]:
        """Put every question about a state, and assert what the contract says of the answers."""
        over, paid = self.is_terminal(state), self.returns(state)
        if over:
            return [paid]
        actions = self.legal_actions(state)
        assert actions, "there is no legal action, although the game is not over"
        assert len(set(actions)) == len(actions), f"an action is listed more than once in {actions}"
        return [plain(state), paid, self.current_player(state), actions, *self._views(state)]

    def expect_state(self, state: Any, expected: dict[str, Any]) -> None:
        over = plain(state["board"]) == expected["board"] and self.is_terminal(state)
        expect({**state, "current_player": expected["current_player"]} if over else state, expected)

    def expect_end(self, state: Any, actions: Sequence[Any], plies: int) -> None:
        """Follow the actions while they are legal, and play at random where not: the game must end in time."""
        dice = random.Random(0)
        for ply in range(plies):
            if self.is_terminal(state):
                return
            legal = self.legal_actions(state)
            planned = [action for action in actions[ply : ply + 1] if action in legal]
            state = self.apply_action(state, dice.choice(planned or legal))
        assert self.is_terminal(state), f"the game is not over after {plies} plies"

    def expect_steady(self, starts: Callable[["Rules"], list[Any]], actions: Sequence[Any]) -> None:
        """The same questions get the same answers, however often and after whatever others they are put."""

        def transcript(rules: Rules, seed: int) -> list[Any]:
            if not seed:
                return [rules.answers(state) for state in rules.along(starts(rules), actions)]
            dice = random.Random(seed)
            state = dice.choice(sorted(rules.deals(), key=lambda deal: repr(plain(deal))))
            answers = [rules.answers(state)]
            while len(answers) < 500 and not rules.is_terminal(state):
                state = rules.apply_action(state, dice.choice(rules.legal_actions(state)))
                answers.append(rules.answers(state))
            return answers

        games = [transcript(self, 0)]
        while sum(map(len, games)) < 2000:
            games.append(transcript(self, len(games)))
        fresh = type(self)(self._load, self._function, self._tick)
        for seed in [*range(len(games))[::-1], *[0] * (20 + 500 // len(games[0]))]:
            for before, now in zip(games[seed], transcript(fresh, seed), strict=False):
                assert now == before, f"the same questions got {before} and then {now}"

    def _views(self, state: Any) -> Iterator[Any]:
        for player in (1, 2) if self.defines("infer_states") else ():
            seen = self.observation(state, player)
            guesses = self.infer_states(seen, player)
            assert plain(state) in guesses, f"player {player}'s inference omits the true state, {state}"
            yield seen, guesses

    def _state(self, state: Any) -> Any:
        assert isinstance(state, dict) and {"board", "current_player"} <= state.keys(), (
            f"not a state: {state!r}"
        )
        assert isinstance(state["current_player"], Integral | None), (
            f"not a player: {state['current_player']!r}"
        )
        return state

    def _listed(self, items: Any) -> list[Any]:
        assert isinstance(plain(items), list), f"not a list: {items!r}"
        return list(items)


def _is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _are_payoffs(paid: Any) -> bool:
    return isinstance(paid, list) and all(isinstance(each, Real) and math.isfinite(each) for each in paid)


class Module:
    """A module's file, from this file's folder, and the limits that it was checked under."""

    def __init__(self, file: str, *, seconds: float, memory_mib: int, source_bytes: int) -> None:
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
            body(Rules(lambda: _load(self.path), function, tick))
            said = _PASSED
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # they may hold all the memory there is
            said = traceback.format_exc(limit=-6)
        report.write(said.encode(errors="backslashreplace"))
        report.flush()
        os._exit(0)
