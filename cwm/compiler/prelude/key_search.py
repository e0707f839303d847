"""Finding a key among a dict's, which lie in a list. Beyond a few, a table has their positions."""

import functools
from typing import Any

from cwm.compiler.prelude.core import plain_integer
from cwm.compiler.prelude.hashing import check_key, compares_in_its_own_way, hash_of, same_key
from cwm.compiler.primitives.control import each, is_constant, is_int
from cwm.compiler.primitives.heap import at, indices, put, size
from cwm.compiler.primitives.markers import outlined, split, static
from cwm.compiler.primitives.numbers import wrapping

#: The most keys that are searched one by one, without a table.
FEW_KEYS = 8

_SIDE, _ROW = 32, 19


def frozen_table(keys: list[Any]) -> list[int]:
    """The table for the keys of a constant dict, which CPython makes."""
    table = [-1] * (4 << len(keys).bit_length())
    for position, key in enumerate(keys):
        slot = _spread_in_cpython(key) % len(table)
        while table[slot] >= 0:
            slot = (slot + 1) % len(table)
        table[slot] = position
    return table


def _spread_in_cpython(key: Any) -> int:
    if not isinstance(key, tuple):
        return hash(key)
    return functools.reduce(lambda total, item: total * _ROW + _spread_in_cpython(item), key, 0)


@split
def _spread(key):
    """Where a key's search starts. A dict's order does not depend on it, so it can keep a board's cells apart."""
    if not isinstance(key, tuple):
        return hash_of(key)
    total = 0
    for item in each(key):
        total = wrapping("add", wrapping("mul", total, _ROW), _spread(item))
    return total


@static
def _positions(mapping):
    """For a dict whose keys are small ints, the position of each number among them, or -1."""
    if not mapping or not all(type(key) is int and 0 <= key < 1024 for key in mapping):
        return None
    known = {key: position for position, key in enumerate(mapping)}
    return [known.get(key, -1) for key in range(max(known) + 1)]


@static
def _grid(mapping):
    """The same for a dict whose keys are pairs of small ints, as rows."""
    pairs = all(type(key) is tuple and list(map(type, key)) == [int, int] for key in mapping)
    if not mapping or not pairs or not all(0 <= number < _SIDE for key in mapping for number in key):
        return None
    known = {key: position for position, key in enumerate(mapping)}
    return [known.get(divmod(cell, _SIDE), -1) for cell in range(_SIDE * _SIDE)]


def find_key(mapping, key):
    """The position of a key, or -1."""
    if is_constant(mapping):
        key = plain_integer(key)
        if _grid(mapping) is not None and isinstance(key, tuple) and size(key) == 2:
            row, column = plain_integer(at(key, 0)), plain_integer(at(key, 1))
            if is_int(row) and is_int(column):
                if 0 <= row < _SIDE and 0 <= column < _SIDE:
                    return at(_grid(mapping), row * _SIDE + column)
                return -1
        if _positions(mapping) is not None and is_int(key):
            return at(_positions(mapping), key) if 0 <= key < size(_positions(mapping)) else -1
        if len(mapping) <= FEW_KEYS and not isinstance(key, tuple):
            return _scan(mapping._keys, key)
    return search_keys(mapping._keys, mapping._table, key)


def _scan(keys, key):
    check_key(key)
    for position in indices(keys):
        if same_key(at(keys, position), key):
            return position
    return -1


@outlined
def search_keys(keys, table, key):
    if table is None or compares_in_its_own_way((keys, key)):
        return _scan(keys, key)
    slot = _spread(key)
    while True:
        slot &= size(table) - 1
        position = at(table, slot)
        if position < 0 or same_key(at(keys, position), key):
            return position
        slot += 1


def table_for(keys):
    return index_keys(keys, None) if size(keys) > FEW_KEYS else None


@outlined
def index_keys(keys, table):
    """A table for some keys, given one for all but the last of them, or None."""
    first = size(keys) - 1
    if table is None or 2 * size(keys) > size(table):
        table, first = [-1] * (4 << size(keys).bit_length()), 0
    for position in range(first, size(keys)):
        slot = _spread(at(keys, position)) & (size(table) - 1)
        while at(table, slot) >= 0:
            slot = (slot + 1) & (size(table) - 1)
        put(table, slot, position)
    return table
