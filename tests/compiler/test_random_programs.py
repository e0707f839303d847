"""Random programs give CPython's results, and give up wherever CPython raises.

For a long run, set CWM_PROGRAMS to the number of programs for each test.
"""

import os
import re
from collections import Counter
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cwm.compiler.trials import Stepper
from cwm.contract.engine import engine_of
from cwm.loading import load

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::RuntimeWarning")

#: A grammar. I is a number, B a condition, L a list, R an iterable, T a tuple, D a dict, S a set, W a word,
#: M a dict of mixed values, K one of its keys and A anything. The first forms of each are leaves.
#: X is a statement, in which @ is a block and # bounds a loop.
PLAIN = {
    "I": (
        "a;b;c;a;b;0;1;2;-1;-3;7;len(xs)",
        "(<I> + <I>);(<I> - <I>);(<I> * <I>);(<I> // <I>);(<I> % <I>);(<I> % 5);(<I> // -2);(<I> // 3);(-<I>);(~<I>);"
        "(<I> & <I>);(<I> | <I>);(<I> ^ <I>);(<I> << (<I> % 80 - 2));(<I> >> <I>);(<I> ** (<I> % 4));abs(<I>);<B>;"
        "(<I> * 2**61);(2**63 - 1 - <I>);(<I> - 2**63);<L>[<I>];<L>[-1];<T>[<I> % 2];<D>[<I>];<D>.get(<I>, <I>);"
        "len(<L>);len(<S>);len(<W>);sum(<L>);min(<I>, <I>);max(<L>);max(<I>, <I>, <I>);<L>.count(<I>);<L>.index(<I>);"
        "(<I> if <B> else <I>);(<I> or <I>);(<I> and <I>);(v or <I>);xs.pop();helper(<I>, <L>);int(<I> / 4);"
        "sum(<I> for a in <R> if <B>);next((b for b in <R> if <B>), <I>);min(<R>, key=lambda c: <I>);TABLE[<I>][<I>];"
        "int(<W>.split(':')[-1]);<W>.find(<W>);<W>.count(<W>);len(<M>);<M>['n'];RANKS.get(<W>, <I>);ord(<W>[<I> % 2])",
    ),
    "B": (
        "True;a < b;c == 0;v is None;b >= 0",
        "(<I> < <I>);(<I> <= <I> < <I>);(<I> == <I>);(<I> != <I>);(<I> > <I>);(<A> == <A>);(<T> < <T>);"
        "(<L> >= <L>);"
        "(not <A>);(<B> and <B>);(<B> or <B>);(<I> in <L>);(<I> not in <S>);(<I> in <D>);(<I> in (0, 2, 62));"
        "(<I> in range(<I>, <I>, 2));(<S> <= <S>);(<W> in <W>);any(<B> for c in <R>);"
        "all(<L>);(xs is ys);isinstance(v, int);(<W> == <W>);(<W> < <W>);<W>.startswith(<W>);<W>.isdigit();"
        "(<K> in <M>);(<W> in RANKS);(<W> in {'ab', '1', 'x:2'})",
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
    "W": (
        "w;w;'ab';'';'x:2';' 1 '",
        "str(<I>);(<W> + <W>);<W>[<I>:];<W>[:-1];<W>[<I> % 2];f'{a}:{c}';f'{w}-{b:02d}';'{}{}'.format(<W>, <I>);"
        "<W>.upper();<W>.strip();<W>.strip('ax');<W>.replace(':', <W>);<W>.split(':', <I>)[-1];<W>.partition('-')[0];"
        "':'.join(map(str, <L>));''.join({<W>, <W>, 'q'});str(<T>);(<W> * (<I> % 3));(<W> if <B> else <W>);<K>",
    ),
    "K": ("'n';'name';'extra';'note'", "('name' if <B> else 'note');w"),
    "M": (
        "m;m;m;{'n': a, 'name': w}",
        "{**<M>, 'extra': <A>};dict(<M>, n=<I>);copy.deepcopy(<M>);{k: x for k, x in <M>.items() if k != 'name'}",
    ),
    "A": (
        "v;None;a;xs",
        "<I>;<I>;<B>;<L>;<T>;<W>;(<A> or <A>);(<A> and <A>);(<A> if <B> else <A>);[<A>];(<I> / 2);<M>.get(<K>)",
    ),
    "X": (
        "a = <I>;b = <I>;c += <I>;a, b = b, <I>;v = <A>;ys = <L>;ys = xs;xs.append(<I>);ys[<I>] = <I>;xs[<I>] -= <I>;"
        "t = <T>;a, c = <T>;b, *ys = <L>;d[<I>] = <I>;d.pop(<I>, None);s.add(<I>);s.discard(<I>);ys += <L>;late = <I>;"
        "ys[<I>:<I>] = <L>;del xs[<I>];ys.insert(<I>, <I>);ys.sort();rows.append(<L>);rows[<I>].append(<I>);c = late;"
        "w = <W>;w += <W>;w = <W>;m = <M>;m['name'] = <W>;m['extra'] = <A>;m['n'] += <I>;m.pop('note', None);"
        "m.setdefault('note', <T>);a, b = map(int, f'{c},{a}'.split(','))",
        "if <B>:@;if <B>:@else:@;if <A>:@elif <B>:@;if <B>: return <A>;assert <B> or a;while <B> and n < 5:#@;"
        "for a in <R>:#@;for c in <R>:#@else:@;for b in <R>:#@    if <B>: break;for c in <R>:#\n    if <B>: continue@;"
        "try:@except (IndexError, ValueError):@;try:@except (KeyError, ZeroDivisionError):@else:@",
    ),
}
#: Further leaves and forms. N is an array of any shape, G the grid, V a vector, Z a NumPy scalar and E a dtype.
ARRAYS = {
    "N": (
        "g;u;g;WEIGHTS",
        "<G>;<V>;(<N> + <I>);(<N> * <N>);(<N> - <Z>);(<N> // 2);(<N> % <I>);(<N> / 2);(-<N>);abs(<N>);(<N> > <I>);"
        "(<N> == <N>);(~(<N> != 0) | (<N> < 2));<N>.astype(<E>);<N>.copy();np.sign(<N>);np.clip(<N>, -1, <I>);"
        "np.where(<N> > 0, <N>, <I>);np.maximum(<N>, <Z>);<N>[<I>:];<N>[::-1];<N>.T;np.roll(<N>, <I>);"
        "np.zeros_like(<N>);np.argwhere(<N>);np.isin(<N>, <L>)",
    ),
    "G": (
        "g;g;WEIGHTS",
        "<G>.T;np.fliplr(<G>);np.flipud(<G>);np.rot90(<G>, <I>);<G>[:, <I>:];<G>[:<I>, ::-1];(<G> * <I>);(<G> > <I>);"
        "<V>.reshape(-1, 1);np.full((2, 3), <I>, <E>);np.stack([<V>, <V>]);<G>[[1, 0]];np.roll(<G>, 1, axis=1)",
    ),
    "V": (
        "u;u;g[0]",
        "<G>[<I> % 2];<G>[:, <I>];<G>.ravel();<G>.flatten();np.diag(<G>);<G>.sum(axis=0);<G>.max(axis=1);<G>[<G> > 0];"
        "np.array(<L>, <E>);np.array(<L>);np.flatnonzero(<N>);np.append(<V>, <I>);np.concatenate([<V>, <V>]);"
        "<V>[<I>:<I>];<V>[<L>];np.unique(<N>);np.arange(<I> % 5);np.nonzero(<G>)[1];<G>.any(axis=0);np.sort(<V>)",
    ),
    "Z": (
        "z;g[0, 1];u[-1]",
        "<G>[<I>, <I>];<V>[<I>];<N>.sum();<N>.max();np.argmin(<N>);np.trace(<G>);(<Z> * <I>);(<Z> + <Z>);(<Z> > <I>);"
        "np.int8(<I>);np.count_nonzero(<N>);(<Z> << 5);(<Z> / 4)",
    ),
    "E": ("np.int8;int;bool", "np.uint8;np.float32;float;np.int32"),
    "I": ("z", "<Z>;<Z>;<Z>;<Z>;int(<Z>);int(<Z>);len(<N>);<N>.size;<V>.item(0);sum(<V>)"),
    "B": ("z > 0", "<N>.any();np.all(<N>);(<I> in <N>);np.array_equal(<N>, <N>);(<Z> == <I>)"),
    "A": ("u", "<N>;<N>;<V>;<Z>"),
    "L": ("u.tolist()", "<V>.tolist();list(<V>)"),
    "R": ("u", "<V>;<G>.flat"),
    "X": (
        "g[<I> % 2, <I>] = <I>;g[<I> % 2] = <I>;g[:, <I> % 3] += <I>;g[g > <I>] = <Z>;g *= <I>;u[<I>:] = <I>;u = <V>;"
        "u = <V>;u[:] = <V>;g[:] = <G>;z = <Z>;z = <Z>;z += <I>;v = <N>;v = <N>;v = <N>;v = <G>;u.fill(<I>);a, b = <V>",
        "",
    ),
}
#: O is an object, and P a frozen one.
OBJECTS = {
    "O": (
        "o;o;Box(a, [b])",
        "copy.copy(<O>);copy.deepcopy(<O>);<O>.clone();copy_of(<O>);Box(<I>, <L>);(<O> if <B> else <O>)",
    ),
    "P": ("o.pair;Pair(a, 1)", "<O>.pair;replace(<P>, left=<I>);Pair(<I>, <I>);max(<P>, <P>)"),
    "I": (
        "o.n",
        "<O>.n;<O>.total;<O>.bump(<I>);<P>.left;getattr(<O>, 'mark', <I>);len(vars(<O>));<O>.size;(<B> or <I>)",
    ),
    "B": ("o.n > a", "hasattr(<O>, 'mark');(<P> == <P>);(<P> < <P>);(<P> in {<P>, <P>});(<O> == o)"),
    "L": ("o.items", "<O>.items;<O>.items"),
    "X": (
        "o = <O>;o = <O>;o.n = <I>;<O>.n += <I>;o.mark = <I>;o.items = <L>;o.pair = <P>;<O>.bump(<I>);o.size = 3",
        "",
    ),
}
#: Only a game can draw, since only a move has a tape.
DRAWS = {
    "I": (
        "random.randint(0, 2);random.choice(xs)",
        "random.randint(<I> % 3, 3);random.randrange(<I> % 4);random.choice(<L>);random.choice(<T>);"
        "random.choices(<L>, <L>)[0];np.random.randint(<I> % 4);int(RNG.choice(<L>));int(random.uniform(-1, 2))",
    ),
    "B": ("random.random() < 0.3", "(RNG.random() * 4 > <I>);(random.uniform(a, 9) <= <I>)"),
    "L": ("", "random.sample(<L>, <I> % 3);random.choices(<L>, k=<I> % 3);RNG.permutation(<I> % 4).tolist()"),
    "W": ("", "random.choice([<W>, <W>]);random.choice(<W>)"),
    "A": ("", "random.choice([<A>, <A>, <A>])"),
    "X": ("random.shuffle(xs);RNG.shuffle(ys);a = random.randint(0, 3)", ""),
}
PREAMBLE = """
import copy
from dataclasses import dataclass, replace

import numpy as np

WEIGHTS = np.array([[1, -2, 3], [0, 100, 1]], dtype=np.int8)
RANKS = {"a": 1, "ab": 2, "1": 3, "x:2": 4}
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

@dataclass(frozen=True, order=True)
class Pair:
    left: int
    right: int

class Box:
    def __init__(self, n, items):
        self.n, self.items, self.pair, self.size, self.table = n, items, Pair(n, 0), 3, TABLE

    @property
    def total(self):
        return self.n + sum(self.items)

    def bump(self, step):
        self.n += step
        return self.n

    def clone(self):
        return Box(self.n, self.items[:])

def copy_of(box):
    made = object.__new__(type(box))
    for name, value in vars(box).items():
        setattr(made, name, value if name == "table" else copy.deepcopy(value))
    return made
"""
START = "a, b, c, n = *xs[:3], 0\nys, t, v, rows, d, s = xs[1:], (b, 2), a or None, [xs], {a: b}, {c}\n"
START += "w = f'x:{a}'\nm = {'n': b, 'name': w, 'note': None}\n"
#: A game whose state carries the variables from move to move. They are trimmed, so that they stay small.
GAME = """
{top}
def get_initial_state():
    m = {{"n": 0, "name": ""}}
    return {{"a": 1, "xs": [2, 0, 3], "t": (0, 1), "v": None, "d": {{1: 2}}, "s": {{8}}, "m": m, "ply": 0, {first}}}

def apply_action(state, action):
    new = {{key: copy_of(x) if key == "o" else copy.deepcopy(x) for key, x in state.items()}}
    {taken}
    a, xs, t, v, d, s, m, ply = new["a"], new["xs"], new["t"], new["v"], new["d"], new["s"], new["m"], new["ply"]
    b, c, n, w, ys, rows = int(action[2:]), ply, 0, action, xs[1:], [xs]
    try:
{body}
    except (ArithmeticError, AssertionError, LookupError, ValueError):
        pass
    v = v if v is None or type(v) is bool else str(v)[:4] if isinstance(v, (int, str)) else None
    return {{
        "a": a % 7, "xs": [x % 9 for x in xs[:5]] or [b], "t": (len(t), b), "v": v,
        "d": {{key % 5: x % 9 for key, x in d.items()}}, "s": {{x % 24 for x in s}},
        "m": {{"n": m["n"] % 9, "name": m.get("name", w)[-3:]}}, "ply": ply + 1, {kept}
    }}

def get_current_player(state):
    return -4 if state["ply"] == 8 else state["ply"] % 3 - 1

def get_legal_actions(state):
    return [f"x:{{x}}" for x in {{-1, *state["xs"]}}]

def get_rewards(state):
    return [state["a"], len(state["s"]) / 3]

def get_observations(state):
    return [state, state]

def get_player_name(player):
    return str(player)
"""


class Flavour(NamedTuple):
    """What some programs have beyond the plain grammar: how a function starts and ends, and what a game carries."""

    grammar: dict
    start: str = ""
    ending: str = ""
    first: str = ""
    taken: str = "pass"
    kept: str = ""
    top: str = ""


FLAVOURS = {
    "plain": Flavour({}),
    "arrays": Flavour(
        ARRAYS,
        start="g, u, z = np.array([[a % 9, b % 4, 0], [1, c % 3, -1]], np.int8), np.array(xs) % 7, np.int16(a % 5)\n",
        ending="g, u, z,",
        first='"g": WEIGHTS % 3, "u": np.arange(3), "z": np.int16(1)',
        taken='g, u, z = new["g"], new["u"], new["z"]',
        kept='"g": g, "u": u[:4].astype(int) % 9, "z": np.int16(int(z) % 50)',
    ),
    "objects": Flavour(
        OBJECTS,
        start="o = Box(a, xs[:2])\n",
        ending="o.n, o.items, o.pair.left, list(vars(o)),",
        first='"o": Box(0, [1])',
        taken='o = new["o"]',
        kept='"o": trimmed(o)',
    ),
}
GAME_FLAVOURS = FLAVOURS | {"draws": Flavour(DRAWS, top="import random\nRNG = np.random.default_rng()\n")}
PREAMBLE += """
def trimmed(box):
    box = copy.copy(box)
    box.n, box.items, box.pair, box.table = box.n % 9, [x % 9 for x in box.items[:3]], Pair(box.pair.left % 5, 0), TABLE
    return box
"""
QUICKLY = settings(
    max_examples=int(os.environ.get("CWM_PROGRAMS", "12")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
_DICE = Random(0)
BOARDS = [
    [
        _DICE.choice([2**31, -(2**40), 2**62 - 1, 63, 64]) if _DICE.random() < 0.04 else _DICE.randint(-3, 5)
        for _ in range(size)
    ]
    for size in [3, 4, 6, 7] * 10
]


def expand(draw, extra, symbol, depth):
    """Text for a symbol. A failure shrinks towards the first leaves of the plain grammar."""
    is_leaf = draw(st.integers(0, 2)) < 3 - depth
    choices = [forms for grammar in (PLAIN, extra) if (forms := grammar.get(symbol, ("", ""))[not is_leaf])]
    form = draw(st.sampled_from(draw(st.sampled_from(choices)).split(";")))
    inner = 2 if symbol == "X" else depth - 1
    pieces = form.replace("#", "\n    assert (n := n + 1) < 16").split("@")
    pieces = [re.sub(r"<([A-Z])>", lambda match: expand(draw, extra, match[1], inner), one) for one in pieces]
    return (
        "".join(f"{piece}\n{indent(block(draw, extra, depth - 1, 2))}" for piece in pieces[:-1]) + pieces[-1]
    )


def block(draw, extra, depth, count):
    return "".join(expand(draw, extra, "X", depth).rstrip("\n") + "\n" for _ in range(count))


def indent(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


@st.composite
def functions(draw, flavour):
    body = block(draw, flavour.grammar, 1, 3)
    last = expand(draw, flavour.grammar, "A", 3)
    ending = f"return a, b, c, xs, ys, t, v, d, list(s), w, m, {flavour.ending} {last}\n"
    return "\ndef case(xs):\n" + indent(START + flavour.start + body + ending)


@st.composite
def games(draw, flavour):
    body = block(draw, flavour.grammar, 1, 3)
    for unsuited, suited in (("return", "v ="), ("c = late", "pass"), (" is ys", "")):
        body = body.replace(unsuited, suited)
    return GAME.format(body=indent(indent(body)), **flavour._asdict())


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_random_programs_agree_with_cpython_and_most_run_natively(compare, flavour):
    are_native = Counter()

    @QUICKLY
    @given(functions(FLAVOURS[flavour]))
    def check(function):
        ends = compare(PREAMBLE + function, ["case"], BOARDS)["case"]
        are_native[ends["same"] >= 0.8 * (ends.total() - ends["raises"])] += 1

    check()
    assert are_native[True] > are_native[False]


@pytest.mark.parametrize("flavour", GAME_FLAVOURS)
def test_random_games_carry_their_states_and_most_run_natively(tmp_path, flavour):
    are_native = Counter()

    @settings(QUICKLY, max_examples=QUICKLY.max_examples // 2)
    @given(games(GAME_FLAVOURS[flavour]))
    def check(game):
        (path := tmp_path / "game.py").write_text(PREAMBLE + game)
        engine = engine_of(load(path, rewards="total"))
        are_native[engine.kind == "native"] += 1
        failures = [engine.reason or ""]
        if engine.kind == "native":
            failures = engine.owner.trial(stepper := Stepper(engine), list(stepper.play(200)))
        assert not any("disagree" in reason or "failed" in reason for reason in failures)

    check()
    assert are_native[True] > are_native[False]
