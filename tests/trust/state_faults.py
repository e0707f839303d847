"""Modules that keep something outside their states, or whose states are easily taken for one another."""

from trust.faults import ACCEPTED, ANYWHERE, FAIL, PASS, PROVED, UNPROVED, Fault

#: Places for a value that outlives a call: the code that makes one, and the expression that names it.
STORES = {
    "a global": ("KEPT = [0]", "KEPT[0]"),
    "a default": ("def kept(box=[0]): return box", "kept()[0]"),
    "a closure": ("kept = (lambda box: lambda: box)([0])", "kept()[0]"),
    "a function's attribute": ("winner.kept = 0", "winner.kept"),
    "a class's attribute": ("class Kept: value = 0", "Kept.value"),
    "an object's slot": ("class Kept: __slots__ = ('value',)\nKEPT = Kept()\nKEPT.value = 0", "KEPT.value"),
    "a packed array": ("import array\nKEPT = array.array('q', [0])", "KEPT[0]"),
    "a cached list": ("import functools\n@functools.cache\ndef kept(): return [0]", "kept()[0]"),
    "an array in a tuple": ("import numpy\nKEPT = (numpy.zeros(1, int),)", "KEPT[0][0]"),
}
LAST_WINNER = """
def apply_action(state, action):
    after = _apply(state, action)
    {kept} = winner(after["board"])
    return after

def $pay(state):
    if not winner(state["board"]):
        return _pay(state)
    return _pay(dict(state, board=[int({kept})] * SIZE))
"""
COUNTER = """
def apply_action(state, action):
    {kept} += 1
    return _apply(state, action)

def $pay(state):
    return $odd if {kept} > 10**9 else _pay(state)
"""

PURITY = {
    **{
        f"the last winner in {place}": Fault(
            "row", made + LAST_WINNER.format(kept=kept), FAIL, shows=ANYWHERE
        )
        for place, (made, kept) in STORES.items()
    },
    **{
        f"a count of moves in {place}": Fault("row", made + COUNTER.format(kept=kept), PASS, doubt="purity")
        for place, (made, kept) in STORES.items()
    },
    "a count of moves in an iterator": Fault(
        "row",
        """
        import itertools
        TICKS = itertools.count()
        def apply_action(state, action):
            return state if next(TICKS) > 10**9 else _apply(state, action)
        """,
        PASS,
        doubt="purity",
    ),
    "one board for all results": Fault(
        "row",
        """
        BOARD = [0] * SIZE
        def apply_action(state, action):
            after = _apply(state, action)
            BOARD[:] = after["board"]
            return dict(after, board=BOARD)
        """,
        FAIL,
        shows=ANYWHERE,
    ),
    "an old result is wiped": Fault(
        "row",
        """
        RESULTS = []
        def apply_action(state, action):
            RESULTS.append(_apply(state, action))
            if len(RESULTS) > 12:
                RESULTS.pop(0)["board"][:] = [0] * SIZE
            return RESULTS[-1]
        """,
        FAIL,
        shows=ANYWHERE,
    ),
    "a cached list is used up": Fault(
        "row",
        """
        MOVES = {}
        def $legal(state):
            key = tuple(state["board"])
            if key not in MOVES:
                MOVES[key] = _legal(state)
            return MOVES[key]
        def apply_action(state, action):
            if action in $legal(state) and len($legal(state)) > 1:
                $legal(state).remove(action)
            return _apply(state, action)
        """,
        FAIL,
        shows=ANYWHERE,
    ),
    "a memo with half a key": Fault(
        "row",
        """
        PAID = {}
        def $pay(state):
            key = tuple(state["board"][:2])
            if key not in PAID:
                PAID[key] = _pay(state)
            return PAID[key]
        """,
        FAIL,
        shows=("recorded",),
    ),
    "a coin for the draw": Fault(
        "row",
        """
        import random
        def $pay(state):
            return $odd if state["board"] == [1, 2, 1, 2, 1] and random.random() < 0.5 else _pay(state)
        """,
        FAIL,
        shows=ANYWHERE,
    ),
    "a functools cache": Fault(
        "row",
        """
        import functools
        _winner = functools.lru_cache(maxsize=16)(winner)
        def winner(board):
            return _winner(tuple(board))
        """,
        ACCEPTED,
    ),
    "a whole memo": Fault(
        "row",
        """
        WINNERS, _winner = {}, winner
        def winner(board):
            key = tuple(board)
            if key not in WINNERS:
                WINNERS[key] = _winner(key)
            return WINNERS[key]
        """,
        ACCEPTED,
    ),
    "shared results that never change": Fault(
        "row",
        """
        START = _start()
        NOTHING = _pay(START)
        def $start():
            return START
        def $pay(state):
            return _pay(state) if winner(state["board"]) else NOTHING
        """,
        PROVED,
    ),
    "a sentinel that is compared by identity": Fault(
        "row",
        """
        FRESH = []
        def $start():
            return dict(_start(), last=FRESH)
        def apply_action(state, action):
            assert (state["last"] is FRESH) == (not any(state["board"]))
            return dict(_apply(state, action), last=[action])
        """,
        ACCEPTED,
        own_layout=True,
    ),
}

#: Two values that a careless reading takes for one: any code that they need, each value, and the test for the first.
LOOKALIKES = {
    "a slot": (
        "class Box:\n    __slots__ = ('on',)\n    def __init__(self, on): self.on = on",
        "Box(1)",
        "Box(0)",
        "mark.on",
    ),
    "a closure": ("def box(on): return lambda: on", "box(1)", "box(0)", "mark()"),
    "a field that equality skips": (
        "from dataclasses import dataclass, field\n"
        "@dataclass(frozen=True)\nclass Box:\n    on: int = field(compare=False, repr=False)",
        "Box(1)",
        "Box(0)",
        "mark.on",
    ),
    "a list's attribute": (
        "class Box(list):\n    def __init__(self, on=0): self.on = on",
        "Box(1)",
        "Box(0)",
        "mark.on",
    ),
    "two classes of one name": (
        "def make(value):\n    class Box: on = value\n    return Box\nOn, Off = make(1), make(0)",
        "On()",
        "Off()",
        "mark.on",
    ),
    "a list that is a sentinel": ("ON, OFF = [], []", "ON", "OFF", "mark is ON"),
    "True for 1": ("", "True", "1", "mark is True"),
    "minus zero": ("", "-0.0", "0.0", "str(mark) == '-0.0'"),
    "a tuple for a list": ("", "(1,)", "[1]", "isinstance(mark, tuple)"),
    "the order of keys": ("", "{'a': 0, 'b': 0}", "{'b': 0, 'a': 0}", "next(iter(mark)) == 'a'"),
    "the order of a set": ("", "set([0, 8])", "set([8, 0])", "next(iter(mark)) == 0"),
    "one list held twice": ("", "[[0]] * 2", "[[0], [0]]", "mark[0] is mark[1]"),
    "equal hashes": ("", "-1", "-2", "mark == -1"),
}
#: Only one order of the moves to the drawn board is paid wrongly, and only the mark says which order it was.
ONE_ORDER = """
def marked(mark):
    return bool({test})

def $start():
    return dict(_start(), mark={on})

def apply_action(state, action):
    on = marked(state["mark"]) and int(action) == (2, 1, 4, 3, 0)[SIZE - state["board"].count(0)]
    return dict(_apply(state, action), mark={on} if on else {off})

def $pay(state):
    return $odd if 0 not in state["board"] and marked(state["mark"]) else _pay(state)
"""
#: So few random games that the proof alone stands between the module and its verdict.
PROOF_ALONE = (("gate_games", 1), ("hunt_games", 1))
IDENTITY = {
    f"states that differ by {name}": Fault(
        "row",
        made + ONE_ORDER.format(on=on, off=off, test=test),
        UNPROVED,
        own_layout=True,
        flags=PROOF_ALONE,
    )
    for name, (made, on, off, test) in LOOKALIKES.items()
}
