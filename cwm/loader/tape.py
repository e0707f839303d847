"""Answering a call's random draws from a list, so that each draw can be a move of chance."""

import inspect
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from enum import Enum
from random import Random
from typing import Any, NamedTuple
from weakref import WeakSet

from cwm.contract.rules import text_of
from cwm.contract.snapshot import ATOMS
from cwm.contract.values import brief, plain

#: The most outcomes that one draw lists.
MOST_OUTCOMES = 1000
#: A draw that cannot be listed goes by a seed, which takes so many draws of so many outcomes.
_SEED_DRAWS, _SEED_DIGITS = 3, 100


class Urn(NamedTuple):
    """The draws that one call of a library function has left to make."""

    #: By name, the weight of each outcome that can come.
    weights: dict[str, float]
    draws: int = 1
    #: What a draw takes off the weight of its outcome.
    depletion: float = 0

    def after(self, name: str) -> "Urn":
        weights = self.weights
        if self.depletion:
            weights = weights | {name: weights[name] - self.depletion}
            if weights[name] <= 0:
                del weights[name]
        return Urn(weights, self.draws - 1, self.depletion)


class Tape:
    """The outcomes for one call. Past their end it notes what was wanted, and lets the call finish on any."""

    def __init__(self, answers: Iterable[str] = (), filename: str = "", seed: int = 0) -> None:
        """Draws are placed by their lines in the file. `seed` decides the outcomes past the end."""
        self._answers, self._filename, self._seed = iter(answers), filename, seed
        self._dice: Random | None = None
        self._sample: Random | None = None
        #: Every outcome that the call was given.
        self.taken: list[str] = []
        #: The first draw that had no answer, and its line.
        self.wanted: Urn | None = None
        self.line: int | None = None
        #: Whether an answer was none of its draw's outcomes, so that the call did not repeat itself.
        self.is_astray = False
        #: Why the outcomes may not stand for all that the call can do.
        self.doubt: str | None = None
        #: By the generators that the call has seeded, a real one that answers for the rest of the call.
        self.seeded: dict[object, Any] = {}
        #: The uniform numbers of the call that something still holds.
        self.held: WeakSet[Any] = WeakSet()

    def draw(self, urn: Urn) -> list[str]:
        if len(urn.weights) == 1:
            return [*urn.weights] * urn.draws
        names = []
        while urn.draws > 0:
            if (name := next(self._answers, None)) not in urn.weights:
                self.is_astray |= name is not None
                name = self._any(urn)
            assert name is not None
            names.append(name)
            urn = urn.after(name)
        self.taken += names
        return names

    def pick(
        self,
        items: Sequence[Any],
        count: int = 1,
        weights: Iterable[float] | None = None,
        *,
        replace: bool = True,
    ) -> list[int]:
        """The indices of some items. An outcome is named after its item, and items that are alike are one outcome."""
        places, odds = dict[str, list[int]](), dict[str, float]()
        shares = [1.0] * len(items) if weights is None else weights
        for place, (name, weight) in enumerate(
            zip(names_of(items, replace or weights is None), shares, strict=True)
        ):
            if weight > 0:
                places.setdefault(name, []).append(place)
                odds[name] = odds.get(name, 0) + weight
        if count > 0 and (not odds or (not replace and count > sum(map(len, places.values())))):
            raise ValueError(f"cannot draw {count} from {len(items)} items")
        depletion = 0 if replace else 1 if weights is None else max(odds.values())
        names = self.draw(Urn(odds, count, depletion))
        return [places[name][0] if replace else places[name].pop() for name in names]

    def sample(self) -> Random:
        """A real generator, for the draws that cannot be listed."""
        if self._sample is None:
            self.doubt = f"It draws a number that cannot be listed{self.where()}, so such draws were sampled."
            digits = Urn({f"sample {digit}": 1 for digit in range(_SEED_DIGITS)}, _SEED_DRAWS)
            self._sample = Random(" ".join(self.draw(digits)))
        return self._sample

    def where(self) -> str:
        return f" (line {line})" if (line := self._line()) else ""

    def _any(self, urn: Urn) -> str:
        if self._dice is None:
            self._dice, self.wanted, self.line = Random(self._seed), urn, self._line()
        return self._dice.choices([*urn.weights], [*urn.weights.values()])[0]

    def _line(self) -> int | None:
        frame = inspect.currentframe()
        while frame and frame.f_code.co_filename != self._filename:
            frame = frame.f_back
        return frame.f_lineno if frame else None


#: The tape of the call in progress.
PLAYING: ContextVar[Tape | None] = ContextVar("tape", default=None)


def names_of(items: Sequence[Any], may_merge: bool) -> list[str]:
    """Only plain values are ever alike, since objects may be told apart by `is`."""
    if may_merge and set(map(type, items)) in ({int}, {str}):
        return list(map(str, items))
    owners, names = dict[str, object](), list[str]()
    for place, item in enumerate(items):
        is_value = _is_value(item)
        name = text = text_of(item) if is_value else _text_of_object(item)
        owner, repeats = repr(item) if is_value and may_merge else place, 1
        while owners.setdefault(name, owner) != owner:
            name = f"{text} ({(repeats := repeats + 1)})"
        names.append(name)
    return names


def _is_value(item: Any) -> bool:
    if isinstance(item, tuple):
        return all(map(_is_value, item))
    return type(item) in ATOMS or isinstance(item, Enum)


def _text_of_object(item: Any) -> str:
    has_text = any("__str__" in vars(base) for base in type(item).__mro__[:-1])
    return str(plain(str(item))) if has_text else brief(plain(item), 60)
