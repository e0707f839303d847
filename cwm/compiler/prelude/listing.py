"""Between a module's own actions and the codes that a step lists.

Unless actions are their own codes, the last list is kept: `game.codes` has its codes, and `game.own` its words,
with their number at the very end.
"""

from cwm.compiler.prelude.core import index
from cwm.compiler.prelude.machine import (
    as_pooled,
    compare_lanes_to,
    copy_words,
    count_bits,
    give_up,
    items_of,
    look_up,
    outlined,
    peek,
    poke,
    sort_words,
    split,
    word_of,
    wrapping,
)
from cwm.compiler.prelude.pooling import interned
from cwm.compiler.prelude.sets import unordered
from cwm.compiler.values import LANES
from cwm.contract import abi

BIG = 2**62
#: The most actions. Chance's are followed by as many weights.
ROOM = (abi.ANSWER_WORDS - abi.ACTIONS) // 2
_LISTS = (list, tuple, range, set, frozenset)
#: The most codes that are sorted by counting, and what follows them meanwhile.
_FEW, _PADDING = 256, (2**63 - 1,) * LANES


def list_actions(game, state, listed):
    """Write the codes of the legal actions in ascending order, and give their number."""
    if not game.strings and not game.respelled:
        count = _enter(game, state, game.legal_actions(state), listed)
        sort_words(listed, count)
        return count
    count = _keep_list(game, state)
    if 0 < count <= _FEW:
        _sort_by_rank(game.codes, listed, count)
    else:
        copy_words(listed, game.codes, count)
        sort_words(listed, count)
    for i in range(1, count if game.respelled else 0):
        if peek(listed, i) == peek(listed, i - 1):
            _own_word(game, peek(listed, i), count)
    return count


def own_action(game, state, code, listed):
    """The module's action for a code. `listed` says whether the last list was this state's."""
    if game.respelled:
        word = _own_word(game, code, peek(game.own, ROOM) if listed else _keep_list(game, state))
    else:
        word = look_up("actions", code, code) if game.strings else code
    return as_pooled(word) if game.strings else word if -BIG < word < BIG else give_up()


def weigh(listed, count):
    """List each of chance's actions once, followed by their probabilities, and give their number."""
    distinct, repeats = 0, listed + 8 * count
    for i in range(count):
        if not i or peek(listed, i) != peek(listed, distinct - 1):
            poke(listed, distinct, peek(listed, i))
            poke(repeats, distinct, 0)
            distinct += 1
        poke(repeats, distinct - 1, peek(repeats, distinct - 1) + 1)
    for i in range(distinct):
        poke(listed, distinct + i, peek(repeats, i) / count)
    return distinct


@outlined
def _keep_list(game, state):
    poke(game.own, ROOM, count := _enter(game, state, game.legal_actions(state), game.codes))
    return count


@split
def _enter(game, state, actions, codes):
    if not isinstance(actions, _LISTS) or not 0 < len(actions) <= ROOM:
        give_up()
    count = texts = 0
    for action in unordered(actions):
        name = action = _checked(action, game.strings)
        if game.respelled:
            poke(game.own, count, word_of(action))
        if game.to_game is not None:
            name = game.to_game(action, state)
            name = _checked(name, True) if type(name) is str else _checked(name, False)
            texts += type(name) is str
        if type(name) is str or (game.respelled and game.to_game is None):
            name = look_up("codes", word_of(name), word_of(name))
        poke(codes, count, name)
        count += 1
    return count if texts in (0, count) else give_up()


def _checked(action, is_text):
    if is_text:
        return interned(action) if type(action) is str else give_up()
    return give_up() if isinstance(action, bool) or not -BIG < (action := index(action)) < BIG else action


@outlined
def _own_word(game, code, count):
    """The one action of the last list that has some code."""
    found, word = False, 0
    for i in range(count):
        if peek(game.codes, i) == code:
            if found and peek(game.own, i) != word:
                give_up()
            found, word = True, peek(game.own, i)
    return word if found else give_up()


def _sort_by_rank(codes, listed, count):
    """Put each code in its place by counting those before it, which takes no branch that could be mispredicted."""
    copy_words(codes + 8 * count, items_of(_PADDING), LANES)
    for i in range(count):
        code, rank, own = peek(codes, i), 0, i & -LANES
        for start in range(0, count, LANES):
            bound = wrapping("add", code, start < own)
            rank = wrapping(
                "add", rank, count_bits("ctpop", compare_lanes_to("slt", codes + 8 * start, bound))
            )
        ties = compare_lanes_to("eq", codes + 8 * own, code) & wrapping("shl", 1, i - own) - 1
        poke(listed, wrapping("add", rank, count_bits("ctpop", ties)), code)
