"""The dicts of `collections`."""

from collections import Counter, OrderedDict, abc, defaultdict

from cwm.compiler.prelude.mappings import Dict, Mapping, empty, pairs_of
from cwm.compiler.primitives.control import give_up
from cwm.compiler.primitives.markers import models, replaces


@models(defaultdict)
class DefaultDict(Dict):
    def __missing__(self, key):
        if self._factory is None:
            raise KeyError
        self[key] = value = self._factory()
        return value


@models(Counter)
class Counts(Dict):
    def __missing__(self, key):
        return 0

    def __delitem__(self, key):
        self.pop(key, None)

    def __add__(self, other):
        return self.copy().__iadd__(other)

    def __sub__(self, other):
        return self.copy().__isub__(other)

    def __iadd__(self, other):
        self.update(other if isinstance(other, Counter) else give_up())
        return _keep_positive(self)

    def __isub__(self, other):
        self.subtract(other if isinstance(other, Counter) else give_up())
        return _keep_positive(self)

    def __and__(self, other):
        other = other if isinstance(other, Counter) else give_up()
        return _keep_positive(Counter({item: min(other[item], count) for item, count in self.items()}))

    def __le__(self, other):
        other = other if isinstance(other, Counter) else give_up()
        return all(self[item] <= other[item] for counts in (self, other) for item in counts)

    def __ge__(self, other):
        return other <= self if isinstance(other, Counter) else give_up()

    def __ior__(self, other):
        give_up("|= on a Counter")

    def update(self, items=(), /):
        if not isinstance(items, abc.Mapping):
            for item in items:
                self[item] += 1
        elif self:
            for item, count in items.items():
                self[item] = count + self[item]
        else:
            Mapping.update(self, items)

    def subtract(self, items=(), /):
        for item, count in items.items() if isinstance(items, abc.Mapping) else ((item, 1) for item in items):
            self[item] -= count

    def total(self):
        return sum(self.values())

    def elements(self):
        return (item for item, count in self.items() for _ in range(count))

    def most_common(self, n=None):
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


def _keep_positive(counts):
    for item in [item for item, count in counts.items() if not count > 0]:
        del counts[item]
    return counts


@replaces(defaultdict)
def defaultdict_(factory=None, source=(), /):
    if factory is not None and not callable(factory):
        give_up()
    (made := empty(defaultdict, factory)).update(source)
    return made


@replaces(OrderedDict)
def ordered_dict(source=(), /, **keywords):
    (made := empty(OrderedDict)).update(pairs_of(source, keywords))
    return made


@replaces(Counter)
def counter(items=(), /):
    (made := empty(Counter)).update(items)
    return made
