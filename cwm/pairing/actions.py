"""The terms for actions: finding the names under which both sides list the same ones."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from cwm.contract.cursor import Cursor, OffRoute
from cwm.contract.errors import CwmError, Fault, NoOtherNames, UnmatchedActions
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.terms import Reading, Terms
from cwm.contract.trail import Route
from cwm.contract.values import brief, in_natural_order
from cwm.pairing.names import DECIMAL, folding_for, in_order_of_rank, is_ranked, patterns_for
from cwm.pairing.openings import chance_moves, has_later_chance, only_deals, opens_by_chance
from cwm.pairing.sides import Sides, unrenamed
from cwm.pairing.supplies import listed_actions

TRANSLATE = "If these are the same moves under other names, give a translation with --actions FILE.py"
#: For each deal of the reference, the module's state and its own.
Deals = list[tuple[State, State]]


class Contrast(NamedTuple):
    """Positions of one depth at which the two sides list different actions."""

    depth: int
    is_chance: bool
    #: Whether no move of that sort, chance's or a player's, has been made before.
    is_first: bool
    states: Deals
    mine: set[Action]
    true: set[Action]

    def __str__(self) -> str:
        whose = "chance's" if self.is_chance else "a player's" if self.depth else "the"
        mine, true = (brief(in_natural_order(actions), 200) for actions in (self.mine, self.true))
        return f"{whose} first move, the module lists {mine} and the game lists {true}. {TRANSLATE}"

    @property
    def is_unmatched(self) -> bool:
        return self.is_first and self.mine.isdisjoint(self.true)


class Naming(NamedTuple):
    """Some terms, and where the first moves still differ under them."""

    terms: Terms
    contrast: Contrast | None

    @property
    def merit(self) -> tuple[float, int, bool]:
        if self.contrast is None:
            return math.inf, 0, True
        depth, *_, mine, true = self.contrast
        return depth, len(mine & true), len(set(map(type, mine | true))) == 1


def name_actions(sides: Sides, terms: Terms) -> Naming:
    """The terms under which the first moves agree best. Raises CwmError where they have no action in common."""
    module, game = sides.written()
    if terms.layout == "same" and not (sides.task.actions or sides.records):
        return Naming(terms, None)
    is_settled = sides.records or terms.module.dealt
    best = _best_naming(sides, terms if is_settled else _with_deals(terms, *_to_deal(module, game)))
    if _is_stuck(best) and best.contrast and best.contrast.is_chance and not sides.records:
        if only_deals(game) and only_deals(module):  # they can still be told by what follows them
            with suppress(CwmError):
                best = _best_naming(sides, _with_deals(terms, True, True))
        else:
            best = _best_naming(sides, terms, in_order=True)
    if sides.records and best.contrast and best.contrast.is_chance and module.may_draw:
        _require_recorded_draws(sides, best)
    if _is_stuck(best) and not sides.records:
        raise UnmatchedActions(f"the two sides' actions cannot be matched: at {best.contrast}")
    return best


def name_players_actions(sides: Sides, terms: Terms) -> Terms:
    """Where chance cannot be followed: the terms under which the players' actions in the sample games agree best."""

    def contrast(terms: Terms) -> Contrast:
        return Contrast(0, False, True, [], *(listed_actions(side.rules) for side in sides.under(terms)))

    namings = []
    for each in (terms, replace(terms, game=replace(terms.game, respelled=True))):
        with suppress(NoOtherNames):
            while (better := _renamed(sides, each, contrast(each))) != each:
                each = better
            namings.append(Naming(each, contrast(each)))
    if _is_stuck(best := max(namings, key=lambda naming: naming.merit)):
        raise UnmatchedActions(f"the two sides' actions cannot be matched: at {best.contrast}")
    return best.terms


def rename_along(sides: Sides, terms: Terms, deals: Deals, routes: Iterable[Route]) -> Terms:
    """The same terms, or ones that match more of the actions that are listed along some games."""
    module, game = (side.rules for side in sides.under(terms))
    contrasts = _contrasts(module, game, deals, routes)
    return next((better for each in contrasts if (better := _renamed(sides, terms, each)) != terms), terms)


def is_alike_along(module: Rules, game: Rules, deals: Deals, routes: Iterable[Route]) -> bool:
    return not _contrasts(module, game, deals, routes)


def _require_recorded_draws(sides: Sides, naming: Naming) -> None:
    """Where each side has outcomes that the other lacks, the module may only draw in a way of its own."""
    assert naming.contrast
    depth, games = naming.contrast.depth, facts_of(sides.under(naming.terms)[1].rules).samples
    recorded = {game.actions[depth] for game in games if game.actions[depth:]}
    if naming.contrast.mine - recorded:
        contrast = naming.contrast._replace(true=recorded)
        raise UnmatchedActions(f"the module's draws cannot be matched with the recorded ones: at {contrast}")


def _is_stuck(naming: Naming) -> bool:
    return naming.contrast is not None and naming.contrast.is_unmatched


def _with_deals(terms: Terms, module: bool, game: bool) -> Terms:
    return replace(terms, module=replace(terms.module, dealt=module), game=replace(terms.game, dealt=game))


def _to_deal(module: Rules, game: Rules) -> tuple[bool, bool]:
    """Which side's opening chance moves have to be made beforehand, since the other side starts from deals."""
    if game.has_chance and not module.has_chance:
        dealing, other = module, game
    elif module.has_chance and not game.has_chance and len(game.initial_states()) > 1:
        dealing, other = game, module
    else:
        return False, False
    if has_later_chance(other):
        raise CwmError(
            f"{dealing.name} cannot be compared with {other.name}, which has chance moves in mid-game. The board "
            "dialect has chance only in the deal. Use the string dialect, or a reference in the board dialect"
        )
    opens = opens_by_chance(other)
    return opens and other is module, opens and other is game


def _best_naming(sides: Sides, terms: Terms, *, in_order: bool = False) -> Naming:
    """Among each side's own names and its second ones, if it has any."""
    namings = [_mended(sides, terms, in_order=in_order)]
    module, game = replace(terms.module, respelled=True), replace(terms.game, respelled=True)
    others = [] if sides.records else [replace(terms, game=game)]
    others += [] if sides.task.actions else [replace(terms, module=module)]
    for other in others:
        if namings[-1].contrast:
            with suppress(NoOtherNames):
                namings.append(_mended(sides, other, in_order=in_order))
    return max(namings, key=lambda naming: naming.merit)


def _mended(sides: Sides, terms: Terms, *, in_order: bool) -> Naming:
    while contrast := _first_contrast(sides, terms):
        better = _renamed(sides, terms, contrast)
        if better == terms and in_order:
            better = _in_order(sides, terms, contrast)
        if better == terms:
            break
        terms = better
    return Naming(terms, contrast)


def _renamed(sides: Sides, terms: Terms, contrast: Contrast) -> Terms:
    """Terms that match more of a contrast's actions by what their names share, if there are such."""
    for side, own, other in (
        ("module", contrast.mine, contrast.true),
        ("game", contrast.true, contrast.mine),
    ):
        if any(isinstance(name, str) and DECIMAL.fullmatch(name) for name in own) and int in map(type, other):
            return replace(terms, **{side: replace(getattr(terms, side), numbers=True)})
    if sides.task.actions or (contrast.is_chance and terms.module.gathered):  # such results are named by cwm
        return terms
    if (folding := folding_for(contrast.mine, contrast.true, terms.folding)) != terms.folding:
        return replace(terms, folding=folding, sources=terms.sources | {"actions": "names"})
    if not contrast.is_chance or not contrast.mine.isdisjoint(contrast.true):
        return terms
    mine, true = patterns_for(*_own_names(sides, terms, contrast)) or ((), ())
    module, game = _adding(terms.module, mine), _adding(terms.game, true)
    if (module, game) == (terms.module, terms.game):
        return terms
    return replace(terms, module=module, game=game, sources={"outcomes": "names", **terms.sources})


def _in_order(sides: Sides, terms: Terms, contrast: Contrast) -> Terms:
    """Terms under which chance's outcomes, whose names share nothing, stand for each other in natural order."""
    mine, _ = _own_names(sides, terms, contrast)
    if not (
        contrast.is_chance and contrast.mine.isdisjoint(contrast.true) and len(mine) == len(contrast.true)
    ):
        return terms
    table = zip(map(str, in_order_of_rank(mine)), map(str, in_order_of_rank(contrast.true)), strict=True)
    if (module := _adding(terms.module, tuple(table))) == terms.module:
        return terms
    alphabetical = terms.alphabetical or not (is_ranked(zip(mine)) and is_ranked(zip(contrast.true)))
    sources = terms.sources | {"outcomes": "fitted"}
    return replace(terms, module=module, alphabetical=alphabetical, sources=sources)


def _adding(reading: Reading, patterns: tuple[tuple[str, str], ...]) -> Reading:
    known = dict(reading.outcomes)
    return replace(
        reading, outcomes=(*reading.outcomes, *(each for each in patterns if each[0] not in known))
    )


def _own_names(sides: Sides, terms: Terms, contrast: Contrast) -> tuple[set[Action], set[Action]]:
    plain = replace(terms, module=unrenamed(terms.module), game=unrenamed(terms.game), folding=None)
    module, game = (side.rules for side in sides.under(plain))
    mine, true = zip(*contrast.states, strict=True)
    return _listed(module, mine), _listed(game, true)


def _first_contrast(sides: Sides, terms: Terms) -> Contrast | None:
    """Up to chance's first move and a player's. Several deals are not paired yet, so only their first moves count."""
    module, game = (side.rules for side in sides.under(terms))
    with suppress(Fault):
        mine, true = module.initial_states(), game.initial_states()
        if len(mine) == 1 and sides.records:
            routes = [sample.route for sample in facts_of(game).samples]
            return next(iter(_contrasts(module, game, [(mine[0], each) for each in true], routes)), None)
        if len(mine) == len(true) == 1:
            return next(iter(_contrasts(module, game, [(mine[0], true[0])], [_first_moves(game)])), None)
        if any(map(module.is_terminal, mine)) or module.current_player(mine[0]) == CHANCE:
            return None
        got, expected = _listed(module, mine), _listed(game, true)
        if not (expected <= got if sides.records else expected == got):
            return Contrast(0, False, True, [], got, expected)
    return None


def _first_moves(game: Rules) -> Route:
    """A sample game, until both chance and a player have had a turn, if both ever do."""
    ways = [
        sample.actions[: chances.index(not chances[0])]
        for sample, chances in zip(facts_of(game).samples, chance_moves(game), strict=True)
        if len(set(chances)) == 2
    ]
    return Route(0, tuple(map(code, sorted(ways, key=len)[0]))) if ways else Route()


def _contrasts(module: Rules, game: Rules, deals: Deals, routes: Iterable[Route]) -> list[Contrast]:
    """Where some games differ, shallowest first. Those at which the module lists the same are joined, since recorded
    games show only the actions that were taken."""
    joined: dict[object, Contrast] = {}
    for route in routes:
        with suppress(Fault, OffRoute):
            for found in _contrasts_along(module, game, deals, route):
                known = joined.setdefault((found.depth, frozenset(found.mine)), found)
                if known is not found and not game.lists_all(found.states[0][1]):
                    known.states.extend(found.states)
                    known.true.update(found.true)
    return sorted(joined.values(), key=lambda contrast: contrast.depth)


def _contrasts_along(module: Rules, game: Rules, deals: Deals, route: Route) -> Iterator[Contrast]:
    """The first in the players' actions and the first in chance's, since the names of each are a matter apart."""
    met, differing = set[bool](), set[bool]()
    for mine, truth in together(module, game, deals, route):
        is_chance = mine.mover == CHANCE
        with suppress(OffRoute):  # recorded games may not say who moves
            if is_chance != (truth.mover == CHANCE):
                return
        got, expected = set(module.moves(mine.state)), set(game.moves(truth.state))
        is_alike = got == expected if game.lists_all(truth.state) else got >= expected
        if not is_alike and is_chance not in differing:
            differing.add(is_chance)
            yield Contrast(
                mine.depth, is_chance, is_chance not in met, [(mine.state, truth.state)], got, expected
            )
        met.add(is_chance)


def together(module: Rules, game: Rules, deals: Deals, route: Route) -> Iterator[tuple[Cursor, Cursor]]:
    """Both sides' positions along a route, for as long as both allow it and neither is over."""
    starts = (
        Cursor(rules, state, Route(route.deal))
        for rules, state in zip((module, game), deals[route.deal], strict=True)
    )
    for mine, truth in zip(*(start.along(route.steps) for start in starts), strict=False):
        if mine.over or truth.over:
            return
        yield mine, truth


def _listed(rules: Rules, states: Iterable[State]) -> set[Action]:
    return {action for state in states for action in rules.moves(state)}
