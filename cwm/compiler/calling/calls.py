"""Calls: what is called, how its parameters are bound, and whether it is inlined."""

import functools
import operator
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np

from cwm.compiler import prelude
from cwm.compiler.calling import array_intrinsics, construction, handlers, intrinsics, parameters, units  # noqa: F401 (they fill in HANDLERS)
from cwm.compiler.calling.handlers import HANDLERS
from cwm.compiler.calling.parameters import Spread, spread_items
from cwm.compiler.emitting import flow, heap, variables
from cwm.compiler.emitting.emitter import Emitter, InlinedCall
from cwm.compiler.emitting.variables import FRESH, PRELUDE_DEPTH
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import TRUE, Closure, Const, Lazy, Operand, Pack, Scope, identity
from cwm.compiler.operations import attributes, caches, iteration, operators
from cwm.compiler.operations.folding import fold, known
from cwm.compiler.operations.unwrapping import each_kind
from cwm.compiler.prelude import standard
from cwm.compiler.reading.definitions import Function, definition_of
from cwm.compiler.reading.memos import had_memo

_LARGE = 250
#: What the prelude or an intrinsic may stand in for.
_REPLACEABLE = (FunctionType, BuiltinMethodType, WrapperDescriptorType, type, np.ufunc, type(np.sum))
_PURE = {abs, bool, chr, divmod, float, int, len, max, min, ord, range, round, str, sum, tuple, bin}


def call(c: Emitter, callee: Operand, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    def apply(one: Operand) -> Operand:
        match heap.unpacked(c, one):
            case Closure(scope):
                return _invoke(c, scope, arguments, keywords)
            case Pack(cls, (function, first)) if cls is MethodType:
                return flow.cases(c, first, lambda owner: call(c, function, [owner, *arguments], keywords))
        if isinstance(one, Const):
            return _call_object(c, one.value, arguments, keywords)
        return call(c, attributes.attribute(c, one, "__call__"), arguments, keywords)

    return flow.cases(c, callee, apply)


def _call_object(c: Emitter, thing: Any, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    if isinstance(thing, MethodType):
        return call(c, Const(thing.__func__), [Const(thing.__self__), *arguments], keywords)
    if isinstance(thing, _REPLACEABLE):
        foldable = thing in _PURE and not keywords and _are_small(arguments)
        if foldable and (known := fold(thing, *arguments)):
            return known
        if thing in HANDLERS:
            return handlers.apply(c, thing, arguments, keywords)
        thing = prelude.REPLACEMENTS.get(thing, thing)
    if isinstance(thing, FunctionType):
        return _call_function(c, thing, arguments, keywords)
    if isinstance(thing, type):
        return construction.construct(c, thing, arguments, keywords)
    if isinstance(thing, caches.CACHED):
        return caches.call_cached(c, thing, arguments, keywords)
    if isinstance(thing, functools.partial):
        c.image.watch_contents((thing.args, thing.keywords), c.where("a partial function"))
        given = {name: Const(value) for name, value in thing.keywords.items()}
        return call(c, Const(thing.func), [*map(Const, thing.args), *arguments], given | keywords)
    if isinstance(thing, operator.itemgetter | operator.attrgetter):
        recipe: Any = thing.__reduce__()
        maker, parts = recipe[:2]
        return call(c, call(c, Const(maker), list(map(Const, parts)), {}), arguments, keywords)
    if isinstance(thing, MethodDescriptorType | WrapperDescriptorType) and arguments:
        if items := spread_items(arguments[:1]):
            first, rest = iteration.unpack(c, items, 2, 1, Exception)
            arguments = [first, Pack(Spread, (rest,))]
        c.run(standard.check_receiver, arguments[0], Const(thing.__objclass__))
        return call(c, attributes.attribute(c, arguments[0], thing.__name__), arguments[1:], keywords)
    if isinstance(thing, BuiltinMethodType | MethodWrapperType):
        if type(thing.__self__) not in prelude.MODELS:
            raise Unsupported(f"a call of {thing.__qualname__}")
        c.image.watch_contents(thing.__self__, c.where(thing.__qualname__))
        return call(c, attributes.attribute(c, Const(thing.__self__), thing.__name__), arguments, keywords)
    if not callable(thing):
        c.give_up()
    if c.image.kind_of(thing).layout != "struct":
        raise Unsupported(f"a call of {getattr(thing, '__name__', type(thing).__name__)}")
    return call(c, attributes.attribute(c, Const(thing), "__call__"), arguments, keywords)


def _call_function(
    c: Emitter, function: FunctionType, arguments: list[Operand], keywords: dict[str, Operand]
) -> Operand:
    origin = Scope(definition_of(function), 0, None, function)
    if origin.definition.in_prelude and hasattr(function, "static"):
        things = [known(one) for one in arguments]
        key = (function, *map(identity, things))
        return c.program.keep(key, lambda: (Const(function(*things)), things))[0]
    if had_memo(origin.definition.node):
        return caches.call_memoised(c, function, arguments, keywords, functools.partial(_invoke, c, origin))
    places = range(len(arguments) if origin.definition.in_prelude and hasattr(function, "split") else 0)
    return each_kind(c, arguments, places, lambda given: _invoke(c, origin, given, keywords))


def _are_small(arguments: list[Operand]) -> bool:
    ranges = [one.value for one in arguments if isinstance(one, Const) and isinstance(one.value, range)]
    return not any(one[1024:] for one in ranges)


def _invoke(c: Emitter, origin: Scope, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
    """Call a function. `origin` holds its defaults if it is a closure, and has the path 0 if not."""
    definition = origin.definition
    assert isinstance(definition.node, Function)
    wanted = definition.node.args
    if (rest := spread_items(arguments)) and wanted.defaults and not wanted.vararg:
        most, size = len(wanted.posonlyargs + wanted.args), heap.length(c, rest)
        return flow.first_of(
            c,
            range(most - len(wanted.defaults), most + 1),
            lambda count: operators.compare(c, "eq", size, Const(count - len(arguments) + 1)),
            lambda count: _invoke(c, origin, parameters.spread(c, arguments, count), keywords),
            c.give_up,
        )
    bound = parameters.bind(c, origin, arguments, keywords)
    stack = list(variables.frames(c))
    if not definition.in_prelude and all(frame.scope.definition.in_prelude for frame in stack):
        # This line is also given for what the step finds wrong with the result.
        c.frame.line = definition.node.lineno if c.program.owns(origin) else 0
    depth = sum(frame.scope.definition is definition for frame in stack)
    recursive = depth >= (PRELUDE_DEPTH if definition.in_prelude else 1)
    if not definition.is_generator and (recursive or _is_worth_a_call(c, origin)):
        if result := units.call(c, origin, bound, len(stack)):
            return result
        if recursive:
            raise Unsupported("recursion that passes generators or functions around")
    scope = Scope(definition, c.place(definition), origin.parent, origin.function)
    variables.forget(c, scope)
    c.env.update({(scope.path, name): value for name, value in bound.items()})
    if definition.is_generator:
        c.env[scope.path, FRESH] = TRUE
        return Lazy(scope)
    outer, c.frame = c.frame, InlinedCall(scope, c.frame, c.frame.line)
    result = c.body()
    c.frame = outer
    return result


def _is_worth_a_call(c: Emitter, origin: Scope) -> bool:
    definition = origin.definition
    if definition.in_prelude:
        return not origin.path and hasattr(origin.function, "outlined")
    if c.catches:  # exceptions do not cross calls
        return False
    return definition.weight >= _LARGE or definition in c.program.entries
