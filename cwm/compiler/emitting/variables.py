"""The variables of the calls that are being inlined."""

import builtins
from collections.abc import Callable, Iterator
from typing import Any

from cwm.compiler.emitting import flow
from cwm.compiler.emitting.emitter import Emitter, InlinedCall
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import UNBOUND, Const, Operand, Scope, Variable, scoped

#: The variable that a generator has for as long as it has not been started.
FRESH = "a fresh generator"

PRELUDE_DEPTH = 6


def frames(c: Emitter) -> Iterator[InlinedCall]:
    frame: InlinedCall | None = c.frame
    while frame:
        yield frame
        frame = frame.caller


def forget(c: Emitter, scope: Scope) -> None:
    for name in scope.definition.locals:
        c.env.pop((scope.path, name), None)


def leave(c: Emitter, result: Operand) -> Operand:
    """Forget the variables of the current call, unless its result needs them."""
    if c.frame.returns_at_once and not scoped(result):
        forget(c, c.frame.scope)
    return result


def default(c: Emitter, name: str, thing: Any) -> Operand:
    """The default of a parameter, which is watched from now on."""
    c.image.watch_contents(thing, c.where(f"the default of {name}"))
    return Const(thing)


def read(c: Emitter, key: Variable, reason: str = "") -> Operand:
    if key not in c.env:
        doubt(c, key)
    return flow.bound(c, c.env.get(key, UNBOUND), reason)


def doubt(c: Emitter, key: Variable) -> None:
    """Keep a variable through joins from now on, even where only some paths have set it."""
    if key not in c.unit.unsure:
        c.unit.unsure.add(key)
        c.unit.stale = True


def bind(c: Emitter, name: str, value: Operand) -> None:
    owner = c.frame.scope.owner(name)
    if owner is None:
        raise Unsupported(f"a change to the global {name}")
    c.env[owner.path, name] = value


def named(c: Emitter, name: str) -> Operand:
    """What a name stands for: a variable, or else a constant, which is watched from now on."""
    scope = c.frame.scope
    if owner := scope.owner(name):
        return read(c, (owner.path, name))
    function, names = scope.function, scope.function.__globals__
    fetch: Callable[[], object]
    if name in function.__code__.co_freevars and function.__closure__:
        cell = function.__closure__[function.__code__.co_freevars.index(name)]
        key, fetch = id(cell), lambda: cell.cell_contents
    elif name in names or name in vars(builtins):
        key, fetch = id(names), lambda: names.get(name, vars(builtins).get(name))
    else:
        c.give_up()
    if not scope.definition.in_prelude:
        c.image.watch((key, name), fetch, fetch(), c.where(name))
    return Const(fetch())
