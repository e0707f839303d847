"""The ways in which compiling, or writing a state as words, falls short."""

#: The share of the samples that native code may leave to CPython.
TOLERATED = 0.05


class Unsupported(Exception):
    """A construct cannot be compiled. The message names it in a user's words."""


class TooLarge(Exception):
    """The program grows, or goes on changing, beyond what is worth compiling."""


class Unfit(Exception):
    """A value cannot be written as words. The message names it."""
