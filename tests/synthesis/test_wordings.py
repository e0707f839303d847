"""Each wording can be undone, so none has lost or gained a rule."""

import re

import pytest

from cwm import games
from cwm.dialects.common.prompt import Contract
from cwm.synthesis.competence import SIZES, lay_out
from cwm.synthesis.wordings import RENAMED, WORDINGS, clauses

pytestmark = pytest.mark.parametrize("game", [cell.game for cell in lay_out(list(SIZES), ["original"])])


def test_the_wordings_differ(game):
    assert len({reword(games.find(game).text()) for reword in WORDINGS.values()}) == len(WORDINGS)


def test_reordering_keeps_every_clause_and_no_moved_one_points_at_another(game):
    text = games.find(game).text()
    reordered = WORDINGS["reordered"](text)
    assert WORDINGS["reordered"](reordered) == text
    assert sorted(clauses(reordered)) == sorted(clauses(text))
    assert not re.search(r"\b(above|below|previous|following)\b", reordered.partition("\n\n")[2])


def test_numbering_keeps_every_word_in_order(game):
    text = games.find(game).text()
    assert re.sub(r"(?m)^Rule \d+\. ", "", WORDINGS["numbered"](text)).split() == text.split()


def test_renaming_is_one_to_one_and_leaves_no_old_name(game):
    text, old = games.find(game).text(), {new: old for old, new in RENAMED.items()}
    renamed = WORDINGS["renamed"](text)
    assert re.sub(rf"\b({'|'.join(old)})", lambda word: old[word[1]], renamed) == text
    assert not re.search(
        rf"(?i)\b({'|'.join(RENAMED)})s?\b", renamed + Contract(hidden=True, boards=True).text(sampled=True)
    )
