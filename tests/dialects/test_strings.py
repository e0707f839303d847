"""Modules of the string dialect: sound ones in every style, and the ways in which real ones break."""

import random

import pytest

import cwm
from cwm.contract.errors import CwmError, Fault
from cwm.planners import MCTS
from cwm.reports.text import render
from support import MODULES

ALL = "gate,search,play,hunt"
NIM, PIG, KUHN, CLIFF, TICTACTOE = (
    f"strings/{name}.py" for name in ("nim", "pig", "kuhn_poker", "cliff_walking", "tic_tac_toe")
)
GAMES = {
    NIM: "openspiel:nim",
    PIG: "openspiel:pig(winscore=10)",
    KUHN: "openspiel:kuhn_poker",
    CLIFF: "openspiel:cliff_walking(height=2,width=3,horizon=6)",
    TICTACTOE: "openspiel:tic_tac_toe",
}
TOTALS = ('[state["reward"]]', '[state["total"]]')


@pytest.mark.parametrize(
    ("name", "positions", "verdict"), [(NIM, 6000, "proved"), (PIG, 200, "pass"), (KUHN, 100, "proved")]
)
def test_a_sound_module_passes_every_check(check, name, positions, verdict):
    report = check(MODULES / name, GAMES[name], checks=ALL, proof_positions=positions)
    assert (report.verdict, report.not_run) == (verdict, {})
    assert min(report.gate.checked, report.search.checked, report.play.games) > 0


@pytest.mark.parametrize(
    ("name", "old", "new", "function"),
    [
        (NIM, '"winner"] = 1 - state', '"winner"] = state', "get_rewards"),
        (PIG, "face == 1", "face == 2", "get_current_player"),
        (KUHN, "2.0 if", "3.0 if", "get_rewards"),
    ],
)
def test_a_changed_rule_fails(check, edited, name, old, new, function):
    [finding] = check(edited(name, old, new), GAMES[name]).findings
    assert (finding.function, finding.kind) == (function, "mismatch")
    assert finding.actions and all(isinstance(action, str) for action in finding.actions)


@pytest.mark.parametrize(
    ("name", "old", "new", "function", "kind", "words"),
    [
        (NIM, "copy.deepcopy(state)", "dict(state)", "apply_action", "mutates", "state['piles'] was [1, 3, 5, 7]"),
        (NIM, "return new_state", "pass", "apply_action", "invalid", "gives None"),
        (NIM, 'list(state["piles"])', 'state["heaps"]', "get_observations", "raises", "KeyError: 'heaps'"),
        (NIM, "def get_rewards", "def rewards", "get_rewards", "missing", "is not defined"),
        (NIM, "[0.0, 0.0]", "[0.0, 0.0, 0.0]", "get_rewards", "mismatch", "3 players, where the game has 2"),
        (KUHN, '"cards": [],', '"cards": [], "id": __import__("os").urandom(8),',
         "get_initial_state", "nondeterministic", "not deterministic"),
        (PIG, "range(1, 7)", "[1, 2, 3, 4, 5, 6, 6]", "get_legal_actions", "mismatch", "wrong odds"),
    ],
)  # fmt: skip
def test_a_broken_module_gets_its_diagnosis(check, edited, name, old, new, function, kind, words):
    [finding] = check(edited(name, old, new), GAMES[name], gate_games=2).findings
    assert (finding.function, finding.kind) == (function, kind)
    assert words in finding.message


@pytest.mark.parametrize(
    ("old", "new", "function", "words"),
    [
        ('-4 if state["winner"] is not None else state["current_player"]', "None", "get_current_player", "-4"),
        ('else state["current_player"]', "else 2", "get_current_player", "from 0 to 1"),
        ('f"pile:{index + 1}, take:{take};"', "[index, take]", "get_legal_actions", "a list of strings"),
        ("return [0.0, 0.0]", 'return [0.0, float("nan")]', "get_rewards", "nan"),
        ("return [view, dict(view)]", "return view", "get_observations", "each of 2 players"),
        ("    actions = []", '    actions = []\n    state["piles"].sort(reverse=True)', "get_legal_actions", "changes"),
    ],
)  # fmt: skip
def test_a_wrong_answer_is_refused(edited, old, new, function, words):
    rules = cwm.load(edited(NIM, old, new))
    state = rules.initial_state()
    with pytest.raises(Fault, match=f"^{function} .*{words}"):
        rules.is_terminal(state), rules.legal_actions(state), rules.returns(state), rules.audit(state)
    assert state == rules.initial_state()


def test_by_itself_a_stuck_an_endless_and_a_forgetful_module_fail(check, edited):
    stuck = edited(KUHN, '["Pass", "Bet"]\n', '["Pass", "Bet"][len(state["bets"]) * 2 :]\n')
    endless = edited(CLIFF, "-4 if over else 0", "0")
    counting = edited(CLIFF, 'state["steps"] + 1', "next(CLOCK)", more="CLOCK = itertools.count()")
    kinds = [
        check(module, gate_games=2, max_plies=50).findings[0].kind for module in (stuck, endless, counting)
    ]
    assert kinds == ["stuck", "endless", "nondeterministic"]


def test_a_hang_names_the_call_and_spells_its_moves(check, edited):
    module = edited(
        NIM, "    new_state = copy", '    while sum(state["piles"]) < 9: pass\n    new_state = copy'
    )
    [finding] = check(module, GAMES[NIM], max_call_seconds=0.5).findings
    assert (finding.function, finding.kind) == ("apply_action", "timeout")
    assert finding.actions[0].startswith("pile:")


@pytest.mark.parametrize("module_edit", [(), TOTALS], ids=["steps", "totals"])
@pytest.mark.parametrize("game_edit", [None, (), TOTALS], ids=["openspiel", "steps", "totals"])
def test_rewards_may_be_those_of_a_step_or_the_total(check, edited, module_edit, game_edit):
    game = GAMES[CLIFF] if game_edit is None else edited(CLIFF, *game_edit)
    report = check(edited(CLIFF, *module_edit), game)
    assert report.verdict == "pass"
    assert report.terms.module.rewards == report.rewards == ("total" if module_edit else "step")
    assert f"(--rewards {report.rewards})" in render(report).plain


def test_a_reward_that_is_wrong_under_both_readings_fails(check, edited):
    [finding] = check(
        edited(CLIFF, *TOTALS, "else -1.0", 'else -1.0 - state["steps"]'), GAMES[CLIFF]
    ).findings
    assert (finding.function, len(finding.actions)) == ("get_rewards", 3)


def test_payoffs_on_another_scale_are_a_term(check, edited):
    halves = "return [0.5, 0.5] if get_current_player(state) == -4 else [0, 0]"
    report = check(edited(TICTACTOE, "else -1.0", "else 0.0", "return [0.0, 0.0]", halves), GAMES[TICTACTOE])
    assert report.verdict == "pass"
    assert "2 × the module's -1  (--payoff-scale 2,-1)" in render(report).plain


def test_states_may_hold_arrays_and_objects(check, edited):
    extras = '"winner": None, "seen": numpy.zeros(3), "tally": defaultdict(lambda: 0), "box": Box()}'
    module = edited(NIM, '"winner": None}', extras, more="import numpy\nclass Box:\n    size = 1")
    assert check(module, GAMES[NIM], gate_games=2).verdict == "pass"
    rules = cwm.load(module)
    first, second = (rules.apply_action(rules.initial_state(), f"pile:4, take:{take};") for take in (1, 2))
    assert rules.key(first) != rules.key(second)
    assert rules.key(first) == rules.key(rules.apply_action(rules.initial_state(), "pile:4, take:1;"))


def test_shuffled_lists_of_actions_are_harmless(check, edited):
    module = edited(NIM, "    return actions", "    random.shuffle(actions)\n    return actions")
    assert check(module, GAMES[NIM], gate_games=2).verdict == "pass"


def test_a_loaded_module_plans_by_its_seed_and_leaves_the_global_generator_alone():
    rules = cwm.load(MODULES / KUHN)
    state = rules.initial_state()
    for action in ("Deal:0", "Deal:2", "Bet"):
        state = rules.apply_action(state, action)
    before = random.getstate()
    histories = list(map(tuple, rules.resample(state, (*range(10), *range(10)))))
    assert histories[:10] == histories[10:]
    assert set(histories) == {("Deal:0", "Deal:2", "Bet"), ("Deal:1", "Deal:2", "Bet")}
    assert MCTS(simulations=20).choose(rules, state) == "Bet"
    assert random.getstate() == before


def test_a_broken_string_reference_is_not_the_modules_fault(check, edited):
    with pytest.raises(CwmError, match=r"the reference .* is broken.*changes its argument"):
        check(MODULES / NIM, edited(NIM, "copy.deepcopy(state)", "dict(state)"))
