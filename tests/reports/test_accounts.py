"""A finding says what the game does that the module does not, and traces that to the move and the line."""

import ast
import gc
import tracemalloc

import pytest

import cwm
from cwm.api import task_for
from cwm.checks.gate import random_games
from cwm.compare.twin import Twin
from cwm.contract.garbage import collected_later
from cwm.contract.settings import Settings
from cwm.explain.edits import candidates
from cwm.reports.text import render
from support import MODULES, ROOT, paired, variant

FAST = {"checks": ["gate"], "gate_games": 60, "engine": "python", "jobs": 1}


def check(folder, name, *slips, **settings):
    """A sample module with some slips, against itself without them."""
    module = variant(folder, f"explained/{name}.py", *slips)
    return cwm.check(module, MODULES / f"explained/{name}.py", **FAST | settings)


def shown(report, finding):
    return [report.module.quote(line).strip() for line in finding.lines[:3]]


def test_a_missing_rule_is_named_with_its_condition_and_its_place(tmp_path):
    lambs = '        if farms["sheep"][player] >= 2:\n            farms["sheep"][player] += 1\n'
    report = check(tmp_path, "farm", (lambs, ""), gate_games=400)
    [finding] = report.findings
    assert "A rule seems to be missing: the game changes sheep[" in finding.account
    assert "`me == 1`" in finding.account
    assert "_end_round(farms)" in shown(report, finding)
    assert finding.edit is None
    assert "why    That move gives sheep[" in render(report).plain


def test_a_factor_gets_the_games_value_from_the_move_that_shows_it(tmp_path):
    """Only the winner is ever compared, and `//` for `*` would get many of those right."""
    [finding] = check(tmp_path, "darts", ('"ring": 1.5', '"ring": 4')).findings
    assert finding.edit.new.strip() == '"ring": 1.5,'
    assert finding.actions[finding.cause - 1].startswith("ring")


def test_fields_of_other_names_are_linked_by_how_they_change(tmp_path):
    module = variant(tmp_path, "explained/darts.py", ('"ring": 1.5', '"ring": 4'))
    module.write_text(module.read_text().replace('"scores"', '"points"'))
    [finding] = cwm.check(module, MODULES / "explained/darts.py", **FAST).findings
    assert finding.account.startswith("That move gives points[")


def test_a_field_of_the_same_name_that_means_another_thing_is_not_blamed(tmp_path):
    """The module keeps the second player's score first, and its slip is in the payoffs."""
    swapped = (
        ('scores[state["thrown"] % 2]', 'scores[1 - state["thrown"] % 2]'),
        ("first, second =", "second, first ="),
    )
    [finding] = check(tmp_path, "darts", *swapped, ("else [-1.0, 1.0]", "else [-1.0, 0.0]")).findings
    assert finding.edit.new.endswith("else [-1.0, 1.0]")
    assert finding.account is None


def test_fields_are_linked_to_the_drawing_of_an_openspiel_game(tmp_path):
    module = variant(tmp_path, "explained/mancala.py", (" and cells[14 - pos] > 0", ""))
    report = cwm.check(module, "openspiel:mancala", **FAST)
    [finding] = report.findings
    assert finding.account.startswith("That move gives cells[")
    assert "if pos in PITS[me] and cells[pos] == 1:" in shown(report, finding)


@pytest.mark.parametrize(
    ("slip", "says"),
    [
        (("= 46", "= 20"), "The module ends every game by 20."),
        (('state["played"] >= MOST_MOVES', "False"), "The module does not stop there."),
    ],
)
def test_a_limit_on_moves_is_given(tmp_path, slip, says):
    [finding] = check(tmp_path, "chase", slip).findings
    assert finding.account == f"The game has a limit of 46 moves. {says}"


def test_a_leak_names_the_secret_the_player_and_the_line(tmp_path):
    sealed = 'PURSE - sum(bids[1 - player] for bids in state["shown"])'
    report = check(tmp_path, "auction", (sealed, 'state["purses"][1 - player]'))
    [finding] = report.findings
    assert "shows player 1" in finding.message
    assert "learn that move 1 was 'bid " in finding.message
    assert "They now see rival = " in finding.message
    assert shown(report, finding)[0] == 'view["rival"] = state["purses"][1 - player]'


def test_wrong_odds_are_traced_to_their_table(tmp_path):
    report = check(tmp_path, "sail", ("0.37", "0.35"), ("0.28", "0.30"))
    assert sorted(shown(report, report.findings[0])[:2]) == ['"breeze": 0.35,', '"wind": 0.30,']


def test_wrong_odds_of_the_deals_are_traced_too(tmp_path):
    module = variant(
        tmp_path, "explained/high_card.py", ("permutations(DECK, 2)", "set(permutations(DECK, 2))")
    )
    report = cwm.check(module, MODULES / "explained/high_card.py", layout="own", **FAST)
    assert "set(permutations" in shown(report, report.findings[0])[0]


def test_an_object_is_blamed_in_the_step_that_works_out_its_answer(tmp_path):
    name = "objects/blockade__env.py"
    module = variant(tmp_path, name, ("goal_row = 3 if", "goal_row = 2 if"))
    [finding] = cwm.check(module, MODULES / name, **FAST).findings
    assert finding.edit.new.strip().startswith("goal_row = 3 if")
    assert finding.account.startswith("That move gives env.")


def test_a_forfeit_gets_its_cause(tmp_path):
    slip = 'scores = list(state["scores"])', 'scores = list(state["scores"][:1])'
    report = check(tmp_path, "darts", slip, checks=["play"], play_games=2, simulations=5)
    assert "Games in play were forfeited because apply_action raises IndexError." in report.notes


def test_a_forfeit_for_an_answer_of_the_wrong_type_says_what_was_wanted(tmp_path):
    slip = "else [-1.0, 1.0]", "else None"
    report = check(tmp_path, "darts", slip, checks=["play"], play_games=2, simulations=5)
    assert any("forfeited because get_rewards does not give a" in note for note in report.notes)


def test_a_crash_is_mended_and_its_rule_is_kept(tmp_path):
    """Few games take the first bed, so deleting the statement would get through most checks."""
    noted = '    if action == "single 3":\n        list(scores).add(0)\n    free = ['
    [finding] = check(tmp_path, "darts", ("    free = [", noted)).findings
    assert finding.edit.new.strip() == "list(scores).append(0)"


def test_a_copy_with_another_number_of_deals_costs_nothing(tmp_path):
    report = check(tmp_path, "climb", ("RUNGS = 10", "RUNGS = 20"))
    assert (report.verdict, report.findings[0].lines[0]) == ("fail", 3)
    assert not any("explained in full" in note for note in report.notes)


def test_the_edits_of_a_large_table_take_little_memory():
    code = f"TABLE = {list(range(20_000))}"
    tree = ast.parse(code)
    tracemalloc.start()
    edits = candidates(code, tree, {1}, [(12_345, 7)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert ", 12344, 7, 12346," in max(edits, key=lambda one: one.likelihood).edit.new


BOUNCE = """\
import random

class Race:
    def reset(self):
        self.squares, self.current_player, self.done = [0, 0], 0, False
        return list(self.squares)

    def available_actions(self):
        return [] if self.done else [2, 4]

    def step(self, action):
        square = self.squares[self.current_player] + random.randint(1, action)
        if square > 9:
            square = 18 - square
        if square == 7:
            square = 2
        self.squares[self.current_player], self.done = square, square == 9
        rewards = [self.done * (1 if seat == self.current_player else -1) for seat in (0, 1)]
        self.current_player = 1 - self.current_player
        return list(self.squares), rewards, self.done, {}
"""


def test_a_step_that_draws_gets_its_edit(tmp_path):
    (tmp_path / "game.py").write_text(BOUNCE)
    (tmp_path / "rules.py").write_text(BOUNCE.replace("if square == 7", "elif square == 7"))
    [finding] = cwm.check(tmp_path / "rules.py", tmp_path / "game.py", **FAST).findings
    assert finding.edit.new.strip() == "if square == 7:"


def test_a_reward_after_gathered_draws_has_its_line(tmp_path):
    module = variant(tmp_path, "wild/frozen_lake__env.py", ("else 0.0", 'else -1.0 if tile == "H" else 0.0'))
    report = cwm.check(module, "gymnasium:FrozenLake-v1", **FAST | {"gate_games": 30, "effort": 0.3})
    assert any('"H" else' in line for line in shown(report, report.findings[0]))


def test_a_table_that_a_factory_makes_is_suspect(tmp_path):
    name = "fresh/mnk__closures.py"
    [finding] = cwm.check(variant(tmp_path, name, ("(1, -1)]", "(1, -2)]")), MODULES / name, **FAST).findings
    assert finding.edit.new.endswith("(1, -1)]:")


def test_a_start_that_cannot_be_played_from_has_its_line(tmp_path):
    name = "fresh/tictactoe__plain.py"
    module = variant(tmp_path, name, ('"current_player": 1', '"current_player": 0'))
    report = cwm.check(module, MODULES / name, **FAST)
    assert '"current_player": 0' in shown(report, report.findings[0])[0]


def test_a_job_that_met_a_fault_leaves_no_twin_for_the_collector(tmp_path):
    """Each holds many megabytes, which would count against the module's memory limit."""
    module = variant(tmp_path, "explained/darts.py", ('"ring": 1.5', '"ring": 4'))
    pair = paired(task_for(module, MODULES / "explained/darts.py", Settings(engine="python")), "python")
    gc.collect()
    with collected_later():
        assert random_games(pair, 0, 60, 0).witnesses
        assert not any(type(one) is Twin and one.pair is pair for one in gc.get_objects())


VARIED = ROOT / "benchmarks" / "modules" / "varied"
UNSHOWN = '[0 if card in opp["shown"] else 1 for card in range(1, 8)]'


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("deep_mine_env", "0.10, 0.05]", "0.05, 0.10]", "p=[0.50"),
        ("martian_dice", '"ray", "ray"', '"ray"', "FACES = "),
        ("temple_raid_env", "in range(3)]", "in range(2)]", "self.deck = "),
        ("vulture_bids_env", UNSHOWN, 'list(opp["hand"])', "opp_cards = "),
        ("pentago", "    if first and second:\n        return {1: 0.0, 2: 0.0}\n", "", "if first:"),
        ("oware", "        if loot == self.seeds(3 - player):\n            return\n", "", "for i in chain:"),
    ],
    ids=["weights", "table of faces", "pack", "leak", "no exception to a result", "no exception to a move"],
)  # fmt: skip
def test_the_line_behind_a_draw_a_view_or_a_missing_exception_is_shown(tmp_path, name, old, new, line):
    game = VARIED / f"{name}.py"
    (module := tmp_path / "rules.py").write_text(game.read_text().replace(old, new))
    report = cwm.check(module, game, checks="gate", time_limit=600)
    assert any(each.startswith(line) for each in shown(report, report.findings[0]))


def test_a_string_may_be_meant_for_another_of_its_table():
    code = 'SIGNS = ["bell", "seven"]\nwins = sign == "bell"'
    edits = candidates(code, ast.parse(code), {2})
    assert max(each.likelihood for each in edits if each.text == '"seven"') > 0.5
