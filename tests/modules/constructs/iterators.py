import itertools as it
import operator
from functools import reduce


def case_zips(xs):
    rows = [xs[i : i + 2] for i in range(0, len(xs), 2)]
    pairs = list(zip(xs, (x * x for x in xs), range(4)))
    return list(zip(*rows)), pairs, list(map(operator.add, xs, xs[1:])), list(enumerate(reversed(xs), 1))


def case_cursor(xs):
    items = iter(xs)
    return next(items), next(items, None), list(items), next(items, 0), reduce(operator.or_, xs, 0)


def case_combinatorics(xs):
    few = xs[:4]
    return list(it.permutations(few, xs[0] % 3)), list(it.combinations(few, 2)), list(it.permutations(few[:3]))


def case_products(xs):
    pools = [xs[:2]] * (xs[0] % 3)
    return list(it.product(xs[:2], range(2))), list(it.product(*pools)), list(it.combinations_with_replacement(xs[:2], 2))


def case_slicing(xs):
    return (
        list(it.islice(it.count(xs[0]), 1, 6, 2)),
        list(it.takewhile(lambda x: x > 0, it.chain(xs, [0]))),
        list(it.dropwhile(bool, xs)),
        list(it.accumulate(xs)),
        list(it.pairwise(filter(None, xs))),
        list(it.islice(it.cycle(xs), 9)),
        [(key, len(list(run))) for key, run in it.groupby(xs, lambda x: x > 1)],
    )


def case_zipped_iterators(xs):
    even, table = iter(xs[: len(xs) // 2 * 2]), dict(enumerate(xs))
    kept = list(it.compress(it.count(), (x > 0 for x in xs)))
    return kept, list(zip(even, even)), list(zip(table.values(), table)), list(it.zip_longest(xs, "ab"))
