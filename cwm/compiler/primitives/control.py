"""What is known while compiling, what is compiled apart, and what is left to CPython."""


class Meant(Exception):
    """In an `except` of the prelude, a refusal that comes from a `raise` or an `assert` outside the prelude."""


def give_up(reason=""):
    """Let CPython answer this step. Without a reason, the module is at fault."""


def is_constant(value):
    """Whether a value is known while compiling."""


def is_int(value):
    """Whether a value is just an int: not a bool, and not a member of an IntEnum."""


def is_argument(value):
    """Whether a value is sure to be a state that the step has passed, or a part of one."""


def may_show_sharing(value):
    """Whether any code could tell if two parts of a value were one object: by a change, or by asking."""


def is_lazy(value):
    """Whether a value is a generator."""


def is_loop(value):
    """Whether a value is what a primitive gives for a loop to go through."""


def holds(value, test):
    """Whether a value may be, or contain, an object of a class that passes a static test."""


def holds_other_than(sequence, cls):
    """Whether a sequence may have an item of another class than one, or than some."""


def each(items):
    """A tuple, to be unrolled by the loop over it."""


def turns(count):
    """Like range(count), for a loop that is not to be unrolled."""


def forward(function, keywords, *arguments):
    """Call a function with the keywords that a function of the prelude has gathered."""


def by_kind(value, function):
    """The result of a function, which is compiled for each kind that a value may have."""


def recall(function, annotation, otherwise, *values):
    """What CPython's function gives for some scalars and strings, from a table; or else what `otherwise` gives."""


def is_pooled(text):
    """Whether a string is the only one with its text."""
