"""Classes that are reset and stepped: Gymnasium's, PettingZoo's, TextArena's, GIF-MCTS's and plain ones."""

import runpy
from random import Random

import gymnasium
import pytest
from typer.testing import CliRunner

import cwm
from cwm.cli import app
from cwm.compiler.trials import Stepper
from cwm.contract import abi
from cwm.contract.cursor import Cursor
from cwm.contract.engine import Engine, engine_of
from cwm.contract.table import Table
from cwm.planners import MCTS
from cwm.reports.regression import pytest_source
from cwm.reports.text import render
from support import MODULES

WILD = MODULES / "wild"
TOY_TEXT = [name for name, spec in gymnasium.registry.items() if ".toy_text." in str(spec.entry_point)]
WRONG_PRIZE = '1.0 if tile == "G" else 0.0', '1.0 if tile == "G" else -1.0 * (tile == "H")'


def reference(game):
    return WILD / game if game.endswith(".py") else game


@pytest.mark.parametrize(
    ("module", "game", "verdict"),
    [
        ("blockade__env.py", "blockade.py", "pass"),
        ("blockade.py", "blockade__env.py", "pass"),
        ("blockade__stuck.py", "blockade__env.py", "fail"),
        ("frozen_lake__env.py", "gymnasium:FrozenLake-v1", "pass"),
        ("frozen_lake__env.py", "gymnasium:FrozenLake-v1(is_slippery=False)", "fail"),
        ("cliff__set_state.py", "gymnasium:CliffWalking-v1", "pass"),
        ("auction.py", "auction.py", "pass"),
        ("auction__leak.py", "auction.py", "fail"),
        ("auction__wrong_payee.py", "auction.py", "fail"),
        ("fifteen__arena.py", "fifteen.py", "pass"),
    ],
)
def test_a_class_is_checked_as_it_was_written(check, module, game, verdict):
    assert check(WILD / module, reference(game), gate_games=40, effort=0.1).verdict == verdict


@pytest.mark.parametrize(
    "name",
    [*(f"gymnasium:{name}" for name in TOY_TEXT), "pettingzoo:classic/leduc_holdem-v4", "pettingzoo:rps_v2"],
)
def test_an_installed_game_passes_against_itself(check, name):
    assert check(name, name, gate_games=3, effort=0.1).verdict == "pass"


def test_a_lake_that_slips_by_other_draws_agrees_in_every_state_up_to_the_step_limit(edited):
    module = edited("wild/frozen_lake__env.py", "MAX_STEPS = 100", "MAX_STEPS = 9")
    game = "gymnasium:FrozenLake-v1(max_episode_steps=9)"
    report = cwm.check(module, game, checks="hunt", hunt_games=10)
    assert (report.findings, report.hunt.exhaustive, report.terms.horizon.moves) == ([], True, 9)


def test_a_class_that_is_put_in_a_state_starts_where_the_users_own_environment_does(check, tmp_path):
    (game := tmp_path / "cliff.py").write_text(
        "from gymnasium.envs.toy_text import CliffWalkingEnv\n\nclass Cliff(CliffWalkingEnv):\n    pass\n"
    )
    assert check(WILD / "cliff__set_state.py", game, gate_games=5, effort=0.1).verdict == "pass"


def test_observations_of_one_form_must_be_equal(check, edited):
    wrong = "return self.row * 4 + self.col + (self.col == 3), reward"
    module = edited("wild/frozen_lake__env.py", "return self.row * 4 + self.col, reward", wrong)
    assert check(module, "gymnasium:FrozenLake-v1", gate_games=40, effort=0.1).verdict == "fail"


def test_a_slip_behind_draws_that_are_gathered_is_traced_to_its_line(check, edited):
    module = edited("wild/frozen_lake__env.py", *WRONG_PRIZE)
    finding, *_ = check(module, "gymnasium:FrozenLake-v1", effort=0.3).findings
    assert any(WRONG_PRIZE[1] in module.read_text().split("\n")[line - 1] for line in finding.lines[:3])


def test_observations_of_another_form_are_no_fault(check, edited):
    module = edited("wild/blockade__env.py", "self.board.flatten()", "-self.board.T.flatten()")
    report = check(module, WILD / "blockade__env.py")
    assert (report.verdict, report.terms.same_observations) == ("pass", False)


@pytest.mark.parametrize("game", ["fifteen.py", None])
def test_what_reset_leaves_behind_is_a_finding_with_a_test(check, edited, tmp_path, game):
    module = edited("wild/fifteen__stale_hands.py")
    report = check(module, game and WILD / game, gate_games=2)
    [finding] = report.findings
    assert (finding.reason, finding.lines[0]) == ("reset", 12)
    assert "reset leaves something of the last game behind" in render(report).plain
    (file := tmp_path / "test_rules.py").write_text(pytest_source([report], file))
    [test] = [value for name, value in runpy.run_path(str(file)).items() if name.startswith("test_")]
    with pytest.raises(AssertionError, match="in the next game"):
        test()
    module.write_text((WILD / "fifteen__arena.py").read_text())
    test()


def test_a_pack_that_is_kept_and_shuffled_again_is_no_fault(check, edited):
    keeps = (
        "self.stock = list(range(CARDS))\n        random.shuffle(self.stock)",
        "self.pack = getattr(self, 'pack', list(range(CARDS)))\n"
        "        random.shuffle(self.pack)\n        self.stock = self.pack[:]",
    )
    assert check(edited("wild/shed.py", *keeps), effort=0.1).verdict == "pass"


@pytest.mark.parametrize(
    "holds",
    [
        "self.next_player = lambda: 3 - self.current_player",
        "self.turns = (3 - self.current_player for _ in range(99)); self.next_player = lambda: next(self.turns)",
    ],
)
def test_an_object_that_cannot_be_copied_is_replayed(check, edited, holds):
    edits = (
        "= 3 - self.current_player",
        "= self.next_player()",
        "self.done = False",
        f"self.done = False; {holds}",
    )
    assert check(edited("wild/blockade__env.py", *edits), WILD / "blockade.py", effort=0.1).verdict == "pass"


def test_a_class_that_pickles_by_its_arguments_keeps_its_position(check, edited):
    edits = (
        "(gym.Env)",
        "(gym.Env, gym.utils.EzPickle)",
        "super().__init__()",
        "gym.utils.EzPickle.__init__(self)",
    )
    assert check(edited("wild/blockade__env.py", *edits), WILD / "blockade.py").verdict == "pass"


def test_a_class_that_lists_no_actions_is_asked_which_it_accepts(check, edited):
    module = edited("wild/blockade__env.py", "valid_moves", "_neighbours")
    assert check(module, WILD / "blockade.py", effort=0.1).verdict == "pass"


@pytest.mark.parametrize(
    ("edits", "says"),
    [
        (("def step", "def play"), "not in a shape that cwm knows(?s:.*)reset\\(\\) and step"),
        (("return self._observe(), 0 if hand else 1, self.done", "return self.done"), "its step gives"),
        (("legal_actions", "options"), "does not say what its actions are.*legal_actions"),
    ],
)
def test_a_class_of_another_shape_is_refused_and_not_failed(check, edited, edits, says):
    with pytest.raises(cwm.CwmError, match=says):
        check(edited("wild/shed.py", *edits))


@pytest.mark.parametrize(
    ("name", "says"),
    [("CartPole-v1", "continuous states"), ("Pendulum-v1", "Continuous actions"), ("Lake", "exist")],
)
def test_an_unfit_gymnasium_game_is_refused(name, says):
    with pytest.raises(cwm.CwmError, match=says):
        cwm.load(f"gymnasium:{name}")


def test_a_planner_takes_the_users_own_object():
    env = runpy.run_path(str(WILD / "blockade__env.py"))["CustomEnv"]()
    for action in (4, 11, 8, 7):
        env.step(action)
    board = env.board.copy()
    assert MCTS(simulations=200).choose(cwm.load(WILD / "blockade__env.py"), env) in (12, 13)
    assert (env.board == board).all()


def test_a_report_loads_with_what_the_game_supplied(check):
    rules = cwm.load(check(WILD / "cliff__set_state.py", "gymnasium:CliffWalking-v1", gate_games=2))
    assert (rules.observation(rules.initial_state(), 0), rules.legal_actions(rules.initial_state())) == (
        36,
        [0, 1, 2, 3],
    )


def test_recorded_games_of_an_environment_are_a_reference(check, tmp_path):
    for name, wrong in (("blockade__env.py", "blockade__stuck.py"), ("shed.py", "shed__lost_card.py")):
        games = tmp_path / f"{name}.jsonl"
        assert (
            CliRunner().invoke(app, ["record", str(WILD / name), "--games=40", f"--out={games}"]).exit_code
            == 0
        )
        verdicts = [check(WILD / each, trajectories=games, gate_games=None).verdict for each in (name, wrong)]
        assert verdicts == ["pass", "fail"]


@pytest.mark.parametrize(
    "name", ["gymnasium:FrozenLake-v1(max_episode_steps=6)", "gymnasium:CliffWalkingSlippery-v1"]
)
def test_a_table_answers_as_cpython_does(name):
    rules = cwm.load(name)
    table = engine_of(rules)
    assert isinstance(table, Table)
    steppers, flags = [Stepper(table), Stepper(Engine(rules))], abi.AUDIT | abi.EARLY
    for seed in range(5):
        for cursor in Cursor.start(rules).at_random(Random(seed)):
            answers = []
            for stepper in steppers:
                if not cursor.depth:
                    stepper.engine.put(cursor.state, stepper.row)
                stepper.take(stepper.engine.step, cursor.route.steps[-1] if cursor.depth else abi.STAY, flags)
                answers.append(vars(stepper.result(flags)) | {"state": None})
            assert answers[0] == answers[1]
