"""The control flow of a synthesis, with scripted models and real checks."""

import ast
import re
import shutil
from functools import reduce

import pytest
from msgspec.structs import replace
from synthesis.scripted import BROKEN, GAME, RIGHT, WORSE, WRONG, Scripted, reply

from cwm import CwmError, api, games
from cwm.contract.finding import Finding, Imagined
from cwm.synthesis.judge import Judge
from cwm.synthesis.ledger import Ledger, Spent
from cwm.synthesis.models import Reply
from cwm.synthesis.referee import Referee
from cwm.synthesis.refinement import Recipe, Refinement
from support import MODULES, ROOT

pytestmark = pytest.mark.usefixtures("checks")

RULES = "Two in a line win."
QUESTION = "Do two marks on the left win?"


def refine(model, game=GAME, ladder=(), judge=None, budget=None, **recipe):
    referee = Referee(game, jobs=1)
    return Refinement(model, Ledger(budget), referee, RULES, Recipe(**recipe), ladder, judge).run()


def samples(prompt):
    return prompt.partition("# Sample games\n\n")[2].partition("\n\n#")[0].split("\n\n")


def stubborn(cure="never"):
    """Writes the wrong module until its prompt holds the cure."""
    return Scripted(lambda p: QUESTION if "question alone" in p else reply(RIGHT if cure in p else WRONG))


def test_the_next_round_sees_the_module_its_critique_its_score_and_the_finding():
    model = Scripted(reply(WORSE, "½", "I doubt the payoffs."), reply(RIGHT))
    result = refine(model)
    assert (result.outcome, result.best.code, result.best.self_score) == ("accepted", RIGHT, None)
    first, second = model.prompts
    assert RULES in first and "apply_action(state, action)" in first and "infer_states" not in first
    for part in (
        WORSE,
        "I doubt the payoffs.",
        "\n0.5\n",
        "expected {1: 1, 2: -1}, got {1: 0, 2: 0}",
        "call   returns(",
    ):
        assert part in second and part not in first


def test_acceptance_takes_a_check_at_full_strength_on_a_seed_of_its_own(checks):
    result = refine(Scripted(reply(WRONG, 1), reply(RIGHT, 0)))
    assert [attempt.check for attempt in result.attempts] == ["quick", "full"]
    quick, same_quick, full = checks
    assert quick == same_quick
    assert full.keys() == {"seed"} and full["seed"] != quick["seed"]
    assert result.report.not_run == {}


@pytest.mark.parametrize(
    ("mishap", "told"),
    [
        (Reply(reply(RIGHT)[:90], "truncated"), "was cut off"),
        (Reply(""), "was empty"),
        (Reply("No.", "refused"), "was a refusal"),
        (Reply("What a fine game."), "held no module"),
        (Reply(reply(BROKEN)), "def returns(state)\n"),
    ],
)
def test_a_bad_reply_costs_a_round(mishap, told):
    model = Scripted(mishap, "")
    assert refine(model, rounds=2).outcome == "rounds"
    assert told in model.prompts[1]


OTHER_DIALECT = """\
def get_initial_state(): return {"moves": 0}
def apply_action(state, action): return {"moves": state["moves"] + 1}
def get_current_player(state): return [0, 1, -4][state["moves"]]
def get_legal_actions(state): return ["left", "right"]
def get_rewards(state): return [0, 0]
def get_observations(state): return [state, state]
def get_player_name(player): return str(player)
"""


@pytest.mark.parametrize(
    ("code", "told"),
    [(OTHER_DIALECT, "cannot be matched"), (RIGHT.replace("[0, 0, 0]", "[0, 0]"), "initial_state is wrong")],
    ids=["actions", "layout"],
)
def test_a_module_with_its_own_actions_or_layout_is_sent_back(code, told):
    model = Scripted(reply(code))
    assert refine(model, rounds=2, regime="dagger").outcome == "rounds"
    assert told in model.prompts[1] and "--" not in model.prompts[1]


def test_with_a_reference_the_best_is_chosen_by_measurement():
    script = [reply(BROKEN, 1), reply(WORSE, 1), reply(WRONG, 0), reply(WORSE, 1), "", reply(BROKEN, 1)]
    model = Scripted(*script)
    result = refine(model, threads=2, rounds=3)
    assert (result.outcome, result.best_by_round, result.best.code) == ("rounds", [1, 2, 2], WRONG)
    assert result.report.module.source == WRONG
    assert BROKEN in model.prompts[2] and WORSE not in model.prompts[2]


def test_without_a_reference_the_self_score_chooses_and_accepts():
    script = [
        reply(RIGHT, 0),
        reply(WRONG, 0.5),
        "NONE",
        reply(BROKEN, 1),
        reply(RIGHT),
        reply(WORSE, 1),
        reply(RIGHT, 0.5),
    ]
    result = refine(Scripted(*script), game=None, threads=2)
    assert (result.outcome, result.best_by_round, result.rules_checked) == ("accepted", [1, 1, 4], False)


def test_one_wrong_rule_sends_a_module_back_by_name_and_sending_it_again_gains_nothing():
    model = Scripted(reply(WRONG, 1), reply(WRONG, 1), reply(RIGHT, 1))
    judge = Judge(Scripted("It misses the left.\nGrade: T", "Grade: A"), Ledger(), repeats=1)
    result = Refinement(
        model, Ledger(), Referee(None, jobs=1), RULES + " Move." * 9, Recipe(), (), judge
    ).run()
    assert [attempt.accepted for attempt in result.attempts] == [False, False, True]
    assert f"keeps this rule: {RULES}\nIts reason: It misses the left." in model.prompts[1]
    assert len(set(model.prompts)) == 3


def test_a_rule_that_got_no_grade_is_not_accepted():
    judge = Judge(Scripted("Hm.", "Grade: A"), Ledger(), repeats=1)
    model, referee = Scripted(reply(WRONG, 1), reply(RIGHT, 1)), Referee(None, jobs=1)
    result = Refinement(model, Ledger(), referee, RULES + " Move.", Recipe(), (), judge).run()
    assert [attempt.accepted for attempt in result.attempts] == [False, True]


def test_without_a_reference_a_doubt_becomes_a_question():
    script = reply(WRONG, 0.5, "Does the left count"), QUESTION, reply(RIGHT, 1)
    result = refine(model := Scripted(*script), game=None, ladder=[Scripted("They do.")])
    assert (result.outcome, len(result.attempts)) == ("accepted", 2)
    assert "Does the left count" in model.prompts[1] and "Answer: They do." in model.prompts[2]
    result = refine(Scripted(script[0]), game=None)
    assert (result.outcome, len(result.attempts)) == ("question", 1) and "the left count" in result.question


def test_the_budget_ends_a_run_and_keeps_its_best():
    model = Scripted(reply(WRONG))
    result = refine(model, budget=3, threads=2)
    assert (result.outcome, len(model.prompts), result.best.code) == ("budget", 3, WRONG)


@pytest.fixture
def blind(monkeypatch):
    """Checks that miss every fault of a module with the comment `# lucky`, as they can miss a rare one."""
    check = api.check

    def unlucky_check(module, game, **settings):
        report = check(module, game, **settings)
        return replace(report, verdict="pass", findings=[]) if "# lucky" in module.read_text() else report

    monkeypatch.setattr(api, "check", unlucky_check)


@pytest.mark.usefixtures("blind")
@pytest.mark.parametrize("codes", [(WRONG, WRONG + "# lucky\n"), (WRONG + "# lucky\n", WRONG)])
def test_a_fault_that_any_check_has_met_bars_every_module_that_shares_it(codes):
    result = refine(Scripted(*map(reply, codes)), threads=2, rounds=1)
    assert [(attempt.verdict, attempt.accepted) for attempt in result.attempts] == [("fail", False)] * 2


def test_a_fault_that_cannot_be_replayed_is_looked_for_on_the_seed_that_met_it(monkeypatch):
    check, seeds = api.check, []

    def leaky_check(module, game, **settings):
        """Only the seed of the first full check meets the leak."""
        report = check(module, game, **settings | {"checks": ["gate"]})
        seeds.extend([] if "checks" in settings else [settings["seed"]])
        if settings["seed"] not in seeds[:1] or "# leaks" not in module.read_text():
            return report
        leak = Finding(function="observation", kind="knowledge", message="shows what the game hides")
        return replace(report, verdict="fail", findings=[leak])

    monkeypatch.setattr(api, "check", leaky_check)
    referee = Referee(GAME, jobs=1)
    reports = [referee.measure(RIGHT + end).report for end in ("# leaks\n", "# leaks still\n", "")]
    assert [report.verdict for report in reports] == ["fail", "fail", "pass"]
    assert reports[-1].settings.seed != seeds[0]


def test_a_score_in_a_reply_that_was_cut_off_accepts_nothing():
    result = refine(Scripted(Reply(reply(WRONG, 1) + "But wait", "truncated")), game=None, rounds=1)
    assert (result.outcome, result.best.self_score) == ("rounds", None)


def test_a_finding_that_survives_eight_repairs_becomes_a_question():
    model = stubborn()
    result = refine(model)
    assert (result.outcome, result.question, len(result.attempts)) == ("question", QUESTION, 9)
    assert len(set(model.prompts)) == 10 and "rules.py:" not in model.prompts[-1]


def test_repairs_that_meet_other_faults_are_not_counted():
    mirrored = RIGHT.replace("in (board[0], board[2])", "== board[0]")
    script = [WRONG, mirrored, WRONG, BROKEN, BROKEN, BROKEN, RIGHT]
    assert refine(Scripted(*map(reply, script)), repairs=1).outcome == "accepted"


def test_the_ladder_is_climbed_cheapest_first_and_sees_only_the_question():
    ladder = [Scripted(text, name=text) for text in ("UNKNOWN", "They lose.", "They do win.", "Unasked.")]
    result = refine(stubborn("They do win."), ladder=ladder, repairs=1)
    assert (result.outcome, result.question) == ("accepted", None)
    assert [(added.question, added.source) for added in result.additions] == [
        (QUESTION, "They lose."),
        (QUESTION, "They do win."),
    ]
    assert [len(rung.prompts) for rung in ladder] == [1, 1, 1, 0]
    [asked] = {prompt for rung in ladder for prompt in rung.prompts}
    assert asked.startswith(QUESTION) and RULES not in asked and "board" not in asked


def test_a_question_is_made_from_the_finding_if_the_model_writes_none():
    question = refine(Scripted(reply(WORSE)), repairs=1).question
    assert re.fullmatch(
        r"In the game mnk\S+, which rule makes returns\(.*\) give \{1: 1.0, 2: -1.0\}\?", question
    )


@pytest.mark.parametrize(("regime", "same"), [("same", True), ("fresh", False)])
def test_the_same_or_fresh_games(regime, same):
    model = Scripted("")
    refine(model, "tictactoe", rounds=2, regime=regime, examples=2)
    first, second = map(samples, model.prompts)
    assert (len(first), len(second), first == second) == (2, 2, same)


def test_dagger_adds_the_modules_own_games_with_the_true_answers():
    plain = (MODULES / "tictactoe__plain.py").read_text()
    leftmost = plain.replace("if cell == 0]", "if cell == 0][:1]").replace("1: 1.0, 2: -1.0", "1: 5, 2: -5")
    model = Scripted(reply(leftmost), reply(BROKEN))
    refine(model, "tictactoe", rounds=3, regime="dagger", examples=1)
    first, second, third = map(samples, model.prompts)
    assert second[:-1] == first and third[:-1] == second
    assert re.findall(r"; action (\d)", second[-1]) == list("0123456")
    assert "legal actions [1, 2, 3, 4, 5, 6, 7, 8]" in second[-1]
    assert second[-1].endswith("is terminal, returns {1: 1.0, 2: -1.0}")


def test_sample_games_are_true_and_show_what_each_player_sees():
    game, referee = games.find("kuhn"), Referee("kuhn", jobs=1)
    for text in referee.random_games([1, 2, 3]):
        states = [ast.literal_eval(line[: line.index("}") + 1]) for line in text.split("\n")]
        actions = map(int, re.findall(r"; action (\d)", text))
        assert states[1:] == list(map(game.apply_action, states, actions))
        assert f"player 2 observes {game.observation(states[0], 2)}" in text
    assert referee.contract.hidden


def test_a_finding_is_replayed_from_its_own_deal_and_through_an_imagined_state():
    referee, deals = Referee("kuhn", jobs=1), games.find("kuhn").initial_states()
    wrong = (MODULES / "extra" / "kuhn__jack_beats_king.py").read_text()
    real, *_ = referee.measure(wrong).report.findings
    # Player 1 holds the same card in this deal, where the module is right.
    other = next(d["board"] for d in deals if d["board"][0] == real.deal[0] and d["board"] != real.deal)
    imagined = Imagined(0, {"board": real.deal, "current_player": 1})
    referee.known = [real, replace(real, deal=other), replace(real, deal=other, imagined=imagined)]
    standing = referee.measure(wrong).standing
    assert {at: referee.place(finding) for at, finding in standing.items()} == {0: 0, 2: 2}


@pytest.mark.parametrize("reference", [BROKEN, RIGHT + "import os; os._exit(3)"], ids=["syntax", "crash"])
def test_a_broken_reference_is_met_before_any_call(tmp_path, reference):
    (tmp_path / "game.py").write_text(reference)
    with pytest.raises(CwmError, match=r"reference .* is broken"):
        refine(Scripted(), str(tmp_path / "game.py"))


def test_a_game_that_no_board_module_can_match_is_refused_in_that_dialect():
    with pytest.raises(CwmError, match="does not fit the board dialect"):
        Referee("openspiel:pig", jobs=1, dialect="board").random_games([1])


def test_liars_dice_is_accepted_once_its_rule_is_right_and_not_before():
    right = (MODULES / "extra" / "liars_dice__openspiel.py").read_text()
    model = Scripted(reply(right.replace("die in (face, WILD)", "die == face"), 1), reply(right))
    result = refine(model, "openspiel:liars_dice(dice_sides=3)", examples=1)
    assert [attempt.accepted for attempt in result.attempts] == [False, True]
    for part in ("resample_history(history, player)", "'Roll 1': 0.333333", "player 0 observes", "'Liar'"):
        assert part in model.prompts[0]
    assert "get_rewards is wrong" in model.prompts[1] and "get_rewards is right" in model.prompts[1]


def test_a_dialect_that_was_asked_for_is_enforced():
    report = Referee(GAME, jobs=1, dialect="string").measure(RIGHT).report
    assert report.verdict == "fail" and "functions of the contract" in report.findings[0].message


def test_a_board_module_is_shown_openspiel_in_its_own_terms_and_a_bad_start_is_blamed_on_the_start():
    plain = (MODULES / "tictactoe__plain.py").read_text()
    model = Scripted(
        reply(plain + 'def initial_state(): return {"board": [0] * 9, "current_player": 0}\n'), ""
    )
    refine(model, "openspiel:tic_tac_toe", rounds=2, examples=1)
    [sample] = samples(model.prompts[0])
    assert re.findall(r"player (\d)'s turn", sample)[:2] == ["1", "2"] and "(which is x(" in sample
    assert "layout of a state is yours" in model.prompts[0]
    assert "initial_state gives {" in model.prompts[1] and "apply_action gives {" not in model.prompts[1]


def test_each_round_shows_new_wrong_positions_and_right_ones_close_by():
    game, model = (
        games.find("tictactoe"),
        Scripted(reply((MODULES / "tictactoe__full_board_draw.py").read_text())),
    )
    refine(model, "tictactoe", rounds=3, examples=0)
    boards = []
    for prompt in model.prompts[1:]:
        assert "the findings are right" in prompt
        wrong, right = prompt.partition("at other positions:")[2].split("Close by")
        for text, won, count in ((wrong, True, 3), (right, False, 2)):
            routes = [map(int, moves.split()) for moves in re.findall(r"moves +([\d ]+)", text)]
            ends = [reduce(game.apply_action, route, game.initial_state()) for route in routes]
            assert [0 not in end["board"] and game.returns(end)[1] != 0 for end in ends] == [won] * count
            boards += [tuple(end["board"]) for end in ends]
    assert len(set(boards)) == 10


def test_a_folder_from_before_the_prompts_were_reworded_resumes_for_free(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "synthesis" / "stored" / "synthesis", tmp_path / "paid")
    ledger, ladder = Ledger(0, resume=folder), [Scripted(name="expert")]
    result = Refinement(Scripted(), ledger, Referee(GAME, jobs=1), RULES, Recipe(repairs=1), ladder).run()
    assert (result.outcome, result.best.code, ledger.usage.reused) == ("accepted", RIGHT, 5)
    with pytest.raises(Spent):
        Ledger(0, resume=folder).ask(Scripted(name="other"), "write", f"# Rules\n\n{RULES}\n")
