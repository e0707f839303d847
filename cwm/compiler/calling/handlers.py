"""The table of the calls that are emitted directly."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from cwm.compiler.calling.parameters import spread_items
from cwm.compiler.emitting import heap
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Operand, Pack
from cwm.compiler.operations.unwrapping import each_kind

Handler: TypeAlias = Callable[..., Operand | None]

#: For each function: what emits it, and which of its arguments must be sequences.
HANDLERS: dict[Any, tuple[Handler, tuple[int, ...]]] = {}

_signature = cache(inspect.signature)


def apply(c: Emitter, function: Any, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    handler, sequences = HANDLERS[function]
    if not c.in_prelude:
        try:
            _signature(handler).bind(c, *arguments, **keywords)
        except TypeError:
            raise Unsupported(f"these arguments to {function.__name__}") from None
        if hasattr(function, "__code__") or spread_items(arguments):
            raise Unsupported(f"this call of {function.__name__}")

    def emit(given: list[Operand]) -> Operand:
        for one in (given[place] for place in sequences):
            if not isinstance(one, Pack) and heap.kind_of(c, one).layout != "sequence":
                c.give_up()
        return handler(c, *given, **keywords) or NONE

    return each_kind(c, arguments, sequences, emit)


def emits(function: Any, *sequences: int) -> Callable[[Handler], Handler]:
    return lambda handler: HANDLERS.setdefault(function, (handler, sequences))[0]
