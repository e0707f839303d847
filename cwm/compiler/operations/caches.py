"""Calls through a cache. Native code computes each result anew, which is right only if a hit would give the same."""

import functools
import gc
import sys
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from cwm.compiler.emitting import flow, heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import Site
from cwm.compiler.inference.values import UNBOUND, Const, Operand, Pack, class_of, pack
from cwm.compiler.operations import sameness
from cwm.compiler.prelude import core, hashing
from cwm.compiler.prelude.draws import tape
from cwm.compiler.reading.classes import is_plain_class

CACHED: Any = type(functools.cache(len))
#: By the number of a cached function's arguments, how many values of each are tabulated.
_TABLE_SIDES = {1: 256, 2: 16}
#: Keys of two classes can be equal only within one of these families.
_FAMILIES = (int | float | np.generic, str, tuple)
_DEEPEST_KEY = 6


def shared(c: Emitter, result: Operand) -> Operand:
    """A result that CPython would keep in a cache, so that it must not be changed."""
    if _changeable(c, result):
        c.program.cached = c.where("a cached result that can be changed")
    return heap.seal(c, result)


def call_memoised(
    c: Emitter,
    function: Any,
    arguments: list[Operand],
    keywords: dict[str, Operand],
    invoke: Callable[..., Operand],
) -> Operand:
    """Call a function whose memo dict was dropped. A hit would skip any change to an argument."""
    _check_keys(c, function, [*arguments, *keywords.values()])
    arguments = [heap.seal(c, value) for value in arguments]
    keywords = {name: heap.seal(c, value) for name, value in keywords.items()}
    result = _without_draws(c, lambda: invoke(arguments, keywords))
    if _changeable(c, result) & _changeable(c, Pack(tuple, (*arguments, *keywords.values()))):
        raise Unsupported("a memo that keeps its argument")
    return shared(c, result)


def call_cached(c: Emitter, cache: Any, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    """Call a function under `lru_cache` or `cache`."""
    _check_keys(c, cache, [*arguments, *keywords.values()])
    things = [one.value for one in arguments if isinstance(one, Const)]
    if len(things) == len(arguments) and not keywords and (kept := _kept(cache, things)):
        c.image.watch_contents(kept.value, c.where("a cached result"))
        return kept
    for one in (*arguments, *keywords.values()):
        c.run(hashing.check_key, one)

    def compute() -> Operand:
        c.program.recomputed.setdefault(cache, c.where("a cache that holds a stale or changed result"))
        return shared(c, _without_draws(c, lambda: c.call(Const(cache.__wrapped__), arguments, keywords)))

    side = _TABLE_SIDES.get(len(arguments))
    if keywords or not side or any(class_of(one) is not int for one in arguments):
        return compute()
    table = c.program.keep((cache, side), lambda: _tabulate(c, cache, side, len(arguments)))
    found = heap.item(c, table, c.run(core.place_in_table, pack(arguments), Const(side)))
    return flow.choose(c, sameness.identical(c, found, UNBOUND), compute, lambda: flow.bound(c, found))


def _without_draws(c: Emitter, compute: Callable[[], Operand]) -> Operand:
    """A hit would not draw again."""
    if not c.program.draws:
        return compute()
    place, result = c.run(tape.pause), compute()
    c.run(tape.resume, place)
    return result


def is_stale(cache: Any) -> bool:
    """Whether a cache holds a result that its function would not give now. This runs the module's code."""
    try:
        return any(
            cache(*given, **named) != cache.__wrapped__(*given, **named) for given, named in _calls(cache)
        )
    except Exception:
        return True


def _calls(cache: Any) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """The calls that a cache holds. A key is the arguments, a marker and the keywords, and then any types."""
    dicts = [part for part in gc.get_referents(cache) if type(part) is dict and part is not vars(cache)]
    for key in list(dicts[-1]):
        parts = key if isinstance(key, tuple) else (key,)
        count = next((i for i, part in enumerate(parts) if type(part) is object), None)
        if cache.cache_parameters()["typed"]:
            if count is not None:
                raise LookupError
            parts = parts[: len(parts) // 2]
        named = () if count is None else parts[count + 1 :]
        yield parts[:count], dict(zip(named[::2], named[1::2], strict=True))


def _changeable(c: Emitter, value: Operand) -> set[Site]:
    found = heap.reachable(c, c.image.type_of(value))
    return {
        site for site in found if not site.frozen and (site.kind.cls is list or site.kind.layout == "struct")
    }


def _tabulate(c: Emitter, cache: Any, side: int, count: int) -> Operand:
    """What a cache holds for small ints, such as each cell's neighbours. The last entry is for all others."""
    kept = [_kept(cache, [*things]) or UNBOUND for things in product(range(side), repeat=count)]
    c.image.watch_contents(table := [one.value for one in (*kept, UNBOUND)], c.where("a cached result"))
    return Const(table)


def _check_keys(c: Emitter, cache: Any, keys: list[Operand]) -> None:
    """Refuse keys that can change, and keys that are equal but can be told apart, as 1 and True can."""
    for place, key in enumerate(keys):
        level = heap.sites(c, key)
        for depth in range(_DEEPEST_KEY):
            for site in level:
                cls = site.kind.cls
                if not site.frozen and is_plain_class(cls) and not hasattr(cls.__setattr__, "__code__"):
                    raise Unsupported("a cache whose key is an object that can change")
                for family in (family for family in _FAMILIES if issubclass(cls, family)):
                    if c.program.facts.setdefault((cache, place, depth, family), cls) is not cls:
                        raise Unsupported("a cache whose keys may be equal and of different classes")
            level = frozenset(
                inner for site in level for slot in list(site.slots.values()) for inner in c.read(slot).sites
            )
        if level:
            raise Unsupported("a cache whose key is nested deeply")


def _kept(cache: Any, things: list[Any]) -> Const | None:
    """What a cache already holds. The module's code must not run here, where no limit on time holds."""

    def refuse(*_: object) -> None:
        raise LookupError

    tracer = sys.gettrace()
    sys.settrace(refuse)
    try:
        thing = cache(*things)
    except (LookupError, TypeError):
        return None
    finally:
        sys.settrace(tracer)
    return Const(thing)
