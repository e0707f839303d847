import copy
from collections import namedtuple
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, IntEnum
from functools import cached_property
from typing import NamedTuple

Move = namedtuple("Move", "origin target", defaults=[0])


class Point(NamedTuple):
    row: int
    column: int

    def __add__(self, other):
        return Point(self.row + other.row, self.column + other.column)

    @property
    def cell(self):
        return 3 * self.row + self.column


class Suit(Enum):
    RED = "r"
    BLACK = "b"

    def other(self):
        return Suit.RED if self is Suit.BLACK else Suit.BLACK


class Rank(IntEnum):
    LOW = 0
    HIGH = 1


VALUES = {Suit.RED: 10, Suit.BLACK: 20}


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    copies: int = 1


@dataclass
class Hand:
    owner: int
    cards: list = field(default_factory=list)

    def __post_init__(self):
        self.size = len(self.cards)


class Tally:
    step = 1

    def __init__(self, start):
        self.total = start

    def add(self, amount):
        self.total += amount * self.step
        return self

    @classmethod
    def zero(cls):
        return cls(0)


class Double(Tally):
    step = 2

    def add(self, amount):
        return super().add(amount + 1)

    @cached_property
    def first(self):
        return self.total

    def __len__(self):
        return abs(self.total)


def case_named_tuples(xs):
    move, point = Move(xs[0]), Point(*xs[:2]) + Point(row=1, column=0)
    return move._replace(target=xs[1]), move._asdict(), point.cell, Point._make(xs[:2]) in {point, (1, 1)}


def case_enums(xs):
    suit, rank = Suit("r" if xs[0] > 0 else "b"), Rank(xs[1] % 3)
    return suit.other().name, VALUES[suit], rank + 1, xs[rank], rank == 1, [s.value for s in Suit], Rank["LOW"] is rank


def case_dataclasses(xs):
    cards = sorted(Card(x % 3) for x in xs)
    hand = Hand(1, cards)
    twin = copy.deepcopy(Hand(2, xs))
    twin.cards.append(0)
    setattr(hand, "owner" if xs[0] else "size", 7)
    return hand.size, hand.owner, len(set(cards)), replace(cards[0], copies=2).copies, cards[0] == cards[-1], twin.cards


def case_inheritance(xs):
    tally = (Double if xs[0] > 1 else Tally).zero().add(xs[1])
    double = Double(xs[0])
    return tally.total, isinstance(tally, Double), bool(tally), double.first, double.add(1).first


class Cell:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Cell) and self.number == other.number

    def __hash__(self):
        return hash((self.number, 1))


def case_own_hash(xs):
    return [cell.number for cell in {Cell(x) for x in xs}], [suit.value for suit, _ in zip(Suit, xs)], list(Suit.__members__)


class Side(Flag):
    LEFT = 1
    RIGHT = 2


def case_flags(xs):
    sides = Side(xs[0] % 4) | (Side.LEFT if xs[1] > 3 else Side(0))
    return sides.value, Side.LEFT in sides, bool(~sides), sides == Side.LEFT | Side.RIGHT


def case_methods_of_several_classes(xs):
    owner = {0: {"a": 1}, 1: {2: 2, "a": 3}}.get(xs[0], {})
    method = (xs if xs[1] > 0 else (1, 2)).count
    return owner.get("a"), method(1)


class Sloppy(Cell):
    def __eq__(self, other):
        return True

    def __hash__(self):
        return self.number


def case_equal_keys_with_unequal_hashes(xs):
    return len({Sloppy(x * 8) for x in xs}), len({Sloppy(x): 0 for x in xs}), (tuple(xs) or None) == (1, 2)
