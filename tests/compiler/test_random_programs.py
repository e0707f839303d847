"""Random programs give CPython's results, and give up wherever CPython raises.

For a long run, set CWM_PROGRAM_BATCHES.
"""

import os
import re
from collections import Counter
from random import Random

import pytest

#: A grammar. I is a number, B a condition, L a list, R an iterable, T a tuple, D a dict, S a set, W a word and
#: A anything. The first forms of each are leaves. X is a statement, in which @ is a block and # bounds a loop.
GRAMMAR = {
    "I": (
        "a;b;c;a;b;0;1;2;-1;-3;7;len(xs)",
        "(<I> + <I>);(<I> - <I>);(<I> * <I>);(<I> // <I>);(<I> % <I>);(<I> % 5);(<I> // -2);(<I> // 3);(-<I>);(~<I>);"
        "(<I> & <I>);(<I> | <I>);(<I> ^ <I>);(<I> << (<I> % 80 - 2));(<I> >> <I>);(<I> ** (<I> % 4));abs(<I>);<B>;"
        "(<I> * 2**61);(2**63 - 1 - <I>);(<I> - 2**63);<L>[<I>];<L>[-1];<T>[<I> % 2];<D>[<I>];<D>.get(<I>, <I>);"
        "len(<L>);len(<S>);len(<W>);sum(<L>);min(<I>, <I>);max(<L>);max(<I>, <I>, <I>);<L>.count(<I>);<L>.index(<I>);"
        "(<I> if <B> else <I>);(<I> or <I>);(<I> and <I>);(v or <I>);xs.pop();helper(<I>, <L>);int(<I> / 4);"
        "sum(<I> for a in <R> if <B>);next((b for b in <R> if <B>), <I>);min(<R>, key=lambda c: <I>);TABLE[<I>][<I>]",
    ),
    "B": (
        "True;a < b;c == 0;v is None;b >= 0",
        "(<I> < <I>);(<I> <= <I> < <I>);(<I> == <I>);(<I> != <I>);(<I> > <I>);(<A> == <A>);(<T> < <T>);"
        "(<L> >= <L>);"
        "(not <A>);(<B> and <B>);(<B> or <B>);(<I> in <L>);(<I> not in <S>);(<I> in <D>);(<I> in (0, 2, 62));"
        "(<I> in range(<I>, <I>, 2));(<S> <= <S>);(<W> in <W>);any(<B> for c in <R>);"
        "all(<L>);(xs is ys);isinstance(v, int)",
    ),
    "L": (
        "xs;ys;xs;[a, b];[];TABLE[1]",
        "<L>[<I>:];<L>[:<I>];<L>[<I>:<I>:<I>];<L>[::-1];(<L> + <L>);(<L> * (<I> % 3));"
        "[<I>, <I>, <I>];[*<R>, <I>];list(<R>);"
        "sorted(<R>);sorted(<R>, key=lambda a: <I>, reverse=<B>);[<I> for b in <R>];[<I> for c in <R> if <B>];"
        "[<I> for a, b in zip(<R>, <L>)];[a - c for a, c in enumerate(<R>)];(<L> if <B> else <L>);(<L> or <L>)",
    ),
    "R": (
        "xs;ys;range(3);(1, -1)",
        "<L>;<T>;<D>;<S>;<D>.values();range(<I> % 6);range(<I> % 9, -2, -2);reversed(<L>);walk(<L>)",
    ),
    "T": (
        "t;(a, b);(0, 1)",
        "(<I>, <I>);tuple(<L>);divmod(<I>, <I>);(<T> + <T>);<T>[<I>:];(<T> if <B> else <T>)",
    ),
    "D": (
        "d;d;{1: a, 2: b};LOOKUP",
        "{<I>: <I>, <I>: <I>};{a: <I> for a in <R>};{**<D>, <I>: <I>};dict(<D>)",
    ),
    "S": ("s;s;s;{1, 8, 16}", "set(<R>);(<S> | <S>);(<S> - <S>);(<S> & <S>);{<I>, <I>}"),
    "W": ("'ab';''", "str(<I>);(<W> + <W>);<W>[<I>:];f'{<I>}-'"),
    "A": (
        "v;None;a;xs",
        "<I>;<I>;<B>;<L>;<T>;<W>;(<A> or <A>);(<A> and <A>);(<A> if <B> else <A>);[<A>];(<I> / 2)",
    ),
    "X": (
        "a = <I>;b = <I>;c += <I>;a, b = b, <I>;v = <A>;ys = <L>;ys = xs;xs.append(<I>);ys[<I>] = <I>;xs[<I>] -= <I>;"
        "t = <T>;a, c = <T>;b, *ys = <L>;d[<I>] = <I>;d.pop(<I>, None);s.add(<I>);s.discard(<I>);ys += <L>;late = <I>;"
        "ys[<I>:<I>] = <L>;del xs[<I>];ys.insert(<I>, <I>);ys.sort();rows.append(<L>);rows[<I>].append(<I>);c = late",
        "if <B>:@;if <B>:@else:@;if <A>:@elif <B>:@;if <B>: return <A>;assert <B> or a;while <B> and n < 5:#@;"
        "for a in <R>:#@;for c in <R>:#@else:@;for b in <R>:#@    if <B>: break;for c in <R>:#\n    if <B>: continue@;"
        "try:@except (IndexError, ValueError):@;try:@except (KeyError, ZeroDivisionError):@else:@",
    ),
}
PREAMBLE = """
TABLE = [[1, 2, 3], [4, -5], [0]]
LOOKUP = {0: 3, 1: -1, 5: 2, 2: 2}

def helper(n, items):
    for i, item in enumerate(items):
        if item > n:
            items[i] = n
            return i
    return helper(n - 2, items) + 1 if 0 < n < 9 else n

def walk(items):
    for item in items:
        if item:
            yield item
    yield 0
"""
START = "a, b, c, n = *xs[:3], 0\nys, t, v, rows, d, s = xs[1:], (b, 2), a or None, [xs], {a: b}, {c}\n"
_DICE = Random(0)
BOARDS = [
    [
        _DICE.choice([2**31, -(2**40), 2**62 - 1, 63, 64]) if _DICE.random() < 0.04 else _DICE.randint(-3, 5)
        for _ in range(size)
    ]
    for size in [3, 4, 6, 7] * 10
]


def expand(symbol, dice, depth):
    leaves, forms = GRAMMAR[symbol]
    form = dice.choice((forms if dice.random() < 0.33 * depth else leaves).split(";"))
    inner = 2 if symbol == "X" else depth - 1
    pieces = form.replace("#", "\n    assert (n := n + 1) < 16").split("@")
    pieces = [re.sub(r"<([A-Z])>", lambda match: expand(match[1], dice, inner), piece) for piece in pieces]
    return "".join(piece + "\n" + indent(block(dice, depth - 1, 2)) for piece in pieces[:-1]) + pieces[-1]


def block(dice, depth, count):
    return "".join(expand("X", dice, depth).rstrip("\n") + "\n" for _ in range(count))


def indent(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


def program(name, dice):
    ending = f"return a, b, c, xs, ys, t, v, d, list(s), {expand('A', dice, 3)}\n"
    return f"\ndef {name}(xs):\n" + indent(START + block(dice, 2, 3) + ending)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("CWM_PROGRAM_BATCHES", "3"))))
def test_random_programs_agree_with_cpython(compare, seed):
    dice, names = Random(seed), [f"case_{number}" for number in range(5)]
    endings = compare(PREAMBLE + "".join(program(name, dice) for name in names), names, BOARDS)
    assert sum(endings.values(), Counter())["same"]
