"""Arrays. Each is a view of a list of plain numbers, and is held as a Pack, so a slice costs no memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations
from typing import Any, TypeAlias

from cwm.compiler.emitting import counting, flow, heap, numbers
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import FALSE, NONE, TRUE, Const, Dyn, Operand, Pack, class_of, same
from cwm.compiler.operations.arrays import scalars
from cwm.compiler.reading.arrays import MOST_DIMENSIONS, READ_ONLY, UNKNOWN_ORDER, TypedArray, array_class
from cwm.compiler.words import LONGEST

ZERO: Operand = Const(0)
ONE: Operand = Const(1)
Sizes: TypeAlias = tuple[Operand, ...]


@dataclass(frozen=True)
class ArrayView:
    """An array, taken apart. `start` and `strides` count cells. Without a shape, it is one cell."""

    scalar: Any
    cells: Operand
    start: Operand
    traits: Operand
    shape: Sizes
    strides: Sizes

    def value(self, c: Emitter) -> Operand:
        """The array, or the scalar, that a module gets for it."""
        if not self.shape:
            return Pack(self.scalar, (self.number(c, self.start),))
        if len(self.shape) > MOST_DIMENSIONS:
            raise Unsupported(f"an array of more than {MOST_DIMENSIONS} dimensions")
        parts = (self.cells, self.start, self.traits, *self.shape, *self.strides)
        return Pack(array_class(self.scalar, len(self.shape)), parts)

    def number(self, c: Emitter, place: Operand) -> Operand:
        found = heap.item(c, self.cells, place)
        # One place in the code makes the cells of several dtypes.
        if isinstance(found, Dyn) and not found.type.kind:
            found = c.narrow(found, found.type.only([c.image.kind_of(self.scalar().item())]))
        return scalars.within(self.scalar, found)

    def row(self, c: Emitter, index: Operand) -> ArrayView:
        """What lies at an index of the first axis, which is not checked."""
        start = advance(c, self.start, index, self.strides[0])
        return replace(self, start=start, shape=self.shape[1:], strides=self.strides[1:])

    def size(self, c: Emitter) -> Operand:
        return reduce(partial(numbers.arithmetic, c, "mul"), self.shape, ONE)

    def touch(self, c: Emitter) -> None:
        """Prepare to write to it, and give up if that is not allowed."""
        heap.touch(c, self.cells)
        is_read_only = numbers.arithmetic(c, "and", self.traits, Const(READ_ONLY))
        insist(c, numbers.compare(c, "eq", is_read_only, ZERO))


def view_of(c: Emitter, array: Operand) -> ArrayView:
    cls = class_of(array)
    if not issubclass(cls, TypedArray):
        raise Unsupported(f"a {cls.__name__} in place of an array")
    cells, *rest = (heap.item(c, array, Const(index)) for index in range(3 + 2 * cls.dimensions))
    start, traits, *shape = (_clamped(part, 0) for part in rest[: -cls.dimensions])
    strides = tuple(_clamped(part, -LONGEST) for part in rest[-cls.dimensions :])
    return ArrayView(cls.scalar_class, cells, start, traits, tuple(shape), strides)


def over(c: Emitter, scalar: Any, cells: Operand, shape: Sizes, traits: Operand = ZERO) -> ArrayView:
    """The array whose rows follow one another in a list."""
    return ArrayView(scalar, cells, ZERO, traits, shape, _row_major(c, shape))


def blank(c: Emitter, scalar: Any, shape: Sizes, traits: Operand = ZERO) -> ArrayView:
    """A new array, whose cells are yet to be put."""
    view = over(c, scalar, NONE, shape, traits)
    cells = heap.blank(c, list, view.size(c))
    heap.expect(c, cells, scalars.cast(c, scalar, ZERO))  # an empty array has a dtype too
    return replace(view, cells=cells)


def advance(c: Emitter, start: Operand, index: Operand, stride: Operand) -> Operand:
    """A place among some cells."""
    return _clamped(
        numbers.arithmetic(c, "add", start, numbers.arithmetic(c, "mul", index, stride)), -LONGEST
    )


def walk(c: Emitter, views: Sequence[ArrayView], take: Callable[..., object]) -> None:
    """Emit `take` for the places of each cell of some arrays of one shape, row by row."""
    if not (shape := views[0].shape):
        take(*(view.start for view in views))
    elif len(shape) > 1 and all(is_one_run(c, view) for view in views):
        runs = [replace(view, shape=(view.size(c),), strides=(ONE,)) for view in views]
        walk(c, runs, take)
    else:
        counting.count(
            c, lambda: shape[0], lambda index: walk(c, [view.row(c, index) for view in views], take)
        )


def each_number(c: Emitter, view: ArrayView, take: Callable[[Operand], object]) -> None:
    walk(c, [view], lambda place: take(view.number(c, place)))


def is_contiguous(c: Emitter, view: ArrayView) -> Operand:
    """Whether the rows of an array follow one another, as they would in a new one."""
    tests = [
        either(c, numbers.compare(c, "eq", stride, wanted), numbers.compare(c, "le", size, ONE))
        for size, stride, wanted in zip(view.shape, view.strides, _row_major(c, view.shape), strict=True)
    ]
    return _all(c, tests)


def is_surely_contiguous(c: Emitter, view: ArrayView) -> Operand:
    """Whether they do so in NumPy too."""
    return _all(c, [numbers.compare(c, "lt", view.traits, Const(UNKNOWN_ORDER)), is_contiguous(c, view)])


def inherited_traits(c: Emitter, views: Iterable[ArrayView]) -> Operand:
    """The traits of a new array that NumPy lays out like some others."""
    tests = []
    for view in (view for view in views if len(view.shape) > 1):
        tests.append(numbers.compare(c, "lt", view.traits, Const(UNKNOWN_ORDER)))
        steps = [
            numbers.extreme(c, "max", one, numbers.arithmetic(c, "sub", ZERO, one)) for one in view.strides
        ]
        for outer, inner in combinations(range(len(steps)), 2):
            is_moot = numbers.compare(
                c, "le", numbers.extreme(c, "min", view.shape[outer], view.shape[inner]), ONE
            )
            tests.append(either(c, is_moot, numbers.compare(c, "ge", steps[outer], steps[inner])))
    return numbers.arithmetic(c, "mul", flow.negate(c, _all(c, tests)), Const(UNKNOWN_ORDER))


def common_shape(c: Emitter, views: Sequence[ArrayView]) -> Sizes:
    """The shape to which some arrays are broadcast, if they can be."""
    shape: list[Operand] = []
    for axis in range(-max(len(view.shape) for view in views), 0):
        sizes = [view.shape[axis] for view in views if len(view.shape) >= -axis]
        shape.append(reduce(partial(_common_size, c), sizes))
    return tuple(shape)


def broadcast(c: Emitter, view: ArrayView, shape: Sizes) -> ArrayView:
    if (added := len(shape) - len(view.shape)) < 0:
        c.give_up()
    strides: list[Operand] = [ZERO] * added
    for size, stride, wanted in zip(view.shape, view.strides, shape[added:], strict=True):
        is_same = TRUE if same(size, wanted) else numbers.compare(c, "eq", size, wanted)
        insist(c, either(c, is_same, numbers.compare(c, "eq", size, ONE)))
        strides.append(numbers.arithmetic(c, "mul", stride, is_same))
    return replace(view, shape=shape, strides=tuple(strides))


def insist(c: Emitter, holds: Operand) -> None:
    """Give up unless a bool is true."""
    with flow.uncaught(c):
        flow.require(c, holds, Exception)


def _common_size(c: Emitter, first: Operand, second: Operand) -> Operand:
    if same(first, second) or same(second, ONE):
        return first
    return flow.choose(c, numbers.compare(c, "eq", first, ONE), lambda: second, lambda: first)


def _row_major(c: Emitter, shape: Sizes) -> Sizes:
    strides: list[Operand] = [ONE]
    for size in shape[:0:-1]:
        strides.insert(0, _clamped(numbers.arithmetic(c, "mul", strides[0], size), 0))
    return tuple(strides[: len(shape)])


def is_one_run(c: Emitter, view: ArrayView) -> bool:
    are_known = all(isinstance(part, Const) for part in (*view.shape, *view.strides))
    return are_known and same(is_contiguous(c, view), TRUE)


def either(c: Emitter, first: Operand, second: Operand) -> Operand:
    for one, other in ((first, second), (second, first)):
        if isinstance(one, Const):
            return one if one.value else other
    return numbers.arithmetic(c, "or", first, second)


def _all(c: Emitter, tests: Sequence[Operand]) -> Operand:
    return flow.negate(c, reduce(partial(either, c), [FALSE, *(flow.negate(c, test) for test in tests)]))


def _clamped(number: Operand, low: int) -> Operand:
    """A size, a stride or a place, which memory keeps small."""
    if isinstance(number, Dyn):
        return numbers.bounded(max(number.type.low, low), min(number.type.high, LONGEST), number.ssa)
    return number
