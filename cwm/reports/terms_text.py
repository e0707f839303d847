"""The terms of a comparison in words. One that was fitted comes with the flag that states it."""

from collections.abc import Iterator

from cwm.contract.terms import Terms
from cwm.contract.values import cut

_MEANINGS = {"total": "each player's total so far", "step": "those of the last step, which add up"}
_SOURCES = {
    "user": "as you stated",
    "interface": "by the interface",
    "names": "by their names",
    "fitted": "fitted",
}


def assumptions(terms: Terms | None) -> list[str]:
    return [f"Assumed: {term}" for term in fitted_terms(terms)]


def all_terms(terms: Terms) -> Iterator[str]:
    """Each term that had anything to settle, with its value if that is short, and where it comes from."""
    values = {
        "layout": terms.layout,
        "rewards": terms.module.rewards,
        "game_rewards": terms.game.rewards,
        "scale": "{:g},{:g}".format(*terms.scale),
        "odds": f"{terms.odds_tolerance:g}",
    }
    for term, source in terms.sources.items():
        yield f"{term.replace('_', ' ')} {values.get(term) or 'matched'} ({_SOURCES[source]})"


def fitted_terms(terms: Terms | None) -> Iterator[str]:
    if terms is None:
        return
    if terms.is_fitted("rewards") and (rewards := terms.module.rewards):
        yield f"the module's rewards are {_MEANINGS[rewards]}  (--rewards {rewards})"
    if terms.is_fitted("game_rewards") and (rewards := terms.game.rewards):
        yield f"the game's rewards are {_MEANINGS[rewards]}  (--game-rewards {rewards})"
    if terms.is_fitted("scale"):
        factor, offset = terms.scale
        flag = f"--payoff-scale {factor:.12g},{offset:.12g}"
        yield f"the game's payoffs are {factor:g} × the module's {offset:+g}  ({flag})"
    if terms.is_fitted("draws") and not terms.module.dealt:
        yield "the results of the module's draws stand for the game's in the order of the values drawn"
    if terms.is_fitted("observations"):
        yield "the module's observations need not equal the game's  (--observations own)"
    if terms.is_fitted("outcomes"):
        pairs = ", ".join(f"{mine!r} is {true!r}" for mine, true in terms.module.outcomes)
        yield f"chance's outcomes stand for the game's in order: {cut(pairs, 100)}  (--actions FILE.py)"
    if terms.is_fitted("deals"):
        order = cut(",".join(map(str, terms.deals)), 200) or "in-order"
        how = "by how they play" if terms.deals else "in their natural order"
        yield f"the module's deals stand for the game's {how}  (--deals {order})"
    if terms.is_fitted("odds"):
        yield f"chance's odds are rounded  (--odds-tolerance {terms.odds_tolerance:g})"
