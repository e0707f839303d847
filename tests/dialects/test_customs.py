"""What cwm has to work out about a class: who moves, who is paid, what is legal and what draws."""

import pytest

import cwm
from support import MODULES


@pytest.mark.parametrize(
    ("module", "game", "verdict", "says"),
    [
        ("zoo_listed_otherwise", "zoo", "proved", ""),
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
        ("nim_cached", "nim_uncached", "pass", "keeps its answers in a cache"),
        ("shot_negative", "shot", "fail", "odds"),
        ("row_npint", "row", "fail", ""),
        ("claim_again", "claim", "pass", "taken as illegal"),
        ("claim_paid", "claim_paid_ref", "pass", "taken as illegal"),
        ("auction", "auction_fn", "proved", ""),
        ("two_mask", "two", "proved", ""),
        ("zoo_start", "nim_uncached", "proved", ""),
        ("walk_four", "walk", "fail", "ends a game that goes on"),
    ],
)
def test_the_verdict(module, game, verdict, says):
    files = (MODULES / "customs" / f"{name}.py" for name in (module, game))
    report = cwm.check(*files, checks="hunt", jobs=1, effort=0.3)
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())
