"""Random programs give CPython's results, and give up wherever CPython raises.

For a long run, set CWM_PROGRAM_BATCHES.
"""

import os
import re
from random import Random

import pytest

from cwm.compiler.trials import Stepper
from cwm.contract.engine import engine_of
from cwm.loading import load

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

#: A grammar. I is a number, B a condition, L a list, R an iterable, T a tuple, D a dict, S a set, W a word,
#: M a dict of mixed values, K one of its keys and A anything. The first forms of each are leaves.
#: X is a statement, in which @ is a block and # bounds a loop.
GRAMMAR = {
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
PREAMBLE = """
import copy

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
"""
START = "a, b, c, n = *xs[:3], 0\nys, t, v, rows, d, s = xs[1:], (b, 2), a or None, [xs], {a: b}, {c}\n"
START += "w = f'x:{a}'\nm = {'n': b, 'name': w, 'note': None}\n"
#: A game whose state carries the variables from move to move. They are trimmed, so that they stay small.
GAME = """
def get_initial_state():
    m = {{"n": 0, "name": ""}}
    return {{"a": 1, "xs": [2, 0, 3], "t": (0, 1), "v": None, "d": {{1: 2}}, "s": {{8}}, "m": m, "ply": 0}}

def apply_action(state, action):
    new = copy.deepcopy(state)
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
        "m": {{"n": m["n"] % 9, "name": m.get("name", w)[-3:]}}, "ply": ply + 1,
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
SEEDS = range(int(os.environ.get("CWM_PROGRAM_BATCHES", "3")))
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
    ending = f"return a, b, c, xs, ys, t, v, d, list(s), w, m, {expand('A', dice, 3)}\n"
    return f"\ndef {name}(xs):\n" + indent(START + block(dice, 2, 3) + ending)


def test_random_programs_agree_with_cpython_and_most_run_natively(compare):
    native = 0
    for seed in SEEDS:
        dice, names = Random(seed), [f"case_{number}" for number in range(3)]
        endings = compare(PREAMBLE + "".join(program(name, dice) for name in names), names, BOARDS).values()
        native += sum(ends["same"] > 0.8 * (ends.total() - ends["raises"]) for ends in endings)
    assert native > 3 * len(SEEDS) / 2


def test_random_games_carry_their_states_and_most_run_natively(tmp_path):
    native = 0
    for seed in SEEDS:
        body = (
            block(Random(seed), 2, 3)
            .replace("return", "v =")
            .replace("c = late", "pass")
            .replace(" is ys", "")
        )
        (path := tmp_path / f"game_{seed}.py").write_text(PREAMBLE + GAME.format(body=indent(indent(body))))
        engine = engine_of(load(path))
        failures = [engine.reason or ""]
        if engine.kind == "native":
            native += 1
            failures = engine.owner.trial(stepper := Stepper(engine), list(stepper.play(200)))
        assert not any("disagree" in reason or "failed" in reason for reason in failures), body
    assert native > len(SEEDS) / 2
