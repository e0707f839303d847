"""From two sides to their Terms. What the user, the interface or shared names say is never fitted."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from cwm.contract.errors import CwmError, ModuleFault, SetupError, UnmatchedActions
from cwm.contract.facts import facts_of
from cwm.contract.rules import Rules
from cwm.contract.terms import Layout, Reading, Rewards, Scale, Source, Term, Terms
from cwm.contract.trail import Route
from cwm.contract.values import brief, plain
from cwm.dialects.common.seating import NAME_THE_MOVER
from cwm.pairing.actions import (
    TRANSLATE,
    Deals,
    is_alike_along,
    name_actions,
    name_players_actions,
    rename_along,
)
from cwm.pairing.deals import fit_deals, paired_deals
from cwm.pairing.odds import allowing, rounding_along
from cwm.pairing.payoffs import Payoffs
from cwm.pairing.records import StateForm, has_states
from cwm.pairing.rewards import readings
from cwm.pairing.sides import Sides

#: Some scale fits any one result, so fewer finished records than this must be paid as they stand.
_FEWEST_RECORDS = 10


def propose(sides: Sides, stated: Terms | None = None, *, may_play: bool = True) -> tuple[Terms, list[str]]:
    """The terms that the sample games show, and any notes. Raises ModuleFault if no game can start rightly.

    Unless it `may_play`, the module is played no further than is needed to name its moves.
    """
    terms = stated or stated_terms(sides, may_play=may_play)
    if sides.alone:
        return (_with_rewards(sides, terms, *_readings(sides)[0]) if may_play else terms), []
    terms, contrast = name_actions(sides, terms)
    is_worth_a_hint = contrast and contrast.is_first and len(contrast.mine) == len(contrast.true)
    notes = [f"At {contrast}."] if is_worth_a_hint and not sides.records else []
    if not may_play:
        return _with_deals(sides, terms), notes
    terms = _with_deals(sides, _with_rewards(sides, terms, *_readings(sides)[0]))
    while (better := refit(sides, terms)) != terms:
        terms = better
    if terms.is_fitted("outcomes"):
        _require_agreement(sides, terms)
    return terms, notes


def refit(sides: Sides, terms: Terms, rarer: Sequence[Route] = ()) -> Terms:
    """The same terms, or better ones, going by the sample games and some that show what those do not."""
    if sides.alone or not terms.draws_pair:
        return terms
    module, game, deals = _under(sides, terms)
    routes = [*rarer, *(sample.route for sample in facts_of(game).samples)]
    if (renamed := rename_along(sides, terms, deals, routes)) != terms:
        return _with_deals(sides, renamed)
    return _with_payoffs(sides, allowing(terms, rounding_along(module, game, deals, routes)), rarer)


def unpaired_terms(sides: Sides) -> Terms:
    """Terms that rest on no game of one side being followed by the other."""
    terms = name_players_actions(sides, _with_rewards(sides, stated_terms(sides), *_readings(sides)[0]))
    mine, true = (
        sorted({paid for result in facts_of(side.rules).results for paid in result})
        for side in sides.under(terms)
    )
    if "scale" not in terms.sources and len(mine) == len(true) > 1 and mine != true:
        factor = (true[-1] - true[0]) / (mine[-1] - mine[0])
        scale = Scale(factor, true[0] - factor * mine[0])
        if scale.agree(mine, true) and len(sides.written()[0].players) > 1:
            terms = replace(terms, scale=scale, sources=terms.sources | {"scale": "fitted"})
    return replace(terms, draws_pair=False, hidden=None)


def stated_terms(sides: Sides, *, may_play: bool = True) -> Terms:
    """What the user and the interfaces say."""
    (module, game), settings = sides.written(may_play=may_play), sides.task.settings
    if (got := len(module.players)) != (expected := len(game.players)) and not sides.records:
        if game.is_environment and expected == 1:
            raise SetupError(
                f"{module.name} is for {got} players, and {game.name} is read as a game for one. "
                f"If it is not, it does not say who is to move. {NAME_THE_MOVER}"
            )
        message = f"is for {got} player{'s' * (got != 1)}, where the game has {expected}"
        raise module.fault("returns", "mismatch", message, got=got, expected=expected)
    are_observed = all(rules.is_environment and rules.observes for rules in (module, game))
    if settings.observations == "same" and not (are_observed and sides.game):
        raise SetupError(
            "--observations same needs the module and the game to be environments that give some"
        )
    told: dict[Term, object] = {
        "layout": settings.layout,
        "observations": settings.observations,
        "actions": sides.task.actions,
        "scale": settings.payoff_scale,
        "deals": settings.deals,
        "odds": settings.odds_tolerance,
    }
    sources: dict[Term, Source] = {term: "user" for term, value in told.items() if value is not None}
    return Terms(
        layout=_layout(sides, module, game),
        hidden=game.hidden,
        module=Reading(rewards=module.rewards and (settings.rewards or module.rewards)),
        game=Reading(within=() if sides.records else sides.module.source.supplies.actions),
        horizon=module.horizon,
        supplies=sides.module.source.supplies,
        deals=settings.deals or (),
        scale=Scale(*settings.payoff_scale or ()),
        odds_tolerance=settings.odds_tolerance or 0,
        sources={"layout": "interface", **sources},
    )


def _layout(sides: Sides, module: Rules, game: Rules) -> Layout:
    told, first = sides.task.settings.layout, next(filter(has_states, sides.records), None)
    can_share = module.layout is not None and (bool(sides.records) or module.layout == game.layout)
    if told == "same" and not can_share:
        raise CwmError("--layout same needs both the module and the game to be in the board dialect")
    if not can_share or (told == "own" and not sides.alone):
        return "own"
    if sides.records and (first is None or StateForm(module).of(first.steps[0][1].state) is None):
        if first and told == "same":
            own = brief(plain(module.initial_state()), 60)
            other = f"the recorded states have another form than the module's, {own}"
            raise CwmError(f"--layout same cannot be kept: from line {first.steps[0][0]}, {other}")
        return "own"
    return "same"


def _readings(sides: Sides) -> list[tuple[Rewards | None, Rewards | None]]:
    module, game = sides.written()
    return readings(module, game if sides.game and not sides.records else None, sides.task.settings)


def _with_rewards(sides: Sides, terms: Terms, mine: Rewards | None, true: Rewards | None) -> Terms:
    settings = sides.task.settings
    sources: dict[Term, Source] = {}
    if mine:
        sources["rewards"] = "user" if settings.rewards else "fitted"
    if true:
        sources["game_rewards"] = "user" if true == (settings.game_rewards or settings.rewards) else "fitted"
    module, game = replace(terms.module, rewards=mine), replace(terms.game, rewards=true)
    return replace(terms, module=module, game=game, sources=terms.sources | sources)


def _with_deals(sides: Sides, terms: Terms) -> Terms:
    module, game = sides.under(terms)
    return fit_deals(module.rules, game.rules, terms)


def _with_payoffs(sides: Sides, terms: Terms, rarer: Sequence[Route]) -> Terms:
    """The reading of rewards, and the scale, under which the most games end alike."""
    fits: list[tuple[tuple[float, float], Terms]] = []
    for mine, true in _readings(sides):
        candidate = _with_rewards(sides, terms, mine, true)
        # A reading may ask what the module cannot answer.
        with suppress(*[ModuleFault] * (candidate != terms)):
            fits.append(
                _with_scale(sides, candidate if candidate == terms else _with_deals(sides, candidate), rarer)
            )
            if fits[-1][0] == (1, 1):
                break
    return max(fits, key=lambda fit: fit[0])[1]


def _with_scale(sides: Sides, terms: Terms, rarer: Sequence[Route]) -> tuple[tuple[float, float], Terms]:
    payoffs = Payoffs(*_under(sides, terms), rarer)
    if sides.records:
        is_open = sides.task.settings.layout != "same" and payoffs.games >= _FEWEST_RECORDS
    else:
        is_open = terms.layout == "own"
    if is_open and terms.sources.get("scale") != "user":
        scale = payoffs.best_scale()
        sources = {term: source for term, source in terms.sources.items() if term != "scale"}
        terms = replace(
            terms, scale=scale, sources=sources if scale == Scale() else sources | {"scale": "fitted"}
        )
    return payoffs.fit(terms.scale), terms


def _require_agreement(sides: Sides, terms: Terms) -> None:
    """Outcomes that are matched by their order alone may well be matched wrongly, so no finding may rest on that."""
    module, game, deals = _under(sides, terms)
    routes = (sample.route for sample in facts_of(game).samples)
    if not is_alike_along(module, game, deals, routes) or Payoffs(module, game, deals).fit(terms.scale) != (
        1,
        1,
    ):
        mine, true = zip(*terms.module.outcomes, strict=True)
        raise UnmatchedActions(
            f"chance's outcomes cannot be matched: the module has {brief(list(mine), 200)} and the game has "
            f"{brief(list(true), 200)}, and in that order they do not agree. {TRANSLATE}"
        )


def _under(sides: Sides, terms: Terms) -> tuple[Rules, Rules, Deals]:
    module, game = (side.rules for side in sides.under(terms))
    return module, game, paired_deals(module, game, terms)
