import copy
import json
import pickle
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import asdict, dataclass
from enum import Enum

NAMES = {"up": (-1, 0), "down": (1, 0)}
CELLS = {(r, c): 3 * r + c for r in range(3) for c in range(3)}
OWNERS = {0: {1, 9, 17}, 1: {(1, 2), (2, 1), (0, 0)}}
WORDS = {"a", "bb", "ccc", "1", "12"}


def case_dict_order(xs):
    seen = {}
    for i, x in enumerate(xs * 3):
        seen[x + i // 2] = seen.get(x, 0) + i
    seen.pop(xs[0], None)
    seen.setdefault(True, "one")
    del seen[xs[1]]
    return seen, list(seen.values()), {**seen, 3: None}, seen.popitem(), seen == dict(seen.items())


def case_records(xs):
    state = dict(board=xs, turn=1)
    state["turn"] += 1
    scores = {1: 0, 2: 0}
    scores[xs[0]] = 5
    later = {"a": 1}
    later["b"] = xs[1]
    return state, scores, later, "turn" in state, state.get("none", 4), dict(zip("xyz", xs))


def case_counting(xs):
    counts, groups = Counter(x % 3 for x in xs), defaultdict(list)
    for x in xs:
        groups[x % 2, x > 0].append(x)
    return counts.most_common(2), counts[9], counts - Counter(xs), groups, OrderedDict(a=1), sorted(counts.elements())


def case_constants(xs):
    name = "up" if xs[0] > 0 else "down"
    members = OWNERS[xs[0] % 2]
    return NAMES[name], CELLS.get((xs[0], xs[1])), list(members), list(members | {3}), str(xs[1]) in WORDS


def case_set_order(xs):
    wide, cells = {x * 8 for x in xs}, {(x, x % 3) for x in xs}
    wide.discard(xs[0] * 8)
    wide.update(range(xs[1] % 30), {64, 8, 128})
    wide.add(-1)
    return list(wide), wide.pop(), list(cells), list(frozenset(cells)), [x for x in {17, 9, 1}]


def case_set_algebra(xs):
    a, b = set(xs), {x * 9 for x in xs[1:]} | {0, 1}
    results = [a & b, a - b, b - a, a ^ b, a.intersection(xs[2:]), b.difference(xs)]
    a -= {1}
    b &= a
    return results, a, b, a <= b, b < a, a == b, a.isdisjoint(b), {frozenset(xs): 1}[frozenset(a | set(xs))]


def case_keys(xs):
    state = {"a": xs, "b": 1}
    return {"a"} <= state.keys(), sorted({"a", "c"} - state.keys()), sorted(CELLS.keys() - {(0, xs[0])})[:2]


class Suit(Enum):
    CLUBS, HEARTS, SPADES = "chs"


@dataclass
class Seat:
    hand: list
    last: tuple
    inner: object = None


def case_the_order_of_sets_of_text(xs):
    words = {"ab" * x + "é→😀"[x % 3 :: 3] * (x > 4) for x in xs}
    suits = {list(Suit)[x % 3] for x in xs}
    return list(words), list(words | {"ab", "c", "d"}), list({(str(x), x) for x in xs}), [s.value for s in suits]


def case_deep_copies(xs):
    rows = copy.deepcopy([xs] * 3)
    rows[0].append(1)
    counts, groups = Counter(xs), defaultdict(list, {x: [x] for x in range(len(xs) + 5)})
    new = copy.deepcopy({"counts": counts, "groups": groups, "seen": frozenset(xs), "queue": deque(xs)})
    new["counts"][9] += 1
    new["groups"][0].append(1)
    new["groups"][77].append(1)
    return rows, counts, groups, 77 in groups, new


def case_asdict_and_json(xs):
    seat = Seat(xs, (1, [2]), Seat([{x: [x] for x in xs}], ()))
    data = asdict(seat)
    data["hand"].append(1)
    return xs, data, json.loads(json.dumps({"a": [xs, xs], "b": (1.5, None), "c": {x: True for x in xs}}))


def case_records_that_gain_and_lose_keys(xs):
    new = {}
    for key, value in {"cards": xs, "turn": 0, "name": "a"}.items():
        new[key] = value
    if xs[0] > 0:
        new["last"] = (xs[0], 1)
    if xs[1] > 0:
        del new["turn"]
    new.setdefault("log", []).append(new.pop("name") if xs[2] > 0 else new.pop("none", None))
    view = {key: value for key, value in new.items() if value != xs[:3]}
    return new, view, len(new), "turn" in new, new.get("last"), copy.deepcopy(new) == view, new["turn"]


def case_keys_that_come_in_any_order(xs):
    first, second, third = {}, {"a": 0, "b": 1}, {key: 1 for key, x in zip("abab", xs) if x > 0}
    for x in xs:
        first["odd" if x % 2 else "even"] = x
        if x > 3:
            second["a"] = second.pop("a")
    for key in second:
        if xs[0] == 7:
            second["c"] = key
    return first, second, third


def case_more_of_counters_and_views(xs):
    counts, table = Counter(xs), {x: -x for x in xs}
    counts += Counter(xs[:2])
    counts -= Counter([1, 1, 2])
    shared = set.intersection(*[{x, 1} for x in xs]), set.union(*[{x, 8 * x} for x in xs])
    return counts, counts != Counter(xs), shared, list(reversed(table)), pickle.loads(pickle.dumps([table]))


def case_a_set_of_cells(xs):
    cells = {(x, y) for x, y in zip(xs, xs[1:])} | {(True, 2.0)}
    cells.discard((1.0, xs[0]))
    cells.add((7, xs[0]))
    return list(cells), [(x, 2) in cells for x in range(-1, 9)], (7, 7) in cells, {(7, 1)} <= cells, (1, xs[0]) in cells


def case_a_dict_of_cells(xs):
    owners = {(r, c): r + c for r in range(4) for c in xs}
    return [owners.get((x, 1.0)) for x in xs], (True, xs[0]) in owners, owners.get((0, 19))

