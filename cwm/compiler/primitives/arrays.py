"""NumPy's arrays and scalars. `scalar` is a class of NumPy's scalars, and a shape is a tuple of known length."""


def scalar_of(value):
    """The class of an array's scalars, or of a scalar or a number."""


def number_in(value):
    """The plain number in a scalar; anything else as it is."""


def cast(scalar, value, wraps=False):
    """Any number as the plain one that a scalar would hold. Unless it `wraps`, it gives up if that does not fit."""


def shape_of(array):
    """An array's shape."""


def strides_of(array):
    """For each axis, how many cells lie between one index and the next."""


def traits_of(array):
    """An array's traits."""


def numbers_in(array):
    """An array's plain numbers, row by row, for a loop."""


def view(array, shape, strides, offset=0, traits=0):
    """Another array on the same cells, which starts some of them later, and may have further traits."""


def is_contiguous(array):
    """Whether NumPy is sure to have an array's rows one after another."""


def is_ever_written(array):
    """Whether any code may write to an array's cells."""


def over(scalar, cells, shape, traits=0):
    """The array on a new list of plain numbers that fit."""


def filled(scalar, shape, value):
    """A new array, with a number or a broadcast array written to it."""


def copied(array, scalar):
    """A copy that is laid out row by row, with the cells cast as `astype` does."""


def inherited_traits(array):
    """The traits of a new array that NumPy lays out like this one."""


def mapped(scalar, function, *operands):
    """The array of what a function gives for the plain numbers of some arrays and scalars, which are broadcast."""


def leaf_classes(items):
    """The classes of what may lie at the bottom of nested lists, tuples, ranges and arrays."""
