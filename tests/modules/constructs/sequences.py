import bisect
import copy
import heapq
from collections import deque


def case_indexing(xs):
    return xs[xs[0]], xs[-1], xs[xs[1] % 3 :], xs[:: xs[2] or 2], tuple(xs)[xs[0] : xs[1] : -1]


def case_list_methods(xs):
    ys = xs.copy()
    ys.insert(xs[0], 9)
    ys.extend(x + 1 for x in xs[:3])
    ys += (1, 2)
    ys.remove(9)
    first, last = ys.pop(0), ys.pop()
    ys[1:3] = [7] * (xs[1] % 4)
    del ys[0]
    del ys[xs[2] : 4]
    ys.reverse()
    return ys, first, last, ys.count(7), xs.index(xs[-1]), ys < xs, ys == xs


def case_aliasing(xs):
    rows = [[0] * 2] * 2 + [xs]
    rows[0][1] = xs[0]
    view, same = xs[:3], xs
    same[0] += 1
    for x in xs:
        if x > 3 and len(xs) < 12:
            xs.append(x - 3)
    return rows, view, rows[0] is rows[1], view is xs


def case_unpacking(xs):
    a, *middle, (b, c) = [*xs, xs[:2]]
    xs[0], xs[1] = xs[1], xs[0]
    return a, middle, b, c, (*xs, a), max(*xs)


def case_sorting(xs):
    pairs = [(x % 3, i) for i, x in enumerate(xs)]
    pairs.sort(key=lambda pair: pair[0], reverse=True)
    many = [(x * i * 37) % 101 for x in xs for i in range(9)]
    return sorted(xs), sorted(many, reverse=True), pairs, sorted(pairs), min(pairs), max(xs, key=abs, default=None)


def case_ranges(xs):
    steps = range(xs[0], xs[1], xs[2])
    return list(steps), len(steps), 2 in steps, list(reversed(steps)), list(steps[1:]), steps[-1]


def case_copies(xs):
    nested = {"rows": [xs[:2], xs[2:]], "pair": (1, [2]), "n": None}
    deep, shallow = copy.deepcopy(nested), copy.copy(nested)
    nested["rows"][0].append(5)
    nested["pair"][1][0] = 8
    return deep, shallow


def case_queues(xs):
    queue, heap, ordered = deque(xs), [], []
    queue.appendleft(queue.pop())
    queue.rotate(xs[0])
    while queue:
        x = queue.popleft()
        heapq.heappush(heap, (x % 4, x))
        bisect.insort(ordered, x)
    heapq.heapify(xs)
    return heapq.heappop(heap), heap, xs, ordered, bisect.bisect_left(ordered, 2)
