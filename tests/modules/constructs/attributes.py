import copy
from dataclasses import dataclass, field

from gymnasium import spaces

MOVES = spaces.Discrete(4)
SHARED = frozenset({"moves"})


class Board:
    kind = "board"

    def __init__(self, cells):
        self.moves = MOVES
        self.cells = cells
        if cells and cells[0] > 0:
            self.lead = cells[0]

    def clone(self):
        made = Board.__new__(Board)
        made.__dict__.update(self.__dict__)
        return made


class Copied(Board):
    def __copy__(self):
        return Copied(self.cells[::-1])


@dataclass(frozen=True, slots=True)
class Card:
    rank: int


@dataclass
class Hand:
    cards: list = field(default_factory=list)
    size: int = field(default=0, init=False)


def _copy_of(board):
    made = object.__new__(type(board))
    for name, value in vars(board).items():
        setattr(made, name, value if name in SHARED else copy.deepcopy(value))
    return made


def case_an_attribute_that_may_be_missing(xs):
    board = Board(xs)
    return hasattr(board, "lead"), getattr(board, "lead", None), hasattr(board, "kind"), getattr(board, "other", 3)


def case_copying_by_vars(xs):
    board = Board(xs)
    first, second = _copy_of(board), board.clone()
    xs.append(9)
    return list(vars(first)), first.cells, second.cells, len(second.__dict__), "lead" in vars(second)


def case_copy_hooks(xs):
    hand = Hand([Card(x) for x in xs])
    return copy.copy(Copied(xs)).cells, [card.rank for card in copy.deepcopy(hand).cards], list(vars(hand))


def case_a_space(xs):
    return Board(xs).moves.n, Board(xs).moves.contains(xs[0]), xs[1] in MOVES


def case_a_bool_or_an_int_as_a_count(xs):
    count = xs[0] > 2 or xs[1]
    return [7] * count, xs[count], range(5)[count], 1.5 * count, xs[:count]


def case_a_copy_that_holds_a_list_twice_and_is_only_read(xs):
    return copy.deepcopy([{"seen": xs}, {"seen": xs}])



def case_copies_that_share_a_memo(xs):
    memo = {}
    return copy.deepcopy(xs, memo), copy.deepcopy([xs[:1], xs[1:]], memo)

