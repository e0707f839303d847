"""Words at addresses."""


def address(value):
    """Where an object lies."""


def identity_of(value):
    """The same, for code that tells objects apart by it."""


def buffer(name):
    """The address of room for a listing or a state, which lasts from step to step and starts as zeros."""


def items_of(sequence):
    """Where a sequence's items lie."""


def word_of(value):
    """The word that a value is stored as."""


def peek(address, index):
    """A word of raw memory."""


def poke(address, index, number):
    """Store an int or a float in raw memory."""


def copy_words(target, source, count):
    """Copy raw memory."""


def copy_lanes(target, source, count):
    """Copy raw memory quickly, and perhaps up to LANES words more."""


def compare_lanes(predicate, first, second):
    """A bit for each of LANES words at an address, compared with those at another."""


def compare_lanes_to(predicate, first, word):
    """The same, compared with one word."""


def sort_words(address, count):
    """Sort ints in raw memory."""
