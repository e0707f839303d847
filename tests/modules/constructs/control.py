import functools
from collections import defaultdict
from contextlib import suppress

_SQUARES = {}


def _square(n):
    if n in _SQUARES:
        return _SQUARES[n]
    value = n * n
    _SQUARES[n] = value
    return value


@functools.lru_cache(maxsize=None)
def _multiples(n):
    return tuple(n * i for i in range(3))


def _doubled(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return 2 * function(*args, **kwargs)

    return wrapper


@_doubled
def _total(a, b=3, *rest, scale=1):
    return (a + b + sum(rest)) * scale


HANDLERS = {0: lambda x: x + 1, 1: lambda x: -x, 2: abs}


def case_short_circuits(xs):
    a, b = xs[0], xs[1] or None
    return a and b, a or b, not a, a < 2 < xs[2], b is None or b > 1, (xs[3:] and xs[3]) or "none"


def case_loops(xs):
    for i, x in enumerate(xs):
        if x < 0:
            found = i
            break
    else:
        found = None
    while (x := x - 2) > 0:
        if x % 3:
            continue
        last = x
    return found, last


def case_exceptions(xs):
    def checked(x):
        if x == 2:
            raise KeyError(f"bad {x}")
        assert x != 3, "three"
        return 12 // x + xs[x]

    out = []
    for x in xs:
        try:
            out.append(checked(x))
        except (ZeroDivisionError, AssertionError):
            out.append("zero")
        except LookupError as error:
            out.append(None)
        else:
            out.append(True)
    return out


def case_closures(xs):
    count = 0

    def visit(i, depth=0):
        nonlocal count
        count += 1
        return depth if depth > 3 else max(visit(j, depth + 1) for j in (i, xs[i % len(xs)]))

    def adder(n):
        return lambda x: x + n

    key = adder(xs[0]) if xs[1] > 0 else abs
    return visit(0), count, key(xs[2]), HANDLERS[xs[0] % 3](5), functools.partial(divmod, 17)(5)


def case_calls(xs):
    return _total(xs[0]), _total(1, 2, *xs, scale=xs[1]), _total(**{"a": 1, "b": xs[0]}), _square(xs[0]), _multiples(xs[1])


def _paths(xs, path):
    if len(path) == 3:
        yield path
        return
    for x in xs[:2]:
        longer = path[:]
        longer.append(x)
        yield from _paths(xs, longer)


def case_generators(xs):
    log = []

    def noisy():
        for x in xs:
            log.append(x)
            yield x
        yield -1

    return any(x > 2 for x in noisy()), log, next((x for x in noisy() if x < 0), None), list(_paths(xs, []))


def case_match(xs):
    match xs[: xs[0] % 5]:
        case []:
            return "empty"
        case [0 | 1 as bit] | [_, bit]:
            return bit
        case [first, *rest] if first > 3:
            return rest
    match {"k": xs[1] or None}:
        case {"k": int(n)}:
            return n
        case _:
            return None


def case_local_tables(xs):
    total = xs[0]

    def bump():
        nonlocal total
        total += 1

    def clear():
        xs.clear()

    {0: bump, 1: clear, 2: lambda: None}[xs[0] % 3]()
    fives = defaultdict(lambda: 5)
    return total, xs, fives[1], isinstance(total or None, int | None), hasattr(xs, "append")


def case_cleaning_up(xs):
    with suppress(ValueError, IndexError):
        xs.remove(xs[3])
    try:
        first = xs[0]
    except IndexError:
        first = None
    finally:
        xs.append(1)
    return first, xs


def _tried(xs, cell):
    old, xs[cell] = xs[cell], 9
    try:
        return sum(xs)
    finally:
        xs[cell] = old


def case_jumps_through_finally(xs):
    count = 0
    for x in xs:
        try:
            if x < 0:
                continue
            if x > 5:
                break
        finally:
            count += 1
    return _tried(xs, 1), xs, count


_TOTALS: dict = {}


def _total_of(state):
    """Memoised by the board."""
    key = (tuple(state["board"]), state["turn"])
    known = _TOTALS.get(key)
    if known is not None:
        return known
    _TOTALS[key] = sum(state["board"]) * state["turn"]
    return _TOTALS[key]


def case_memo_by_board(xs):
    return _total_of({"board": xs, "turn": 2})


@functools.cache
def _neighbours(row, column):
    return [(row + 1, column), (row, column - 1)] if row != 2 else None


_WARMED = [_neighbours(row, column) for row in range(4) for column in range(3)]


def case_a_cache_that_is_partly_filled(xs):
    return _neighbours(xs[0], xs[1]), _neighbours(1, 2), _neighbours(9, 9)


def case_filters(xs):
    kept, names = [], []
    for i, x in enumerate(xs):
        if x > 0 and len(kept) < 3:
            kept.append(3 * i + x)
        if not x % 2:
            names.append(f"{i},{x}")
    return kept, names, [i - 1 for i in range(len(xs)) if i if xs[i] < xs[i - 1]]

