import subprocess
import sys

import pyspiel
import pytest

from cwm.analysis import ImpossibleInput, TooBig, info_sets
from cwm.analysis.equilibrium import exploit, reach, solve, translate
from cwm.contract.errors import CwmError
from cwm.games.openspiel_export import export
from cwm.loading import load
from support import MODULES


def exported(spec, **options):
    return export(load(spec, engine="python"), **options)


@pytest.fixture(scope="module")
def kuhn():
    return exported("kuhn")


@pytest.mark.parametrize("name", ["kuhn", "leduc", "connect4", "beacon", "masked_tictactoe"])
def test_an_export_passes_openspiels_own_test(name):
    pyspiel.random_sim_test(exported(name), num_sims=5, serialize=False, verbose=False)


def test_a_named_export_can_be_loaded():
    exported("tictactoe", name="our_tictactoe")
    state = pyspiel.load_game("our_tictactoe").new_initial_state()
    for cell in "03142":
        state.apply_action(state.string_to_action(cell))
    assert state.returns() == [1, -1]
    with pytest.raises(CwmError, match="legal_actions"):
        state.apply_action(0)


def test_too_many_actions_are_an_error():
    with pytest.raises(CwmError, match="raise most_actions"):
        exported("tictactoe", most_actions=4).new_initial_state().legal_actions()


def test_kuhn(kuhn):
    solution = solve(kuhn)
    assert solution.values == pytest.approx([-1 / 18, 1 / 18], abs=1e-4)
    assert solution.exploitability < 0.001


def test_exploitability_is_what_openspiel_finds_without_the_copy(kuhn):
    solution = solve(kuhn, iterations=5)
    table = {name: list(enumerate(chances.values())) for name, chances in solution.strategy.items()}
    assert solution.exploitability == pytest.approx(pyspiel.exploitability(kuhn, table))


def test_our_leduc_solves_as_openspiels_does():
    ours, theirs = solve(exported("leduc"), 10), solve(pyspiel.load_game("leduc_poker"), 10)
    assert len(ours.strategy) == len(theirs.strategy) == 936
    assert ours.exploitability == pytest.approx(theirs.exploitability)
    assert ours.values == pytest.approx(theirs.values)


@pytest.mark.parametrize(
    ("module", "cost"), [("extra/kuhn__jack_beats_king.py", 1 / 3), ("kuhn__match.py", 0)]
)
def test_the_cost_at_equilibrium(kuhn, module, cost):
    exposure = exploit(kuhn, solve(exported(MODULES / module)).strategy)
    assert exposure.exploitability == pytest.approx(cost, abs=0.001)
    assert (exposure.info_sets, exposure.unknown_sets, exposure.illegal_sets) == (12, 0, 0)


def test_what_a_strategy_lacks_is_played_uniformly(kuhn):
    first, second, *_ = solve(kuhn, 1).strategy
    exposure = exploit(kuhn, {first: {"7": 1}, second: {"0": 0.1, "1": 0.1, "7": 0.8}})
    assert (exposure.unknown_sets, exposure.illegal_sets) == (11, 1)
    assert exposure.exploitability == pytest.approx(11 / 24)


def test_a_module_with_its_own_observations(kuhn, tmp_path):
    path = tmp_path / "reversed.py"
    path.write_text(
        (MODULES / "kuhn__match.py").read_text()
        + "\n_seen = observation\ndef observation(state, player):\n    return _seen(state, player)[::-1]\n"
    )
    module = exported(path)
    strategy = solve(module).strategy
    with pytest.raises(ImpossibleInput, match="translate"):
        exploit(kuhn, strategy)
    assert exploit(kuhn, translate(strategy, module, kuhn)).exploitability < 0.001


@pytest.mark.parametrize("recall", [False, True])
def test_reach_names_sets_as_coverage_does(kuhn, recall):
    sets = info_sets(load("kuhn", engine="python"), recall)
    assert reach(kuhn, {}, recall) == pytest.approx(sets.reach)
    always_bet = {name: {"1": 1} for name in solve(kuhn, 1).strategy}
    assert list(reach(kuhn, always_bet, recall).values()) == pytest.approx([1 / 3] * 6)


def test_refusals():
    with pytest.raises(TooBig, match="random games"):
        solve(exported("connect4"))
    with pytest.raises(TooBig):
        solve(exported("kuhn"), budget=54)
    with pytest.raises(ImpossibleInput, match="turn-based"):
        solve(pyspiel.load_game("matrix_rps"))


def test_importing_the_analysis_stays_light():
    heavy = "{'numba', 'pyspiel', 'scipy.stats', 'scipy.optimize', 'scipy.sparse'}"
    script = f"import sys, cwm.analysis.equilibrium; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
