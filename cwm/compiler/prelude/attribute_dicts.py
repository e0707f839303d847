"""An object's `__dict__`."""

from cwm.compiler.prelude.hashing import check_key
from cwm.compiler.prelude.mappings import Mapping
from cwm.compiler.primitives.control import each, give_up, is_constant
from cwm.compiler.primitives.heap import at
from cwm.compiler.primitives.markers import models
from cwm.compiler.primitives.objects import has_own, names_in_order, own, own_names, set_own
from cwm.compiler.primitives.records import record
from cwm.compiler.reading.classes import AttributeDict


@models(AttributeDict)
class Attributes(Mapping):
    def __len__(self):
        count = 0
        for name in each(own_names(at(self, 0))):
            count += has_own(at(self, 0), name)
        return count

    __cwm_version__ = __len__  # no attribute is ever removed

    def __cwm_items__(self):
        return _pairs(self, len(self))

    def get(self, key, default=None, /):
        check_key(key)
        for name in each(own_names(at(self, 0))):
            if name == key:
                return own(at(self, 0), name) if has_own(at(self, 0), name) else default
        return default

    def __setitem__(self, key, value):
        if is_constant(key):
            return set_own(at(self, 0), key, value) if type(key) is str else give_up()
        for name in each(own_names(at(self, 0))):
            if name == key and type(key) is str:
                return set_own(at(self, 0), name, value)
        return give_up("an attribute whose name is made at run time")

    def copy(self):
        return record(self.__cwm_items__())


def _pairs(attributes, count):
    owner = at(attributes, 0)
    for name in each(names_in_order(owner)):
        if has_own(owner, name):
            yield name, own(owner, name)
            if len(attributes) != count:
                give_up()
