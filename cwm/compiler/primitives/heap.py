"""Sequences and structs, without any of the checks that Python makes."""


def size(sequence):
    """The length of a list, tuple or string."""


def at(sequence, index):
    """An item, or a string's code point. The index is not checked."""


def indices(sequence):
    """Like range(len(sequence)), but it follows changes of length."""


def wrap(cls, *items):
    """An immutable object of some class, whose items `at` reads."""


def blank(cls, count):
    """A new sequence. Every item must be put before it is read."""


def excerpt(cls, source, start, count):
    """A new sequence of a run of another's items."""


def touch(value):
    """Prepare to change an object, and give up if it is read-only."""


def put(sequence, index, value):
    """Store an item. The index is not checked, and the sequence must be new or touched."""


def expect(sequence, value):
    """Let a sequence's type include a value's, without storing it."""


def put_expected(sequence, index, value):
    """Like `put`, for a value that the sequence is already known to expect."""


def push(sequence, value):
    """Append an item to a new or touched sequence."""


def resize(sequence, count):
    """Change the length of a new or touched sequence."""


def blit(target, to, source, start, count):
    """Copy items."""


def new(cls, **fields):
    """A new struct."""
