"""The table inside a set of CPython's, which decides the order of its members."""

import ctypes
from typing import Any

from cwm.compiler import prelude


def table_of(members: Any) -> list[Any]:
    """The slots of a set's table in CPython, which decide its order."""
    by_address = {id(member): member for member in members}
    return [by_address.get(key, prelude.GONE if key else prelude.FREE) for key in _innards(members)[1][::2]]


def set_with_slots(cls: Any, slots: list[Any]) -> Any:
    """A set with just this table. Adding the members one by one might give another, and so another order."""
    made = cls(dict.fromkeys(range(len(slots) // 2 - 1)))
    counts, entries = _innards(made)
    assert len(entries) == 2 * len(slots)
    gone = ctypes.c_ssize_t.in_dll(ctypes.pythonapi, "_PySet_Dummy").value
    for index, member in enumerate(slots):
        if member is prelude.FREE or member is prelude.GONE:
            entries[2 * index : 2 * index + 2] = (0, 0) if member is prelude.FREE else (gone, -1)
        else:
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(member))
            entries[2 * index : 2 * index + 2] = id(member), hash(member)
    filled = len(slots) - slots.count(prelude.FREE)
    counts[:2] = filled, filled - slots.count(prelude.GONE)
    return made


def _innards(members: Any) -> tuple[Any, Any]:
    """A set's counts of filled and used slots, and its table, which has an address and a hash for each slot."""
    fields = (ctypes.c_ssize_t * 4).from_address(id(members) + object.__basicsize__)
    return fields, (ctypes.c_ssize_t * (2 * fields[2] + 2)).from_address(fields[3])
