"""Ranges and slices."""

from cwm.compiler.prelude.core import from_start, index, occurs
from cwm.compiler.prelude.sequences import ends
from cwm.compiler.primitives.control import give_up, is_constant
from cwm.compiler.primitives.heap import at, size, wrap
from cwm.compiler.primitives.markers import models, replaces
from cwm.compiler.primitives.numbers import most


@replaces(range)
def range_(first, /, *rest):
    if size(rest) == 0:
        return wrap(range, 0, index(first), 1)
    if size(rest) == 1:
        return wrap(range, index(first), index(at(rest, 0)), 1)
    if size(rest) > 2:
        give_up()
    start, stop, step = index(first), index(at(rest, 0)), index(at(rest, 1))
    if step == 0:
        raise ValueError
    return wrap(range, start, stop, step)


@models(slice)
class Slice:
    start = property(lambda self: at(self, 0))
    stop = property(lambda self: at(self, 1))
    step = property(lambda self: at(self, 2))


@models(range)
class Range(Slice):
    def __len__(self):
        start, stop, step = at(self, 0), at(self, 1), at(self, 2)
        if is_constant(step) and step == 1:
            return most(stop - start, 0)
        if step > 0:
            return most(stop - start + step - 1, 0) // step
        return most(start - stop - step - 1, 0) // -step

    def __bool__(self):
        return len(self) > 0

    def __contains__(self, number):
        if not isinstance(number, int):
            return occurs(self, number)
        start, stop, step = at(self, 0), at(self, 1), at(self, 2)
        within = start <= number < stop if step > 0 else stop < number <= start
        return within and (number - start) % step == 0

    def __getitem__(self, position):
        first, stride = self.start, self.step
        if not isinstance(position, slice):
            return first + stride * from_start(position, len(self))
        start, stop, step = ends(position, len(self))
        return wrap(range, first + start * stride, first + stop * stride, step * stride)

    def index(self, number, /):
        if number not in self:
            raise ValueError
        return (index(number) - self.start) // self.step
