"""The primitives for arrays, and NumPy's ufuncs."""

from functools import partial
from typing import Any

from cwm.compiler.calling.handlers import Handler, emits
from cwm.compiler.emitting import flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import Type
from cwm.compiler.inference.values import FALSE, Const, Dyn, Operand, Pack, pack
from cwm.compiler.operations import iteration
from cwm.compiler.operations.arrays import elementwise, scalars, ufuncs, views
from cwm.compiler.operations.arrays.views import ONE, ZERO, ArrayView
from cwm.compiler.operations.folding import known
from cwm.compiler.primitives import arrays
from cwm.compiler.reading.arrays import MOST_DIMENSIONS, TypedArray


def _handler_of(ufunc: Any) -> Handler:
    return lambda c, *values: ufuncs.apply(c, ufunc, *values)


for ufunc in ufuncs.NAMES:
    emits(ufunc)(_handler_of(ufunc))

emits(arrays.number_in)(lambda c, value: flow.cases(c, value, partial(scalars.number_in, c)))
emits(arrays.shape_of, 0)(lambda c, array: pack(views.view_of(c, array).shape))
emits(arrays.strides_of, 0)(lambda c, array: pack(views.view_of(c, array).strides))
emits(arrays.traits_of, 0)(lambda c, array: views.view_of(c, array).traits)
emits(arrays.is_contiguous, 0)(lambda c, array: views.is_surely_contiguous(c, views.view_of(c, array)))
emits(arrays.numbers_in, 0)(lambda c, array: Pack(iteration.Cells, (array,)))


@emits(arrays.scalar_of)
def _scalar_of(c: Emitter, value: Operand) -> Operand:
    cls = heap.kind_of(c, value).cls
    return Const(cls.scalar_class if issubclass(cls, TypedArray) else cls)


@emits(arrays.cast)
def _cast(c: Emitter, scalar: Operand, value: Operand, wraps: Operand = FALSE) -> Operand:
    return scalars.cast(c, known(scalar), value, wraps=known(wraps))


@emits(arrays.view, 0)
def _view(
    c: Emitter,
    array: Operand,
    shape: Operand,
    strides: Operand,
    offset: Operand = ZERO,
    traits: Operand = ZERO,
) -> Operand:
    old = views.view_of(c, array)
    start, traits = views.advance(c, old.start, offset, ONE), numbers.arithmetic(c, "or", old.traits, traits)
    return ArrayView(old.scalar, old.cells, start, traits, _sizes(c, shape), _sizes(c, strides)).value(c)


@emits(arrays.is_ever_written, 0)
def _is_ever_written(c: Emitter, array: Operand) -> Operand:
    return Const(any(c.read(site.written) for site in heap.sites(c, views.view_of(c, array).cells)))


@emits(arrays.over)
def _over(c: Emitter, scalar: Operand, cells: Operand, shape: Operand, traits: Operand = ZERO) -> Operand:
    heap.expect(c, cells, scalars.cast(c, known(scalar), ZERO))
    return views.over(c, known(scalar), cells, _sizes(c, shape), traits).value(c)


@emits(arrays.filled)
def _filled(c: Emitter, scalar: Operand, shape: Operand, value: Operand) -> Operand:
    result = views.blank(c, known(scalar), _sizes(c, shape))

    def write(source: ArrayView | Operand) -> Operand:
        elementwise.write(c, result, source)
        return result.value(c)

    return elementwise.with_source(c, result.scalar, value, write)


@emits(arrays.copied, 0)
def _copied(c: Emitter, array: Operand, scalar: Operand) -> Operand:
    return elementwise.copied(c, views.view_of(c, array), known(scalar)).value(c)


@emits(arrays.inherited_traits, 0)
def _inherited_traits(c: Emitter, array: Operand) -> Operand:
    return views.inherited_traits(c, [views.view_of(c, array)])


@emits(arrays.mapped)
def _mapped(c: Emitter, scalar: Operand, function: Operand, *values: Operand) -> Operand:
    def compute(*given: Operand) -> Operand:
        return scalars.cast(c, known(scalar), c.call(function, [*given], {}))

    return elementwise.each_operand(c, values, partial(elementwise.mapped, c, known(scalar), compute))


@emits(arrays.leaf_classes)
def _leaf_classes(c: Emitter, items: Operand) -> Operand:
    found: set[type] = set()
    level = heap.sites(c, items)
    for _ in range(MOST_DIMENSIONS + 1):
        nested = {site for site in level if issubclass(site.kind.cls, list | tuple | range)}
        found |= {getattr(site.kind.cls, "scalar_class", site.kind.cls) for site in level - nested}
        level = heap.contents(c, Dyn(Type(frozenset(nested)))).sites
    return Const(tuple(sorted(found, key=repr)))


def _sizes(c: Emitter, sizes: Operand) -> tuple[Operand, ...]:
    parts = heap.unpacked(c, sizes)
    if not isinstance(parts, Pack):
        raise Unsupported("an array whose number of dimensions varies")
    return parts.items
