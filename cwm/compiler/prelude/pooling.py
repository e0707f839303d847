"""Between pointers and the names that stand for them in a row; and what `carry` asks of dicts."""

from cwm.compiler.prelude.machine import (
    as_pooled,
    at,
    give_up,
    indices,
    is_constant,
    keys_of,
    look_up,
    new,
    outlined,
    peek,
    poke,
    select,
    size,
    word_of,
    wrapping,
)
from cwm.compiler.prelude.mappings import _FEW, _index
from cwm.compiler.values import FACTOR, FIRST_POOLED, MOST_WORDS, NAME, PAYLOAD, SMALLEST


def interned(text):
    """The pool's copy of a string. It is equal only to itself, which makes a comparison quick."""
    if is_constant(text):
        return text
    word = word_of(text)
    return as_pooled(word if peek(word & PAYLOAD, NAME) < 0 else _pooled(word))


def _is_pooled(word):
    return (word < SMALLEST) & (word & PAYLOAD >= FIRST_POOLED)


@outlined
def _pooled(word):
    """The pointer into the pool for a string or a tuple."""
    count, items, key = peek(word & PAYLOAD, 0), peek(word & PAYLOAD, 1), word >> 48
    if not 0 <= count <= MOST_WORDS:
        give_up("a string or a tuple that cannot be kept")
    for i in range(count):
        if _is_pooled(item := peek(items, i)) and peek(item & PAYLOAD, NAME) >= 0:
            poke(items, i, item := _pooled(item))
        key = wrapping("mul", key ^ item, FACTOR)
        key ^= wrapping("lshr", key, 29)
    found = look_up("items", key, word)
    differences, theirs = (found ^ word) >> 48 | peek(found & PAYLOAD, 0) ^ count, peek(found & PAYLOAD, 1)
    for i in range(count if not differences else 0):
        differences |= peek(items, i) ^ peek(theirs, i)
    return give_up("a string or a tuple that cannot be kept") if differences else found


def to_names(words, row, count, bound):
    """Copy words into a row, with names in place of pointers. See that each int is within its bounds."""
    beyond = False
    for i in range(count):
        word = peek(words, i)
        pooled = _is_pooled(word)
        name = peek(select(pooled, word & PAYLOAD, words), NAME)
        if pooled & (name >= 0):
            poke(words, i, word := _pooled(word))
            name = peek(word & PAYLOAD, NAME)
        beyond |= (word >= SMALLEST) & ((word < -bound) | (word >= bound))
        poke(row, i, select(pooled, name, word))
    if beyond:
        give_up("a state that holds a large integer")


def to_pointers(row, words, count):
    for i in range(count):
        word = peek(row, i)
        poke(words, i, look_up("names", word, word) if _is_pooled(word) else word)


def keys_in(mapping):
    return keys_of(mapping) or mapping._keys


def values_of(mapping):
    return list(mapping.values()) if keys_of(mapping) else mapping._values


def is_like(mapping, length, keys, factory):
    own = keys_in(mapping)
    if (length is not None and size(own) != length) or (
        None if keys_of(mapping) else mapping._factory
    ) is not factory:
        return False
    return keys is None or all(
        type(at(own, i)) is type(at(keys, i)) and at(own, i) == at(keys, i) for i in indices(keys)
    )


def table(cls, keys, values, factory):
    index = _index(keys, None) if size(keys) > _FEW else None
    return new(cls, _keys=keys, _values=values, _table=index, _version=0, _factory=factory)
