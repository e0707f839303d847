"""Reading what a module gives, and refusing it clearly."""

from collections import deque
from collections.abc import Callable, Iterable, Set, ValuesView
from contextlib import suppress
from numbers import Real
from typing import Any, NoReturn, cast

from cwm.contract.rules import VALUE
from cwm.contract.values import brief, frozen, is_array, plain
from cwm.loader.guard import Guard


def require_functions(guard: Guard, owner: object, names: Iterable[str]) -> dict[str, Callable[..., Any]]:
    """The functions with these names, which must all be there."""
    if missing := [name for name in names if not callable(getattr(owner, name, None))]:
        others = f", nor {', '.join(missing[1:])}" if missing[1:] else ""
        raise guard.fault(missing[0], "missing", f"is not defined as a function{others}", expected=missing)
    return {name: getattr(owner, name) for name in names}


def optional_function(owner: object, name: str) -> Callable[..., Any] | None:
    return function if callable(function := getattr(owner, name, None)) else None


def listed(guard: Guard, name: str, items: Any) -> list[Any]:
    """A function's answer as a list, with a note if it was another collection."""
    if type(items) is list:
        return items
    if is_array(items) and items.ndim:
        return list(items.tolist())
    if not isinstance(items, list | tuple | range | Set | deque | ValuesView):
        reject(guard, name, items, "a list")
    guard.notes.add(f"{name} gives a {type(items).__name__}, which is read as a list.")
    return list(items)


def is_payoff(value: Any) -> bool:
    """Whether a value is a finite number."""
    return (type(value) is float or isinstance(value, Real)) and -1e300 < cast(float, value) < 1e300


def as_value(guard: Guard, given: Any) -> float:
    return float(given) if is_payoff(given) else reject(guard, VALUE, given, "a finite number")


def is_same(first: Any, second: Any) -> bool:
    """Whether two values are equal, even if they hold arrays or objects that cannot say so."""
    with suppress(Exception):
        if first == second:
            return True
    return frozen(plain(first)) == frozen(plain(second))


def reject(guard: Guard, name: str, value: Any, wanted: str) -> NoReturn:
    shown = plain(value)
    raise guard.fault(name, "invalid", f"gives {brief(shown)} where it should give {wanted}", got=shown)
