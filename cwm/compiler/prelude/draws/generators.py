"""What the stand-ins for random generators do, where the loader's own code does not compile or is slow."""

import numpy as np

from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.draws.naming import name_of_number, names_of
from cwm.compiler.prelude.draws.tape import outcome_among, require_playing
from cwm.compiler.prelude.pooling import interned
from cwm.compiler.primitives.control import forward, give_up, turns
from cwm.compiler.primitives.markers import outlined, replaces, static
from cwm.loader.draws import Draws, NumPyDraws
from cwm.loader.generators import Generator
from cwm.loader.tape import MOST_OUTCOMES

_SAMPLED = "a random draw whose outcomes cannot be listed"


class _Unheld:
    """A uniform number that outlives its call is in the state, which is then left to CPython."""

    def add(self, _):
        pass


class _Tape:
    held = _Unheld()

    def draw(self, urn):
        names = [interned(name) for name in urn.weights]
        return _drawn(names, list(urn.weights.values()), urn.draws, urn.depletion)

    def pick(self, items, count=1, weights=None, *, replace=True):
        names = names_of(list(items), replace or weights is None)
        shares = [1.0] * len(names) if weights is None else list(weights)
        return _places(names, shares, index(count), bool(replace), weights is None)

    def sample(self):
        give_up(_SAMPLED)


@outlined
def _places(names, shares, count, replace, is_even):
    odds, possible = {}, 0
    for name, share in zip(names, shares, strict=True):
        if share > 0:
            odds[name] = odds.get(name, 0) + share
            possible += 1
    if not odds or (not replace and count > possible):
        return [] if count <= 0 and is_even else give_up()
    depletion, places = 0 if replace else 1 if is_even else max(odds.values()), []
    for name in _drawn(list(odds), list(odds.values()), count, depletion):
        place = 0 if replace else len(names) - 1
        while names[place] != name or not shares[place] > 0:
            place += 1 if replace else -1
        if not replace:
            names[place] = None
        places.append(place)
    return places


def _drawn(names, weights, count, depletion):
    if len(names) == 1:
        return names * count
    drawn = []
    for _ in turns(count):
        drawn.append(names[which := outcome_among(names, weights)])
        if depletion:
            weights[which] -= depletion
            if weights[which] <= 0:
                del names[which], weights[which]
    return drawn


@outlined
def _number_among(numbers):
    if not 0 < len(numbers) <= MOST_OUTCOMES:
        give_up(_SAMPLED)
    names = [name_of_number(number) for number in numbers]
    return numbers[outcome_among(names, None) if len(names) > 1 else 0]


@static
def _listed(generator, name):
    return getattr(generator.sort(_Tape()), name, None)


@replaces(Generator.call)
def call(generator, name, /, *arguments, **named):
    if (listed := _listed(generator, name)) is None:
        give_up("a random generator that is seeded, or a draw whose outcomes cannot be listed")
    require_playing()
    drawn = forward(listed, named, *arguments)
    return give_up(_SAMPLED) if drawn is NotImplemented else drawn


def unseeded(made, /, seed=None):
    """What a function that makes generators gives."""
    return made if seed is None else give_up("a random generator that is seeded")


@replaces(Draws._one)
def one(draws, items):
    if type(items) is range:
        return _number_among(items)
    return give_up(_SAMPLED) if len(items) > MOST_OUTCOMES else items[draws._tape.pick(items)[0]]


@replaces(NumPyDraws.integers)
def integers(draws, low, high=None, size=None, dtype=np.int64, endpoint=False):
    low, high = (0, index(low)) if high is None else (index(low), index(high))
    if high - low >= MOST_OUTCOMES:
        give_up(_SAMPLED)
    if size is None and (dtype is int or dtype is np.int64):
        return np.int64(_number_among(range(low, high + endpoint)))
    return draws.choice(np.arange(low, high + endpoint).astype(dtype), size)
