from dataclasses import dataclass


def _evens(xs):
    return [x for x in xs if x % 2 == 0]


def _count(xs):
    return sum(1 for x in xs if x > 0)


def _bump(rows):
    for row in rows:
        row.append(len(row))


def case_repeated_calls_are_not_merged(xs):
    first, second = _evens(xs), _evens(xs)
    first.append(1)
    before = _count(xs)
    xs[0] = 5 - xs[0]
    return first, second, before, _count(xs)


def case_slices_do_not_follow_their_source(xs):
    frozen, part = tuple(xs), xs[:2]
    inner = part[:1]
    _bump([xs, part])
    xs.reverse()
    return frozen, part, inner


def case_closures_bind_late(xs):
    n = xs[0]
    late, early = (lambda: n), (lambda n=n: n)
    pending = (x + n for x in xs)
    n += 1
    xs = [0]
    return late(), early(), list(pending)


def case_generators_interleave(xs):
    seen = set()

    def fresh():
        for x in xs:
            if x not in seen:
                yield x

    out = []
    for x in fresh():
        seen.update((x, x + 1))
        out.append(x)
    return out


def case_a_handler_sees_partial_work(xs):
    done = []
    try:
        done.extend(10 // x for x in xs)
        stage = 1
        done[0], done[7] = 1, 2
    except ZeroDivisionError:
        stage = 0
    except IndexError:
        stage += 1
    return done, stage


def case_a_generator_does_not_catch_for_its_consumer(xs):
    def guarded():
        for x in xs:
            try:
                yield x
            except IndexError:
                yield 99

    return [xs[x] for x in guarded()]


def case_variables_change_class_in_a_loop(xs):
    value, trail = 0, ()
    for x in xs:
        value = None if value == 1 else (x, x) if value is None else [x] if x > 4 else x / 2 if x < 0 else x
        trail += (value,)
    return trail


@dataclass
class Node:
    value: int
    parent: "Node | None" = None


def case_linked_objects(xs):
    node = None
    for x in xs:
        node = Node(x, node)
    out = []
    while node is not None:
        out.append(node.value)
        node = node.parent
    return out


def case_equal_numbers_are_one_key(xs):
    table = {1: "int"}
    table[xs[0] > 0] = "bool"
    return table, {1, xs[1] > 0, xs[1] / 1} == {1}, [xs[0] > 0].count(1), (1, 2.0) == (True, xs[1])


def case_scopes_of_comprehensions(xs):
    x = 7
    squares = [last := x * x for x in xs]
    return x, last, [[y + x for y in range(x)] for x in xs[:2]], squares


def case_mutual_recursion(xs):
    calls = [0]

    def even(n):
        calls[0] += 1
        return n == 0 or odd(n - 1)

    def odd(n):
        return n != 0 and even(n - 1)

    return even(abs(xs[0]) * 5), calls


def case_a_loop_outlives_its_list(xs):
    out = []
    for i, x in enumerate(xs):
        if x > 2:
            xs.pop()
        out.append((i, x))
    return out, [y for y in xs if xs.pop() > 0]
