"""The states that a step passes to the module, and the pool that outlives it."""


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


def look_up(table, key, hint=0):
    """The word under a key in one of the pool's tables. It gives up if CPython cannot supply one."""


def as_pooled(word):
    """The string behind a pointer into the pool."""
