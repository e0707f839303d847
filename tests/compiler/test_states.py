"""States of any shape cross between steps, and between the engines, just as they are."""

from random import Random

import numpy as np
import pytest

from cwm.compiler.inference.set_tables import set_with_slots, table_of
from cwm.compiler.trials import Stepper
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.facts import facts_of
from cwm.contract.rules import code
from cwm.loader.identity import read_in_full
from cwm.loading import load
from cwm.planners import MCTS
from support import MODULES

#: Three players count to 9, and chance interrupts. No game comes near 99, so what happens there is not sampled.
GAME = """\
def apply_action(state, action):
    new = copy.deepcopy(state)
    n = new["n"] = state["n"] + len(action)
    if state["n"] >= 99:
        {rare}
    {always}
    return new

def get_initial_state():
    return {{"n": 0, {fields}}}

def get_current_player(state):
    return Seat.END if 9 <= state["n"] < 99 else state["n"] % 4 - 1

def get_legal_actions(state):
    return ["a", "bb", "a"] if get_current_player(state) == -1 else ["a", "b" * (state["n"] % 2 + 1)]

def get_rewards(state):
    return [state["n"] / 3, -0.0, -1]

def get_observations(state):
    return {{seat: state for seat in range(3)}}

def get_player_name(player):
    return str(player)

Seat = IntEnum("Seat", {{"END": -4}})
{top}
"""


@pytest.fixture
def game(tmp_path):
    def build(fields="", always="pass", rare="pass", top=""):
        (path := tmp_path / "count.py").write_text(
            GAME.format(fields=fields, always=always, rare=rare, top=top)
        )
        return load(path, rewards="total")

    return build


def in_full(state):
    return read_in_full(getattr(state, "given", state), {}), getattr(state, "paid", ())


def play_both_ways(rules, steps=150, starts=None):
    """Two games take turns at random, natively and by the rules' own methods. Gives the steps left to CPython."""
    engine, dice = engine_of(rules), Random(3)
    assert engine.reason is None
    before, tables, states = engine.interpreted, [Stepper(engine), Stepper(engine)], [None, None]
    written = np.zeros(engine.width, np.int64)
    for _ in range(steps):
        table, state = tables[which := dice.random() < 0.3], states[which]
        if state is None:
            engine.put(state := dice.choice(starts or rules.initial_states()), table.row)
            action = abi.STAY
        else:
            state, action = rules.apply_action(state, move := rules.random_action(state, dice)), code(move)
        assert table.take(engine.step, action, abi.AUDIT) == abi.OK
        outcome, over = table.result(abi.AUDIT), rules.is_terminal(state)
        assert in_full(engine.get(table.row.ctypes.data)) == in_full(state)
        engine.put(state, written)
        assert table.row[abi.HELD] or tuple(written[: len(outcome.state)]) == outcome.state
        if over:
            assert outcome.mover == abi.OVER
            assert outcome.payoffs == tuple(np.array([*rules.returns(state).values()]).view(np.int64))
        else:
            assert [*outcome.actions] == [*map(code, rules.legal_actions(state))]
        if outcome.mover == abi.CHANCE:
            assert np.array(outcome.extras).view(np.float64).tolist() == rules.chance_weights(state)
        states[which] = None if over else state
    return engine.interpreted - before


CLASSES = """
import numpy as np
from types import SimpleNamespace

Kind, Named = Enum("Kind", "A B"), namedtuple("Named", "n log")
TABLE = [1, 2]

@dataclass(frozen=True)
class Pair:
    n: int
    text: str

class Box:
    def __init__(self):
        self.n, self.size, self.inner = 0, 5, []
"""
SHAPES = {
    "scalars": (
        '"x": None, "flag": 0, "real": -0.0, "big": 1, "word": "", "kind": Kind.A',
        'new.update(x=[None, 1, True, "é♠", 2.5][n % 5], flag=n > 3 or 1, real=state["real"] * -1.5 + (n > 6),'
        ' big=state["big"] * 31, word=state["word"][-2:] + action[0], kind=Kind.B if n % 3 else Kind.A)',
    ),
    "sequences": (
        '"rows": [[], [0, "x"]], "pair": (0, 0), "log": (), "text": "start"',
        'new["rows"][n % 2].append((n, action) if n % 3 else [n]); new["pair"] = [n, 1] if n % 2 else (n, n > 2);'
        ' new["log"] += ((action, [n]),); new["text"] += f"{action}{len(state[\'text\']) * n % 7}"',
    ),
    "dicts": (
        '"order": {"a": 0, "b": 0}, "grown": {}, "fixed": {(r, "k"): None for r in range(20)},'
        ' "tally": Counter(), "lists": defaultdict(list)',
        'new["order"] = {"a": n, "b": 1} if n % 2 else {"b": 1, "a": n}; new["grown"][n * 5 % 7, action] = {"n": n};'
        ' new["fixed"][n, "k"] = action; new["tally"][action] += 1; new["lists"][n % 3].append(n)',
    ),
    "objects": (
        '"box": Box(), "pairs": [], "space": SimpleNamespace(n=0), "queue": deque()',
        'new["box"].n += 1; new["box"].inner.append(Pair(n, action)); new["pairs"].append(Named(n, [n]));'
        ' new["space"].n = n > 3 or n; new["queue"].appendleft(n); n % 2 and setattr(new["box"], "late", None)',
    ),
    "arrays": (
        '"grid": np.zeros((2, 3), np.int8), "mask": np.ones(2, bool), "log": np.zeros(0, np.float32), "x": 0',
        'new["grid"][n % 2] += 100; new["grid"] = np.rot90(new["grid"], n); new["mask"][n % 2] ^= True;'
        ' new["log"] = np.append(state["log"], np.float32(n / 3));'
        ' new["x"] = new["grid"][0, 0] if n % 3 else np.int64(n) > 4',
    ),
    "keys that come and go": ("", 'new.pop("odd", None); new.update({"odd": [n]} if n % 2 else {})'),
    "sets": (
        '"ints": set(), "frozen": frozenset("ab"), "first": None',
        'new["ints"] = (state["ints"] | {8 * n, 16 * n}) - {8 * n - 8}; new["ints"].discard(16);'
        ' new["frozen"] = state["frozen"] | {(action, n)}; new["first"] = list(state["ints"])',
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_state_comes_back_as_it_was_and_has_one_spelling(game, name):
    assert play_both_ways(game(*SHAPES[name], top=CLASSES)) == 0


@pytest.mark.parametrize(
    "name",
    [
        "strings/cliff_walking.py",
        *(f"objects/{path.name}" for path in sorted((MODULES / "objects").glob("*.py"))),
        "fresh_strings/hearts__four_players.py",
        "fresh_strings/royal_game_of_ur__weighted_dice.py",
    ],
)
def test_both_engines_play_a_module_alike(name):
    native, python = (load(MODULES / name, engine, rewards="total") for engine in ("auto", "python"))
    assert play_both_ways(native) == 0
    state = next(s for s in facts_of(python).samples[0].turns if python.current_player(s) >= 0).given
    for rules in (native, python):
        rules.hidden = False
    assert [MCTS(8).choose(native, state, seed) for seed in range(3)] == [
        MCTS(8).choose(python, state, seed) for seed in range(3)
    ]


def test_the_code_shows_what_the_samples_miss(game):
    rules = game(
        '"winner": None, "score": 0, "log": []', rare='new.update(winner="me", score=0.5, log=[(n, [])])'
    )
    assert play_both_ways(rules, 20, [{**rules.initial_state(), "n": 99}]) == 0


@pytest.mark.parametrize(
    ("rare", "interpreted"),
    [
        ('new["box"].size = 6', 0),
        ('new["box"].other = 1', 1),
        ('del new["box"].n; new["box"].n = 1', 1),
        ('box = new["box"] = Box.__new__(Box); box.inner, box.size, box.n = [], 5, 0', 1),
        ('new["row"] = new["grid"][0]', 1),
        ('new["row"] = np.diag(new["grid"].copy())', 1),
        ('new["grid"] = np.eye(3)', 1),
    ],
)
def test_what_no_sample_showed_of_an_object_or_an_array_is_kept(game, rare, interpreted):
    rules = game(
        '"box": Box(), "grid": np.eye(2), "row": np.ones(2)', rare=f'{rare}; new["n"] = 0', top=CLASSES
    )
    engine, table = engine_of(rules), Stepper(engine_of(rules))
    engine.put(start := {**rules.initial_state(), "n": 99}, table.row)
    assert table.take(engine.step, code("a"), 0) == abi.OK
    assert in_full(engine.get(table.row.ctypes.data)) == in_full(rules.apply_action(start, "a"))
    assert (engine.kind, engine.interpreted, table.row[abi.HELD]) == ("native", interpreted, interpreted)


def test_an_object_of_the_modules_own_is_still_equal_to_itself_after_a_move(game):
    top = f"{CLASSES}KING, PAWN, QUEEN = Box(), Box(), Box()\ncopy = SimpleNamespace(deepcopy=dict)"
    always = (
        'new["kings"] += state["piece"] == KING; new["piece"] = KING if n % 2 else QUEEN if n > 99 else PAWN'
    )
    rules = game('"piece": PAWN, "kings": 0', always, top=top)
    assert play_both_ways(rules) == 0
    engine, table = engine_of(rules), Stepper(engine_of(rules))
    engine.put({**rules.initial_state(), "n": 99}, table.row)
    assert table.take(engine.step, code("a"), 0) == abi.OK
    assert engine.get(table.row.ctypes.data)["piece"] is rules.script.module.QUEEN


def test_what_every_state_shares_comes_back_as_that_very_object():
    rules = load(MODULES / "objects/squares__env.py")
    engine, table = engine_of(rules), Stepper(engine_of(rules))
    engine.put(start := rules.initial_state(), table.row)
    assert table.take(engine.step, code("7"), 0) == abi.OK
    env = engine.get(table.row.ctypes.data)["env"]
    assert (engine.interpreted, env.board[1, 2]) == (0, 1)
    assert env.action_space is start["env"].action_space


def test_cpython_takes_a_state_that_does_not_fit_and_hands_it_back(game):
    odd = "[[row, row], [[2**40], row], [[True], row], [row] * 500, [row, (0,)], [{0}, row], [[0], [1]]]"
    rules = game('"rows": [[0], [0]]', rare=f'row = [0]; new["rows"] = {odd}[state["n"] - 99]; new["n"] = 0')
    engine, table = engine_of(rules), Stepper(engine_of(rules))
    for n in range(99, 106):
        engine.put(start := {**rules.initial_state(), "n": n}, table.row)
        assert table.take(engine.step, code("a"), 0) == abi.OK
        assert bool(table.row[abi.HELD]) == (n < 105)
        assert in_full(engine.get(table.row.ctypes.data)) == in_full(rules.apply_action(start, "a"))
    assert engine.interpreted == 6


def test_a_change_to_the_state_that_was_given_is_still_a_fault(game):
    changes = [
        'state["n"] = 0',
        'dict(state, rows=[[1]] if n < 0 else state["rows"])["rows"][0].append(1)',
        'state["table"][n] = 0',
        'state["seen"].add(n)',
    ]
    rare = "\n        ".join(f"if n == {100 + index}: {change}" for index, change in enumerate(changes))
    rules = game('"rows": [[0]], "table": {}, "seen": {1}', 'new["table"][n] = 1', rare)
    engine, table = engine_of(rules), Stepper(engine_of(rules))
    assert engine.kind == "native"
    for index in range(len(changes)):
        engine.put({**rules.initial_state(), "n": 99 + index}, table.row)
        assert table.take(engine.step, code("a"), 0) == abi.FAULT
        assert engine.error().kind == "mutates"


@pytest.mark.parametrize(
    ("fields", "rare", "reason"),
    [
        ('"x": START', 'n += state["x"] is START', "line 5: `is` on what may be part of a state"),
        ('"x": [[0]] * 2', "pass", "a state that holds one list twice"),
        ('"x": range(3)', "pass", "a state that holds an unexpected range"),
        ('"x": [Box()] * 2', "pass", "a state that holds one Box twice"),
        ('"x": np.array(["a"])', "pass", "a state that holds an unexpected ndarray"),
        (
            '"x": np.eye(2).T',
            "new['x'].ravel()",
            "a state that holds an array that is not laid out row by row",
        ),
    ],
)
def test_a_module_whose_states_cannot_be_carried_is_told_why(game, fields, rare, reason):
    assert engine_of(game(fields, rare=rare, top=f"{CLASSES}START = []")).reason == reason


def test_a_set_is_rebuilt_with_its_own_table():
    dice, members = Random(0), set()
    for _ in range(300):
        (members.add if dice.random() < 0.6 else members.discard)(
            dice.choice([str, int])(8 * dice.randrange(30))
        )
        for cls in (set, frozenset):
            twin = set_with_slots(cls, table_of(members))
            assert (type(twin), twin, table_of(twin)) == (cls, members, table_of(members))
            assert list(twin | {7}) == list(members | {7})
