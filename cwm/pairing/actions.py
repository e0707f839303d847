"""Giving both sides the same names for actions, and the same kind of start."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, Fault, UnmatchedActions
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.values import brief
from cwm.dialects.adapters import Dealt, Respelled
from cwm.dialects.folding import Folding, folded, folding_for
from cwm.dialects.strings import StringRules
from cwm.dialects.translation import AsNumbers, Translation

_MOST_DEALS = 20_000
TRANSLATE = "If these are the same moves under other names, give a translation with --actions FILE.py"


class Fit(NamedTuple):
    """How two spellings fare, up to chance's first move and the first move of a player."""

    #: The positions at which both sides listed the same actions: infinitely many if they never parted.
    depth: float
    #: Where they list different actions: the two lists, and whose first move that is, if it is one.
    mine: set[Action]
    true: set[Action]
    first: str | None = None

    @property
    def merit(self) -> tuple[float, int, bool]:
        same_type = len(set(map(type, self.mine | self.true))) == 1
        return self.depth, len(self.mine & self.true), same_type

    def __str__(self) -> str:
        lists = (
            sorted(each, key=lambda name: (isinstance(name, str), name)) for each in (self.mine, self.true)
        )
        mine, true = (brief(actions, 200) for actions in lists)
        return f"{self.first}, the module lists {mine} and the game lists {true}. {TRANSLATE}"


def align(
    module: Rules, game: Rules, translation: Translation | None, folding: Folding | None = None
) -> tuple[Rules, Rules, list[str]]:
    """The two sides, each adapted only if it has to be, and any notes. Raises CwmError where they cannot be."""
    if (got := len(module.players)) != (expected := len(game.players)):
        message = f"is for {got} player{'s' * (got != 1)}, where the game has {expected}"
        raise module.fault("returns", "mismatch", message, got=got, expected=expected)
    if module.has_board and game.has_board and translation is None:
        return folded(module, folding), folded(game, folding), []

    def best(deal_module: bool, deal_game: bool) -> tuple[Fit, Rules, Rules]:
        games = list(_spellings(game, deal_game, None))
        fit, mine, true = _best_spelling(_spellings(module, deal_module, translation), games)
        if translation or not (wanted := folding_for(fit.mine, fit.true, folding)):
            return fit, mine, true
        mine, true = folded(mine, wanted), folded(true, wanted)
        return _try(mine, true), mine, true

    fit, *sides = best(*_to_deal(module, game))
    if fit.first and not fit.mine & fit.true and _only_deals(game) and _only_deals(module):
        # Chance's moves have other names, but they can still be told by what follows them.
        with suppress(CwmError):
            fit, *sides = best(True, True)
    if fit.first and not fit.mine & fit.true:
        raise UnmatchedActions(f"the two sides' actions cannot be matched: at {fit}")
    return sides[0], sides[1], [f"At {fit}."] * bool(fit.first and len(fit.mine) == len(fit.true))


def _to_deal(module: Rules, game: Rules) -> tuple[bool, bool]:
    """Which side's opening chance moves have to be made beforehand, since the other side starts from deals."""
    if module.has_board and not game.has_board:
        board, other = module, game
    elif game.has_board and not module.has_board and len(game.initial_states()) > 1:
        board, other = game, module
    else:
        return False, False
    if _has_later_chance(other):
        raise CwmError(
            f"{board.name} cannot be compared with {other.name}, which has chance moves in mid-game. The board "
            "dialect has chance only in the deal. Use the string dialect, or a reference in the board dialect"
        )
    opens = _opens_by_chance(other)
    return opens and other is module, opens and other is game


def _movers(rules: Rules) -> list[list[bool]]:
    """For each move of each sample game, whether it was chance's."""
    return [
        [rules.current_player(state) == CHANCE for state in sample.turns]
        for sample in facts_of(rules).samples
    ]


def _has_later_chance(rules: Rules) -> bool:
    return any(chances != sorted(chances, reverse=True) for chances in _movers(rules))


def _opens_by_chance(rules: Rules) -> bool:
    return any(chances[:1] == [True] for chances in _movers(rules))


def _only_deals(rules: Rules) -> bool:
    return _opens_by_chance(rules) and not _has_later_chance(rules)


def _dealt(rules: Rules) -> Dealt:
    deals: list[tuple[tuple[Action, ...], State, Fraction]] = []
    waiting: list[tuple[tuple[Action, ...], Cursor, float]] = [((), Cursor.start(rules), 1.0)]
    while waiting:
        opening, cursor, weight = waiting.pop()
        if cursor.visit().over or cursor.mover != CHANCE:
            deals.append((opening, cursor.state, Fraction(weight).limit_denominator(_MOST_DEALS**2)))
            continue
        outcomes = sorted(
            zip(rules.moves(cursor.state), rules.chance_weights(cursor.state), strict=True), reverse=True
        )
        if weight / len(outcomes) < 1 / _MOST_DEALS or len(opening) >= rules.trail.limit:
            raise CwmError(
                f"{rules.name} has over {_MOST_DEALS:,} deals, too many to pair with the other side's"
            )
        waiting += [
            ((*opening, action), cursor.after(action), weight * chance) for action, chance in outcomes
        ]
    if (entries := math.lcm(*(odds.denominator for *_, odds in deals))) > _MOST_DEALS:
        raise CwmError(
            f"the odds of the deals of {rules.name} are too fine for a list of {_MOST_DEALS:,} equally likely ones, "
            "so they cannot be paired with the other side's"
        )
    return Dealt(
        rules, [(opening, state) for opening, state, odds in deals for _ in range(int(odds * entries))]
    )


def _best_spelling(modules: Iterator[Rules], games: list[Rules]) -> tuple[Fit, Rules, Rules]:
    fits = []
    for mine in modules:
        for true in games:
            fits.append((_try(mine, true), mine, true))
            if fits[-1][0].depth == math.inf:
                return fits[-1]
    return max(fits, key=lambda entry: entry[0].merit)


def _spellings(rules: Rules, deal: bool, translation: Translation | None) -> Iterator[Rules]:
    """The rules under each spelling of their actions, with their own first."""
    own = _dealt(rules) if deal else rules
    yield (own := Respelled(own, translation) if translation else own)
    if translation or isinstance(rules, StringRules):
        yield Respelled(own, AsNumbers(rules))
    if not translation:
        with suppress(CwmError):  # two of its actions have one string
            if other := rules.respelled():
                yield _dealt(other) if deal else other


def _try(module: Rules, game: Rules) -> Fit:
    """Where there are several deals, which are not paired yet, their first moves are taken together."""
    depth, met = 0, set[bool]()
    with suppress(Fault):
        mine, true = (
            [Cursor(rules, deal).visit() for deal in rules.initial_states()] for rules in (module, game)
        )
        moves = _first_moves(game) if len(mine) == len(true) == 1 else []
        while not any(cursor.over for cursor in mine):
            chance = true[0].mover == CHANCE
            if chance != (mine[0].mover == CHANCE):
                break
            got, expected = _listed(mine), _listed(true)
            if got != expected:
                whose = "chance's" if chance else "a player's" if depth else "the"
                return Fit(depth, got, expected, None if chance in met else f"{whose} first move")
            if depth == len(moves):
                return Fit(math.inf, got, expected)
            met.add(chance)
            action, depth = moves[depth], depth + 1
            mine, true = [mine[0].after(action)], [true[0].after(action)]
    return Fit(depth, set(), set())


def _first_moves(game: Rules) -> list[Action]:
    """The moves of a sample game until both chance and a player have had a turn, if both ever do."""
    ways = [
        sample.actions[: chances.index(not chances[0])]
        for sample, chances in zip(facts_of(game).samples, _movers(game), strict=True)
        if len(set(chances)) == 2
    ]
    return min(ways, key=len, default=[])


def _listed(cursors: list[Cursor]) -> set[Action]:
    return {action for cursor in cursors for action in cursor.rules.moves(cursor.state)}
