"""The layout of a module's states, and how CPython writes one as words. `writer` and `reader` do so natively."""

import math
import struct
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from cwm.compiler.errors import Unfit
from cwm.compiler.inference.kinds import FLOAT
from cwm.compiler.reading.arrays import compiled_class
from cwm.compiler.reading.classes import is_equal_only_to_itself
from cwm.compiler.states.forms import NOT_IN_ROWS, SCALARS, TOO_MUCH, Form, Place
from cwm.compiler.states.survey import Survey
from cwm.compiler.tables.pool import StringPool
from cwm.compiler.words import LANES, MOST_WORDS
from cwm.contract.values import spread

_HALVES, _REAL = struct.Struct("ii"), struct.Struct("d")


class StateLayout:
    """The layout of some sampled states, with room to spare."""

    def __init__(self, survey: Survey, states: list[Any], pool: StringPool, *, keeps_order: bool) -> None:
        #: Whether an array must be laid out row by row, as it will be when it is built again.
        self.keeps_order = keeps_order
        self.pool, self.root, self.bound = pool, survey.root, survey.bound
        self._lasting = survey.lasting
        self.capacity, sizes = MOST_WORDS, []
        #: For each of 200 of the states, None or else what it holds that does not fit.
        self.misfits: list[str | None] = []
        for state in spread(states, 200):
            try:
                sizes.append(len(self.write(state)))
                self.misfits.append(None)
            except Unfit as error:
                self.misfits.append(str(error))
        most = max(sizes, default=MOST_WORDS)
        self.capacity = min((4 * most - 3 * min(sizes, default=0)) // LANES * LANES + 32, MOST_WORDS)
        for place, number in survey.steady.items():  # they keep their room, in case the hope is lost
            place.hope_for(number)

    def write(self, state: Any) -> list[int]:
        """The words of a state; or Unfit."""
        words: list[int] = []
        self._write(self.root, state, words, set())
        if len(words) > self.capacity:
            raise Unfit(TOO_MUCH)
        return words

    def read(self, words: Sequence[int]) -> Any:
        return self._read(self.root, iter(words))

    def _write(self, place: Place, value: Any, words: list[int], seen: set[int]) -> None:
        cls = compiled_class(value)
        for form in place.forms.value:
            if form.cls is cls and ((cls in SCALARS and form.way == "word") or form.fits(value)):
                break
        else:
            raise Unfit(f"an unexpected {cls.__name__}")
        if cls not in SCALARS and form.is_changeable:
            _claim(value, seen)
        if marker := place.marker(form):
            words.append(marker)
        match form.way:
            case "word" if cls is int:
                if not -self.bound <= value < self.bound:
                    raise Unfit("a large integer")
                words.append(value)
            case "word":
                for index, part in enumerate(form.places):  # only to see that they fit
                    self._write(part, value[index], [], seen)
                words.append(self.pool.name(value))
            case "real":
                if math.isnan(value):
                    raise Unfit("NaN")
                words += _HALVES.unpack(_REAL.pack(value))
            case "object" if id(value) in self._lasting and is_equal_only_to_itself(cls):
                raise Unfit(f"a {cls.__name__} that outlives the game")
            case "fields" | "object":
                for part, item in zip(form.places, form.parts(value), strict=True):
                    self._write(part, item, words, seen)
            case "items" | "table" | "array":
                self._write_runs(form, value, words, seen)

    def _write_runs(self, form: Form, value: Any, words: list[int], seen: set[int]) -> None:
        if (max(value.size, *value.shape) if form.way == "array" else len(value)) > self.capacity:
            raise Unfit(TOO_MUCH)
        columns = form.columns(value)
        if form.way == "array":
            if self.keeps_order and not value.flags.c_contiguous:
                raise Unfit(NOT_IN_ROWS)
            words += value.shape if form.shape is None else ()
        elif form.length is None:
            words.append(len(columns[0]))
        for part, column in zip(form.places, columns, strict=True):
            for item in column:
                self._write(part, item, words, seen)

    def _read(self, place: Place, words: Iterator[int]) -> Any:
        form, *others = place.forms.value
        if others or form.way == "word":
            if not 0 <= (index := (word := next(words)) - FLOAT.word) <= len(others):
                return self.pool.named(word)
            form = place.forms.value[index]
        match form.way:
            case "real":
                return _REAL.unpack(_HALVES.pack(*islice(words, 2)))[0]
            case "constant":
                return form.constant
            case "fields" | "object":
                return form.from_parts([self._read(part, words) for part in form.places])
            case "array":
                array = np.empty(
                    form.shape or tuple(islice(words, form.cls.dimensions)), form.cls.scalar_class
                )
                array.flat[:] = [self._read(form.places[0], words) for _ in range(array.size)]
                return array
        count = next(words) if form.length is None else form.length
        return form.from_columns(*([self._read(part, words) for _ in range(count)] for part in form.places))


def _claim(value: Any, seen: set[int]) -> None:
    owner = value
    while isinstance(owner, np.ndarray) and owner.base is not None:
        owner = owner.base
    if id(owner) in seen:
        raise Unfit(f"one {type(value).__name__} twice")
    seen.add(id(owner))
