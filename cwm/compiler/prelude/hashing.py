"""CPython's hashes, which decide the order of a set."""

import ctypes
import sys
from enum import Enum

import numpy as np

from cwm.compiler.prelude.classes import compared_fields, values_of
from cwm.compiler.prelude.core import index
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import each, give_up, holds, is_pooled
from cwm.compiler.primitives.heap import at, indices, size
from cwm.compiler.primitives.markers import outlined, replaces, split, static
from cwm.compiler.primitives.numbers import wrapping
from cwm.compiler.primitives.raw import address, items_of, peek
from cwm.compiler.reading.arrays import is_numpy_class
from cwm.compiler.reading.classes import is_generated, is_own_method
from cwm.compiler.words import HASH

_MODULUS = sys.hash_info.modulus
#: This and the key differ from process to process, so code reads them from memory and does not hold them.
_NONE_HASH = (hash(None),)
_SEEDS = (0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573)


@static
def _secret():
    """The key with which this process hashes text, in halves of words, if it does so in the usual way."""
    usual = sys.hash_info.algorithm == "siphash13" and not sys.hash_info.cutoff
    if usual and hasattr(ctypes.pythonapi, "_Py_HashSecret"):
        words = (ctypes.c_uint64 * 2).in_dll(ctypes.pythonapi, "_Py_HashSecret")
        return tuple(half for word in words for half in divmod(word, 2**32))
    return None


@outlined
def _hash_text(text):
    """SipHash-1-3 of the bytes that CPython stores: one, two or four to a letter."""
    if _secret() is None:
        give_up("the hash of a string on this Python")
    widest, word, filled, lanes = 0, 0, 0, ()
    for i in indices(text):
        widest |= at(text, i)
    width = 1 if widest < 2**8 else 2 if widest < 2**16 else 4
    for lane in each((0, 1, 2, 3)):
        high, low = peek(items_of(_secret()), lane % 2 * 2), peek(items_of(_secret()), lane % 2 * 2 + 1)
        lanes += ((wrapping("shl", high, 32) | low) ^ _SEEDS[lane],)
    for i in indices(text):
        word, filled = word | wrapping("shl", at(text, i), filled), filled + 8 * width
        if filled >= 64:
            lanes, word, filled = _absorb(lanes, word), 0, 0
    a, b, c, d = _absorb(lanes, word | wrapping("shl", size(text) * width, 56))
    a, b, c, d = _stir(*_stir(*_stir(a, b, c ^ 255, d)))
    return 0 if not text else -2 if (value := a ^ b ^ c ^ d) == -1 else value


def _absorb(lanes, word):
    a, b, c, d = lanes
    a, b, c, d = _stir(a, b, c, d ^ word)
    return a ^ word, b, c, d


def _stir(a, b, c, d):
    a, c = wrapping("add", a, b), wrapping("add", c, d)
    a, b, d = rotated(a, 32), rotated(b, 13) ^ a, rotated(d, 16) ^ c
    a, c = wrapping("add", a, d), wrapping("add", c, b)
    return a, rotated(b, 17) ^ c, rotated(c, 32), rotated(d, 21) ^ a


def rotated(word, places):
    return wrapping("shl", word, places) | wrapping("lshr", word, 64 - places)


def _is_unhashable(cls):
    return cls.__hash__ is None


@static
def _can_hash(cls):
    return not _is_unhashable(cls)


@split
def check_key(key):
    if not isinstance(key, (int, str)) and holds(key, _is_unhashable):
        hash_of(key)


@replaces(hash)
@split
def hash_of(key, /):
    if isinstance(key, np.generic):
        return hash_of(number_in(key))
    if isinstance(key, bytes):
        return _hash_text(key)
    if isinstance(key, int):
        if not -_MODULUS < key < _MODULUS:
            return _hash_large(key)
        return -2 if key == -1 else +key
    if isinstance(key, str):
        return peek(address(key), HASH) if is_pooled(key) else _hash_text(key)
    if key is None:
        return peek(items_of(_NONE_HASH), 0)
    if isinstance(key, float):
        return hash_of(int(key)) if int(key) == key else give_up("a fraction as a key")
    if not _can_hash(type(key)):
        give_up()
    if isinstance(key, Enum) and not _has_own_hash(type(key)):
        return hash_of(key._name_)
    return key.__cwm_hash__() if isinstance(key, (tuple, frozenset)) else _hash_object(key)


@static
def _hashed_fields(cls):
    return compared_fields(cls) if is_generated(cls.__hash__) else None


@static
def _has_own_hash(cls):
    return is_own_method(cls, "__hash__")


def compares_in_its_own_way(value):
    """Whether something in a value may be equal to a value of another class, such as an int or a tuple."""
    return holds(value, _has_own_hash)


def same_key(a, b):
    """Equal hashes go without saying, unless a class has a hash of its own."""
    # Its scalars are equal to more than themselves.
    if holds((a, b), is_numpy_class) and hash_of(a) != hash_of(b):
        return False
    return a == b and (not holds(b, _has_own_hash) or hash_of(a) == hash_of(b))


def _hash_object(key):
    if (names := _hashed_fields(type(key))) is not None:
        return hash_of(values_of(key, names))
    if not _has_own_hash(type(key)) or holds(key, _is_unhashable):
        give_up("a key that is hashed by its address, or holds a list, a dict or a set")
    value = index(key.__hash__())
    return -2 if value == -1 else value


@outlined
def _hash_large(number):
    value = number % _MODULUS if number > 0 else -(-number % _MODULUS)
    return -2 if value == -1 else value
