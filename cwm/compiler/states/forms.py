"""The forms in which the parts of a state are written as words.

Equal words mean the very same state, and a state has just one spelling.
"""

import dataclasses
import inspect
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import MemberDescriptorType, SimpleNamespace
from typing import Any, Literal

import numpy as np

from cwm.compiler.inference.kinds import FLOAT, Fact
from cwm.compiler.inference.set_tables import set_with_slots, table_of
from cwm.compiler.inference.values import UNBOUND, identity
from cwm.compiler.reading.arrays import NUMPY_SCALARS
from cwm.compiler.reading.classes import is_equal_only_to_itself
from cwm.contract.values import attributes

SCALARS = (int, bool, type(None))
TABLES = (dict, Counter, defaultdict, OrderedDict)
SETS = (set, frozenset)
DEEPEST = 8
NOT_IN_ROWS = "an array that is not laid out row by row"
TOO_MUCH = "more than there is room for"


@dataclass(eq=False)
class Form:
    """One way to write the values of a class.

    word: an int, a bool or None is one word, and so is a pooled string or tuple.
    real: a float is two words, the halves of its bits.
    constant: an enum's member needs no word, and nor does an attribute that never changes.
    fields: a dict with just these keys, a tuple of just this length or a NumPy scalar is one value after another.
    object: so are an object's attributes, with a mark for each that it lacks.
    items: a list, tuple, deque or text is its length, unless that is fixed, and its items. A set is its slots.
    table: any other dict is its length likewise, its keys unless they are fixed, and its values.
    array: a NumPy array is its shape, unless that is fixed, and its cells.
    """

    cls: Any
    way: Literal["word", "real", "constant", "fields", "object", "items", "table", "array"]
    places: list["Place"] = dataclasses.field(default_factory=list)
    length: int | None = None
    keys: tuple[Any, ...] | None = None
    #: The constant itself, the mark of what is absent, or the factory of a defaultdict.
    constant: Any = None
    shape: tuple[int, ...] | None = None

    @property
    def is_changeable(self) -> bool:
        """Whether it would show if a state held one such value twice, since two would come back."""
        if self.way == "object":
            is_frozen = getattr(getattr(self.cls, "__dataclass_params__", None), "frozen", False)
            return not is_frozen or is_equal_only_to_itself(self.cls)
        return self.way == "array" or (self.way != "constant" and self.cls in (list, set, deque, *TABLES))

    def fits(self, value: Any) -> bool:
        """Whether a value of its class can be written in it."""
        if self.way == "constant" or self.cls is object:
            return value is self.constant or (self.cls is int and value == self.constant)
        if self.way == "array":
            return bool(value.flags.writeable and self.shape in (None, value.shape))
        if self.way == "object":
            own = attributes(value)
            return [name for name in self.keys or () if name in own] == [*own]
        if self.length is not None and len(value) != self.length:
            return False
        if self.keys and [*map(identity, value)] != [*map(identity, self.keys)]:
            return False
        return getattr(value, "default_factory", getattr(value, "maxlen", None)) is self.constant

    def parts(self, value: Any) -> Iterable[Any]:
        """What stands at each of its places, where that is one value."""
        if self.way == "object":
            own = attributes(value)
            return [own.get(name, UNBOUND.value) for name in self.keys or ()]
        return [value.item()] if self.cls in NUMPY_SCALARS else value.values() if self.keys else value

    def from_parts(self, parts: list[Any]) -> Any:
        if self.way == "object":
            made = SimpleNamespace() if self.cls is SimpleNamespace else object.__new__(self.cls)
            for name, part in zip(self.keys or (), parts, strict=True):
                if part is not UNBOUND.value:
                    _set_own(made, name, part)
            return made
        if self.keys:
            return dict(zip(self.keys, parts, strict=True))
        return self.cls(*parts) if self.cls in NUMPY_SCALARS else tuple.__new__(self.cls, parts)

    def columns(self, value: Any) -> list[Any]:
        """What stands at each of its places, where that is a run of values."""
        return columns_of(value)[-len(self.places) :]

    def from_columns(self, *columns: list[Any]) -> Any:
        if self.cls in SETS:
            return set_with_slots(self.cls, *columns)
        if self.way == "items":
            return "".join(map(chr, *columns)) if self.cls is str else self.cls(*columns)
        table = dict(zip(self.keys or columns[0], columns[-1], strict=True))
        return defaultdict(self.constant, table) if self.cls is defaultdict else self.cls(table)


class Place:
    """The forms that may stand at one place in a state. Where there are several, a marker says which."""

    def __init__(self, depth: int, forms: Sequence[Form] = ()) -> None:
        self.depth, self.forms = depth, Fact(tuple(forms))
        #: Whether the samples showed nothing here but None, so that only the code can tell what else may come.
        self.unknown = all(form.cls is type(None) for form in forms)
        #: Whether it is hoped to keep the one int that the samples showed, until the code shows that it may not.
        self.is_steady = False

    def __repr__(self) -> str:
        return repr(self.forms.value)

    def marker(self, form: Form) -> int | None:
        forms = self.forms.value
        return None if len(forms) == 1 or form.way == "word" else FLOAT.word + forms.index(form)

    def hope_for(self, number: int) -> None:
        self.is_steady = True
        self.forms.set((Form(int, "constant", constant=number),))

    def lose_hope(self) -> None:
        self.is_steady = False
        self.forms.set((Form(int, "word"),))


def scalar_form(cls: type) -> Form:
    return Form(cls, "real" if cls is float else "word")


def columns_of(value: Any) -> list[Any]:
    """What stands at each place of a form that has a run of values there."""
    if isinstance(value, dict):
        return [value, value.values()]
    if isinstance(value, np.ndarray):
        return [value.ravel().tolist()]
    return [[*map(ord, value)] if type(value) is str else table_of(value) if type(value) in SETS else value]


def _set_own(owner: Any, name: str, value: Any) -> None:
    if isinstance(slot := inspect.getattr_static(type(owner), name, None), MemberDescriptorType):
        slot.__set__(owner, value)
    else:
        vars(owner)[name] = value
