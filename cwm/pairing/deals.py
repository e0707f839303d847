"""The terms for deals: which of the module's stand for which of the game's, and whether they have the same odds."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec.structs import replace

from cwm.contract.cursor import Cursor, OffRoute
from cwm.contract.errors import CwmError, Fault
from cwm.contract.facts import Sample, facts_of
from cwm.contract.rules import Rules, State
from cwm.contract.terms import Source, Terms
from cwm.contract.trail import Route
from cwm.contract.values import brief, cut, frozen, plain
from cwm.dialects.common.adapters import innermost
from cwm.pairing.actions import Deals
from cwm.pairing.deal_trees import DealTrees, pair_deals
from cwm.pairing.names import is_ranked, rank_of
from cwm.pairing.odds import allowing, rounding_of_deals
from cwm.pairing.records import RecordedRules
from cwm.pairing.shown import pair_by_sight

OWN_LAYOUT = ". If the layout is its own, say --layout own"


class _Dealing(NamedTuple):
    """One side's deals without repeats, in natural order."""

    states: list[State]
    odds: list[Fraction]
    #: For each deal as the rules list it, its place among those.
    places: list[int]
    #: Whether their names give that order a meaning.
    is_ranked: bool

    @classmethod
    def of(cls, rules: Rules) -> "_Dealing":
        deals = rules.initial_states()
        names: list[Hashable] = [tuple(rules.opening(deal) or ()) or rules.key(deal) for deal in deals]
        distinct, counts = dict(zip(names, deals, strict=True)), Counter(names)
        order = sorted(distinct, key=lambda name: list(map(rank_of, rules.opening(distinct[name]) or ())))
        places = {name: place for place, name in enumerate(order)}
        odds = [Fraction(counts[name], len(names)) for name in order]
        ranked = is_ranked(rules.opening(deal) or () for deal in distinct.values())
        return cls([distinct[name] for name in order], odds, [places[name] for name in names], ranked)


def fit_deals(module: Rules, game: Rules, terms: Terms) -> Terms:
    """In a layout of the module's own, pair the deals by how they play, unless the user or shared names say."""
    if terms.layout == "same" or module is game or isinstance(game, RecordedRules):
        return terms
    _require_steady(module, game)
    mine, true = _Dealing.of(module), _Dealing.of(game)
    if len(mine.states) + len(true.states) == 2:
        return terms
    written = {module.key(deal): index for index, deal in enumerate(mine.states)}
    alike = [written.get(game.key(deal), -1) for deal in true.states]
    is_alike = sorted(alike) == list(range(len(mine.states)))
    source: Source = "user" if terms.sources.get("deals") == "user" else "fitted"
    if source == "user":
        order = _order(terms, mine, true, module)
    elif is_alike and not module.layout:  # boards may hold the same numbers for other things
        order, source = alike, "names"
    elif by_sight := pair_by_sight(module, mine.states, game, true.states):
        order, source = by_sight, "names"
    else:
        my_trees = DealTrees(module, mine.states, mine.odds, game.hidden)
        true_trees = DealTrees(game, true.states, true.odds, game.hidden)
        order, agree, misweighted = pair_deals(my_trees, true_trees, alike if is_alike else None)
        alphabetical = terms.alphabetical or not (mine.is_ranked and true.is_ranked)
        terms = replace(terms, deals_agree=agree, alphabetical=alphabetical)
    if source != "fitted" or misweighted is not None:
        odds = [
            (float(mine.odds[place]), float(expected))
            for place, expected in zip(order, true.odds, strict=True)
        ]
        terms = allowing(terms, rounding_of_deals(module, game, odds))
        _require_odds(module, mine, true, order, terms)
    deals = () if order == sorted(order) else tuple(order)
    return replace(terms, deals=deals, sources=terms.sources | {"deals": source})


def paired_deals(module: Rules, game: Rules, terms: Terms) -> Deals:
    """For each of the game's deals, the module's state and the game's. Raises ModuleFault if they cannot be paired."""
    _require_steady(module, game)
    if isinstance(game, RecordedRules):
        return _starts_of_records(module, game, terms)
    mine, true = _Dealing.of(module), _Dealing.of(game)
    order = (
        _as_written(module, game, mine, true, terms)
        if terms.layout == "same"
        else _order(terms, mine, true, module)
    )
    start = module.initial_state()
    if module.key(start) not in map(module.key, mine.states):
        raise module.fault(
            "initial_state", "mismatch", "gives a state that is none of the deals", got=plain(start)
        )
    return [(mine.states[order[place]], true.states[place]) for place in true.places]


def _order(terms: Terms, mine: _Dealing, true: _Dealing, module: Rules) -> list[int]:
    got, expected = len(mine.states), len(true.states)
    if got != expected:
        message = f"has {got} deal{'s' * (got != 1)} where the game has {expected}"
        raise module.fault("deals", "mismatch", message, got=got, expected=expected)
    if terms.deals and sorted(terms.deals) != list(range(got)):
        raise CwmError(f"--deals must have each number from 0 to {got - 1} once, since there are {got} deals")
    return list(terms.deals or range(got))


def _as_written(module: Rules, game: Rules, mine: _Dealing, true: _Dealing, terms: Terms) -> list[int]:
    my_places, true_places = (
        {rules.key(deal): place for place, deal in enumerate(side.states)}
        for rules, side in ((module, mine), (game, true))
    )
    if my_places.keys() != true_places.keys():
        missing = [true.states[place] for name, place in true_places.items() if name not in my_places]
        extra = [mine.states[place] for name, place in my_places.items() if name not in true_places]
        raise _other_deals(module, missing, extra)
    _require_odds(module, mine, true, order := [my_places[name] for name in true_places], terms)
    return order


def _starts_of_records(module: Rules, records: RecordedRules, terms: Terms) -> Deals:
    """Each game's own first state; or where the module cannot take that up, its deal that explains the most."""
    deals = _Dealing.of(module).states

    def explained(deal: State, game: Sample) -> float:
        plies = 0
        with suppress(Fault, OffRoute):
            for end in Cursor(module, deal, Route(game.deal)).along(game.route.steps):
                plies = end.depth
            if game.ended and plies == len(game.actions) and end.over:
                paid = module.returns(end.state).values(), records.returns(game.states[-1]).values()
                return plies + 0.5 + terms.scale.agree(*paid)
        return plies

    def start(game: Sample) -> State:
        if first := game.states[0]:
            return dict(first)
        return max(deals, key=lambda deal: explained(deal, game)) if deals[1:] else deals[0]

    return [(start(game), game.states[0]) for game in facts_of(records).samples]


def _require_steady(module: Rules, game: Rules) -> None:
    for rules in dict.fromkeys(map(innermost, (game, module))):
        for method in () if rules.derived.get("starts steadily") else ("initial_states", "initial_state"):
            answers = {frozen(plain(getattr(rules, method)())) for _ in range(rules.trail.affordable(9, 2))}
            if len(answers) > 1:
                raise rules.fault(
                    method, "nondeterministic", "is not deterministic: it gave two answers to one question"
                )
        rules.derived["starts steadily"] = True


def _require_odds(module: Rules, mine: _Dealing, true: _Dealing, order: list[int], terms: Terms) -> None:
    for place, expected in zip(order, true.odds, strict=True):
        if not terms.odds_agree(float(mine.odds[place]), float(expected)):
            raise _other_odds(module, mine.states[place], mine.odds[place], expected)


def _other_odds(module: Rules, deal: State, got: Fraction, expected: Fraction) -> Fault:
    shown, written = module.deal_name(deal), innermost(module)
    line = written.drawn_at(written.initial_state())
    named = brief(shown) if line is None else cut(" ".join(module.draw(deal).split()), 160)
    return module.fault(
        "deals" if line is None else "initial_state",
        "mismatch",
        f"gives the deals the wrong odds: {named} has {got}, where the game's has {expected}",
        reason="deal odds",
        got=float(got),
        expected=float(expected),
        arguments=[shown if line is None else written.past(deal)],
        line=line or None,
    )


def _other_deals(module: Rules, missing: list[State], extra: list[State]) -> Fault:
    expected, got = (plain(deals[0]) if deals else None for deals in (missing, extra))
    advice = OWN_LAYOUT if missing and extra else None
    if advice:
        message = (
            f"is wrong: expected {brief(expected)}, got {brief(got)}{_other_cells(got, expected)}{advice}"
        )
    elif missing:
        message = f"lacks {len(missing)} of the deals, such as {brief(expected)}"
    else:
        message = f"has {len(extra)} deals that the game has not, such as {brief(got)}"
    return module.fault(
        "initial_states", "mismatch", message, advice=advice, got=got, expected=expected, arguments=[]
    )


def _other_cells(got: Any, expected: Any) -> str:
    match got["board"], expected["board"]:
        case list(mine), list(true) if len(mine) == len(true) and mine != true:
            cells = [index for index, cell in enumerate(mine) if cell != true[index]]
            return f". The boards differ at {brief(cells, 60)}"
    return ""
