"""Whole rule modules and the built-in games run natively, and play as they do in CPython."""

import pytest

from cwm.compiler import accelerate
from cwm.compiler.trials import Stepper
from cwm.contract.engine import engine_of
from cwm.contract.rules import Compilable
from cwm.loading import load
from support import CORRECT, MODULES, variant

#: What keeps the others interpreted.
LIBRARIES = {
    "connect4__numpy.py": "line 9: a call of array",
    "kayles__regex.py": "line 21: a call of finditer",
}
FRESH = sorted((MODULES / "fresh").glob("*.py"))
FAULTY = ["army5x5a_material__tie_crash.py", "mnk__no_draw.py"]
SPECS = [*(MODULES / label["file"] for label in CORRECT), *(MODULES / name for name in FAULTY), *FRESH]


def name_of(spec):
    return getattr(spec, "name", spec)


@pytest.mark.parametrize("spec", [*SPECS, "army5x5a_material", "beacon_flipped"], ids=name_of)
def test_rules_compile_and_never_need_cpython(spec):
    rules = load(spec, engine="python")
    engine = engine_of(rules)
    accelerate(engine, Compilable(rules.functions), probes=True)
    assert engine.reason == LIBRARIES.get(name_of(spec))
    if engine.reason is None:
        stepper = Stepper(engine)
        stepper.dice.seed(1)
        assert engine.kind == "native"
        assert not engine.owner.trial(stepper, list(stepper.play(40)))


def test_inference_gets_an_observation_back_in_its_own_class(tmp_path):
    edits = (
        ("    return obs\n", "    return tuple(obs)\n"),
        ("    own = obs[", "    assert type(obs) is tuple\n    own = obs["),
    )
    assert engine_of(load(variant(tmp_path, "kuhn__history_strings.py", *edits))).kind == "native"
