"""Reading and storing under an array's index. Ints and slices give a view; arrays and lists pick cells out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import islice

import numpy as np

from cwm.compiler.emitting import counting, flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter, Label
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import NONE, Const, Operand, class_of, same
from cwm.compiler.operations.arrays import elementwise, scalars, views
from cwm.compiler.operations.arrays.views import ONE, ZERO, ArrayView
from cwm.compiler.operations.unwrapping import plain
from cwm.compiler.prelude import sequences
from cwm.compiler.prelude.arrays import creation
from cwm.compiler.reading.arrays import INTEGERS, UNKNOWN_ORDER, TypedArray

_FULL = Const(slice(None))


@dataclass(frozen=True)
class _Selection:
    """Some cells of an array. Each lies at its place in `view`, plus that in `offsets` if there are any."""

    view: ArrayView
    offsets: ArrayView | None = None
    #: Whether NumPy goes through the cells in the same order, which shows where one is picked twice.
    is_in_order: bool = True

    def each_place(self, c: Emitter, other: ArrayView, take: Callable[[Operand, Operand], object]) -> None:
        """Emit `take` for each cell's place, with that of the same cell in another array."""
        offsets = self.offsets
        assert offsets

        def visit(place: Operand, offset: Operand, theirs: Operand) -> None:
            take(views.advance(c, place, offsets.number(c, offset), ONE), theirs)

        views.walk(c, [self.view, offsets, other], visit)


def get_item(c: Emitter, array: Operand, key: Operand) -> Operand:
    def get(chosen: _Selection) -> Operand:
        if not chosen.offsets:
            return chosen.view.value(c)
        source = chosen.view
        result = views.blank(c, source.scalar, source.shape, Const(UNKNOWN_ORDER * (len(source.shape) > 1)))
        chosen.each_place(c, result, lambda place, to: heap.put(c, result.cells, to, source.number(c, place)))
        return result.value(c)

    return _select(c, views.view_of(c, array), key, get)


def set_item(c: Emitter, array: Operand, key: Operand, value: Operand) -> Operand:
    def put(chosen: _Selection) -> Operand:
        target = chosen.view
        if not chosen.offsets:
            return elementwise.assign(
                c, target, value if target.shape else scalars.cast(c, target.scalar, value)
            )
        target.touch(c)
        return elementwise.with_source(c, target.scalar, value, partial(_scatter, c, chosen))

    return _select(c, views.view_of(c, array), key, put)


def _scatter(c: Emitter, chosen: _Selection, source: ArrayView | Operand) -> Operand:
    target = chosen.view
    if not isinstance(source, ArrayView):
        chosen.each_place(c, target, lambda place, _: heap.put(c, target.cells, place, source))
        return NONE
    views.insist(c, c.flag(f"icmp ne ptr {c.raw(target.cells)}, {c.raw(source.cells)}"))
    if not chosen.is_in_order:
        raise Unsupported("an array that is stored under a matrix of indices")

    def put(place: Operand, origin: Operand) -> None:
        heap.put(c, target.cells, place, scalars.cast(c, target.scalar, source.number(c, origin), wraps=True))

    chosen.each_place(c, views.broadcast(c, source, target.shape), put)
    return NONE


def _select(c: Emitter, view: ArrayView, key: Operand, action: Callable[[_Selection], Operand]) -> Operand:
    def with_parts(done: list[Operand], rest: Sequence[Operand]) -> Operand:
        if not rest:
            return action(_selection(c, view, done))

        def go_on(part: Operand) -> Operand:
            if issubclass(class_of(part := plain(c, part)), list | tuple | range):
                return flow.cases(c, c.run(creation.as_indices, part), go_on)
            return with_parts([*done, part], rest[1:])

        return flow.cases(c, rest[0], go_on)

    def with_key(one: Operand) -> Operand:
        if not issubclass(class_of(one), tuple):
            return with_parts([], [one])
        size = heap.length(c, one)
        return flow.first_of(
            c,
            range(len(view.shape) + 1, 0, -1) if isinstance(size, Const) else range(len(view.shape), 0, -1),
            lambda count: numbers.compare(c, "eq", size, Const(count)),
            lambda count: with_parts([], [heap.item(c, one, Const(index)) for index in range(count)]),
            c.give_up,
        )

    return flow.cases(c, key, with_key)


def _selection(c: Emitter, view: ArrayView, parts: list[Operand]) -> _Selection:
    parts = _in_full(c, parts, len(view.shape))
    axes = iter(zip(view.shape, view.strides, strict=True))
    start, kept, picked, insertion = view.start, list[tuple[Operand, Operand]](), list[ArrayView](), 0
    for part in parts:
        if same(part, NONE):
            kept.append((ONE, ZERO))
        elif class_of(part) is slice:
            size, stride = next(axes)
            first, step, count = _bounds(c, part, size)
            start = views.advance(c, start, first, stride)
            kept.append((count, views.advance(c, ZERO, step, stride)))
        elif issubclass(class_of(part), TypedArray):
            picked.append(_offsets(c, views.view_of(c, part), axes))
            insertion = len(kept)
        else:
            size, stride = next(axes)
            start = views.advance(c, start, _position(c, part, size), stride)
    if not picked:
        return _Selection(_with_axes(replace(view, start=start), kept))
    _require_adjacent(parts)
    offsets = reduce(partial(_summed, c), picked)
    before, after = kept[:insertion], kept[insertion:]
    still = [[(size, ZERO) for size, _ in run] for run in (before, after)]
    return _Selection(
        _with_axes(replace(view, start=start), [*before, *((size, ZERO) for size in offsets.shape), *after]),
        _with_axes(offsets, [*still[0], *zip(offsets.shape, offsets.strides, strict=True), *still[1]]),
        is_in_order=len(offsets.shape) == 1,
    )


def _in_full(c: Emitter, parts: list[Operand], dimensions: int) -> list[Operand]:
    """An index with a slice for each axis that it leaves out."""
    dots = [place for place, part in enumerate(parts) if same(part, Const(...))]
    if (spare := dimensions - sum(map(_axes_taken, parts))) < 0 or len(dots) > 1:
        c.give_up()
    if dots and not spare and any(class_of(part) not in (slice, type(...)) for part in parts):
        raise Unsupported("an ellipsis that stands for no axis")
    place = dots[0] if dots else len(parts)
    return [*parts[:place], *[_FULL] * spare, *parts[place + 1 :]]


def _axes_taken(part: Operand) -> int:
    cls = class_of(part)
    if issubclass(cls, TypedArray) and cls.scalar_class is np.bool_:
        return cls.dimensions
    return cls not in (type(None), type(...))


def _require_adjacent(parts: list[Operand]) -> None:
    places = [place for place, part in enumerate(parts) if class_of(part) not in (slice, type(None))]
    if places[-1] - places[0] >= len(places):
        raise Unsupported("an index with a slice between its arrays")


def _with_axes(view: ArrayView, axes: Sequence[tuple[Operand, Operand]]) -> ArrayView:
    return replace(view, shape=tuple(size for size, _ in axes), strides=tuple(stride for _, stride in axes))


def _bounds(c: Emitter, cut: Operand, size: Operand) -> Sequence[Operand]:
    """The start, step and length of a slice."""
    parts = [heap.item(c, cut, Const(index)) for index in range(3)]
    if all(same(part, NONE) for part in parts):
        return ZERO, ONE, size
    found = c.run(sequences.bounds, cut, size)
    return [heap.item(c, found, Const(index)) for index in range(3)]


def _position(c: Emitter, index: Operand, size: Operand) -> Operand:
    if class_of(index) is not int and class_of(index) not in INTEGERS:
        raise Unsupported(f"a {class_of(index).__name__} in an array's index")
    return counting.position(c, scalars.number_in(c, index), size)


def _offsets(c: Emitter, picker: ArrayView, axes: Iterator[tuple[Operand, Operand]]) -> ArrayView:
    """How far the cells that an array of ints or a mask picks lie from the start, along the next axes."""
    if picker.scalar is not np.bool_:
        size, stride = next(axes)

        def offset(index: Operand) -> Operand:
            with flow.uncaught(c):
                return views.advance(c, ZERO, _position(c, index, size), stride)

        return views.view_of(c, elementwise.mapped(c, np.int64, offset, picker))
    covered = _with_axes(replace(picker, start=ZERO), list(islice(axes, len(picker.shape))))
    for size, wanted in zip(picker.shape, covered.shape, strict=True):
        views.insist(c, numbers.compare(c, "eq", size, wanted))
    found = heap.sequence_of(c, list, [])
    heap.expect(c, found, ZERO)

    def pick(flag: Operand, place: Operand) -> None:
        flow.fork(c, picker.number(c, flag), chosen := Label(), passed := Label())
        flow.either(c, chosen, passed, lambda: heap.push(c, found, place), lambda: None)

    views.walk(c, [picker, covered], pick)
    return views.over(c, np.int64, found, (heap.length(c, found),))


def _summed(c: Emitter, first: ArrayView, second: ArrayView) -> ArrayView:
    return views.view_of(
        c, elementwise.mapped(c, np.int64, partial(numbers.arithmetic, c, "add"), first, second)
    )
