"""Reading what a module gives, and refusing it clearly."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from numbers import Real
from typing import Any, NoReturn, cast

import numpy as np

from cwm.contract.errors import Fault
from cwm.contract.values import brief, frozen, plain


def require_functions(owner: object, names: Iterable[str]) -> dict[str, Callable[..., Any]]:
    """The functions with these names, which must all be there."""
    if missing := [name for name in names if not callable(getattr(owner, name, None))]:
        others = f", nor {', '.join(missing[1:])}" if missing[1:] else ""
        raise Fault(missing[0], "missing", f"is not defined as a function{others}")
    return {name: getattr(owner, name) for name in names}


def listed(name: str, items: Any, notes: set[str]) -> list[Any]:
    """A function's answer as a list, with a note if it was another collection."""
    if type(items) is list:
        return items
    if isinstance(items, np.ndarray) and items.ndim:
        return list(items.tolist())
    if not isinstance(items, list | tuple | range | set | frozenset):
        reject(name, items, "a list")
    notes.add(f"{name} gives a {type(items).__name__}, which is read as a list.")
    return list(items)


def is_payoff(value: Any) -> bool:
    """Whether a value is a finite number."""
    return isinstance(value, Real) and -1e300 < cast(float, value) < 1e300


def is_same(first: Any, second: Any) -> bool:
    """Whether two values are equal, even if they hold arrays or objects that cannot say so."""
    with suppress(Exception):
        if first == second:
            return True
    return frozen(plain(first)) == frozen(plain(second))


def reject(name: str, value: Any, wanted: str) -> NoReturn:
    shown = plain(value)
    raise Fault(name, "invalid", f"gives {brief(shown)} where it should give {wanted}", got=shown)
