"""The terms for a side that makes its own random draws: which of its outcomes is which of the other side's.

The order and the names of draws are no part of the rules. So each way to match them is tried on random games. If none
fits, a disagreement is held against the module only where it cannot come from the matching.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from cwm.compare.likeness import Likeness
from cwm.compare.matching import Trial, tried
from cwm.compare.whole_games import Contender, Unlike, WholeGames
from cwm.contract.errors import CwmError, GameFault, ModuleFault, SetupError
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Rules
from cwm.contract.terms import Gathering, Source, Terms
from cwm.contract.trail import Route
from cwm.contract.values import brief, in_natural_order
from cwm.dialects.common.drawing import draws
from cwm.pairing.actions import TRANSLATE
from cwm.pairing.fitting import propose, stated_terms, unpaired_terms
from cwm.pairing.gathering import TooManyResults, results_of
from cwm.pairing.names import DECIMAL
from cwm.pairing.openings import only_deals
from cwm.pairing.pair import Pair, pair_up
from cwm.pairing.sides import Sides
from cwm.pairing.supplies import listed_actions

#: The moves within which whole games are compared.
_CONFIRMING = 16_000
#: The most ways in which chance may follow a move, on average, for those to be gathered. Two dice have 36.
_MOST_WAYS_A_MOVE = 40


def couple(sides: Sides, *, may_play: bool) -> tuple[Terms, list[str]]:
    """As `propose`, for any two sides."""
    if not (sides.game and may_play) or sides.records:
        return propose(sides, may_play=may_play)
    likeness = Likeness(sides)
    if not any(map(draws, sides.written())):
        terms, notes = propose(sides)
        return (
            likeness.settled(tried(pair_up(sides, terms), notes)) if likeness.may_be_equal else terms
        ), notes
    if trial := _best_matching(sides, likeness):
        return likeness.settled(trial), trial.notes
    terms = unpaired_terms(sides)
    return replace(terms, same_observations=likeness.must_be_equal_unpaired()), _hint_at_names(sides, terms)


def _best_matching(sides: Sides, likeness: Likeness) -> Trial | None:
    """The first that fits; or else one under which the module is at fault."""
    trials, misdealt = list[Trial](), None
    for matching in _matchings(sides, likeness):
        try:
            terms, notes = propose(sides, matching)
            trials.append(tried(pair_up(sides, terms), notes))
        except ModuleFault as fault:
            if fault.kind != "mismatch":
                raise
            misdealt = fault if fault.reason == "deal odds" else misdealt
        except (GameFault, SetupError):
            raise
        except CwmError:
            continue
        if trials and (
            trials[-1].deals_by_names or (trials[-1].is_clean and likeness.is_kept_by(trials[-1]))
        ):
            return trials[-1]
        if matching.module.gathered and trials and trials[-1].shows_equal_sights and trials[-1].is_credible:
            break
    seeing = (trial for trial in trials if trial.shows_alike and trial.elsewhere and trial.turns_after_draws)
    if (named := next(seeing, None)) and likeness.share_values and _pays_otherwise(named):
        return named
    if clean := next((trial for trial in trials if trial.is_clean), None):
        return clean
    if misdealt:
        raise misdealt
    best = min(trials, key=_badness, default=None)
    return best if best and _holds(best, likeness) else None


def _badness(trial: Trial) -> tuple[bool, float, bool]:
    is_library = not trial.pair.loaded_game.script  # whose numbers for outcomes are no names
    return is_library and bool(trial.at_chance), round(trial.troubled / trial.games, 1), not trial.is_credible


def _hint_at_names(sides: Sides, terms: Terms) -> list[str]:
    mine, true = (listed_actions(side.rules) for side in sides.under(replace(terms, draws_pair=True)))
    if mine <= true or true <= mine:
        return []
    own, others = (brief(in_natural_order(actions), 100) for actions in (mine - true, true - mine))
    return [f"Only the module has the actions {own}, and only the game has {others}. {TRANSLATE}."]


def whole_games(sides: Sides, terms: Terms) -> WholeGames:
    """Both sides as they draw, with the names that some terms give the players' actions."""
    module, game = (
        replace(each, gathered=None, dealt=False, outcomes=()) for each in (terms.module, terms.game)
    )
    mine, true = (
        side.rules for side in sides.under(replace(terms, module=module, game=game, draws_pair=True))
    )
    return WholeGames(
        Contender(mine, mine.initial_states, terms.scale), Contender(true, true.initial_states), terms
    )


def _matchings(sides: Sides, likeness: Likeness) -> Iterator[Terms]:
    """By the values drawn, or their order; by what players then see; by the order of the results; and as deals."""
    terms, (module, game) = stated_terms(sides), sides.written()

    def matched(source: Source, gathered: Gathering | None = None, dealt: bool = False) -> Terms:
        mine, true = (replace(each, gathered=gathered, dealt=dealt) for each in (terms.module, terms.game))
        return replace(terms, module=mine, game=true, sources=terms.sources | {"draws": source})

    yield matched("names")
    if renumbering := _renumbering(module, game):
        yield replace(matched("fitted"), module=replace(terms.module, outcomes=renumbering))
    if _can_be_gathered(module) and _can_be_gathered(game):
        if likeness.share_parts:
            yield matched("names", "sights")
        elif likeness.share_values:
            yield matched("names", "values")
        yield matched("fitted", "ranks")
        if only_deals(module) and only_deals(game):
            yield matched("fitted", "ranks", dealt=True)


def _renumbering(module: Rules, game: Rules) -> tuple[tuple[str, str], ...]:
    """Where the two sides draw as many numbers but not the same ones, as 1 to 6 and 0 to 5: which is which."""

    def numbers(rules: Rules) -> list[str]:
        turns = (state for sample in facts_of(rules).samples for state in sample.turns)
        chances = (state for state in turns if rules.current_player(state) == CHANCE)
        names = {outcome for state in chances for outcome in rules.moves(state)}
        texts = [str(name) for name in names if DECIMAL.fullmatch(str(name))]
        return sorted(texts, key=int) if len(texts) == len(names) else []

    mine, true = numbers(module), numbers(game) or numbers(game.respelled() or game)
    return tuple(zip(mine, true, strict=True)) if len(mine) == len(true) and mine != true else ()


def _can_be_gathered(rules: Rules) -> bool:
    """The opening draws are gathered once. Later ones are gathered at every move, so they must have few ways."""
    ways, moves = 0, 0
    with suppress(TooManyResults):
        with suppress(ModuleFault):
            results_of(rules, rules.initial_state())
        for sample in facts_of(rules).samples[:10]:
            movers = [rules.current_player(state) for state in sample.turns[:60]]
            moves += sum(mover != CHANCE for mover in movers)
            for state, (before, mover) in zip(sample.turns[1:], pairwise(movers), strict=False):
                if mover == CHANCE != before:
                    with suppress(ModuleFault):
                        ways += sum(result.ways for result in results_of(rules, state))
            if ways > _MOST_WAYS_A_MOVE * max(moves, 20):
                return False
        return True
    return False


def _pays_otherwise(trial: Trial) -> bool:
    """Whether players who are shown the same values, and play alike, are paid differently however draws are matched."""
    games = whole_games(trial.pair.source, trial.pair.terms)
    games.sees_values = True
    with suppress(TooManyResults):
        if unlike := _unlike_along(games, trial.pair, trial.elsewhere, Random(2)):
            return unlike.is_of_payoffs
    return False


def _unlike_along(games: WholeGames, pair: Pair, routes: list[Route], dice: Random) -> Unlike | None:
    """By exact odds along the shortest few of some routes. Raises TooManyResults."""
    shortest = sorted(routes, key=lambda route: len(route.steps))[:3]
    guides = (games.guide(pair.starts(route.deal)[1], route) for route in shortest)
    return next(filter(None, (games.exactly(guide, dice) for guide in guides)), None)


def _holds(trial: Trial, likeness: Likeness) -> bool:
    """Whether the disagreements under a matching are the module's."""
    if trial.is_surely_wrong:
        return True
    if trial.elsewhere and not trial.turns_after_draws:
        return False  # the sides part before a turn, as when one draws more cards
    pair, dice, terms = trial.pair, Random(2), likeness.settled(trial)
    games = whole_games(pair.source, terms)
    with suppress(TooManyResults):
        if _unlike_along(games, pair, [*trial.elsewhere, *trial.at_chance], dice):
            return True
        return games.unlike(pair.trail.affordable(_CONFIRMING), dice) is not None
    return trial.is_credible or games.by_sampling(pair.trail.affordable(_CONFIRMING), dice) is not None
