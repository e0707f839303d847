"""Choosing how to read a string-dialect side's get_rewards: as a final total, or as steps that add up."""

from collections.abc import Iterator

from cwm.contract.rules import Rules
from cwm.dialects.conventions import pays_early
from cwm.dialects.strings import Rewards, StringRules

_MEANINGS = {"total": "each player's total so far", "step": "the rewards of the last step, which add up"}


def readings(module: Rules, game: Rules, told: Rewards | None) -> Iterator[tuple[Rules, Rules]]:
    """Both sides under each way to read them, the likeliest first. What is `told` holds for the module.

    The game's steps are given up only for good reason, since a wrong step would then pass.
    """
    modules = [module] if told else [module, *_read_otherwise(module)]
    games = [game, *_read_otherwise(game)]
    if told and games[1:] and reading_of(game) != told:
        games.reverse()
    if reading_of(games[0]) == "step":
        if told == "step":
            keeps_totals = isinstance(module, StringRules) and pays_early(module)
        else:
            keeps_totals = reading_of(module) != "step" and len(game.players) > 1
        games = games if keeps_totals else games[:1]
    return ((mine, true) for true in games for mine in modules)


def reading_of(rules: Rules) -> Rewards | None:
    return rules.rewards if isinstance(rules, StringRules) else None


def reading_notes(rules: Rules) -> tuple[str, ...]:
    if isinstance(rules, StringRules) and (rules.rewards == "step" or pays_early(rules)):
        return (f"get_rewards is read as {_MEANINGS[rules.rewards]}.",)
    return ()


def _read_otherwise(rules: Rules) -> list[Rules]:
    if type(rules) is not StringRules or not pays_early(rules):  # OpenSpiel says how to read its own
        return []
    other: Rewards = "step" if rules.rewards == "total" else "total"
    return [StringRules(rules.name, rules.script, len(rules.players), hidden=rules.hidden, rewards=other)]
