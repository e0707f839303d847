"""What cwm has to work out about a class: who moves, who is paid, what is legal and what draws."""

import runpy

import pytest

import cwm
from cwm.planners import MCTS
from support import MODULES, run_cwm

CUSTOMS = MODULES / "customs"
LAKE, NOUGHTS = "gymnasium:FrozenLake-v1", "openspiel:tic_tac_toe"


@pytest.mark.parametrize(
    ("module", "game", "verdict", "says"),
    [
        ("zoo_listed_otherwise", "zoo", "pass", "nothing is wrong in all"),
        ("zoo_black_first", "zoo", "fail", "gives the turn to player 1"),
        ("nim_black", "zoo", "fail", "gives the turn to player 1"),
        ("toss_list", "toss", "proved", ""),
        ("toss_list_loser", "toss", "fail", "expected {0: 1, 1: -1}"),
        ("signs", "nim", "proved", ""),
        ("shop", "shop_listed", "proved", ""),
        ("shop_space", "shop", "fail", "lacks [3]"),
        ("reroll_right", "reroll", "pass", ""),
        ("duel_late_check", "duel", "fail", "should not have [0]"),
        ("double_again", "double", "pass", "taken as illegal"),
        ("ladder_right", "ladder", "proved", ""),
        ("ladder_info", "ladder9", "proved", ""),
        ("const_lister", "nim", "proved", ""),
        ("two_listers", "nim", "pass", "differs from legal_actions"),
        ("lister_state", "nim", "pass", "differs from legal_actions"),
        ("to_play", "nim", "pass", "differs from get_current_player"),
        ("mask_start", "nim", "fail", "action_masks allows [1, 2]"),
        ("zoo_info_mask", "zoo", "fail", "in infos allows [1, 2]"),
        ("nim_objects", "nim6", "proved", ""),
        ("nim_p2_first", "nim6", "fail", "gives the turn to player 1"),
        ("nim_start1", "nim6", "proved", ""),
        ("nim_vector", "nim6", "proved", ""),
        ("nim_other_mask", "nim6", "fail", "lacks [3]"),
        ("nim_step_mask", "nim6", "pass", "differs from the action_mask in info"),
        ("grid_lists", "grid", "proved", ""),
        ("grid_argwhere", "grid", "fail", ""),
        ("pick_midreset", "pick", "fail", "reset leaves something"),
        ("dice_from", "dice", "proved", ""),
        ("dice_partial", "dice", "proved", ""),
        ("dice_floor", "dice", "proved", ""),
        ("dice_reseed", "dice", "pass", "Games with a seed were not tried"),
        ("fn_from", "fn", "proved", ""),
        ("fn_default", "fn", "proved", ""),
        ("lake_shallow", "lake", "fail", ""),
        ("vault_alias", "vault", "fail", ""),
        ("walk_objects", "walk_plain", "proved", ""),
        ("pieces_objects", "pieces", "proved", ""),
        ("nim_cached", "nim_uncached", "fail", "should not have"),
        ("seven_cached_helper", "seven", "fail", "should not have [3]"),
        ("seven_cached_pile", "seven", "fail", "should not have [3]"),
        ("seven_cached_rarely", "seven", "pass", "keeps its answers in a cache"),
        ("seven_consumed", "seven", "fail", "asked twice for its actions"),
        ("seven_must_be_asked", "seven", "pass", "may depend on being asked"),
        ("seven_black", "seven_strings", "fail", "gives the turn to player 1"),
        ("seven_names", "seven_strings", "pass", "players are ['black', 'white']"),
        ("knockout", "knockout", "proved", ""),
        ("knockout_paid_twice", "knockout", "fail", "step is wrong"),
        ("knockout_wiped", "knockout", "fail", "step is wrong"),
        ("race_rolls_again", "race", "pass", "draws by itself as well"),
        ("kuhn_by_index_right", "kuhn", "proved", ""),
        ("kuhn_by_index", "kuhn", "fail", "get_rewards is wrong"),
        ("kuhn_by_index_with_pot", "kuhn", "fail", "get_rewards is wrong"),
        ("kuhn_listed_by_index", "kuhn", "fail", "get_rewards is wrong"),
        ("kuhn_shown_reversed", "kuhn", "pass", "observation['card'] is"),
        ("kuhn_guesses_own_card", "kuhn", "pass", "Planners replay games instead"),
        ("kuhn_board_drawn", "kuhn_board", "proved", ""),
        ("kuhn_board_replaced", "kuhn_board", "fail", "none of the deals"),
        ("kuhn_board_biased", "kuhn_board", "fail", "with a chance of 0.5"),
        ("kuhn_board_reversed", "kuhn_board", "fail", "observation is wrong"),
        ("storm_left_out", "storm", "fail", "step is wrong"),
        ("windy_no_else", "windy", "pass", "reset keeps boost"),
        ("told_last_step", "told", "fail", "last() reports 0 to a player who is owed 1"),
        ("trio_backwards", "trio", "fail", "gives the turn to player 2"),
        ("trio_green_first", "trio", "pass", "though their own order is ['red', 'green', 'blue']"),
        ("pair_second_first", "pair", "pass", "though their own order is ['true', 'false']"),
        ("seldom_kept", "seldom", "pass", "its current_player can change"),
        ("bandit_paid_at_once", "bandit", "pass", "may tell players other things"),
        ("cards_in_text", "cards", "pass", "word 2, is"),
        ("pegs", "pegs", "proved", ""),
        ("pegs_swapped", "pegs", "pass", "'black' is"),
        ("pegs_counted_twice", "pegs", "pass", "'white' is"),
        ("seven_copies_itself", "seven", "proved", ""),
        ("agents_not_restored", "agents_restored", "fail", "reset leaves something"),
        ("boxes_paid_at_once", "boxes", "pass", "may tell players other things"),
        ("key_seen_stale", "key", "fail", "the observation is [0, 1]"),
        ("bag_refilled_in_another_order", "bag", "pass", "reset keeps"),
        ("showdown", "showdown", "proved", ""),
        ("showdown_seeded_twice", "showdown", "pass", "Given seeds"),
        ("showdown_only_ints", "showdown", "pass", "NumPy values"),
        ("popped_low_wins", "popped", "pass", "observation['card'] is"),
        ("call_from_the_top", "call", "fail", "get_rewards is wrong"),
        ("guessed_as_tuples", "guessed", "fail", "it lists actions otherwise"),
        ("sampled", "sampled_without", "proved", ""),
        ("agents_emptied", "agents_kept", "fail", "no longer among the agents"),
        ("score_as_reward", "score", "pass", "were left out"),
        ("minus_one_first", "signed_game", "fail", "gives the turn to player"),
        ("minus_one_first", "seven", "pass", "their own order is ['1', '-1']"),
        ("letter_b_first", "seven", "pass", "their own order is ['a', 'b']"),
        ("seven_listed_for_users", "seven", "pass", "Its get_valid_action_list seems"),
        ("seven_with_other_questions", "seven", "proved", ""),
        ("weather_listed", "weather", "proved", ""),
        ("weather_listed_swapped", "weather", "pass", "outcome 'rain' does what 'sun' does"),
        ("doors_listed", "doors", "proved", ""),
        ("doors_prize_first", "doors", "fail", "what the game hides"),
        ("secret_unseen", "secret", "fail", "It gives no observations"),
        ("cave_swapped", "cave", "pass", "where the game shows"),
        ("bulls_swapped", "bulls", "pass", "observation's 'bulls' is"),
        ("bulls_counted_twice", "bulls", "pass", "observation's 'cows' is"),
        ("bulls_labelled_swapped", "bulls_in_keys", "pass", "observation's 'bulls' is"),
        ("bulls_in_keys", "bulls", "proved", ""),
        ("high_other_card", "high", "pass", "observation[0] is"),
        ("high_listed", "high", "proved", ""),
        ("retry", "retry", "proved", ""),
        ("retry_counted", "retry", "pass", "taken as illegal"),
        ("retry_counted_and_raised", "retry", "pass", "taken as illegal"),
        ("bets_last", "bets", "pass", "Player 2's own turns tell"),
        ("bets", "bets_last", "pass", "only in the module"),
        ("bets_zoo_pot", "bets", "pass", "only in the game"),
        ("bets_zoo_wrapped", "bets", "proved", ""),
        ("bets_zoo_factory", "bets", "pass", "makes another game of it"),
        ("bets_spiel", "bets", "proved", ""),
        ("bets_spiel_blind", "bets", "pass", "more than its information_state_tensor"),
        ("bets_spiel_resamples", "bets", "pass", "resample_from_infostate"),
        ("bets_class", "bets", "proved", ""),
        ("bets_class_observer", "bets_class", "pass", "Its get_observation seems"),
        ("piles_extras", "piles", "proved", ""),
        ("piles_winner", "piles", "pass", "Its get_winner seems"),
        ("piles_returns", "piles", "pass", "Its returns seems"),
        ("piles_ended", "piles", "pass", "Its is_terminal seems"),
        ("piles_shallow_clone", "piles", "pass", "Its clone seems"),
        ("piles_shown_moves", "piles", "proved", ""),
        ("piles_shown_too_few", "piles", "pass", "Its observation's legal_actions seems"),
        ("piles_shown_mover", "piles", "pass", "Its observation's current_player seems"),
        ("climb_registered", "climb", "pass", "line 22 makes another game"),
        ("climb", "climb_wrapped", "pass", "The game's bare class"),
        ("six_zoo", "six_listed", "proved", ""),
        ("six_zoo_blinds", "six_listed", "pass", "reset gives rewards"),
        ("six_zoo_masks", "six_listed", "pass", "Its action_masks seems"),
        ("six_zoo_shown", "six_listed", "pass", "Its observation's"),
        ("six_guarded", "six", "pass", "Its is_terminal seems"),
        ("six_guarded_right", "six", "proved", ""),
        ("six_helper", "six", "pass", "Its get_winner seems"),
        ("six_helper_right", "six", "proved", ""),
        ("six_drawn_winner", "six", "pass", "Its get_winner seems"),
        ("six_over", "six", "pass", "Its game_over seems"),
        ("six_winner", "six", "pass", "Its winner seems"),
        ("six_stale_mover", "six_listed", "pass", "Its observation's current_player seems"),
        ("six_zero", "six", "proved", ""),
        ("six_zero_names", "six", "pass", "gives two boards one name"),
        ("hands_ignored", "hands", "pass", "Its get_observation seems"),
        ("hands_shown", "hands", "proved", ""),
        ("throws", "throws", "proved", ""),
        ("throws_total", "throws", "pass", "Its rewards do not add up"),
        ("stroll_thunk", "stroll", "pass", "makes another game"),
        ("stroll_seeded", "stroll", "pass", "makes another game"),
        ("stroll_registered", "stroll", "pass", "makes another game"),
        ("codes_right", "codes", "proved", ""),
        ("codes_swapped", "codes", "pass", "where the game shows"),
        ("codes_in_tuples_twice", "codes_in_tuples", "pass", "where the game shows"),
        ("codes_in_pegs_twice", "codes_in_pegs", "pass", "where the game shows"),
        ("corridor_no_heading", "corridor", "pass", "where the game shows"),
        ("squares_transposed", "squares", "pass", "observation['board'][0][1] is"),
        ("undo_views", "undo", "fail", ""),
        ("undo_copies", "undo", "proved", ""),
        ("undo_spiel", "undo", "proved", ""),
        ("undo_spiel_views", "undo", "pass", "never cloned comes to another position"),
        ("tricks_global_hands", "tricks", "pass", "never cloned comes to another position"),
        ("heap_zoo_ints", "heap", "pass", "NumPy values"),
        ("heap_mask_ints", "heap", "pass", "NumPy values"),
        ("shots_arrays", "shots", "pass", "NumPy values"),
        ("digits_flags", "digits", "pass", "NumPy values"),
        ("heap_seeded_start", "heap", "pass", "Given seeds"),
        ("heap_reward", "heap", "pass", "Its get_reward seems"),
        ("heap_ends_early", "heap", "pass", "Its is_terminal_state seems"),
        ("uneven_default_player", "uneven", "proved", ""),
        ("die", "die_spiel", "proved", ""),
        ("die_rolled_again", "die_spiel", "pass", "cannot be matched"),
        ("two_of_three_unshuffled", "two_of_three", "fail", "odds"),
        ("hops_own_generator", "hops", "proved", ""),
        ("ticks_right", "ticks", "proved", ""),
        ("ticks_when_asked", "ticks", "pass", "is_game_over"),
        ("sweep_cached_end", "sweep", "pass", "game_over changes the object"),
        ("sweep_cached_winner", "sweep", "pass", "get_winner changes the object"),
        ("sealed_observed", "sealed", "pass", "Its observe seems"),
        ("sealed_revealed", "sealed", "pass", "Its get_observation seems"),
        ("sealed_kept", "sealed", "proved", ""),
        ("pot_first_card", "pot", "fail", ""),
        ("suits_keyed", "suits", "pass", "the keys of a defaultdict"),
        ("suits", "suits_keyed", "pass", "the keys of a defaultdict"),
        ("throw_enumerated", "throw", "pass", "an iterator"),
        ("throw_counted", "throw", "proved", ""),
        ("flips_by_rows", "flips", "pass", "NumPy values"),
        ("rolls_seeded_alike", "rolls", "pass", "Given seeds"),
        ("rolls_seeded_anew", "rolls", "pass", "Given seeds"),
        ("bids_free", "bids", "pass", "Only the game pays -10"),
        ("secret", "secret", "proved", ""),
        ("shot_negative", "shot", "fail", "odds"),
        ("row_npint", "row", "fail", ""),
        ("claim_again", "claim", "pass", "taken as illegal"),
        ("claim_paid", "claim_paid_ref", "pass", "taken as illegal"),
        ("auction", "auction_fn", "proved", ""),
        ("two_mask", "two", "proved", ""),
        ("zoo_start", "nim_uncached", "proved", ""),
        ("walk_four", "walk", "fail", "ends a game that goes on"),
        ("poker_by_index", "poker", "fail", "get_rewards is wrong"),
        ("poker_low_wins", "poker", "fail", "get_rewards is wrong"),
        ("poker_as_text", "poker", "fail", "get_rewards is wrong"),
        ("higher_by_index", "higher", "proved", ""),
        ("higher_reversed", "higher", "fail", "step is wrong"),
        ("pits_no_goal", "pits", "fail", "expected {0: 1}, got {0: 0}"),
        ("pits_unseen", "pits", "pass", "the observation None in positions that the game tells apart"),
        ("pits_by_row", "pits", "pass", "in positions that the game tells apart"),
        ("path_stale", "path", "pass", "in positions that the game tells apart"),
        ("nim_unseen", "nim", "pass", "the observation None"),
        ("trek_no_goal", "trek", "fail", "get_rewards is wrong"),
        ("gems_kept", "gems", "pass", "reset was tried after only some games"),
    ],
)
def test_the_verdict(module, game, verdict, says):
    files = (CUSTOMS / f"{name}.py" for name in (module, game))
    report = cwm.check(*files, checks="hunt", jobs=1, effort=0.3)
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())
    assert "something that apply_action keeps" not in str(report)


def gate(module, game, **settings):
    return cwm.check(CUSTOMS / f"{module}.py", game, checks="gate", gate_games=20, jobs=1, **settings)


@pytest.mark.parametrize(
    ("module", "game", "actions", "verdict", "says"),
    [
        ("noughts_row_column", NOUGHTS, "row_column", "pass", ""),
        ("lake_words", LAKE, "lake_directions", "pass", ""),
        ("lake_wrapped", LAKE, None, "pass", "FrozenLakeEnv is read as"),
        ("taxi_counted", "gymnasium:Taxi-v4", None, "pass", ""),
        ("taxi_redrawn", "gymnasium:Taxi-v4", None, "pass", ""),
        ("noughts_blank", "pettingzoo:classic/tictactoe-v3", None, "pass", "need not equal the game's"),
        ("pig_holds", "openspiel:pig(winscore=10)", None, "fail", "give a translation with --actions"),
        ("pig_two_busts", "openspiel:pig(winscore=10)", None, "fail", "+ if d>=2"),
        ("poker_other_words", "openspiel:kuhn_poker", None, "fail", "give a translation with --actions"),
    ],
)
def test_the_verdict_against_a_librarys_game(module, game, actions, verdict, says):
    report = gate(module, game, actions=actions and CUSTOMS / f"{actions}.py")
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())
    assert "draw odds" not in [finding.reason for finding in report.findings]


@pytest.mark.parametrize(
    ("module", "game", "says"),
    [
        ("cliff_enum", "gymnasium:CliffWalking-v1", "its step fails on those of the game"),
        ("noughts_move_objects", NOUGHTS, "has actions of the class Move"),
    ],
)
def test_a_class_that_cannot_be_handed_its_actions_is_refused(module, game, says):
    with pytest.raises(cwm.CwmError, match=says):
        gate(module, game)


def test_a_class_may_have_slots(tmp_path):
    source = (CUSTOMS / "nim.py").read_text()
    slots = '\n    __slots__ = ("stones", "current_player")\n    def reset'
    (module := tmp_path / "rules.py").write_text(source.replace("\n    def reset", slots))
    assert cwm.check(module, CUSTOMS / "nim.py", checks="hunt", jobs=1).verdict == "proved"


def test_draws_that_recorded_games_name_otherwise_are_refused(tmp_path):
    games = tmp_path / "lake.jsonl"
    assert run_cwm("record", LAKE, "--games", "20", "--out", games).returncode == 0
    with pytest.raises(cwm.CwmError, match="draws cannot be matched with the recorded ones"):
        cwm.check(CUSTOMS / "lake_wrapped.py", trajectories=games, checks="gate", jobs=1)


@pytest.mark.parametrize(
    ("module", "maker"), [("four_enum_players", "ConnectFourEnv"), ("noughts_zoo", "env")]
)
def test_a_planner_takes_an_object_from_the_users_own_import(module, maker):
    env = runpy.run_path(str(file := CUSTOMS / f"{module}.py"))[maker]()
    env.reset()
    rules = cwm.load(file)
    assert MCTS(simulations=10).choose(rules, env) in rules.legal_actions(rules.initial_state())


@pytest.mark.parametrize("module", ["seven_mask", "seven_info", "seven_tries", "seven_complains"])
def test_a_users_own_object_has_the_actions_that_its_last_step_allowed(module):
    env = runpy.run_path(str(file := CUSTOMS / f"{module}.py"))["Env"]()
    env.reset()
    env.step(3)
    env.step(3)
    rules = cwm.load(file)
    assert rules.legal_actions(rules.admit(env)) == [1]


def test_an_object_whose_mask_cannot_be_asked_for_is_refused(tmp_path):
    (file := tmp_path / "rules.py").write_text(
        (CUSTOMS / "seven_mask.py").read_text().replace("_obs", "_look")
    )
    env = runpy.run_path(str(file))["Env"]()
    env.reset()
    with pytest.raises(cwm.CwmError, match="an object does not say what is legal"):
        MCTS(simulations=10).choose(cwm.load(file), env)


@pytest.mark.parametrize("module", ["cards_reversed", "cards_reversed_with_suits"])
def test_ranks_that_the_game_numbers_must_keep_their_order(module):
    report = cwm.check(CUSTOMS / f"{module}.py", "openspiel:kuhn_poker", checks="hunt", jobs=1)
    assert report.verdict == "pass"
    assert "is 'j' where the game shows 2" in report.not_checked["knowledge"]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("", "", None),
        ('return "tossed"', "return str(self.moves)", "Its observation_string tells a player more"),
        ("num_distinct_actions=2", "num_distinct_actions=1", "its masks lack that"),
        ("return self.returns()", "return [-self.returns()[0]]", "Its rewards do not add up"),
    ],
)
def test_methods_of_an_openspiel_class_that_are_not_read_must_add_nothing(tmp_path, old, new, says):
    game = CUSTOMS / "spiel_guess.py"
    (module := tmp_path / "rules.py").write_text(game.read_text().replace(old, new))
    report = cwm.check(module, game, checks="hunt", jobs=1)
    assert report.verdict == ("pass" if says else "proved")
    assert not says or says in report.not_checked["coverage"]


def test_a_leak_that_dates_from_the_deal_is_explained():
    report = cwm.check(CUSTOMS / "secret_unseen.py", CUSTOMS / "secret.py", checks="hunt", jobs=1)
    assert report.verdict == "fail"
    assert "could not be explained" not in str(report)


def test_a_planner_does_not_see_dice_of_which_it_is_shown_only_the_sum():
    assert cwm.load(CUSTOMS / "secret.py").hidden


def test_rows_of_an_array_are_shuffled_as_badly_as_python_does_it(tmp_path):
    shuffled = "cards = np.array([[7], [6]]); random.shuffle(cards); self.stones = int(cards[0, 0])"
    source = (
        (CUSTOMS / "seven.py")
        .read_text()
        .replace("return self.stones\n", f"{shuffled}; return self.stones\n")
    )
    (module := tmp_path / "rules.py").write_text(f"import numpy as np\n{source}")
    rules = cwm.load(module)
    start = rules.initial_state()
    assert {rules.observation(rules.apply_action(start, each), 0) for each in rules.legal_actions(start)} == {
        7
    }


def test_a_result_too_large_for_a_draw_allows_no_proof(tmp_path):
    game = MODULES / "classes/azg_tictactoe.py"
    (module := tmp_path / "rules.py").write_text(game.read_text().replace("1e-4", "0.5"))
    report = cwm.check(module, "tictactoe", checks="hunt", jobs=1)
    assert (report.verdict, report.not_checked["rewards"]) == (
        "pass",
        "getGameEnded gives 0.5, which was read as a draw.",
    )


def test_the_odds_of_early_guesses_are_tested_closely_in_a_large_game():
    report = cwm.check(CUSTOMS / "coin_guessed_evenly.py", CUSTOMS / "coin.py", checks="hunt", jobs=1)
    assert "with other odds than the game does" in report.not_checked["inference"]


@pytest.mark.parametrize(
    ("forgets", "verdict"), [("", "proved"), ("module", "pass"), ("module game", "proved")]
)
def test_an_information_state_must_not_forget_what_the_games_remembers(tmp_path, forgets, verdict):
    source = (CUSTOMS / "spiel_guess.py").read_text()
    source = source.replace("CHANCE, 0,", "CHANCE, 0, 0,").replace(
        "len(self.moves) == 2", "len(self.moves) == 3"
    )
    for side in ("module", "game"):
        view = "len(self.moves)" if side in forgets else "self.moves[1:]"
        (tmp_path / f"{side}.py").write_text(source.replace("str(self.moves[1:])", f"str({view})"))
    report = cwm.check(tmp_path / "module.py", tmp_path / "game.py", checks="hunt", jobs=1)
    assert report.verdict == verdict
    assert verdict == "proved" or "information state is '2'" in report.not_checked["knowledge"]


def test_a_small_game_with_dear_moves_gets_no_table_and_a_shorter_enumeration():
    report = cwm.check(
        CUSTOMS / "misere_arena.py", CUSTOMS / "misere_arena.py", checks="hunt", time_limit=600
    )
    assert (report.verdict, report.stopped_by) == ("pass", None)
    assert "table" not in str(report)
    assert report.hunt.checked["deepest first"] < 10_000


def test_an_observation_that_is_wrong_only_where_random_games_do_not_go_allows_no_proof(tmp_path):
    source = (CUSTOMS / "tower.py").read_text()
    (module := tmp_path / "rules.py").write_text(source.replace('== 14 else "on"', '== 13 else "on"'))
    report = cwm.check(module, CUSTOMS / "tower.py", checks="hunt", jobs=1)
    assert report.verdict == "pass"
    assert "observation['sign'] is" in report.not_checked["knowledge"]


def test_a_users_own_object_is_asked_for_the_mask_of_its_mover():
    env = runpy.run_path(str(file := CUSTOMS / "uneven_default_player.py"))["Env"]()
    env.reset()
    env.step(2)
    rules = cwm.load(file)
    assert rules.legal_actions(rules.admit(env)) == [1, 3]


def test_the_replay_that_audits_rewards_makes_no_moves_of_chance(tmp_path):
    for name in ("throws_total", "throws"):
        source = "import random\n" + (CUSTOMS / f"{name}.py").read_text()
        drawing = "super().__init__(game)\n        self.luck = random.randint(1, 2)"
        (tmp_path / f"{name}.py").write_text(source.replace("super().__init__(game)", drawing))
    report = cwm.check(
        tmp_path / "throws_total.py", tmp_path / "throws.py", checks="hunt", jobs=1, effort=0.3
    )
    assert (report.verdict, report.terms.sources["draws"], report.terms.module.gathered) == (
        "pass",
        "names",
        None,
    )
    assert "Its rewards do not add up" in report.not_checked["coverage"]
