"""Between a module's own actions and the codes that a step lists.

Unless actions are their own codes, the last list is kept: the buffer `codes` has its codes, and `own` its words,
with their number at the very end.
"""

from collections import deque
from enum import Enum

import numpy as np

from cwm.compiler.prelude.core import VIEWS, index
from cwm.compiler.prelude.pooling import interned, pooled_tuple
from cwm.compiler.prelude.sets import unordered
from cwm.compiler.primitives.arrays import number_in
from cwm.compiler.primitives.control import by_kind, give_up, holds, is_lazy
from cwm.compiler.primitives.markers import outlined, split
from cwm.compiler.primitives.numbers import count_bits, to_float, wrapping
from cwm.compiler.primitives.raw import (
    buffer,
    compare_lanes_to,
    copy_lanes,
    copy_words,
    items_of,
    peek,
    poke,
    sort_words,
    word_of,
)
from cwm.compiler.primitives.states import as_pooled, look_up
from cwm.compiler.reading.arrays import is_numpy_class
from cwm.compiler.words import CODE, LANES, MISSING, PAYLOAD
from cwm.contract import abi
from cwm.contract.rules import EXACT_ODDS, MOST_ROUNDED_ODDS, ROUNDED_ODDS

BIG = 2**62
#: The most actions. Chance's are followed by as many weights.
ROOM = (abi.ANSWER_WORDS - abi.ACTIONS) // 2
_LISTS = (list, tuple, range, set, frozenset)
_OTHER_LISTS = (dict, *VIEWS, deque)
#: The most codes that are sorted by counting, and what follows them meanwhile.
_FEW, _PADDING = 256, (2**63 - 1,) * LANES


def list_actions(game, state, listed, in_order):
    """Write the codes of the legal actions, ascending if `in_order`, and give their number."""
    if not game.texts and not game.respelled and not game.own_forms:
        count = _enter(game, state, _actions(game, state), listed)
        if in_order:
            sort_words(listed, count)
        return count
    # Only in a sorted list does it show that two of a module's tuples have been given one name.
    in_order |= game.respelled and game.own_forms
    count = _keep_list(game, state, buffer("codes") if in_order or game.respelled else listed)
    if in_order:
        _sort(game, listed, count)
    elif game.respelled:
        copy_lanes(listed, buffer("codes"), count)
    return count


@outlined
def _sort(game, listed, count):
    if 0 < count <= _FEW:
        _sort_by_rank(buffer("codes"), listed, count)
    else:
        copy_words(listed, buffer("codes"), count)
        sort_words(listed, count)
    for i in range(1, count if game.respelled else 0):
        if peek(listed, i) == peek(listed, i - 1):
            _own_word(game, peek(listed, i), count)


def own_action(game, state, code, listed):
    """The module's action for a code. `listed` says whether the last list was this state's."""
    if game.own_forms:  # a word does not tell an action's types, so it is taken from a new list
        return _own_among(game, state, _actions(game, state), code)
    if game.respelled:
        word = _own_word(
            game, code, peek(buffer("own"), ROOM) if listed else _keep_list(game, state, buffer("codes"))
        )
    else:
        word = look_up("actions", code) if game.texts else code
    return as_pooled(word) if game.texts else word if -BIG < word < BIG else give_up()


@outlined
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
def weigh_outcomes(game, state, listed, count):
    """Put the module's own probabilities in place of those that `weigh` gave."""
    weights, total, named = [0.0] * count, 0.0, {}
    for action, weight in _outcomes(game, state):
        action, total = _checked(game, action), total + weight
        named[action] = weight > 0 or named.get(action, False)
        if weight > 0:
            code, place = _code(game, _name(game, state, action), True), 0
            while place < count and peek(listed, place) != code:
                place += 1
            weights[place] += weight
    legal = {_checked(game, action): True for action in _as_list(game.legal_actions(state))}
    if not abs(total - 1) <= min(ROUNDED_ODDS * count, MOST_ROUNDED_ODDS) or any(
        action not in named for action in legal
    ):
        give_up()
    if legal and any(possible and action not in legal for action, possible in named.items()):
        give_up()
    for place, weight in enumerate(weights):
        poke(listed, count + place, weight / total if abs(total - 1) > EXACT_ODDS else weight)


def _outcomes(game, state):
    given = game.get_chance_outcomes(state)
    return [_outcome(pair) for pair in (given.items() if isinstance(given, dict) else given)]


@split
def _outcome(pair):
    return (pair[0], _weight(pair[1])) if isinstance(pair, (list, tuple)) and len(pair) == 2 else give_up()


def _weight(number):
    return real if (real := as_real(number)) >= 0 else give_up()


@split
def as_real(number):
    return (
        to_float(number_in(number))
        if isinstance(number, (int, float, np.integer, np.floating))
        else give_up()
    )


def _actions(game, state):
    if game.weighted and game.get_current_player(state) == abi.CHANCE:
        return [action for action, weight in _outcomes(game, state) if weight > 0]
    return _as_list(game.legal_actions(state))


def _as_list(actions):
    if isinstance(actions, np.ndarray):
        return actions.tolist()
    if is_lazy(actions) or isinstance(actions, _OTHER_LISTS):
        return list(actions)
    return actions if isinstance(actions, _LISTS) else give_up("actions in a collection of this class")


@outlined
def _keep_list(game, state, codes):
    poke(buffer("own"), ROOM, count := _enter(game, state, _actions(game, state), codes))
    return count


@split
def _enter(game, state, actions, codes):
    if not 0 < len(actions) <= ROOM:
        give_up()
    count, texts, chance = 0, 0, _is_renamed_chance(game, state)
    for action in unordered(actions):
        name = _name(game, state, action := _checked(game, action))
        if game.respelled:
            poke(buffer("own"), count, _word(action))
            texts += game.to_game is not None and type(name) is str
        poke(codes, count, _code(game, name, chance))
        count += 1
    return count if texts in (0, count) else give_up()


@split
def _own_among(game, state, actions, code):
    chance = _is_renamed_chance(game, state)
    for action in unordered(actions):
        if _code(game, _name(game, state, action := _checked(game, action)), chance) == code:
            return action
    return give_up()


def _checked(game, action):
    if game.members and isinstance(action, Enum):
        return action
    if game.own_forms and isinstance(action, tuple):
        # CPython runs a translation of the action alone on the pool's copy, which is a plain tuple of plain values.
        is_plain = type(action) is tuple and not holds(action, is_numpy_class)
        return action if is_plain or not game.respelled else give_up("a translated tuple that is not plain")
    return _usual(action, game.texts)


def _usual(action, is_text):
    if is_text:
        return interned(action) if type(action) is str else give_up()
    return give_up() if isinstance(action, bool) or not -BIG < (action := index(action)) < BIG else action


def _name(game, state, action):
    if game.to_game is None:
        return by_kind(action, lambda one: _name_of_member(game, one) if isinstance(one, Enum) else one)
    name = game.to_game(action, state)
    return name if type(name) is tuple else _usual(name, True) if type(name) is str else _usual(name, False)


def _name_of_member(game, member):
    """A member of an Enum goes by its value if that is an action of the dialect, and else by its name."""
    value = member._value_
    return _usual(value, game.texts) if type(value) is (str if game.texts else int) else member._name_


def _plain(items):
    return tuple([number_in(item) for item in items]) if holds(items, is_numpy_class) else tuple(items)


def _word(name):
    return pooled_tuple(_plain(name)) if isinstance(name, tuple) else word_of(name)


def _is_renamed_chance(game, state):
    """Chance's outcomes may be renamed otherwise than a player's actions that are written alike."""
    return game.respelled and game.strings and game.get_current_player(state) == abi.CHANCE


def _code(game, name, chance):
    if not isinstance(name, (str, tuple)) and not (game.respelled and game.to_game is None):
        return name
    word = _word(name)
    if chance:
        return look_up("outcomes", word)
    if not isinstance(name, (str, tuple)):
        return look_up("codes", word)
    if (code := peek(word & PAYLOAD, CODE)) == MISSING:
        code = _first_code(word)
    return code


@outlined
def _first_code(word):
    poke(word & PAYLOAD, CODE, code := look_up("codes", word))
    return code


@outlined
def _own_word(game, code, count):
    """The one action of the last list that has some code."""
    found, word = False, 0
    for i in range(count):
        if peek(buffer("codes"), i) == code:
            if found and peek(buffer("own"), i) != word:
                give_up()
            found, word = True, peek(buffer("own"), i)
    return word if found else give_up()


def _sort_by_rank(codes, listed, count):
    """Put each code in its place by counting those before it, which takes no branch that could be mispredicted."""
    copy_words(codes + 8 * count, items_of(_PADDING), LANES)
    for i in range(count):
        code, rank, own = peek(codes, i), 0, i & -LANES
        for start in range(0, count, LANES):
            bound = wrapping("add", code, start < own)
            below = compare_lanes_to("slt", codes + 8 * start, bound)
            rank = wrapping("add", rank, count_bits("ctpop", below))
        ties = compare_lanes_to("eq", codes + 8 * own, code) & wrapping("shl", 1, i - own) - 1
        poke(listed, wrapping("add", rank, count_bits("ctpop", ties)), code)
