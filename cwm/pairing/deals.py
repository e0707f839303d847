"""Finding which of the module's deals stand for which of the game's, and whether they have the same odds."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State
from cwm.contract.values import brief, frozen, plain
from cwm.dialects.adapters import innermost
from cwm.pairing.unfolding import Unfolding, pair_deals

OWN_LAYOUT = ". If the layout is its own, say --layout own"


def match_deals(module: Rules, game: Rules, *, same_layout: bool) -> tuple[list[tuple[State, State]], bool]:
    """For each of the game's deals, the module's state and the game's; and whether that makes them agree."""
    for rules in dict.fromkeys((game, module)):
        _require_steady(innermost(rules))
    if module is game:
        deals, agree = [(deal, deal) for deal in game.initial_states()], True
    else:
        deals, agree = (_as_written(module, game), True) if same_layout else _by_behaviour(module, game)
    if module.has_board and module.key(start := module.initial_state()) not in _distinct(module)[0]:
        raise module.fault(
            "initial_state", "mismatch", "gives a state that is none of the deals", got=plain(start)
        )
    return deals, agree


def _require_steady(rules: Rules) -> None:
    for method in ("initial_states", "initial_state"):
        if len({frozen(plain(getattr(rules, method)())) for _ in range(9)}) > 1:
            raise rules.fault(
                method, "nondeterministic", "is not deterministic: it gave two answers to one question"
            )


def _distinct(rules: Rules) -> tuple[dict[Hashable, State], list[Hashable]]:
    """The deals without repeats, by their names; and the name of each deal as it is listed."""
    deals = rules.initial_states()
    names = [tuple(rules.opening(deal) or ()) or rules.key(deal) for deal in deals]
    return dict(zip(names, deals, strict=True)), names


def _odds(names: list[Hashable]) -> dict[Hashable, Fraction]:
    return {name: Fraction(count, len(names)) for name, count in Counter(names).items()}


def _as_written(module: Rules, game: Rules) -> list[tuple[State, State]]:
    (mine, my_names), (true, true_names) = _distinct(module), _distinct(game)
    if mine.keys() != true.keys():
        missing = [deal for name, deal in true.items() if name not in mine]
        extra = [deal for name, deal in mine.items() if name not in true]
        raise _other_deals(module, missing, extra)
    got, expected = _odds(my_names), _odds(true_names)
    if wrong := [name for name in true if got[name] != expected[name]]:
        raise _other_odds(module, mine[wrong[0]], got[wrong[0]], expected[wrong[0]])
    return [(mine[name], true[name]) for name in true_names]


def _by_behaviour(module: Rules, game: Rules) -> tuple[list[tuple[State, State]], bool]:
    (mine, my_names), (true, true_names) = _distinct(module), _distinct(game)
    my_deals, true_deals = list(mine.values()), list(true.values())
    order, agree = [0], True
    if len(mine) + len(true) > 2:
        written = {module.key(deal): index for index, deal in enumerate(my_deals)}
        likely = [written.get(game.key(deal), -1) for deal in true_deals]
        sides = (
            Unfolding(module, my_deals, list(_odds(my_names).values()), game.hidden),
            Unfolding(game, true_deals, list(_odds(true_names).values()), game.hidden),
        )
        order, agree, misweighted = pair_deals(
            *sides, likely if sorted(likely) == list(range(len(mine))) else None
        )
        if misweighted is not None:
            deal = order[misweighted]
            raise _other_odds(module, my_deals[deal], sides[0].odds[deal], sides[1].odds[misweighted])
    places = {name: place for place, name in enumerate(true)}
    return [(my_deals[order[places[name]]], true[name]) for name in true_names], agree


def _other_odds(module: Rules, deal: State, got: Fraction, expected: Fraction) -> Fault:
    shown = module.opening(deal) or plain(deal["board"])
    return module.fault(
        "initial_states" if module.has_board else "legal_actions",
        "mismatch",
        f"gives the deals the wrong odds: {brief(shown)} has {got}, where the game's has {expected}",
        reason="deal odds",
        got=float(got),
        expected=float(expected),
        arguments=[shown],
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
