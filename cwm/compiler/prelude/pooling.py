"""Between pointers and the names that stand for them in a row; and what `carry` asks of dicts and sets."""

from cwm.compiler.primitives.arrays import traits_of
from cwm.compiler.primitives.control import give_up, holds, is_constant, is_pooled
from cwm.compiler.primitives.heap import size
from cwm.compiler.primitives.markers import outlined
from cwm.compiler.primitives.numbers import count_bits, least, wrapping
from cwm.compiler.primitives.raw import buffer, compare_lanes, items_of, peek, poke, word_of
from cwm.compiler.primitives.records import keys_of
from cwm.compiler.primitives.states import as_pooled, look_up
from cwm.compiler.reading.arrays import READ_ONLY
from cwm.compiler.words import FACTOR, FIRST_POOLED, LANES, MOST_WORDS, NAME, PAYLOAD, SMALLEST


def interned(text):
    """The pool's copy of a string. It is equal only to itself, which makes a comparison quick."""
    return text if is_constant(known := is_pooled(text)) and known else as_pooled(_in_pool(word_of(text)))


def pooled_tuple(items):
    """The word of the pool's copy of a tuple."""
    if holds(items, _cannot_be_pooled):
        give_up("an action that holds more than ints, strings and tuples")
    return _in_pool(word_of(items))


def _in_pool(word):
    """The pointer into the pool for a string or a tuple, which may lie there already."""
    return word if peek(word & PAYLOAD, NAME) < 0 else _pooled(word)


def _is_pooled(word):
    return (word < SMALLEST) & (word & PAYLOAD >= FIRST_POOLED)


@outlined
def _pooled(word):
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


def _differences(first, second, count):
    """The places where two runs of words differ. A move changes few, so this saves work on all the rest."""
    for start in range(0, count, 64):
        mask, width = 0, least(count - start, 64)
        for lane in range(0, width, LANES):
            unequal = compare_lanes("ne", first + 8 * (start + lane), second + 8 * (start + lane))
            mask |= wrapping("shl", unequal, lane)
        mask &= wrapping("lshr", -1, 64 - width)
        while mask:
            yield start + count_bits("cttz", mask)
            mask = wrapping("and", mask, wrapping("sub", mask, 1))


@outlined
def take_words(game, count):
    """Bring `words` and `cells` up to date with the words just written."""
    for i in _differences(buffer("written"), buffer("words"), count):
        name = word = peek(buffer("written"), i)
        if _is_pooled(word):
            word = _in_pool(word)
            name = peek(word & PAYLOAD, NAME)
        elif word >= SMALLEST and not -game.bound <= word < game.bound:
            give_up("a state that holds a large integer")
        poke(buffer("words"), i, word)
        poke(buffer("cells"), i, name)


@outlined
def take_cells(game, cells, count):
    """Bring them up to date with a row's cells instead, and say whether that changed any."""
    changed = False
    for i in _differences(cells, buffer("cells"), count):
        name, changed = peek(cells, i), True
        poke(buffer("words"), i, look_up("names", name) if _is_pooled(name) else name)
        poke(buffer("cells"), i, name)
    return changed


def keys_in(mapping):
    if not keys_of(mapping):
        return mapping._keys
    is_full = is_constant(len(mapping)) and len(mapping) == size(keys_of(mapping))
    return keys_of(mapping) if is_full else list(mapping)


def values_in(mapping):
    return list(mapping.values()) if keys_of(mapping) else mapping._values


def is_like(mapping, length, keys, factory):
    own = keys_in(mapping)
    if length is not None and size(own) != length:
        return False
    if (None if keys_of(mapping) else mapping._factory) is not factory:
        return False
    if keys is not None and any(holds(key, _cannot_be_pooled) for key in own):
        give_up("a state that holds an unexpected dict")
    for i in _differences(items_of(own), items_of(keys), length) if keys is not None else ():
        word = peek(items_of(own), i)
        if not _is_pooled(word) or _pooled(word) != peek(items_of(keys), i):
            return False
    return True


def is_array_like(array, shape):
    return not traits_of(array) & READ_ONLY and (shape is None or array.shape == shape)


def _cannot_be_pooled(cls):
    return cls not in (int, bool, str, tuple, type(None))
