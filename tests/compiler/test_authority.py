"""Whatever native code cannot do exactly goes to CPython, and hidden state never stays hidden."""

import ast
import sys
from types import ModuleType

import numpy as np
import pytest
from llvmlite import binding as llvm

from cwm.compiler import accelerate, harmless_memos
from cwm.compiler.linking import assembler, link
from cwm.compiler.syntax import conditions
from cwm.compiler.trials import Stepper
from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.contract.rules import Compilable
from cwm.loading import load

#: A count to 6. No random game comes near RARE, so the compiler never samples the branch for it.
RARE = 99
GAME = """\
def apply_action(state, action):
    count = state["board"][0]
    if count == 99:
        {rare}
    {always}
    return {{"board": [count + action], "current_player": 3 - state["current_player"]}}

def initial_state():
    return {{"board": [0], "current_player": 1}}

def legal_actions(state):
    return [2, 1]

def is_terminal(state):
    return state["board"][0] in (6, 7)

def returns(state):
    return {{1: 0, 2: 0}}

{top}
"""


@pytest.fixture
def compiled(tmp_path):
    def build(rare="pass", always="pass", top=""):
        (path := tmp_path / "count.py").write_text(GAME.format(rare=rare, always=always, top=top))
        rules = load(path, engine="python")
        accelerate(engine_of(rules), Compilable(rules.functions, filename=rules.guard.filename), probes=True)
        return engine_of(rules)

    return build


def take(engine, count, step=None):
    """Add 1 in place. Gives the status, and the state after it."""
    stepper = Stepper(engine)
    engine.put({"board": [count], "current_player": 1}, stepper.row)
    status = stepper.take(step or engine.step, 1, 0)
    return status, engine.get(stepper.row.ctypes.data)


@pytest.mark.parametrize(
    "rare",
    [
        "count = count**20 // 99**19",
        "count = len(ascii(count))",
        "count = sum(1 for _ in range(count * 20_000))",
        "count = len([0] * (count * 20_000))",
        "count = deep(count * 7)",
        "return {'board': [True], 'current_player': 2}",
        "return {'board': [1], 'current_player': 2, 'note': 0}",
        "return {'board': [1] * 500, 'current_player': 2}",
        "return {'board': (1,), 'current_player': 2}",
        "state['board'][0] += 0",
    ],
)
def test_cpython_answers_what_native_code_cannot(compiled, rare):
    engine = compiled(rare, top="def deep(n):\n    return n and 1 + deep(n - 1)")
    assert (engine.kind, take(engine, 0), engine.interpreted) == (
        "native",
        (abi.OK, {"board": [1], "current_player": 2}),
        0,
    )
    answer = take(engine, RARE)
    assert engine.interpreted == 1
    assert answer == take(engine, RARE, engine.fallback)
    assert answer[0] == abi.OK


@pytest.mark.parametrize(
    ("rare", "message"),
    [
        ("count = state['board'][count]", "IndexError"),
        ("count = missing", "NameError"),
        ("apply_action(state, action)", "RecursionError"),
        ("state['board'][0] = 0", "changes its argument"),
        ("alias = dict(state); alias['board'].append(0)", "changes its argument"),
        ("return {'board': [1], 'current_player': 3}", "current_player"),
    ],
)
def test_cpython_diagnoses_faults(compiled, rare, message):
    engine = compiled(rare)
    assert engine.kind == "native"
    assert take(engine, RARE)[0] == abi.FAULT
    assert message in str(engine.error())


@pytest.mark.parametrize(
    ("rare", "always", "top"),
    [
        ("BONUS[0] = 1", "count += BONUS[0]", "BONUS = [0]"),
        ("BONUS['a'].append(1)", "count += len(BONUS['a'])", "BONUS = {'a': []}"),
        ("BONUS[0] = 1", "count += int(BONUS[0])", "import numpy\nBONUS = numpy.zeros(1)"),
        ("BOX.new = 1", "count += hasattr(BOX, 'new')", "class Box:\n    pass\nBOX = Box()"),
        ("Box().kept.append(1)", "count += len(Box().kept)", "class Box(NamedTuple):\n    kept: list = []"),
        ("globals()['BONUS'] = 1", "count += BONUS", "BONUS = 0"),
        ("Box.bonus = 1", "count += Box.bonus", "class Box:\n    bonus = 0"),
        ("Box.bonus = lambda: 1", "count += Box.bonus()", "class Box:\n    bonus = lambda: 0"),
        ("BOX.bonus = 1", "count += BOX.bonus", "class Box:\n    bonus = 0\nBOX = Box()"),
        (
            "bonus(1)",
            "count += bonus(0)",
            "def bonus(n, kept=[]):\n    if n: kept.append(n)\n    return len(kept)",
        ),
        (
            "bonus(action).append(1)",
            "count += len(bonus(action))",
            "@functools.cache\ndef bonus(n):\n    return []",
        ),
    ],
)
def test_native_code_retires_once_cpython_changes_a_constant(compiled, rare, always, top):
    engine = compiled(rare, always, top)
    native = engine.step
    assert (engine.kind, take(engine, 0)[1]["board"]) == ("native", [1])
    take(engine, RARE)
    assert take(engine, 0, native)[1]["board"] == [2]
    assert engine.kind == "python"
    assert "change" in engine.reason


@pytest.mark.parametrize(
    ("always", "top", "reason"),
    [
        ("random.random()", "", "line 5: a random draw"),
        ("global CALLS; CALLS += 1", "CALLS = 0", "line 5: a change to the global CALLS"),
        ("LOG.append(count)", "LOG = []", "line 5: a change to an argument, a global or a cached result"),
        ("count += (count + 1 << 70) % 1", "", "line 5: an integer beyond 64 bits"),
    ],
)
def test_a_module_that_stays_interpreted_is_told_the_line(compiled, always, top, reason):
    engine = compiled(always=always, top=top)
    assert (engine.kind, engine.reason) == ("python", reason)


@pytest.mark.parametrize(
    ("body", "dropped"),
    [
        ("key = (a, b)\nif key in M:\n    return M[key]\nM[key] = a * b\nreturn M[key]", True),
        ("if (a, b) not in M:\n    M[a, b] = a * b\nreturn M[a, b]", True),
        ("key = a, b\nv = M.get(key)\nif v is None:\n    v = M[key] = a * b\nreturn v", True),
        ("if a in M:\n    return M[a]\nM[a] = a * b\nreturn M[a]", False),
        ("key = a, b\nif key in M:\n    return M[key]\nM[key] = a + b\nreturn a * b", False),
        ("c = b\nif a in M:\n    return M[a]\nM[a] = a * c\nreturn M[a]", False),
        ("key = a, b\nif key in M:\n    return M[key]\nM[key] = len(M)\nreturn M[key]", False),
    ],
)
def test_a_memo_is_dropped_only_where_it_cannot_change_an_answer(compiled, body, dropped):
    top = "M = {}\ndef product(a, b):\n    " + body.replace("\n", "\n    ")
    engine = compiled(always="product(count, action)", top=top)
    take(engine, RARE)
    assert (engine.kind == "native") == dropped
    assert harmless_memos(ast.parse(top)) == ({"M"} if dropped else set())


@pytest.mark.parametrize(
    ("rest", "harmless"),
    [
        ("if __name__ == '__main__':\n    print(scaled(1))", True),
        ("TABLE = {0: scaled}\nSIZE = len('ab')", True),
        ("scaled(1)\nSCALE = 3", False),
        ("TABLE = {0: scaled}\ndef warm():\n    TABLE[0](1)\nwarm()\nSCALE = 3", False),
        ("def initial_state():\n    scaled(1).append(0)", False),
    ],
)
def test_a_memo_that_is_filled_before_play_may_be_stale(rest, harmless):
    top = (
        "M = {}\nSCALE = 2\ndef scaled(a):\n    if a not in M:\n        M[a] = [a * SCALE]\n    return M[a]\n"
    )
    assert bool(harmless_memos(ast.parse(top + rest))) == harmless


@pytest.mark.parametrize("cache", ["cache", "lru_cache(8)", "lru_cache(typed=True)"])
@pytest.mark.parametrize("spoil", ["", "row('99').append(0)", "row('99')\nSIZE = 2"])
def test_a_cache_must_hold_what_its_function_gives(compiled, cache, spoil):
    top = f"SIZE = 1\n@functools.{cache}\ndef row(name):\n    return [0] * SIZE\n{spoil}"
    engine = compiled(always="row(str(count))", top=top)
    assert engine.reason == ("line 5: a cache that holds a stale or changed result" if spoil else None)


def test_no_code_of_the_module_runs_while_it_is_compiled(compiled):
    top = "@functools.cache\ndef never_ends(n):\n    while n:\n        pass"
    assert compiled(rare="never_ends(1)", top=top).kind == "native"


def test_a_record_that_gains_keys_is_compiled_again_as_a_table(compiled):
    engine = compiled(always="seen = {0: 0}; seen[count] = 1")
    assert (engine.kind, take(engine, 3)[0], engine.interpreted) == ("native", abi.OK, 0)


def test_backtracking_in_a_recursive_generator_is_not_run_ahead(compare):
    source = """
def _walk(path):
    if len(path) == 3:
        yield path
        return
    path.append(0)
    yield from _walk(path)
    path.pop()

def case(xs):
    return [len(path) for path in _walk(xs)]
"""
    assert list(compare(source, ["case"], [[1]])["case"]) == [
        "line 6: a recursive generator whose data is changed while it runs"
    ]


@pytest.mark.parametrize(
    "addition",
    [
        "not LLVM",
        'define i64 @fatal() {\n%r = call i64 @llvm.read_register.i64(metadata !{!"none"})\nret i64 %r\n}',
    ],
    ids=["exception", "fatal"],
)
def test_an_error_in_llvm_leaves_the_module_interpreted(compiled, monkeypatch, addition):
    monkeypatch.setattr(link, "RUNTIME", f"{link.RUNTIME}{addition}\n")
    engine = compiled()
    assert engine.reason.startswith("the compiler failed")
    assert take(engine, 0) == (abi.OK, {"board": [1], "current_player": 2})


@pytest.mark.parametrize("triple", ["aarch64-unknown-linux-gnu", "arm64-apple-darwin"])
def test_code_can_be_made_for_arm(compiled, monkeypatch, triple):
    texts = []
    monkeypatch.setattr(link, "_object_file", lambda text: texts.append(text) or assembler.assemble(text))
    compiled(always="count = len(sorted([n * 0.5 for n in range(count) if n % 3] + sorted([count, action])))")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(reloc="pic", codemodel="small", jit=True)
    assert b"attempt" in assembler.translate(texts[0], machine)


def test_code_that_disagrees_with_cpython_is_not_adopted(compiled, monkeypatch):
    monkeypatch.setitem(conditions.OPERATORS, ast.BitOr, "xor")
    engine = compiled(always="count = count | count")
    assert (engine.kind, engine.reason) == ("python", "native code and CPython disagree on a sampled state")


def test_probes_show_lines_and_outcomes(compiled):
    engine = compiled(rare="count = 0", always="count = count if count < 50 or action > 1 else 0")
    probes, lines = engine.owner.probes, engine.owner.probe_lines

    def seen(count):
        probes[:] = 0
        take(engine, count)
        return set(np.flatnonzero(probes))

    assert not probes.any()
    assert {line for probe in seen(0) for line in lines[probe]} == {2, 3, 5, 6, 12, 15}
    assert {line for probe in seen(RARE) - seen(0) for line in lines[probe]} == {4}
    assert seen(0) == seen(1)
    assert len(seen(60) - seen(0)) == 2


def test_a_filter_without_a_branch_shows_its_line_only_when_it_keeps_an_item(compiled):
    engine = compiled(always="kept = []\n    if count == 50:\n        kept.append(count)")

    def lines(count):
        engine.owner.probes[:] = 0
        take(engine, count)
        return {
            line for probe in np.flatnonzero(engine.owner.probes) for line in engine.owner.probe_lines[probe]
        }

    assert lines(50) - lines(0) == {7}


@pytest.fixture
def library(monkeypatch, tmp_path):
    """A module that this process has imported, whose functions lie beyond the last line of the rules."""
    text = "def sign(n):\n    if n > 0:\n        return 1\n    return 0\ndef huge(n):\n    return n + 1 << 70"
    (path := tmp_path / "installed" / "arithmetic.py").parent.mkdir()
    path.write_text("\n" * 100 + text)
    monkeypatch.setitem(sys.modules, "arithmetic", module := ModuleType("arithmetic"))
    exec(compile(path.read_text(), path, "exec"), vars(module))


def test_a_reason_in_a_library_is_given_the_modules_line(compiled, library):
    engine = compiled(always="arithmetic.huge(count)", top="import arithmetic")
    assert engine.reason == "line 5: in huge, an integer beyond 64 bits"


def test_a_library_is_compiled_without_probes(compiled, library):
    probed = compiled(always="arithmetic.sign(count)", top="import arithmetic").owner.probe_lines
    assert {line for lines in probed for line in lines} == {2, 3, 4, 5, 6, 12, 15, 18}


def test_an_import_in_a_function_finds_the_modules_own_file_first(compiled, library, tmp_path):
    (tmp_path / "arithmetic.py").write_text("def sign(n):\n    return -1\n")
    engine = compiled(rare="import arithmetic; count = arithmetic.sign(count)")
    assert (engine.kind, take(engine, RARE)[1]["board"]) == ("native", [0])


def test_counting_from_a_huge_constant_does_not_keep_the_compiler_busy(compiled):
    engine = compiled(rare="n = 2**70\n        while n < 2**70 + count: n += 1")
    assert (engine.kind, take(engine, RARE)[0], engine.interpreted) == ("native", abi.OK, 1)


def test_a_result_is_used_again_only_while_nothing_can_have_changed_it(compare):
    source = """
def built(n):
    items = []
    for i in range(n):
        items.append(i)
    return items

def nested(n):
    items = []
    for _ in range(2 * (n > 0)):
        inner = nested(n - 1)
        inner.append(n)
        items.append(len(inner))
    return items

def outside(xs):
    built(xs[0]).append(7)
    return built(xs[0])

def inside(xs):
    return nested(xs[0])
"""
    assert [list(ends) for ends in compare(source, ["outside", "inside"], [[2]]).values()] == [["same"]] * 2
