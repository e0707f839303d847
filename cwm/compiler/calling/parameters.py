"""Matching a call's arguments to a function's parameters."""

from typing import NoReturn

from cwm.compiler.emitting import variables
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.inference.values import Const, Operand, Pack, Scope, pack
from cwm.compiler.operations import iteration
from cwm.compiler.prelude import core
from cwm.compiler.reading.definitions import Function


class Spread:
    """The class of a Pack that stands for `*items` at the end of a call, where their number is not known."""


def spread_items(arguments: list[Operand]) -> Operand | None:
    """The sequence in a final Spread, if there is one."""
    last = arguments[-1] if arguments else None
    return last.items[0] if isinstance(last, Pack) and last.cls is Spread else None


def spread(c: Emitter, arguments: list[Operand], count: int) -> list[Operand]:
    """Arguments with a final Spread unpacked, so that there are `count` in all."""
    if not (items := spread_items(arguments)):
        return arguments
    return arguments[:-1] + iteration.unpack(c, items, max(count - len(arguments) + 1, 0), error=Exception)


def bind(
    c: Emitter, origin: Scope, arguments: list[Operand], keywords: dict[str, Operand]
) -> dict[str, Operand]:
    assert isinstance(origin.definition.node, Function)
    wanted, keywords = origin.definition.node.args, dict(keywords)
    names = [parameter.arg for parameter in wanted.posonlyargs + wanted.args]
    rest: Operand | None = None
    if wanted.vararg and (items := spread_items(arguments)):
        missing = max(len(names) - len(arguments) + 1, 0)
        *front, tail = iteration.unpack(c, items, missing + 1, missing, Exception)
        given = arguments[:-1] + front
        arguments, rest = given[: len(names)], c.run(core.star_arguments, pack(given[len(names) :]), tail)
    else:
        arguments = spread(c, arguments, len(set(names) - keywords.keys()))
    bound = dict(zip(names, arguments, strict=False))
    if wanted.vararg:
        bound[wanted.vararg.arg] = rest or pack(arguments[len(names) :])
    elif len(arguments) > len(names):
        _mismatch(c, origin)
    for index, name in enumerate(names + [parameter.arg for parameter in wanted.kwonlyargs]):
        if name not in bound:
            by_name = name in keywords and index >= len(wanted.posonlyargs)
            bound[name] = keywords.pop(name) if by_name else _unfilled(c, origin, name, index - len(names))
    if keywords and (not wanted.kwarg or not keywords.keys().isdisjoint(names[len(wanted.posonlyargs) :])):
        _mismatch(c, origin)
    if wanted.kwarg:
        pairs = pack(pack((Const(name), value)) for name, value in keywords.items())
        bound[wanted.kwarg.arg] = pairs if origin.definition.in_prelude else c.run(core.star_keywords, pairs)
    return bound


def _unfilled(c: Emitter, origin: Scope, name: str, from_end: int) -> Operand:
    if origin.path:
        return variables.read(c, (origin.path, name))
    positional, named = origin.function.__defaults__ or (), origin.function.__kwdefaults__ or {}
    if name not in named and not -len(positional) <= from_end < 0:
        _mismatch(c, origin)
    return variables.default(c, name, named[name] if name in named else positional[from_end])


def _mismatch(c: Emitter, origin: Scope) -> NoReturn:
    name = origin.function.__name__.strip("_")
    c.give_up(f"these arguments to {name}" if origin.definition.in_prelude else "")
