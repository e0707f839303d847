"""Comparing a module's answers with the right ones."""

import math
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any


def plain(value: Any) -> Any:
    """A value as JSON would hold it, so that tuples, arrays and lists compare equal."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | Real):
        return value
    if getattr(value, "__dict__", None) and not hasattr(value, "_value_") and not callable(value):
        return {type(value).__name__: plain(vars(value))}
    return re.sub(r" at 0x[0-9a-f]+", "", repr(value))


def expect(got: Any, expected: Any) -> None:
    assert plain(got) == expected, f"expected {expected}, got {plain(got)}"


def expect_in_any_order(got: Any, expected: list[Any]) -> None:
    lacking = [item for item in expected if item not in plain(got)]
    extra = [item for item in plain(got) if item not in expected]
    assert not lacking, f"{lacking} should be there"
    assert not extra, f"{extra} should not be there"


def expect_close(got: list[float], expected: list[float], tolerance: float = 1e-9) -> None:
    close = (
        abs(mine - true) <= tolerance * (1 + abs(true)) for mine, true in zip(got, expected, strict=True)
    )
    assert len(got) == len(expected) and all(close), f"expected {expected}, got {got}"


def ranking(payoffs: list[float]) -> list[int]:
    """For each player, how many others are paid less."""
    return [sum(other < payoff - 1e-9 for other in payoffs) for payoff in payoffs]


def listed(items: Any) -> list[Any]:
    assert isinstance(plain(items), list), f"not a list: {items!r}"
    return list(items)


def is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def are_payoffs(paid: Any) -> bool:
    return isinstance(paid, list) and all(isinstance(each, Real) and math.isfinite(each) for each in paid)
