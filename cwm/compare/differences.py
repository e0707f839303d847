"""How a module's answer differs from the game's. Each function takes them in that order, and gives None if alike."""

from itertools import zip_longest
from typing import Any

from cwm.contract.rules import CHANCE, Action
from cwm.contract.terms import TOLERANCE, Terms
from cwm.contract.values import brief, cut, frozen, in_natural_order
from cwm.pairing.deals import OWN_LAYOUT
from cwm.pairing.gathering import sight_text


class Difference:
    """A finding's message, and those of its other fields that the two answers do not give as they are."""

    def __init__(self, message: str, **details: Any) -> None:
        self.message, self.details = message, details


def of_endings(got: bool, expected: bool) -> Difference | None:
    if got == expected:
        return None
    return Difference(
        "is wrong: it " + ("ends a game that goes on" if got else "goes on with a game that is over")
    )


def of_payoffs(got: dict[int, float], expected: dict[int, float]) -> Difference:
    return _versus(_tidy(got), _tidy(expected))


def of_early_payoffs(got: dict[int, float]) -> Difference | None:
    if all(abs(payoff) <= TOLERANCE for payoff in got.values()):
        return None
    return Difference(f"gives {_tidy(got)} before the end, where both must be 0")


def of_movers(got: int, expected: int) -> Difference | None:
    if got == expected:
        return None
    names = ["chance" if player == CHANCE else f"player {player}" for player in (got, expected)]
    return Difference(
        "gives the turn to {}, where it is {}'s".format(*names), reason="turn", expected=expected
    )


def of_actions(got: list[Action], expected: list[Action]) -> Difference | None:
    mine, true = set(got), set(expected)
    if mine == true:
        return None
    return Difference(
        _lacks(in_natural_order(true - mine), in_natural_order(mine - true)),
        got=in_natural_order(got),
        expected=in_natural_order(expected),
    )


def of_taken(got: list[Action], taken: Action) -> Difference | None:
    """Where only the action that was taken is known to be legal."""
    if taken in got:
        return None
    got = in_natural_order(got)
    message = f"is wrong: it lacks the recorded action {taken!r}, and has {brief(got)}"
    return Difference(message, reason="lacks action", got=got)


def of_odds(
    terms: Terms, outcomes: list[Action], got: list[float], expected: list[float]
) -> Difference | None:
    if all(map(terms.odds_agree, got, expected)):
        return None
    listed = (dict(zip(outcomes, weights, strict=True)) for weights in (got, expected))
    odds = [{outcome: side[outcome] for outcome in in_natural_order(outcomes)} for side in listed]
    mine, true = ({outcome: float(f"{side[outcome]:.4g}") for outcome in side} for side in odds)
    contrast = _contrast(*odds) if mine == true else _contrast(mine, true)
    return Difference(f"gives chance the wrong odds: {contrast}", got=odds[0], expected=odds[1])


def of_draws(
    terms: Terms, mine: list[Action], true: list[Action], got: list[float], expected: list[float]
) -> Difference | None:
    """A module that draws lists no outcomes, so one that it lacks is a matter of odds."""
    sides = dict(zip(mine, got, strict=True)), dict(zip(true, expected, strict=True))
    outcomes = list(sides[0] | sides[1])
    got, expected = ([side.get(outcome, 0.0) for outcome in outcomes] for side in sides)
    difference = of_odds(terms, outcomes, got, expected)
    return difference and Difference(difference.message, **difference.details, reason="draw odds")


def of_observations(got: Any, expected: Any) -> Difference | None:
    return None if repr(frozen(got)) == repr(frozen(expected)) else _versus(got, expected)


def of_sights(got: Any, expected: Any) -> Difference | None:
    """Observations that only have to be of equal value."""
    return None if sight_text(got) == sight_text(expected) else _versus(got, expected)


def of_sets(missing: list[Any], extra: list[Any]) -> Difference | None:
    return Difference(_lacks(missing, extra)) if missing or extra else None


def of_states(mine: dict[str, Any], truth: dict[str, Any]) -> Difference:
    """Only the fields and cells that differ."""
    got, expected = dict(mine), dict(truth)
    boards = mine["board"], truth["board"]
    if all(isinstance(board, list) for board in boards) and len(boards[0]) == len(boards[1]):
        for state in (got, expected):
            state.update({f"board[{index}]": cell for index, cell in enumerate(state.pop("board"))})
    names = [name for name in expected | got if repr(got.get(name, ...)) != repr(expected.get(name, ...))]
    texts = {name: _apart(got.get(name), expected.get(name), 60) for name in names[:6]}
    shown = (
        ", ".join(f"{name} = {both[side]}" for name, both in texts.items() if name in state) or "nothing more"
        for side, state in ((1, expected), (0, got))
    )
    advice = OWN_LAYOUT if mine.keys() != truth.keys() else None
    return Difference("is wrong: expected {}, got {}".format(*shown) + (advice or ""), advice=advice)


def _lacks(missing: list[Any], extra: list[Any]) -> str:
    parts = (("lacks", missing), ("should not have", extra))
    return "is wrong: it " + " and ".join(f"{verb} {brief(items)}" for verb, items in parts if items)


def _versus(got: Any, expected: Any) -> Difference:
    return Difference(f"is wrong: {_contrast(got, expected)}")


def _contrast(got: Any, expected: Any) -> str:
    mine, true = _apart(got, expected, 160)
    return f"expected {true}, got {mine}"


def _apart(got: Any, expected: Any, width: int) -> tuple[str, str]:
    """Two values, each cut to a width, but so that the first place where they differ is shown."""
    mine, true = repr(got), repr(expected)
    alike = next((index for index, both in enumerate(zip_longest(mine, true)) if both[0] != both[1]), 0)
    if alike > width - 10 and max(len(mine), len(true)) > width:
        mine, true = ("…" + text[alike - width // 3 :] for text in (mine, true))
    return cut(mine, width), cut(true, width)


def _tidy(payoffs: dict[int, float]) -> dict[int, float]:
    return {player: int(payoff) if payoff == int(payoff) else payoff for player, payoff in payoffs.items()}
