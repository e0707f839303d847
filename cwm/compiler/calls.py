"""Calls: what is called, how its parameters are bound, and whether it is inlined."""

import ast
import functools
import operator
from collections.abc import Callable, Iterator
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    WrapperDescriptorType,
)
from typing import Any, NoReturn

from cwm.compiler import (
    caches,
    expressions,
    flow,
    heap,
    intrinsics,
    iteration,
    objects,
    operators,
    prelude,
    statements,
    units,
)
from cwm.compiler.emit import Emitter, Frame
from cwm.compiler.memos import had_memo
from cwm.compiler.prelude import core, library
from cwm.compiler.source import Function, Unsupported, definition_of
from cwm.compiler.values import TRUE, Closure, Const, Lazy, Pack, Scope, Value, identity, pack, scoped

#: The variable that a generator has for as long as it has not been started.
FRESH = "a fresh generator"
_LARGE = 250
PRELUDE_DEPTH = 6
_PURE = {abs, bool, chr, divmod, float, int, len, max, min, ord, range, round, str, sum, tuple, bin}


class Spread:
    """The class of a Pack that stands for `*items` at the end of a call, where their number is not known."""


def run(c: Emitter, function: Callable[..., Any], *arguments: Value) -> Value:
    """Call a known function, such as one of the prelude, without keywords."""
    return call(c, Const(function), list(arguments), {})


def call(c: Emitter, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    def apply(one: Value) -> Value:
        match heap.unpacked(c, one):
            case Closure(scope):
                return _invoke(c, scope, arguments, keywords)
            case Pack(cls, (function, first)) if cls is MethodType:
                return flow.cases(c, first, lambda owner: call(c, function, [owner, *arguments], keywords))
        if isinstance(one, Const):
            return _call_object(c, one.value, arguments, keywords)
        return call(c, objects.attribute(c, one, "__call__"), arguments, keywords)

    return flow.cases(c, callee, apply)


def spread_items(arguments: list[Value]) -> Value | None:
    """The sequence in a final Spread, if there is one."""
    last = arguments[-1] if arguments else None
    return last.items[0] if isinstance(last, Pack) and last.cls is Spread else None


def spread(c: Emitter, arguments: list[Value], count: int) -> list[Value]:
    """Arguments with a final Spread unpacked, so that there are `count` in all."""
    if not (items := spread_items(arguments)):
        return arguments
    return arguments[:-1] + iteration.unpack(c, items, max(count - len(arguments) + 1, 0), error=Exception)


def body(c: Emitter) -> Value:
    """Emit the current frame's function, whose parameters are bound, and give its result."""
    node = c.frame.scope.definition.node
    assert isinstance(node, Function)

    def run_through() -> Value:
        if isinstance(node, ast.Lambda):
            return leave(c, expressions.evaluate(c, node.body))
        statements.block(c, node.body)
        return leave(c, Const(None))

    return flow.meet(c, c.frame.exit, run_through)


def leave(c: Emitter, result: Value) -> Value:
    """Forget the variables of the current call, unless its result needs them."""
    if c.frame.returns_at_once and not scoped(result):
        forget(c, c.frame.scope)
    return result


def forget(c: Emitter, scope: Scope) -> None:
    for name in scope.definition.locals:
        c.env.pop((scope.path, name), None)


def _call_object(c: Emitter, thing: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if isinstance(thing, MethodType):
        return call(c, Const(thing.__func__), [Const(thing.__self__), *arguments], keywords)
    if isinstance(thing, FunctionType | BuiltinMethodType | WrapperDescriptorType | type):
        foldable = thing in _PURE and not keywords and _are_small(arguments)
        if foldable and (known := operators.fold(thing, *arguments)):
            return known
        if thing in intrinsics.HANDLERS:
            return intrinsics.apply(c, thing, arguments, keywords)
        thing = prelude.REPLACEMENTS.get(thing, thing)
    if isinstance(thing, FunctionType):
        return _call_function(c, thing, arguments, keywords)
    if isinstance(thing, type):
        return objects.construct(c, thing, arguments, keywords)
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
        run(c, library.check_receiver, arguments[0], Const(thing.__objclass__))
        return call(c, objects.attribute(c, arguments[0], thing.__name__), arguments[1:], keywords)
    if isinstance(thing, BuiltinMethodType | MethodWrapperType):
        if type(thing.__self__) not in prelude.MODELS:
            raise Unsupported(f"a call of {thing.__qualname__}")
        c.image.watch_contents(thing.__self__, c.where(thing.__qualname__))
        return call(c, objects.attribute(c, Const(thing.__self__), thing.__name__), arguments, keywords)
    if not callable(thing):
        c.give_up()
    if c.image.kind_of(thing).layout != "struct":
        raise Unsupported(f"a call of {getattr(thing, '__name__', type(thing).__name__)}")
    return call(c, objects.attribute(c, Const(thing), "__call__"), arguments, keywords)


def _call_function(
    c: Emitter, function: FunctionType, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    origin = Scope(definition_of(function), 0, None, function)
    if origin.definition.in_prelude and hasattr(function, "static"):
        things = [intrinsics.known(one) for one in arguments]
        key = (function, *map(identity, things))
        return c.program.keep(key, lambda: (Const(function(*things)), things))[0]
    if had_memo(origin.definition.node):
        return caches.call_memoised(c, function, arguments, keywords, functools.partial(_invoke, c, origin))
    places = range(len(arguments) if origin.definition.in_prelude and hasattr(function, "split") else 0)
    return operators.each_kind(c, arguments, places, lambda given: _invoke(c, origin, given, keywords))


def _are_small(arguments: list[Value]) -> bool:
    ranges = [one.value for one in arguments if isinstance(one, Const) and isinstance(one.value, range)]
    return not any(one[1024:] for one in ranges)


def _invoke(c: Emitter, origin: Scope, arguments: list[Value], keywords: dict[str, Value]) -> Value:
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
            lambda count: _invoke(c, origin, spread(c, arguments, count), keywords),
            c.give_up,
        )
    bound = _bind(c, origin, arguments, keywords)
    stack = list(frames(c))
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
    forget(c, scope)
    c.env.update({(scope.path, name): value for name, value in bound.items()})
    if definition.is_generator:
        c.env[scope.path, FRESH] = TRUE
        return Lazy(scope)
    outer, c.frame = c.frame, Frame(scope, c.frame, c.frame.line)
    result = body(c)
    c.frame = outer
    return result


def frames(c: Emitter) -> Iterator[Frame]:
    frame: Frame | None = c.frame
    while frame:
        yield frame
        frame = frame.caller


def _is_worth_a_call(c: Emitter, origin: Scope) -> bool:
    definition = origin.definition
    if definition.in_prelude:
        return not origin.path and hasattr(origin.function, "outlined")
    if c.catches:  # exceptions do not cross calls
        return False
    return definition.weight >= _LARGE or definition in c.program.entries


def _bind(c: Emitter, origin: Scope, arguments: list[Value], keywords: dict[str, Value]) -> dict[str, Value]:
    assert isinstance(origin.definition.node, Function)
    wanted, keywords = origin.definition.node.args, dict(keywords)
    names = [parameter.arg for parameter in wanted.posonlyargs + wanted.args]
    rest: Value | None = None
    if wanted.vararg and (items := spread_items(arguments)):
        missing = max(len(names) - len(arguments) + 1, 0)
        *front, tail = iteration.unpack(c, items, missing + 1, missing, Exception)
        given = arguments[:-1] + front
        arguments, rest = given[: len(names)], run(c, core.star_arguments, pack(given[len(names) :]), tail)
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
        bound[wanted.kwarg.arg] = pairs if origin.definition.in_prelude else run(c, core.star_keywords, pairs)
    return bound


def _unfilled(c: Emitter, origin: Scope, name: str, from_end: int) -> Value:
    if origin.path:
        return expressions.variable(c, (origin.path, name))
    positional, named = origin.function.__defaults__ or (), origin.function.__kwdefaults__ or {}
    if name not in named and not -len(positional) <= from_end < 0:
        _mismatch(c, origin)
    return default(c, name, named[name] if name in named else positional[from_end])


def default(c: Emitter, name: str, thing: Any) -> Value:
    """The default of a parameter, which is watched from now on."""
    c.image.watch_contents(thing, c.where(f"the default of {name}"))
    return Const(thing)


def _mismatch(c: Emitter, origin: Scope) -> NoReturn:
    name = origin.function.__name__.strip("_")
    c.give_up(f"these arguments to {name}" if origin.definition.in_prelude else "")
