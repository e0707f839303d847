"""What `keys`, `values` and `items` give."""

from cwm.compiler.prelude.core import ItemsView, KeysView, ValuesView, occurs
from cwm.compiler.prelude.hashing import check_key
from cwm.compiler.prelude.mappings import entries
from cwm.compiler.prelude.sets import SETS, unordered
from cwm.compiler.primitives.control import give_up, is_constant
from cwm.compiler.primitives.heap import at, size
from cwm.compiler.primitives.markers import models


class View:
    def __len__(self):
        return len(at(self, 0))

    def __cwm_version__(self):
        return 0 if is_constant(at(self, 0)) else at(self, 0).__cwm_version__()


@models(ValuesView)
class Values(View):
    def __iter__(self):
        return (value for _, value in entries(at(self, 0)))


@models(ItemsView)
class Items(View):
    def __iter__(self):
        return entries(at(self, 0))

    def __contains__(self, pair):
        check_key(pair[0] if isinstance(pair, tuple) and size(pair) == 2 else None)
        return occurs(self, pair)


@models(KeysView)
class Keys(View):
    def __iter__(self):
        return (key for key, _ in entries(at(self, 0)))

    def __contains__(self, key):
        return key in at(self, 0)

    def __ge__(self, other):
        return all(key in self for key in unordered(other)) if isinstance(other, SETS) else give_up()

    def __sub__(self, other):
        (rest := set(at(self, 0))).difference_update(other)
        return rest

    def __rsub__(self, other):
        (rest := set(other)).difference_update(self)
        return rest

    def __eq__(self, other):
        if not isinstance(other, (set, frozenset, KeysView)):
            give_up("this comparison of keys")
        return set(self) == set(other)
