"""Whether rules that do not say so hide something from a player, found out by playing them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, islice
from random import Random

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of, outcomes
from cwm.contract.knowledge import Knowledge
from cwm.contract.rules import CHANCE, Rules, code
from cwm.contract.values import spread

#: So many moves are tried at each of so many sampled positions, and so many pairs of them are followed up.
_SIBLINGS, _FORKS, _FOLLOWED = 24, 60, 200
#: The most moves that are tried at a player's turn.
_REPLIES = 400
#: The most moves from there to a player's turn.
_MOST_MOVES = 150
#: Two random games seldom look alike for more moves than this.
_EARLY = 12


def hides_something(rules: Rules) -> bool:
    """Whether a player comes to move without being able to tell apart two moves that were not theirs.

    Where nobody can tell them apart, they may simply lead to one position. They count if the game goes on
    otherwise from them, or if the rules have a way to guess what is hidden.
    """
    followed = rules.trail.affordable(_FOLLOWED)
    for first, second, player in chain(
        *(islice(find(rules), followed) for find in (_looking_alike, _told_alike))
    ):
        with suppress(Fault):
            if not (turns := _at_turn_unawares(first, second, player)):
                continue
            others_know = _sights(first) != _sights(second)
            if (
                others_know
                or rules.has_own_guesses
                or _next_moves_differ(*turns, player)
                or outcomes(turns[0], 8, moves=True) != outcomes(turns[1], 8, moves=True)
            ):
                return True
    if not rules.has_own_guesses:
        return False
    rules.hidden = True  # to ask whether its guessing works
    return rules.why_unplannable() is None


def _looking_alike(rules: Rules) -> Iterator[tuple[Cursor, Cursor, int]]:
    """Positions after two moves from one, once chance has had its turns, with a player who sees no difference."""
    positions = (
        cursor for sample in facts_of(rules).samples for cursor in islice(sample.cursors(rules), 150)
    )
    forks, half = (
        list({cursor.route: cursor for cursor in positions}.values()),
        rules.trail.affordable(_FORKS // 2),
    )
    for fork in forks[:half] + spread(forks[half:], half):
        children = list(_turns_after(fork))
        for seat, player in enumerate(rules.players):
            pairs = (
                (first, second, player)
                for (first, sights), (second, others) in combinations(children, 2)
                if sights[seat] == others[seat] and player != fork.mover
                if rules.has_own_guesses or rules.key(first.state) != rules.key(second.state)
            )
            yield from islice(pairs, 3)


def _told_alike(rules: Rules) -> Iterator[tuple[Cursor, Cursor, int]]:
    """Early turns of two sample games whose mover has seen and done the same, as with two dice that add up alike."""
    firsts: dict[tuple[int, str], Cursor] = {}
    for sample in facts_of(rules).samples:
        known = Knowledge.blank(rules)
        with suppress(Fault):
            for cursor, action in islice(zip(sample.cursors(rules), sample.actions, strict=False), _EARLY):
                if (mover := cursor.mover) == CHANCE:
                    continue
                known = known.looking(rules, cursor.state, mover)
                first = firsts.setdefault((mover, known.always[rules.players.index(mover)].story), cursor)
                if first.route != cursor.route and rules.key(first.state) != rules.key(cursor.state):
                    yield first, cursor, mover
                known = known.after(rules, mover, action)


def _turns_after(fork: Cursor) -> Iterator[tuple[Cursor, list[object]]]:
    rules = fork.visit().rules
    with suppress(Fault):
        for action in (
            [] if fork.over else spread(rules.legal_actions(fork.state), rules.trail.affordable(_SIBLINGS, 2))
        ):
            child, last = fork.after(action), min(fork.depth + _MOST_MOVES, rules.trail.limit)
            while not child.over and child.mover == CHANCE and child.depth < last:
                child = child.after(rules.moves(child.state)[-1])
            if not child.over and child.mover != CHANCE:
                yield child, _sights(child)


def _at_turn_unawares(first: Cursor, second: Cursor, player: int) -> tuple[Cursor, Cursor] | None:
    """Make the same moves from two positions until it is a player's turn, unless they see a difference before."""
    rules, dice = first.rules, Random(0)
    for _ in range(min(_MOST_MOVES, rules.trail.limit - max(first.depth, second.depth))):
        if first.visit().over or second.over or first.mover != second.mover:
            return None
        if first.mover != CHANCE and rules.observation(first.state, player) != rules.observation(
            second.state, player
        ):
            return None
        if first.mover == player:
            return first, second
        action = rules.random_action(first.state, dice)
        other = second.legal(code(action))
        first, second = (
            first.after(action),
            second.after(rules.moves(second.state)[0] if other is None else other),
        )
    return None


def _next_moves_differ(first: Cursor, second: Cursor, player: int) -> bool:
    """Among many moves, a few random games miss the one that what is hidden bears on."""

    def result(cursor: Cursor) -> object:
        if cursor.over:
            return rules.returns(cursor.state)
        return cursor.mover == CHANCE or [rules.observation(cursor.state, player)]

    rules, actions = first.rules, first.rules.moves(first.state)
    if actions != rules.moves(second.state):
        return True
    tried = spread(actions, rules.trail.affordable(_REPLIES))
    return any(result(first.after(action)) != result(second.after(action)) for action in tried)


def _sights(cursor: Cursor) -> list[object]:
    return [cursor.rules.observation(cursor.state, player) for player in cursor.rules.players]
