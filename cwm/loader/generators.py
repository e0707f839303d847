"""Stand-ins for random generators. During a scripted call they answer from its tape, and otherwise as usual."""

import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache, partial
from types import FunctionType
from typing import Any

import numpy as np

from cwm.contract.snapshot import Snapshot
from cwm.contract.values import Stateless, remembered
from cwm.loader.draws import LegacyDraws, NumPyDraws, PythonDraws
from cwm.loader.tape import PLAYING, Tape
from cwm.loader.uniform import Uniform

_Sort = type[PythonDraws] | type[NumPyDraws]
_SORTS: dict[type, _Sort] = {
    random.Random: PythonDraws,
    random.SystemRandom: PythonDraws,
    np.random.Generator: NumPyDraws,
    np.random.RandomState: LegacyDraws,
}
#: The modules whose `np_random(seed)` gives an environment its generator.
_SEEDING: dict[str, _Sort] = {"gymnasium.utils.seeding": NumPyDraws, "rlcard.utils.seeding": LegacyDraws}
#: The modules whose names are swapped during a scripted call.
SCRIPTED_LIBRARIES = {"random", "numpy.random", *_SEEDING}
_SWAPPING = threading.RLock()


class Generator(Stateless):
    """A seed fixes its draws for the rest of that call. In later calls they are chance's again."""

    def __init__(self, sort: _Sort, real: Any) -> None:
        self.sort, self.real, self._is_fixed = sort, real, False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Method(self, name) if callable(member := getattr(self.real, name)) else member

    def __deepcopy__(self, memo: object = None) -> "Generator":
        _doubt_a_repeat()
        return self

    __copy__ = __deepcopy__

    def call(self, name: str, *arguments: Any, **named: Any) -> Any:
        if name in ("setstate", "set_state"):
            _doubt_a_repeat()
        if (tape := PLAYING.get()) is None or name in ("getstate", "setstate", "get_state", "set_state"):
            return getattr(self.real, name)(*arguments, **named)
        if name == "seed":
            return self._seed(tape, *arguments, *named.values())
        if self in tape.seeded:
            return getattr(tape.seeded[self], name)(*arguments, **named)
        if self._is_fixed:
            tape.doubt = f"A generator that an earlier call seeded was taken as fair{tape.where()}."
        if listed := getattr(self.sort(tape), name, None):
            _require_accepted(self.sort, name, arguments, named)
            if (drawn := listed(*arguments, **named)) is not NotImplemented:
                return drawn
        return getattr(self.sort.real(tape.sample().getrandbits(32)), name)(*arguments, **named)

    def _seed(self, tape: Tape, seed: Any = None, *_: Any) -> None:
        tape.seeded.pop(self, None)
        self._is_fixed = seed is not None
        if self._is_fixed:
            tape.seeded[self] = self.sort.real(seed)


def _doubt_a_repeat() -> None:
    if tape := PLAYING.get():
        tape.doubt = f"A generator that is copied or set back may repeat its draws{tape.where()}. It was taken as fair."


def _require_accepted(sort: _Sort, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
    """Raise what the library would. An iterator, or a number that has yet to be drawn, would be used up by asking."""
    if not any(isinstance(each, Iterator | Uniform) for each in (*arguments, *named.values())):
        spare = [copy(each) for each in arguments] if name == "shuffle" else arguments
        getattr(_unseeded(sort).real, name)(*spare, **named)


class _Method(Stateless):
    def __init__(self, generator: Generator, name: str) -> None:
        self._generator, self.__name__ = generator, name

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._generator.call(self.__name__, *arguments, **named)


@contextmanager
def scripted(tape: Tape) -> Iterator[Tape]:
    """Answer every draw in the block from a tape. The libraries are themselves again afterwards."""
    with _SWAPPING:
        swaps = [] if PLAYING.get() else _swaps(*filter(sys.modules.__contains__, _SEEDING))
        for names, _, stand_ins in swaps:
            names.update(stand_ins)
        token = PLAYING.set(tape)
        try:
            yield tape
            for number in list(tape.held):  # it is kept in a state, so later calls must agree on it
                number.pin()
        finally:
            PLAYING.reset(token)
            for names, originals, _ in swaps:
                names.update(originals)


def while_scripted(library: object, name: str) -> Any:
    """The stand-in that a library has under a name during a scripted call, if it has one."""
    swaps = _swaps(*filter(sys.modules.__contains__, _SEEDING))
    return next((stand_ins.get(name) for names, _, stand_ins in swaps if names is vars(library)), None)


def replace_generators(owners: Iterable[object]) -> None:
    """Put stand-ins in place of the generators, and their methods, that some modules or objects lead to."""
    tables = [getattr(owner, "__dict__", {}) for owner in owners]
    homes = {table.get("__name__") for table in tables}
    values = [value for table in tables for name, value in table.items() if not name.startswith("__")]
    for table in tables + [each for each in Snapshot(values).containers if type(each) is dict]:
        table.update(
            {name: new for name, value in table.items() if (new := stand_in_for(value)) is not value}
        )
    classes = [value for value in values if isinstance(value, type) and value.__module__ in homes]
    members = [(kind, name, member) for kind in classes for name, member in vars(kind).items()]
    for kind, name, member in members:
        if (new := stand_in_for(member)) is not member:
            setattr(kind, name, staticmethod(new) if isinstance(new, FunctionType) else new)
    for value in (*values, *(getattr(member, "__func__", member) for *_, member in members)):
        if isinstance(value, FunctionType) and value.__module__ in homes:
            _replace_in(value)


def _replace_in(function: FunctionType) -> None:
    """In its defaults and its closure."""
    if function.__defaults__:
        function.__defaults__ = tuple(map(stand_in_for, function.__defaults__))
    if function.__kwdefaults__:
        function.__kwdefaults__ = {name: stand_in_for(each) for name, each in function.__kwdefaults__.items()}
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            cell.cell_contents = stand_in_for(cell.cell_contents)


def stand_in_for(value: Any) -> Any:
    """For a generator, a method of one, a way to make or seed one, or a `partial` of those. Else the value itself."""
    if type(value) is partial:
        parts = [value.func, *value.args, *value.keywords.values()]
        if all(stand_in_for(part) is part for part in parts):
            return value
        keywords = {name: stand_in_for(each) for name, each in value.keywords.items()}
        return partial(stand_in_for(value.func), *map(stand_in_for, value.args), **keywords)
    if (stand_in := _for_generator(value)) is not value or not callable(value):
        return stand_in
    swaps = _swaps(*filter(sys.modules.__contains__, _SEEDING))
    swapped = (new[name] for _, originals, new in swaps for name, each in originals.items() if each is value)
    return next(swapped, value)


def _for_generator(value: Any) -> Any:
    if type(value) in _SORTS:
        return _shared(value)
    if callable(value) and type(owner := getattr(value, "__self__", None)) in _SORTS:
        return _Method(_shared(owner), value.__name__)
    return value


@cache
def _shared(real: Any) -> Generator:
    return Generator(_SORTS[type(real)], real)


@remembered
def _unseeded(sort: _Sort) -> Generator:
    return Generator(sort, sort.real())


def _maker(sort: _Sort, original: Callable[..., Any]) -> Callable[..., Any]:
    def make(*seeds: Any, **named: Any) -> Any:
        seed = next(iter((*seeds, *named.values())), None)
        if PLAYING.get() is None:  # another thread is asking
            return original(*seeds, **named)
        if isinstance(seed, Generator):
            # Most refuse a generator as a seed. One stands in for its bits too.
            original(seed.real.bit_generator if original.__name__ == "Generator" else seed.real)
        if isinstance(seed, np.random.BitGenerator):  # of a sort that has no stand-in
            return original(seed)
        if seed is None or isinstance(seed, Generator):
            return seed or _unseeded(sort)
        generator = Generator(sort, sort.real(seed))
        generator.call("seed", seed)
        return generator

    return make


def _class_like(original: type) -> type:
    """A class whose objects are stand-ins, and of which real generators are instances too."""
    make = _maker(_SORTS[original], original)
    members = {
        "__call__": lambda _, *seeds, **named: make(*seeds, **named),
        "__instancecheck__": lambda _, value: isinstance(getattr(value, "real", value), original),
    }
    kind: type = type("StandIn", (type,), members)(original.__name__, (), {})
    return kind


@cache
def _swaps(*seeders: str) -> list[tuple[dict[str, Any], dict[str, Any], dict[str, Any]]]:
    """For each library: its names, and those that are swapped, as they are and with their stand-ins."""
    swaps = []
    for names in (vars(random), vars(np.random)):
        public = {name: value for name, value in names.items() if not name.startswith("_")}
        stand_ins = {
            name: each for name, value in public.items() if (each := _for_generator(value)) is not value
        }
        stand_ins |= {
            name: _class_like(names[name])
            for name in public.keys() & {"Random", "SystemRandom", "RandomState", "Generator"}
        }
        if "default_rng" in names:
            stand_ins["default_rng"] = _maker(NumPyDraws, names["default_rng"])
            stand_ins["PCG64"] = _maker(NumPyDraws, names["PCG64"])
            stand_ins["seed"] = _Method(_shared(names["shuffle"].__self__), "seed")
        swaps.append((names, {name: names[name] for name in stand_ins}, stand_ins))
    for seeder in seeders:
        names = vars(sys.modules[seeder])
        swaps.append(
            (names, {"np_random": names["np_random"]}, {"np_random": _seeder(seeder, names["np_random"])})
        )
    return swaps


def _seeder(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    make = _maker(_SEEDING[name], lambda seed: original(seed)[0])
    return lambda seed=None: (make(seed), seed or 0)
