"""What each check measures."""

import msgspec
import pytest

import cwm
from cwm.analysis import clopper_pearson
from support import MODULES, QUICK, variant

FLIPPED = MODULES / "beacon__flipped.py"


def test_the_headline_cost():
    play = cwm.check("army5x5a", "army5x5a_material", checks="play", play_games=400, simulations=600).play
    assert play.low < 0.112 < play.high
    assert play.low > 0
    assert (play.games, play.wins + play.draws + play.losses, play.interval) == (400, 400, "fixed")


def test_the_gate_meets_the_missing_rule_at_its_known_rarity():
    gate = cwm.check("army5x5a", "army5x5a_material", checks="gate", gate_games=100_000).gate
    rarity = clopper_pearson(gate.wrong_games, gate.games, 0.999)
    assert rarity.low < 0.0263 < rarity.high


def test_a_small_gate_can_miss_the_rule_and_the_search_finds_it():
    def small_gate(seed):
        return cwm.check("army5x5a", "army5x5a_material", checks="gate", gate_games=40, seed=seed, jobs=1)

    missed = next(report for report in map(small_gate, range(20)) if report.verdict == "pass")
    assert missed.gate.bound == pytest.approx(1 - 0.05 ** (1 / 40))
    assert (missed.search, missed.play, missed.hunt) == (None, None, None)
    report = cwm.check("army5x5a", "army5x5a_material", checks="search", search_games=8, jobs=1)
    assert (report.verdict, report.search.mu) == ("fail", 1)
    assert report.search.tree.checked + report.search.rollout.checked == report.search.checked
    assert [(finding.function, len(finding.actions)) for finding in report.findings] == [("returns", 100)]


def test_the_flipped_beacon_passes_the_gate_and_loses_every_game():
    report = cwm.check(
        FLIPPED, "beacon", checks="gate,search,play", play_games=40, simulations=100, search_games=4
    )
    assert (report.gate.games, report.gate.wrong) == (2000, 0)
    assert report.search.wrong_games == 4
    assert (report.play.cost, report.play.losses, report.play.forfeits) == (0.5, 40, 0)
    assert 47 in report.lines.search_only


def test_one_planner_game_in_the_gate_catches_the_flipped_beacon():
    gate = cwm.check(FLIPPED, "beacon", checks="gate", gate_games=100, mix=0.01, jobs=1).gate
    assert (gate.games, gate.planner_games, gate.wrong_games, gate.bound) == (100, 1, 1, None)


def test_a_mixed_gate_bounds_the_planner_too():
    gate = cwm.check("tictactoe", "tictactoe", checks="gate", gate_games=200, mix=0.5, jobs=1).gate
    assert gate.planner_bound == pytest.approx(2.9957 / 100, rel=1e-4)
    assert gate.bound == pytest.approx(1 - 0.05 ** (1 / 100))


def test_a_module_that_hides_nothing_passes_transitions_and_fails_observations(tmp_path):
    module = variant(tmp_path, "masked_tictactoe__sets.py", ("    obs[CENTER] = HIDDEN\n", ""))
    report = cwm.check(module, "masked_tictactoe", checks="gate", gate_games=50, jobs=1)
    assert report.gate.wrong == report.gate.wrong_views > 0
    assert [finding.function for finding in report.findings] == ["observation"]


def test_the_order_of_actions_never_matters(tmp_path):
    module = variant(
        tmp_path,
        "connect4__loops.py",
        ("for c in range(COLS) if state", "for c in (3, 6, 0, 5, 1, 4, 2) if state"),
    )
    report = cwm.check(module, "connect4", **QUICK | {"play_games": 20})
    assert (report.verdict, report.play.cost, report.play.t) == ("pass", 0, (0, 0))


def test_a_repeated_action_is_a_finding(tmp_path):
    module = variant(tmp_path, "tictactoe__plain.py", ("if cell == 0]", "if cell == 0] * 2"))
    assert [finding.kind for finding in cwm.check(module, "tictactoe", **QUICK).findings] == ["repeated"]


def test_an_illegal_move_forfeits(tmp_path):
    module = variant(
        tmp_path,
        "tictactoe__plain.py",
        ('    return [i for i, cell in enumerate(state["board"]) if cell == 0]', "    return [-1]"),
    )
    report = cwm.check(
        module, "tictactoe", checks="play", play_games=10, simulations=20, max_plies=200, jobs=1
    )
    assert (report.verdict, report.play.forfeits, report.play.losses, report.play.cost) == (
        "fail",
        10,
        0,
        0.5,
    )


def test_play_stops_once_the_answer_is_clear():
    harmless = cwm.check("tictactoe", "tictactoe", checks="play", simulations=10).play
    assert (harmless.interval, harmless.cost) == ("sequence", 0)
    assert harmless.high < 0.01
    assert 500 < harmless.games < 600
    harmful = cwm.check(FLIPPED, "beacon", checks="play", simulations=100, jobs=1).play
    assert harmful.low > 0
    assert 0.04 < harmful.high - harmful.low <= 0.05


def test_a_poker_cost_is_also_in_chips():
    play = cwm.check(
        MODULES / "leduc__indices.py", "leduc", checks="play", play_games=40, simulations=20, jobs=1
    ).play
    assert play.chips[0] == 0
    assert play.chips[2] == pytest.approx(26 * play.high, rel=0.05)


def test_max_cost_accepts_a_harmless_fault_and_keeps_the_finding():
    settings = {"checks": "gate,play", "simulations": 50, "max_cost": 0.05}
    report = cwm.check(MODULES / "tictactoe__full_board_draw.py", "tictactoe", **settings | {"max_cost": 0.2})
    assert (report.verdict, len(report.findings)) == ("pass", 1)
    assert "under 0.2" in report.ground
    assert cwm.check(FLIPPED, "beacon", **settings | {"checks": "play"}).verdict == "fail"


@pytest.mark.parametrize(
    ("module", "game"), [("kuhn__one_order.py", "kuhn"), ("trike__short_slide.py", "trike")]
)
def test_one_seed_gives_one_result_on_either_engine_and_any_jobs(module, game):
    def result(**settings):
        counts = QUICK | {"checks": "gate,search,play", "play_games": 8, "seed": 3}
        report = cwm.check(MODULES / module, game, **counts | settings)
        report.play.inconclusive = None  # the time that further play would take depends on the engine
        return msgspec.json.encode((report.gate, report.search, report.play, report.verdict))

    assert result() == result(jobs=3) == result(engine="python", jobs=2) != result(seed=4)


def test_a_users_reference_is_a_game():
    report = cwm.check(MODULES / "tictactoe__full_board_draw.py", MODULES / "tictactoe__plain.py", **QUICK)
    assert (report.verdict, report.engine.module, report.engine.game) == ("fail", "native", "native")
    assert len(report.game.sha256) == 64


def test_wrong_deals_fail_and_no_check_claims_to_have_run(tmp_path):
    module = variant(tmp_path, "leduc__indices.py", ("permutations(DECK, 3)", "combinations(DECK, 3)"))
    report = cwm.check(module, "leduc", **QUICK)
    assert (report.verdict, report.findings[0].function, report.gate, report.play) == (
        "fail",
        "initial_states",
        None,
        None,
    )
    assert set(report.not_run) == {"gate", "search", "play", "hunt"}


def test_an_interpreted_module_names_its_line_and_gets_smaller_budgets(tmp_path):
    edit = ("def returns(state):\n", "def returns(state):\n    __import__('time').time()\n")
    module = variant(tmp_path, "army5x5a__string_kinds.py", edit)
    report = cwm.check(module, "army5x5a", checks="gate", effort=0.1, jobs=1)
    assert report.engine.module == "python"
    assert "line 85" in report.engine.reason
    assert report.settings.simulations < 600
    assert any("budgets are smaller" in note for note in report.notes)
    with pytest.raises(cwm.CwmError, match="cannot be compiled: line 85"):
        cwm.check(module, "army5x5a", engine="native", jobs=1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"checks": "gate,sarch"}, "choose among gate, search"),
        ({"gate_games": 0}, "gate_games"),
        ({"gate_game": 5}, "gate_game"),
        ({"jobs": 0}, "jobs"),
        ({"planner": "minimax"}, "planner"),
        ({"checks": "gate", "max_cost": 0.1}, "needs the play check"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(cwm.CwmError, match=message):
        cwm.check("tictactoe", "tictactoe", **settings)


def test_a_module_that_never_ends_is_shown_up_by_the_game_and_not_searched(tmp_path):
    text = (MODULES / "strings" / "kuhn_poker.py").read_text()
    (module := tmp_path / "kuhn.py").write_text(text.replace('["Pass", "Pass"], ', "", 1))
    report = cwm.check(module, "openspiel:kuhn_poker", engine="python", **QUICK)
    assert (report.verdict, report.findings[0].kind, report.play) == ("fail", "mismatch", None)
    assert "long after" in report.not_run["play"]


def test_ctrl_c_during_play_keeps_the_games_so_far():
    def interrupt(stage, done, total):
        if stage == "play" and done >= 200:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        cwm.check(
            "tictactoe", "tictactoe", checks="play", play_games=100_000, simulations=10, progress=interrupt
        )
    play = stopped.value.reports[0].play
    assert (play.cost, play.interval) == (0, "sequence")
    assert 0 < play.games <= 400


@pytest.mark.parametrize(("updates", "strengths"), [(1, [5]), (3, [5, 10])], ids=["between", "within"])
def test_ctrl_c_in_a_later_strength_keeps_the_finished_ones(updates, strengths):
    seen = []

    def interrupt(stage, done, total):
        if stage == "play" and (seen or done == total):
            seen.append(done)
        if len(seen) > updates:
            raise KeyboardInterrupt

    settings = {"checks": "play", "play_games": 300, "simulations": "5,10", "jobs": 1}
    with pytest.raises(KeyboardInterrupt) as stopped:
        cwm.check("tictactoe", "tictactoe", progress=interrupt, **settings)
    [report] = stopped.value.reports
    assert [play.simulations for play in report.plays] == strengths
    assert (report.plays[0].games, report.play, report.not_run) == (300, report.plays[-1], {})


def test_play_is_never_inconclusive_beside_a_proof():
    game = "mnk(1,3,2)"
    assert cwm.check(game, game, checks="play", **QUICK).play.inconclusive
    report = cwm.check(game, game, checks="hunt,play", **QUICK)
    assert (report.verdict, report.play.inconclusive) == ("proved", None)
