"""Bringing a module and a game to the same terms: the same kind of start, and the same names for actions."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cwm.checks.deals import Around
from cwm.contract.abi import CHANCE
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import Path
from cwm.contract.values import brief
from cwm.loading.adapters import Dealt, Respelled
from cwm.loading.spelling import Translation, as_numbers

_MOST_DEALS = 20_000
_ADVICE = "If these are the same moves under other names, give a translation with --actions FILE.py"


class Trial(NamedTuple):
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
        mine, true = (brief(sorted(actions), 200) for actions in (self.mine, self.true))
        return f"{self.first}, the module lists {mine} and the game lists {true}. {_ADVICE}"


def align(
    module: Rules, game: Rules, translation: Translation | None, reference: Around
) -> tuple[Rules, Rules]:
    """The two sides, each adapted only if it has to be. Raises CwmError where they cannot be compared."""
    if len(module.players) != len(game.players):
        got, expected = len(module.players), len(game.players)
        message = f"is for {got} player{'s' * (got != 1)}, where the game has {expected}"
        fault = Fault(module.function_name("returns"), "mismatch", message, got=got)
        fault.expected = expected
        raise fault
    if module.dialect == game.dialect == "board" and translation is None:
        return module, game
    deal_module, deal_game = _to_deal(module, game)
    with reference():
        games = list(_spellings(game, deal_game, None))
    trial, *sides = _best_spelling(_spellings(module, deal_module, translation), games)
    if trial.first and not trial.mine & trial.true and _only_deals(game) and _only_deals(module):
        # Chance's moves have other names, but they can still be told by what follows them.
        with suppress(CwmError):
            trial, *sides = _best_spelling(
                _spellings(module, True, translation), list(_spellings(game, True, None))
            )
    if trial.first and not trial.mine & trial.true:
        raise CwmError(f"the two sides' actions cannot be matched: at {trial}")
    if trial.first and len(trial.mine) == len(trial.true):
        module.notes.add(f"At {trial}.")
    return sides[0], sides[1]


def _to_deal(module: Rules, game: Rules) -> tuple[bool, bool]:
    """Which side's opening chance moves have to be made beforehand, since the other side starts from deals."""
    if module.dialect == "board" and game.dialect != "board":
        board, other = module, game
    elif game.dialect == "board" and module.dialect != "board" and len(game.initial_states()) > 1:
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
        [rules.current_player(state) == CHANCE for state in s.states[: len(s.actions)]] for s in rules.samples
    ]


def _has_later_chance(rules: Rules) -> bool:
    return any(chances != sorted(chances, reverse=True) for chances in _movers(rules))


def _opens_by_chance(rules: Rules) -> bool:
    return any(chances[:1] == [True] for chances in _movers(rules))


def _only_deals(rules: Rules) -> bool:
    return _opens_by_chance(rules) and not _has_later_chance(rules)


def _dealt(rules: Rules) -> Dealt:
    deals: dict[tuple[Action, ...], State] = {}
    odds: list[float] = []
    waiting: list[tuple[tuple[Action, ...], State, float]] = [((), rules.initial_state(), 1.0)]
    while waiting:
        opening, state, weight = waiting.pop()
        if rules.is_terminal(state) or rules.current_player(state) != CHANCE:
            deals[opening] = state
            odds.append(weight)
            continue
        outcomes = sorted(zip(rules.moves(state), rules.chance_weights(state), strict=True), reverse=True)
        if weight / len(outcomes) < 1 / _MOST_DEALS or len(opening) >= rules.trail.limit:
            raise CwmError(
                f"{rules.name} has over {_MOST_DEALS:,} deals, too many to pair with the other side's"
            )
        for action, chance in outcomes:
            rules.trail.follow(Path(0, tuple(map(code, (*opening, action)))))
            waiting.append(((*opening, action), rules.apply_action(state, action), weight * chance))
    if not math.isclose(min(odds), max(odds)):
        raise CwmError(
            f"the deals of {rules.name} are not equally likely, as those of the board dialect are, so they "
            "cannot be paired with the other side's"
        )
    return Dealt(rules, deals)


def _best_spelling(modules: Iterator[Rules], games: list[Rules]) -> tuple[Trial, Rules, Rules]:
    trials = []
    for mine in modules:
        for true in games:
            trials.append((_try(mine, true), mine, true))
            if trials[-1][0].depth == math.inf:
                return trials[-1]
    return max(trials, key=lambda entry: entry[0].merit)


def _spellings(rules: Rules, deal: bool, translation: Translation | None) -> Iterator[Rules]:
    """The rules under each spelling of their actions, with their own first."""
    own = _dealt(rules) if deal else rules
    yield (own := Respelled(own, translation) if translation else own)
    if translation or rules.dialect == "string":
        yield Respelled(own, as_numbers(rules.function_name("legal_actions")))
    elif in_strings := getattr(rules, "in_strings", None):
        with suppress(CwmError):  # two of its actions have one string
            yield _dealt(in_strings()) if deal else in_strings()


def _try(module: Rules, game: Rules) -> Trial:
    """Where there are several deals, which are not paired yet, their first moves are taken together."""
    depth, met = 0, set[bool]()
    with suppress(Fault):
        mine, true = module.initial_states(), game.initial_states()
        moves = _trial_moves(game) if len(mine) == len(true) == 1 else []
        module.trail.follow(Path())
        while not any(map(module.is_terminal, mine)):
            chance = game.current_player(true[0]) == CHANCE
            if chance != (module.current_player(mine[0]) == CHANCE):
                break
            got, expected = _listed(module, mine), _listed(game, true)
            if got != expected:
                whose = "chance's" if chance else "a player's" if depth else "the"
                return Trial(depth, got, expected, None if chance in met else f"{whose} first move")
            if depth == len(moves):
                return Trial(math.inf, got, expected)
            met.add(chance)
            action, depth = moves[depth], depth + 1
            module.trail.push(code(action))
            mine, true = [module.apply_action(mine[0], action)], [game.apply_action(true[0], action)]
    return Trial(depth, set(), set())


def _trial_moves(game: Rules) -> list[Action]:
    """The moves of a sample game until both chance and a player have had a turn, if both ever do."""
    ways = [
        sample.actions[: chances.index(not chances[0])]
        for sample, chances in zip(game.samples, _movers(game), strict=True)
        if len(set(chances)) == 2
    ]
    return min(ways, key=len, default=[])


def _listed(rules: Rules, states: list[State]) -> set[Action]:
    return {action for state in states for action in rules.moves(state)}
