import ast
import re
from enum import Enum, IntEnum

MOVE = re.compile(r"(?P<verb>[a-z]+) (-?\d+)(?:,(\d+))?")
WORDS = ["take 1", " 12 ", "a:b:c", "", "Ünï 3,4", "put -2,7", "1_0", "+4", "2.5", "x\ty\n z"]


class Suit(Enum):
    CLUBS, HEARTS = "ch"


class Seat(IntEnum):
    NORTH, SOUTH = 0, 1


class Card:
    def __init__(self, rank):
        self.rank = rank

    def __repr__(self):
        return f"<{self.rank}>"


def _words(xs):
    """Some of these are pooled, and some are made anew."""
    return [WORDS[x] if x % 2 else "".join([WORDS[x], str(x)[:0]]) for x in xs]


def case_splitting(xs):
    return [
        (w.split(":", 1), w.split(), w.rsplit(":", maxsplit=1), w.partition(" "), w.rpartition(":"), w.splitlines())
        for w in _words(xs)
    ]


def case_trimming(xs):
    return [
        (w.strip(), w.lstrip(" t"), w.rstrip(), w.replace(":", "", 1), w.removeprefix("take "), w[1:-1], w[::-2])
        for w in _words(xs)
    ]


def case_letter_case(xs):
    return [(w.upper(), w.lower(), w.title(), w.isupper(), w.isalnum(), w.rfind(":"), list(w)) for w in _words(xs)]


def case_reading_numbers(xs):
    found = []
    for word in _words(xs):
        for read in (int, float):
            try:
                found.append(read(word))
            except ValueError:
                found.append(None)
    return found, round(xs[0] / 7, 2), round(xs[0] * 15, -1), int("ff"[: xs[0] % 2 + 1], 16)


def case_fields(xs):
    a, b = xs[0], xs[1] or None
    named = "{who} has {n:+d} {0!r} {1}".format(WORDS[a], b, who="P1", n=a)
    return named, f"{a / 3:.2f}|{a > 0}|{b}|{WORDS[a]:>8}|{a:{a % 3 + 1}d}|{a * 0.5}", "%s %5.1f %r" % (b, a / 3, WORDS[a])


def case_showing_containers(xs):
    pair = xs[0], WORDS[xs[0]]
    return str(pair), f"{xs}", str(tuple(xs[:2])), repr([pair, None, 0.5]), str({"a": xs, "b": {x: True for x in xs}})


def case_showing_objects(xs):
    suit, seat = list(Suit)[xs[0] % 2], Seat(xs[0] % 2)
    return f"{suit} {seat} {seat!r} {Card(xs[0])}", str([Card(x) for x in xs]), str(suit), Seat[["NORTH", "SOUTH", "x"][xs[0] % 3]]


def case_literals(xs):
    return eval(str(tuple(xs))), ast.literal_eval(f"[({xs[0]}, 1), 2]")


def case_regular_expressions(xs):
    found = []
    for word in _words(xs):
        if move := MOVE.fullmatch(word):
            found += [move.groups(), move.group("verb"), move[2], move.group(1, 3)]
        found += [re.findall(r"\d", word), re.findall(r"(.):(.)", word), re.sub(" +", "_", word)]
        found += [re.split("[ ,]", word), re.search(":", word) is None]
    return found


def _move(a, b=5, c=6):
    return a, b, c


def case_spreading(xs):
    return _move(*xs[:3]), _move(*xs[:2], "last")
