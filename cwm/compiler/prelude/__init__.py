"""Python's builtins and some of its library, written in the subset that the compiler takes.

This code is compiled along with a module, and never run by CPython, but for the few functions named below.
A `raise` here can be caught by the module, so it must be just what CPython raises. Wherever that is in doubt,
`give_up` is always right.

Importing a part registers its models and replacements.
"""

from cwm.compiler.prelude import (  # noqa: F401
    arrays,
    attribute_dicts,
    combinatorics,
    copies,
    counters,
    deques,
    dict_views,
    draws,
    iterator_tools,
    iterators,
    ranges,
    regexes,
    set_methods,
    standard,
    strings,
    trying,
)
from cwm.compiler.prelude.mappings import freeze_dict
from cwm.compiler.prelude.sets import FREE, GONE, freeze_set
from cwm.compiler.primitives.markers import MODELS, REPLACEMENTS

#: The attributes that the prelude keeps in the structs of built-in classes.
FIELDS = {*freeze_dict({}), *freeze_set((), []), "_items", "_next"}

__all__ = ["FIELDS", "FREE", "GONE", "MODELS", "REPLACEMENTS", "freeze_dict", "freeze_set"]
