"""What the prelude is written with: a few markers, and the intrinsics, which the compiler emits itself."""

from collections.abc import Callable
from typing import Any

#: For each built-in class, the class whose methods stand in for its own.
MODELS: dict[type, type] = {}
#: For each built-in or library function, the function that is compiled in its place.
REPLACEMENTS: dict[Any, Callable[..., Any]] = {}


def models(*classes):
    def register(model):
        MODELS.update(dict.fromkeys(classes, model))
        return model

    return register


def replaces(*originals):
    def register(function):
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


def outlined(function):
    """Compile a function once for each sort of arguments. Nothing can catch what it raises."""
    function.outlined = True
    return function


def split(function):
    """Compile a function's body for each kind of its positional arguments, with IntEnums and such unwrapped."""
    function.split = True
    return function


def static(function):
    """Run a function in CPython while compiling. Its arguments must be constants."""
    function.static = True
    return function


def give_up(reason=""):
    """Let CPython answer this step. Without a reason, the module is at fault."""


def is_constant(value):
    """Whether a value is known while compiling."""


def is_int(value):
    """Whether a value is just an int: not a bool, and not a member of an IntEnum."""


def is_argument(value):
    """Whether a value is sure to be a state that the step has passed, or a part of one."""


def is_lazy(value):
    """Whether a value is a generator."""


def each(items):
    """A tuple, to be unrolled by the loop over it."""


def indices(sequence):
    """Like range(len(sequence)), but it follows changes of length."""


def wrap(cls, *items):
    """An immutable object of some class, whose items `at` reads."""


def size(sequence):
    """The length of a list, tuple or string."""


def at(sequence, index):
    """An item, or a string's code point. The index is not checked."""


def put(sequence, index, value):
    """Store an item. The index is not checked, and the sequence must be new or touched."""


def expect(sequence, value):
    """Let a sequence's type include a value's, without storing it."""


def put_expected(sequence, index, value):
    """Like `put`, for a value that the sequence is already known to expect."""


def push(sequence, value):
    """Append an item to a new or touched sequence."""


def blank(cls, count):
    """A new sequence. Every item must be put before it is read."""


def resize(sequence, count):
    """Change the length of a new or touched sequence."""


def blit(target, to, source, start, count):
    """Copy items."""


def excerpt(cls, source, start, count):
    """A new sequence of a run of another's items."""


def touch(value):
    """Prepare to change an object, and give up if it is read-only."""


def new(cls, **fields):
    """A new struct."""


def clone(instance, change):
    """A new instance of a plain class, whose attributes are `change` of another's."""


def record(pairs):
    """A new dict, which is a record if its keys are known."""


def keys_of(record):
    """The keys for which a record has slots."""


def field(record, key):
    """The value under a constant key of a record."""


def set_field(record, key, value):
    """Change the value under a constant key of a record."""


def has(record, key):
    """Whether a record has a constant key, for which it has a slot."""


def present(record):
    """A bit for each slot of a record whose key it has."""


def version_of(record):
    """A number that changes whenever a record's keys do."""


def change(record, key, value=None):
    """Add such a key to a record, or without a value remove it."""


def make_room(mapping, key):
    """Prepare to store under a key that has no slot. A record gives up, and is then compiled another way."""


def holds(value, test):
    """Whether a value may be, or contain, an object of a class that passes a static test."""


def holds_other_than(sequence, cls):
    """Whether a sequence may have an item of another class than one, or than some."""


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


def libm(name, *numbers):
    """The function of floats that CPython also takes from the C library. It gives up on NaN."""


def to_int(number):
    """A float as an int, rounded towards zero."""


def address(value):
    """Where an object lies."""


def items_of(sequence):
    """Where a sequence's items lie."""


def peek(address, index):
    """A word of raw memory."""


def poke(address, index, number):
    """Store an int or a float in raw memory."""


def argument(slot, address, count):
    """A read-only board, copied from raw memory into a numbered slot. It gives up unless the cells are ints."""


def state_of(slot, board, player):
    """A read-only state, in a numbered slot."""


def clear_arena():
    """Drop every object that has been made, and every result that is remembered."""


def write_state(state, address):
    """Write a state as words, with pointers for what is pooled, and give their number."""


def read_state(address):
    """Clear the arena, and build there the state that some words spell."""


def current_state():
    """The read-only state that was last built."""


def word_of(value):
    """The word that a value is stored as."""


def as_pooled(word):
    """The string behind a pointer into the pool."""


def look_up(table, key, hint):
    """The word under a key in one of the pool's tables. It gives up if CPython cannot supply one."""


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


def by_kind(value, function):
    """The result of a function, which is compiled for each kind that a value may have."""


def is_pooled(text):
    """Whether a string is the only one with its text."""


def recall(function, annotation, otherwise, *values):
    """What CPython's function gives for some scalars and strings, from a table; or else what `otherwise` gives."""
