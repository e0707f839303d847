"""Rules in their native form. By itself an Engine calls back into CPython; it can adopt a faster step."""

import ctypes
from array import array
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, Literal, Protocol

import numpy as np

from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.errors import CwmError
from cwm.contract.facts import facts_of
from cwm.contract.rules import VALUE, Action, Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.values import frozen

#: All of this process's memory, by word: native code hands over addresses, and this reads them quickest.
_MEMORY = memoryview((ctypes.c_char * (2**60)).from_address(0)).cast("B")
_WORDS, _REALS = _MEMORY.cast("q"), _MEMORY.cast("d")
_INT = {int}


class Codec(Protocol):
    """A way to write states of any shape as cells. Equal cells mean the very same state."""

    capacity: int

    @property
    def layout(self) -> str:
        """Two codecs with equal layouts write a state alike."""

    def write(self, state: State) -> list[int] | None:
        """None if the state does not fit, and has to stay in CPython."""

    def read(self, cells: list[int]) -> State: ...


class Engine:
    """The address of a step, and the way to write states for it."""

    def __init__(self, rules: Rules, capacity: int = 0) -> None:
        self.rules = rules
        self.kind: Literal["native", "python"] = "python"
        #: What kept the rules interpreted.
        self.reason: str | None = None
        #: The most cells that a state's words can hold, and the number of those words.
        self.capacity = self._board_capacity = max(rules.capacity, capacity)
        self.width = abi.CELLS + self.capacity
        #: Without one, only a flat board leaves CPython.
        self.codec: Codec | None = None
        self._callback = abi.Step(self._guarded_step)
        #: The step that asks CPython. It ignores its context.
        self.fallback = abi.address_of(self._callback)
        self.step, self.context = self.fallback, 0
        #: Whatever must stay alive for `step` to be callable.
        self.owner: Any = None
        #: Compiles another engine as this one was compiled.
        self.compile: Callable[[Engine], None] | None = None
        #: The number of steps that CPython has answered.
        self.interpreted = 0
        self.answer = np.zeros(abi.ANSWER_WORDS, np.int64)
        self._rows = np.zeros((0, 0), np.int64)
        self._error: BaseException | None = None
        self._held: dict[int, State] = {}
        self._actions: dict[int, Action] = {}

    def like(self, rules: Rules) -> "Engine":
        """An engine for a copy of the rules, which is compiled if this one is."""
        engine = Engine(rules, self._board_capacity)
        if self.kind == "native" and self.compile:
            self.compile(engine)
        return engine

    def adopt(self, step: int, context: int, owner: Any, private_words: int = 0) -> None:
        """Run on a native step from now on."""
        self.kind, self.step, self.context, self.owner = "native", step, context, owner
        self.width = abi.CELLS + self.capacity + private_words

    def write_with(self, codec: Codec | None) -> None:
        """Change how states are written. No row that was written before may be used again."""
        self.codec, self.capacity = codec, codec.capacity if codec else self._board_capacity
        self.width = abi.CELLS + self.capacity

    def interpret(self, reason: str) -> None:
        """Go back to CPython."""
        self.kind, self.step, self.context, self.reason = "python", self.fallback, 0, reason

    @property
    def is_slow(self) -> bool:
        """Whether every step goes to CPython."""
        return self.step == self.fallback

    def step_cost(self) -> float:
        """Rough nanoseconds for a native step that our compiler did not make. This is a tuned kernel's."""
        return 30.0

    def rows(self, count: int) -> Words:
        """Room for some states. It is the same room each time, so that held states do not pile up."""
        if len(self._rows) < count or self._rows.shape[1] != self.width:
            self.release(self._rows.ctypes.data, self._rows.nbytes)
            self._rows = np.zeros((count, self.width), np.int64)
        return self._rows

    def release(self, start: int, size: int) -> None:
        """Forget the states of the rows in these bytes, which are about to be freed."""
        for address in [address for address in list(self._held) if start <= address < start + size]:
            del self._held[address]

    def put(self, state: State, row: Words) -> None:
        """Write a state into `width` words, ready for the STAY step."""
        self._write(state, row.ctypes.data, keyed=True)

    def get(self, address: int) -> State:
        """The state at an address."""
        at = address >> 3
        if _WORDS[at + abi.HELD]:
            return self._held[address]
        cells = _WORDS[at + abi.CELLS : at + abi.CELLS + _WORDS[at + abi.LENGTH]]
        if self.codec:
            return self.codec.read(cells.tolist())
        return {"board": cells.tolist(), "current_player": _WORDS[at + abi.PLAYER]}

    def code(self, action: Action) -> int:
        """The code of an action that native code is about to list."""
        self._actions[word := code(action)] = action
        return word

    def action(self, word: int) -> Action:
        """The action behind a code that this engine has listed."""
        return self._actions.get(word, word)

    def error(self) -> BaseException:
        """Why the last step gave FAULT."""
        error, self._error = self._error, None
        return error or self.rules.fault(
            "apply_action", "invalid", "was given a state that is not of this game"
        )

    def _guarded_step(
        self, _context: int, source: int, action: int, target: int, answer: int, flags: int
    ) -> int:
        try:
            self.interpreted += 1
            state = self.get(source)
            if action != abi.STAY:
                state = self.rules.apply_action(state, self.action(action))
            self._write(state, target, keyed=bool(flags & abi.KEYED))
            self._describe(state, answer >> 3, flags)
        except BaseException as error:  # nothing can be raised through native code
            self._error = error
            return abi.FAULT
        return abi.OK

    def _write(self, state: State, address: int, *, keyed: bool) -> None:
        if self.codec and (written := self.codec.write(state)) is not None:
            _store(address >> 3, [0, 0, len(written), *written])
            return
        player, cells, plain = self._flatten(state, keyed=keyed)
        held = 0
        if self.codec or not plain:
            self._held[address] = state
            held = stream(repr(self.rules.identity(state))) | 1 if keyed and self.rules.layout else 1
        _store(address >> 3, [held, player, len(cells), *cells])

    def _flatten(self, state: State, *, keyed: bool = True) -> tuple[int, list[int], bool]:
        """As the rules flatten a state, with a fingerprint in place of cells that are lacking or too many."""
        if (flat := self.rules.flatten(state)) is None:
            return 0, _fingerprint(self.rules.key(state)) if keyed else [], False
        player, cells, plain = flat
        if cells is not None and len(cells) <= self.capacity:
            return player, cells, plain
        return player, _fingerprint(self.rules.key({**state, "current_player": 0})), False

    def _describe(self, state: State, at: int, flags: int) -> None:
        rules = self.rules
        over = rules.is_terminal(state)
        if over or flags & abi.AUDIT:
            paid = dict.fromkeys(rules.players, 0.0)
            if over or rules.reports_early:
                paid = rules.returns(state)
            elif flags & abi.EARLY:
                paid = rules.paid_early(state)
            for seat, payoff in enumerate(paid.values()):
                _REALS[at + abi.PAYOFFS + seat] = payoff
        if over:
            _store(at, [abi.OVER, 0, 0])
            return
        player, actions = rules.current_player(state), rules.moves(state)
        if rules.valued and player != abi.CHANCE:
            for seat, value in enumerate([rules.value(state, each) for each in rules.players]):
                if not flags & abi.AUDIT:
                    _REALS[at + abi.PAYOFFS + seat] = value
        codes: list[Any] = actions
        if not _INT.issuperset(map(type, actions)):
            codes = [code(action) for action in actions]
            self._actions.update(zip(codes, actions, strict=True))
        extra: list[int] = []
        if player == abi.CHANCE:
            extra = np.array(rules.chance_weights(state), np.float64).view(np.int64).tolist()
        elif flags & abi.VIEWS:
            extra = self._views(state)
        elif flags & abi.AUDIT:
            rules.audit(state)
        if abi.ACTIONS + len(codes) + len(extra) > abi.ANSWER_WORDS:
            raise rules.fault(
                "legal_actions", "invalid", f"gives {len(codes):,} actions, more than can be searched"
            )
        views = 0 if player == abi.CHANCE else len(extra)
        _store(at, [player if player == abi.CHANCE else player - rules.players[0], len(codes), views])
        _store(at + abi.ACTIONS, codes + extra)

    def _views(self, state: State) -> list[int]:
        digests = []
        for player in self.rules.players:
            seen = self.rules.observation(state, player)
            numbers = type(seen) is list and all(type(cell) is int for cell in seen)
            digests.append(abi.digest(player, 0, seen if numbers else _fingerprint(frozen(seen))))
            for guess in self.rules.infer_states(seen, player):
                mover, cells, _ = self._flatten(guess)
                digests.append(abi.digest(player, mover, cells))
        return digests


def engine_of(rules: Rules) -> Engine:
    """The native step of some rules. Unless they were given another, it calls back into CPython."""
    engine: Engine = rules.derived.get("engine") or use_engine(Engine(rules))
    return engine


def use_engine(engine: Engine) -> Engine:
    """Make an engine that of its rules."""
    engine.rules.derived["engine"] = engine
    return engine


def valuing(rules: Rules) -> Rules:
    """The same rules on a second engine, so that a value function which does not compile slows nothing else."""
    if not rules.value_function:
        raise CwmError(f"{rules.name} does not define {VALUE}(state, player)")
    if not rules.valued and "valuing" not in rules.derived:
        second = rules.derived["valuing"] = copy(rules)
        second.valued, second.derived = True, {"facts": facts_of(rules)}
        use_engine(engine_of(rules).like(second))
    return rules if rules.valued else rules.derived["valuing"]


def _store(at: int, values: list[int]) -> None:
    _WORDS[at : at + len(values)] = array("q", values)


def _fingerprint(key: Hashable) -> list[int]:
    spelled = repr(key)
    return [stream(0, spelled), stream(1, spelled)]
