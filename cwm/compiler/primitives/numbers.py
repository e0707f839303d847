"""The processor's own arithmetic."""


def least(a, b):
    """The smaller of two ints."""


def most(a, b):
    """The larger of two ints."""


def wrapping(instruction, a, b):
    """An LLVM instruction on two ints, modulo 2**64."""


def count_bits(intrinsic, word):
    """LLVM's ctpop, ctlz or cttz."""


def to_float(number):
    """A number as a float."""


def to_int(number):
    """A float as an int, rounded towards zero."""


def libm(name, *numbers):
    """The function of floats that CPython also takes from the C library. It gives up on NaN."""
