"""Dicts. One whose keys are known while compiling is a record; any other has lists of its keys and values."""

from collections import Counter, OrderedDict
from collections.abc import Hashable
from types import MappingProxyType
from typing import Any, Protocol, runtime_checkable

from cwm.compiler.prelude.core import ABSENT, ItemsView, KeysView, ValuesView, places_of
from cwm.compiler.prelude.hashing import check_key
from cwm.compiler.prelude.key_search import (
    FEW_KEYS,
    find_key,
    frozen_table,
    index_keys,
    search_keys,
    table_for,
)
from cwm.compiler.primitives.control import each, give_up, is_constant
from cwm.compiler.primitives.heap import (
    at,
    expect,
    indices,
    new,
    put_expected,
    resize,
    size,
    touch,
    wrap,
)
from cwm.compiler.primitives.markers import models, outlined, replaces, split, static
from cwm.compiler.primitives.records import (
    change,
    field,
    has,
    keys_of,
    make_room,
    present,
    record,
    set_field,
    version_of,
)


def freeze_dict(mapping: Any) -> dict[Hashable, Any]:
    """The fields of a constant dict."""
    table = frozen_table(list(mapping))
    fields = {"_keys": list(mapping), "_values": list(mapping.values()), "_table": table, "_version": 0}
    return {**fields, "_factory": getattr(mapping, "default_factory", None)}


def _made(cls, keys, values, table, factory):
    return new(cls, _keys=keys, _values=values, _table=table, _version=0, _factory=factory)


def empty(cls, factory=None):
    return _made(cls, [], [], None, factory)


def with_columns(cls, keys, values, factory):
    return _made(cls, keys, values, table_for(keys), factory)


def copied(mapping, values):
    table = None if mapping._table is None else mapping._table[:]
    return _made(type(mapping), mapping._keys[:], values, table, mapping._factory)


@split
def entries(mapping):
    return mapping.__cwm_items__() if isinstance(mapping, (dict, MappingProxyType)) else give_up()


def check_empty(mapping):
    if mapping:
        give_up("** on a dict whose keys vary")


@runtime_checkable
class _Keyed(Protocol):
    """What `dict` and `update` take for a mapping."""

    def keys(self): ...


def pairs_of(source, keywords):
    yield from entries(source) if isinstance(source, _Keyed) else source
    yield from each(keywords)


class Mapping:
    """All that follows from looking up, storing and listing."""

    def __contains__(self, key):
        return self.get(key, ABSENT) is not ABSENT

    def __getitem__(self, key):
        value = self.get(key, ABSENT)
        return self.__missing__(key) if value is ABSENT else value

    def __missing__(self, key):
        raise KeyError

    def __delitem__(self, key):
        self.pop(key)

    def __iter__(self):
        return (key for key, _ in self.__cwm_items__())

    def __eq__(self, other):
        if not isinstance(other, dict):
            return NotImplemented
        if isinstance(self, (Counter, OrderedDict)) and type(self) is type(other):
            if isinstance(self, OrderedDict):
                return list(self.items()) == list(other.items())
            return all(self[key] == other[key] for counts in (self, other) for key in counts)
        if len(self) != len(other):
            return False
        return all(key in other and other[key] == value for key, value in self.items())

    def __or__(self, other):
        if type(self) is not dict or type(other) is not dict:
            give_up("| on these dicts")
        return {**self, **other}

    def __ior__(self, other):
        self.update(other)
        return self

    def keys(self):
        return wrap(KeysView, self)

    def values(self):
        return wrap(ValuesView, self)

    def items(self):
        return wrap(ItemsView, self)

    def setdefault(self, key, default=None, /):
        value = self.get(key, ABSENT)
        if value is not ABSENT:
            return value
        self[key] = default
        return default

    def update(self, source=(), /, **keywords):
        for key, value in pairs_of(source, keywords):
            self[key] = value


_ones = static(lambda bits: bits.bit_count())


class Record(Mapping):
    def __len__(self):
        return _ones(bits) if is_constant(bits := present(self)) else bits.bit_count()

    def __cwm_version__(self):
        return version_of(self)

    def __cwm_items__(self):
        return _fields(self, version_of(self))

    def get(self, key, default=None, /):
        check_key(key)
        for name in each(keys_of(self)):
            if name == key:
                return field(self, name) if has(self, name) else default
        return default

    def __setitem__(self, key, value):
        check_key(key)
        for place in each(places_of(size(keys_of(self)))):
            if (name := keys_of(self)[place]) == key:
                if has(self, name):
                    return set_field(self, name, value)
                if is_last := type(key) is type(name) and present(self) >> place == 0:
                    return change(self, name, value)
                if is_constant(is_last) and is_constant(key):
                    make_room(self, None)
                if is_constant(key):
                    give_up("a dict whose keys come in any order")
        return make_room(self, key)

    def copy(self):
        return record(self.__cwm_items__())

    def pop(self, key, default=ABSENT, /):
        check_key(key)
        for name in each(keys_of(self)):
            if name == key and has(self, name):
                value = field(self, name)
                change(self, name)
                return value
        if default is ABSENT:
            raise KeyError
        return default

    def clear(self):
        make_room(self, None)

    popitem = clear


def _fields(mapping, version):
    for name in each(keys_of(mapping)):
        if version_of(mapping) != version:
            give_up()
        if has(mapping, name):
            yield name, field(mapping, name)
    if version_of(mapping) != version:
        give_up()


@models(dict, OrderedDict)
class Dict(Mapping):
    def __len__(self):
        return size(self._keys)

    def __cwm_version__(self):
        return self._version

    def __cwm_items__(self):
        return _items(self, self._version)

    def __contains__(self, key):
        return find_key(self, key) >= 0

    def __getitem__(self, key):
        position = find_key(self, key)
        return at(self._values, position) if position >= 0 else self.__missing__(key)

    def get(self, key, default=None, /):
        position = find_key(self, key)
        return at(self._values, position) if position >= 0 else default

    def __setitem__(self, key, value):
        make_room(self, key)
        touch(self._values)
        expect(self._keys, key)
        expect(self._values, value)
        _store(self, key, value)

    def pop(self, key, default=ABSENT, /):
        position = find_key(self, key)
        if position < 0:
            if default is ABSENT:
                raise KeyError
            return default
        self._version += 1
        self._keys.pop(position)
        self._table = table_for(self._keys)
        return self._values.pop(position)

    def popitem(self):
        if not self:
            raise KeyError
        key = self._keys[-1]
        return key, self.pop(key)

    def clear(self):
        self._keys, self._values, self._table, self._version = [], [], None, self._version + 1

    def copy(self):
        return copied(self, self._values[:])


@outlined
def _store(mapping, key, value):
    keys, values = mapping._keys, mapping._values
    position = search_keys(keys, mapping._table, key)
    if position < 0:
        mapping._version += 1
        position = size(keys)
        touch(keys)
        resize(keys, position + 1)
        resize(values, position + 1)
        put_expected(keys, position, key)
        if position >= FEW_KEYS:
            if mapping._table is not None:
                touch(mapping._table)
            mapping._table = index_keys(keys, mapping._table)
    put_expected(values, position, value)


def _items(mapping, version):
    keys = mapping._keys
    for position in indices(keys):
        if mapping._version != version:
            give_up()
        yield at(keys, position), at(mapping._values, position)
    if mapping._version != version:
        give_up()


@models(MappingProxyType)
class Proxy:
    __len__, __iter__ = Dict.__len__, Dict.__iter__
    __contains__, __getitem__ = Dict.__contains__, Dict.__getitem__
    __cwm_items__, __missing__, get = Dict.__cwm_items__, Dict.__missing__, Dict.get
    keys, values, items = Dict.keys, Dict.values, Dict.items


@replaces(dict)
@split
def dict_(source=(), /, **keywords):
    if isinstance(source, dict) and type(source) is dict and not keywords and not is_constant(source):
        return source.copy()
    return record(pairs_of(source, keywords))


@replaces(dict.fromkeys)
def fromkeys(keys, value=None, /):
    return record((key, value) for key in keys)
