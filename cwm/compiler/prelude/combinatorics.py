"""Products, combinations and permutations."""

import itertools

from cwm.compiler.prelude.core import natural, places_of
from cwm.compiler.prelude.sequences import reverse_from
from cwm.compiler.primitives.control import each, is_constant
from cwm.compiler.primitives.heap import at, blank, put, size, touch
from cwm.compiler.primitives.markers import outlined, replaces


@replaces(itertools.product)
def product(*sources, repeat=1):
    if is_constant(size(sources)) and is_constant(repeat) and 0 <= size(sources) * repeat <= 4:
        pools = ()
        for source in each(sources):
            pools += (source if isinstance(source, range) else tuple(source),)
        rounds = ()
        for _ in each(places_of(repeat)):
            rounds += pools
        return _nested(rounds, ())
    rounds = natural(repeat)
    return _odometer([tuple(source) for source in sources] * rounds)


def _nested(pools, prefix):
    if size(prefix) == size(pools):
        yield prefix
    else:
        for item in at(pools, size(prefix)):
            yield from _nested(pools, (*prefix, item))


def _odometer(pools):
    places = [0] * len(pools)
    while all(pools):
        yield tuple([pools[k][places[k]] for k in range(len(pools))])
        k = len(pools) - 1
        while k >= 0 and places[k] == len(pools[k]) - 1:
            places[k] = 0
            k -= 1
        if k < 0:
            return
        places[k] += 1


def _picked(pool, places, count):
    made = blank(tuple, count)
    for k in range(count):
        put(made, k, pool[places[k]])
    return made


@replaces(itertools.combinations)
def combinations(iterable, r):
    return _combinations(tuple(iterable), natural(r), 1)


@replaces(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable, r):
    return _combinations(tuple(iterable), natural(r), 0)


def _combinations(pool, count, gap):
    places = [k * gap for k in range(count)]
    while not places or places[-1] < len(pool):
        yield _picked(pool, places, count)
        k = count - 1
        while k >= 0 and places[k] == len(pool) - 1 - (count - 1 - k) * gap:
            k -= 1
        if k < 0:
            return
        places[k] += 1
        for later in range(k + 1, count):
            places[later] = places[later - 1] + gap


@replaces(itertools.permutations)
def permutations(iterable, r=None):
    pool = tuple(iterable)
    return _permutations(pool, len(pool) if r is None else natural(r))


def _permutations(pool, count):
    """The first `count` places step through lexicographic order; the others are kept ascending."""
    places = list(range(len(pool)))
    while count <= len(pool):
        yield _picked(pool, places, count)
        if not _advance(places, count):
            return


@outlined
def _advance(places, count):
    touch(places)
    reverse_from(places, count)
    k = len(places) - 2
    while k >= 0 and places[k] > places[k + 1]:
        k -= 1
    if k < 0:
        return False
    other = len(places) - 1
    while places[other] < places[k]:
        other -= 1
    places[k], places[other] = places[other], places[k]
    reverse_from(places, k + 1)
    return True
