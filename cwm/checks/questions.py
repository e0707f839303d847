"""cwm asks each copy of an object once for its mover and its actions. A user asks one object, as often as they like."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from cwm.contract.cloning import clone
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import brief, in_natural_order, plain
from cwm.dialects.common.environments import Environment
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair

#: The methods of an Interface that must leave the object as it is.
_QUESTIONS = ("mover", "actions")


@contextmanager
def watching_questions(pair: Pair) -> Iterator[None]:
    """Within the block, a question that changes the module's object is a doubt, or a fault if its answer changes."""
    script = pair.loaded_module.script
    assert script and isinstance(script.owner, Environment)
    interface = script.owner.interface
    for name in _QUESTIONS:
        setattr(interface, name, partial(_ask, pair, name, getattr(interface, name)))
    try:
        yield
    finally:
        for name in _QUESTIONS:
            delattr(interface, name)


def _ask(pair: Pair, name: str, question: Callable[..., Any], env: Any, *rest: Any) -> Any:
    before = Snapshot([env])
    answer = question(env, *rest)
    if before.changed():
        pair.doubt(
            "purity", f"To be asked for its {name} changes the object, so a game may depend on being asked."
        )
        with scripted(tape := Tape()):
            again = question(clone(env), *rest)
        if _gist(again) != _gist(answer) and not tape.taken:
            raise ValueError(f"asked twice for its {name}, it gives {brief(answer)} and then {brief(again)}")
    return answer


def _gist(answer: Any) -> Any:
    return in_natural_order(plain(answer)) if isinstance(answer, list) else answer


def doubt_caches(pair: Pair) -> None:
    """A cache that goes by an object's identity is empty for each copy, and stale for the one object of a user.

    PettingZoo tells authors to cache its spaces so.
    """
    script, outside = pair.loaded_module.script, pair.loaded_module.outside
    assert script
    for cache in outside.cached if outside else ():
        keyed = (part for part in _keys_of(cache) if _goes_by_identity(part))
        if not cache.__name__.endswith("_space") and any(script.defines(type(part)) for part in keyed):
            pair.doubt(
                "purity", f"{cache.__name__} keeps its answers in a cache, by an object that can change."
            )


def _keys_of(cache: Any) -> Iterator[Any]:
    """The arguments of the calls that it holds."""
    for table in (part for part in gc.get_referents(cache) if type(part) is dict):
        for key in table:
            yield from key if isinstance(key, tuple | list) else [key]


def _goes_by_identity(value: Any) -> bool:
    return hash(value) == object.__hash__(value)
