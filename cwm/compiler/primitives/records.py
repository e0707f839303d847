"""Dicts whose keys are known while compiling."""


def record(pairs):
    """A new dict, which is a record if its keys are known."""


def keys_of(record):
    """The keys for which a record has slots."""


def has(record, key):
    """Whether a record has a constant key, for which it has a slot."""


def field(record, key):
    """The value under a constant key of a record."""


def set_field(record, key, value):
    """Change the value under a constant key of a record."""


def change(record, key, value=None):
    """Add such a key to a record, or without a value remove it."""


def make_room(mapping, key):
    """Prepare to store under a key that has no slot. A record gives up, and is then compiled another way."""


def present(record):
    """A bit for each slot of a record whose key it has."""


def version_of(record):
    """A number that changes whenever a record's keys do."""
