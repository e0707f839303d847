"""Model-written programs against references that draw, deal and word things in their own way."""

import pytest
from wild import FOLDER, LABELS, checked

import cwm

QUICK = {"checks": "gate", "jobs": 1, "effort": 0.3}


def mended(tmp_path, name, old, new):
    source = (FOLDER / name).read_text()
    assert old in source
    (path := tmp_path / name).write_text(source.replace(old, new))
    return cwm.check(path, FOLDER / LABELS[name]["game"], **QUICK)


@pytest.mark.parametrize("name", ["bump_race.py", "merge_tiles.py"])
def test_a_slip_among_draws_of_another_convention_is_found_in_a_game(name):
    report = checked(name, gate_games=30, **QUICK)
    assert report.verdict == "fail" and report.findings[0].actions


def test_blackjacks_dealer_is_followed_card_by_card_and_the_edit_drops_the_clause():
    finding, *_ = checked("twenty_one.py", checks="gate", jobs=1).findings
    assert finding.edit.new.strip() == "while d < 17:"


def test_drawing_more_cards_than_are_dealt_is_not_what_is_blamed():
    report = checked("three_tricks_fn.py", **QUICK)
    assert report.odds and not any("to chance" in finding.message for finding in report.findings)


def test_the_wording_of_a_prompt_is_no_fault(tmp_path):
    old = 'if row[start:start + 3] == ["S", "O", "S"]:\n                return 1\n        return 0'
    new = (
        'pass\n        return sum(row[at:at + 3] == list("SOS") for at in range(max(0, cell - 2), cell + 1))'
    )
    assert mended(tmp_path, "sos_row_ta.py", old, new).verdict == "pass"


def test_gymnasiums_own_generator_is_nothing_that_reset_keeps():
    assert checked("coin_gambler.py", checks="hunt", jobs=1).verdict == "proved"


def test_a_set_that_reset_shares_is_traced_to_that_line():
    assert checked("key_and_coins.py", gate_games=10, **QUICK).findings[0].lines[0] == 28
