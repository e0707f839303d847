"""Corners of Python's semantics, where native code may give up but must not give another answer."""

import collections.abc
import copy
import functools
import itertools
import logging
from collections import Counter, deque
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

PROXY = MappingProxyType({1: 5, 2: 7})
HUGE, ALSO_HUGE = int("9" * 30), int("9" * 30)


def case_comprehensions_over_set_displays(xs):
    return (
        [x for x in {64, 8, 16, 0, 32, 24, 56}],
        list(x for x in {64, 8, 16, 0, 32, 24, 56, 72}),
        [x for _ in xs for x in {40, 8, 16, 0, 32, 24}],
        [x for x in {8, 0}],
        list({64, 8, 16, 0, 32, 24, 56}),
    )


def case_a_display_that_is_not_folded(xs):
    folded = xs[0] in {0, 8, 16, 24, 32}
    return folded, list({32, 24, 16, 8, 0 if 1 else 0})


def case_a_shallow_copy_of_a_set(xs):
    members = set(range(0, 200, 8))
    members -= set(range(16, 160, 8))
    return list(copy.copy(members)), list(copy.copy({x * 8 for x in xs}))


def case_a_list_is_empty_while_it_is_sorted(xs):
    xs.sort(key=lambda x: (xs.count(x), x))
    return xs


class Hand:
    def __init__(self, n):
        self.n = n

    def __lt__(self, other):
        return (other.n - self.n) % 3 == 1


def case_a_sort_by_an_order_that_goes_round(xs):
    return [hand.n for hand in sorted(map(Hand, xs))]


def case_a_failed_pattern_binds_nothing(xs):
    first = None
    match xs:
        case [first, 99, *_]:
            pass
    return first


def case_patterns_take_any_mapping(xs):
    match PROXY:
        case {1: value}:
            return value


class Row(collections.abc.Sequence):
    def __len__(self):
        return 1

    def __getitem__(self, i):
        return (4,)[i]


def case_patterns_take_any_sequence(xs):
    match Row():
        case [value]:
            return value


def case_hasattr_asks_the_instance(xs):
    return hasattr(xs, "__call__"), hasattr(xs, "mro"), hasattr(xs, "append")


def case_a_dict_grows_before_its_generator_starts(xs):
    table = {x: 0 for x in xs}
    keys = (key for key in table)
    table[99] = 0
    return list(keys)


def case_a_set_grows_before_it_is_enumerated(xs):
    members = set(xs)
    pairs = enumerate(members)
    members.add(99)
    return list(pairs)


def case_a_deque_grows_before_takewhile_starts(xs):
    queue = deque(xs)
    taken = itertools.takewhile(bool, queue)
    queue.append(1)
    return list(taken)


def case_a_dict_grows_while_it_is_zipped(xs):
    table = {x: 0 for x in xs}
    for key, x in zip(table, xs):
        table[key + 50] = x
    return table


class Deck:
    def __init__(self, cards):
        self.cards = cards

    def __iter__(self):
        return self.cards

    def __repr__(self):
        return self.name


def case_iter_must_give_an_iterator(xs):
    return [card for card in Deck(xs)]


def case_printing_calls_repr(xs):
    print([Deck(xs)])


def case_a_message_calls_repr(xs):
    try:
        raise ValueError(f"{Deck(xs)}")
    except ValueError:
        return 1


def case_print_checks_its_keywords(xs):
    print(xs, colour="red")


def case_logging_checks_its_arguments(xs):
    logging.error()


def case_annotations_of_inner_functions_are_evaluated(xs):
    def inner(items: Undefined[int]):
        return 1

    return inner(xs)


@dataclass
class Clamped:
    n: int

    def __setattr__(self, name, value):
        object.__setattr__(self, name, max(value, 0))


def case_a_dataclass_with_its_own_setattr(xs):
    return Clamped(xs[0]).n


class Doubled:
    def __set__(self, owner, value):
        owner.kept = 2 * value

    def __get__(self, owner, cls):
        return owner.kept


class Scaled:
    n = Doubled()


def case_a_descriptor(xs):
    (scaled := Scaled()).n = xs[0]
    return scaled.n


@dataclass(order=True)
class Ranked:
    rank: int


@dataclass
class Suited(Ranked):
    suit: int


def case_an_inherited_order_has_the_parents_fields(xs):
    return Suited(1, xs[0]) < Suited(1, xs[1])


@dataclass(frozen=True)
class Tagged:
    n: int
    tag: int = field(hash=False)


def case_a_field_that_is_left_out_of_the_hash(xs):
    return [one.n for one in {Tagged(x, 7) for x in xs}]


@dataclass(unsafe_hash=True)
class Pawn:
    place: int


def case_a_key_that_is_changed(xs):
    owners = {(pawn := Pawn(xs[0])): 1}
    pawn.place += 1
    return Pawn(xs[0] + 1) in owners


class Pile:
    def __init__(self, cards):
        self.cards = cards

    def __eq__(self, other):
        return self.cards == other.cards

    def __hash__(self):
        return len(self.cards)

    def __radd__(self, other):
        return 1

    def __getstate__(self):
        return {"cards": []}


def case_a_key_whose_list_is_changed(xs):
    owners = {Pile(xs): 1}
    xs.append(0)
    return Pile(xs) in owners


def case_no_reflection_within_a_class(xs):
    return Pile(xs) + Pile(xs)


def case_a_copy_goes_through_getstate(xs):
    return copy.copy(Pile(xs)).cards


class Base:
    def __add__(self, other):
        return 1


class Derived(Base):
    def __radd__(self, other):
        return 2


def case_a_subclass_reflects_first(xs):
    return Base() + Derived()


class Card(NamedTuple):
    rank: int
    suit: int

    def __eq__(self, other):
        return self.rank == other.rank


class Backwards(NamedTuple):
    a: int
    b: int

    def __iter__(self):
        yield self.b
        yield self.a


def case_a_named_tuple_with_its_own_equality(xs):
    return Card(1, xs[0]) != Card(1, xs[1]), Card(1, xs[0]) in {Card(1, xs[1]): 0}


def case_a_named_tuple_with_its_own_iteration(xs):
    a, b = Backwards(xs[0], xs[1])
    return a, b


def case_a_method_taken_from_the_base_class(xs):
    dict.update(counts := Counter(xs), {1: 1})
    return counts


def case_counting_a_proxy(xs):
    return Counter(PROXY)


def case_an_unhashable_item(xs):
    return (xs, 1) in {x: 1 for x in xs}.items()


def case_the_stop_of_a_sliced_range(xs):
    return range(10)[xs[0] :: 3].stop, range(10)[5 : xs[0]].stop, range(10)[xs[0] :: -3].stop


def case_a_view_is_itself(xs):
    values = {x: 0 for x in xs}.values()
    return values is values, values == values


def _maker(xs):
    for _ in xs:
        pass
    return lambda: 0


def case_two_lambdas_from_one_line(xs):
    return _maker(xs) is _maker(xs)


def case_equal_huge_numbers_are_two(xs):
    return (HUGE if xs else None) is ALSO_HUGE


def _count(*items, last):
    return len(items)


def case_a_lone_star_is_unpacked_last(xs):
    pair = [xs[0], xs[1]]
    return _count(*xs, last=xs.pop()), _count(*pair, last=pair.pop())


def case_unpacking_stops_at_one_too_many(xs):
    try:
        a, b = (10 // x for x in (1, 1, 1, xs[0]))
    except ValueError:
        return 1
    except ZeroDivisionError:
        return 2


def case_int_takes_no_keyword(xs):
    return int(value=xs[0])


@functools.cache
def _first(a, b):
    return a


def case_a_cache_takes_true_for_one(xs):
    return _first(1, (xs[0],)), _first(True, (xs[0],))


KEPT = {}


def _keep(cells):
    key = tuple(cells)
    if key not in KEPT:
        KEPT[key] = cells
    return KEPT[key]


def case_a_memo_keeps_its_argument(xs):
    before = list(xs)
    _keep(xs)
    xs.append(1)
    return _keep(before)


LENGTHS = {}


def _length(text):
    key = tuple(text)
    if key not in LENGTHS:
        LENGTHS[key] = len(text)
    return LENGTHS[key]


def case_a_memo_of_text_raises_nothing(xs):
    try:
        return _length(str(xs[0]))
    except Exception:
        return None


def case_groupby_reads_keys_as_it_goes(xs):
    size, keys = 1, []
    for key, _ in itertools.groupby(xs, lambda x: x // size):
        keys.append(key)
        size += 1
    return keys


def case_a_key_is_put_back_while_its_dict_is_iterated(xs):
    table, turns = {"a": 1, "b": 2}, 0
    for key in table:
        if key == "b" and turns < 3:
            table["b"] = table.pop("b")
        turns += 1
    return turns


class Grid:
    def keys(self):
        return [(0, 1)]

    def __iter__(self):
        yield 0, 1

    def __getitem__(self, cell):
        return 7

    def __len__(self):
        return True

    def __radd__(self, other):
        return [5]


def case_dict_takes_whatever_has_keys_for_a_mapping(xs):
    return dict(Grid())


def case_a_reflected_add_comes_before_a_list_is_extended(xs):
    xs += Grid()
    return xs


def case_len_gives_an_int(xs):
    return len(Grid())


def case_none_is_no_base(xs):
    return int(str(xs[0]), None)


def case_islice_takes_no_float(xs):
    return list(itertools.islice(xs, 0.0, 2))


def case_a_slice_is_assigned_from_a_generator_that_shortens_the_list(xs):
    xs += [1, 2, 3]
    xs[-1:] = (xs.pop() for _ in range(2))
    return xs


@dataclass
class Purse:
    coins: int
    _coins = 0

    @property
    def coins(self):
        return self._coins

    @coins.setter
    def coins(self, coins):
        self._coins = coins


def case_a_field_that_is_a_property(xs):
    return Purse(xs[0]).coins


import numpy as np


class _Late:
    def __init__(self, xs):
        if xs[0] > 0:
            self.a, self.b = 1, 2
        else:
            self.b, self.a = 1, 2


def case_attributes_in_either_order(xs):
    return list(vars(_Late(xs)))


def case_a_ravel_that_may_be_a_view(xs):
    grid = np.array([xs[:2], xs[1:3]]).T + 1
    flat = grid.ravel()
    grid[0, 0] = 50
    return flat


def case_a_reshape_of_columns(xs):
    grid = np.array([xs[:2], xs[1:3]])
    grid[:, 0].reshape(1, 2)[0, 1] = 50
    return grid


def case_a_diagonal_is_read_only(xs):
    grid = np.array([xs[:2], xs[1:3]])
    np.diag(grid)[0] = 50
    return grid


def case_a_number_too_large_for_its_dtype(xs):
    cells = np.zeros(2, np.int8)
    cells[0] = xs[0] * 30
    return cells + xs[1] * 30, np.where(cells > 0, cells, xs[2] * 30)


def case_numpy_divides_by_zero(xs):
    try:
        return np.int64(xs[0]) // xs[1], np.array(xs) % xs[1]
    except ZeroDivisionError:
        return None


def case_crossing_strides(xs):
    cells = np.arange(8)
    cells[::2] = cells[xs[0] % 4 :][:4]
    return cells


def case_a_scalar_against_a_tuple(xs):
    return np.int64(xs[0]) in [(1,), 2], {(1,): 0, 2: 1}.get(np.int64(xs[0]))


def case_a_numpy_bool_as_an_index(xs):
    return xs[np.int64(xs[0]) > 0]


def case_flat_is_an_iterator(xs):
    cells = np.array(xs).flat
    return list(cells), list(cells)


def case_a_sum_of_thirds(xs):
    return (np.array(xs * 3) / 3).sum() * 2**50


def case_mixed_numbers(xs):
    return np.array([x if x > 0 else x > -2 if x else 0.5 for x in xs])


def case_a_list_plus_an_array(xs):
    same = xs
    xs += np.array(xs)
    return xs, same


def case_arrays_in_a_list(xs):
    cells = np.array(xs[:2])
    return cells in [cells], [cells] == [cells]


def case_an_in_place_cast(xs):
    cells = np.array(xs, np.int8)
    cells += np.int64(100)
    cells /= 2 if xs[0] > 0 else 1
    return cells



class _LikeThree:
    def __eq__(self, other):
        return other == 3

    def __hash__(self):
        return 3


def case_an_object_that_is_equal_to_a_small_member(xs):
    return xs[0] in {_LikeThree()}, {3} <= {_LikeThree(), 1}


def case_a_copy_of_a_copy_that_holds_a_list_twice(xs):
    import copy

    first, second = copy.deepcopy(copy.deepcopy((xs, xs)))
    first.append(1)
    return second



def case_a_memo_gives_the_same_copy_again(xs):
    import copy

    memo = {}
    first, second = copy.deepcopy(xs, memo), copy.deepcopy([xs], memo)
    first.append(1)
    return second



_WITH_NAN, _HUGE = np.array([1.0, np.nan]), np.array([1, 2**64 - 1], np.uint64)


def case_constant_arrays_that_no_word_holds(xs):
    return _WITH_NAN[xs[0] % 2] > 0 if xs[1] > 0 else _HUGE[xs[0] % 2] % 7


def case_unsigned_words_wrap(xs):
    return (np.uint64(xs[0] % 3) - np.uint64(1)) % 1000

