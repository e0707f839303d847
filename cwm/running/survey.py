"""What the parent needs to know about a pair in order to plan the work."""

from itertools import takewhile
from math import prod
from statistics import fmean
from typing import Literal

from msgspec import Struct

from cwm.contract.engine import engine_of
from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.contract.rules import Rules
from cwm.contract.trail import Route
from cwm.pairing.openings import chance_moves
from cwm.pairing.pair import Pair
from cwm.pairing.rewards import pays_early
from cwm.pairing.sides import Loaded
from cwm.running.evidence import Result
from cwm.running.own_planner import moves_a_choice
from cwm.running.step_costs import step_costs

_GUESSERS = {
    "states": "infer_states",
    "histories": "resample",
    "replays": "apply_action",
    None: "apply_action",
}


class Pace(Struct):
    engine: Literal["native", "python"]
    #: As `step_costs` gives them.
    step: float
    played_step: float
    audited_step: float
    interpreted_step: float
    #: Why no planner can run on this side, if none can.
    unplannable: str | None
    #: Whether every step goes to CPython. An interpreted game that fits in a table is not slow.
    is_slow: bool
    #: The share of its native steps that random games leave to CPython.
    fallbacks: float = 0


class Survey(Struct):
    module: Pace
    game: Pace
    players: int
    hidden: bool
    #: Of the game's random samples.
    mean_plies: float
    most_plies: int
    payoff_range: tuple[float, float]
    #: Whether there are two players and their payoffs have a constant sum.
    duel: bool
    #: Whether there is more to a payoff than win, draw or loss.
    has_stakes: bool
    #: The least and the most that the game says it can pay.
    payoff_bounds: tuple[float, float] | None
    #: The mean number of legal actions, and the number of histories by Knuth's (1975) estimate.
    mean_actions: float = 1
    histories: float = 0
    #: The games that CPython replays for each guess at what is hidden.
    resamples: float = 0
    #: Whether what the players know has to be compared by the histories that it tells apart.
    compares_knowledge: bool = False
    #: Whether planners on the two sides make the same moves for as long as they get the same answers.
    plans_alike: bool = True
    #: The module's function that guesses what is hidden, or else the one that makes its moves.
    guesser: str = "apply_action"
    #: Whether a side whose rewards could be read in two ways pays anything before the end, in a sample or a proof.
    pays_early: bool = False
    #: The turns at which a proof met a new difference between the two sides' observations.
    unlike_sights: list[Route] = []
    has_value_function: bool = False
    #: As the module's Rules have them.
    draws_a_deal: bool = False
    methods: dict[str, str] | None = None
    #: As the trail has it: under 1 for rules that are very slow.
    patience: float = 1
    #: With the user's own planner, the moves that it tries for one choice.
    own_planner: float | None = None

    @property
    def unplannable(self) -> str | None:
        return self.game.unplannable or self.module.unplannable

    @property
    def is_small(self) -> bool:
        return self.histories < 1e8

    @property
    def plans_quickly(self) -> bool:
        """Whether a few planned games on the reference, at 20 simulations a move, cost next to nothing."""
        step = self.game.step + self.resamples * self.game.interpreted_step / 2
        cheap = self.mean_plies**2 * step <= 1e7  # a fifth of a second each
        return cheap and not self.game.is_slow and self.game.unplannable is None


def take_survey(pair: Pair, move_seconds: float | None) -> Result[Survey]:
    game, module, facts = pair.game, pair.module, facts_of(pair.game)
    plies, (low, high) = [len(sample.actions) for sample in facts.samples], facts.payoff_range
    widths = [[len(game.legal_actions(state)) for state in sample.turns] for sample in facts.samples]
    survey = Survey(
        module=_pace(pair.loaded_module, move_seconds),
        game=_pace(pair.loaded_game, move_seconds),
        players=len(game.players),
        hidden=game.hidden,
        mean_plies=max(sum(plies) / len(plies), 1),
        most_plies=max(plies),
        payoff_range=(low, high),
        duel=len(game.players) == 2 and facts.constant_sum,
        payoff_bounds=game.payoff_bounds,
        has_stakes=facts.has_stakes,
        mean_actions=fmean([width for row in widths for width in row] or [1]),
        histories=len(pair.deals) * fmean(min(prod(row), 2**62) for row in widths),
        resamples=game.hidden * max(map(_replays_a_guess, (module, game))),
        draws_a_deal=pair.source.written()[0].draws_a_deal,
        methods=None if module.methods is None else dict(module.methods),
        compares_knowledge=not pair.same_views
        and (game.hidden or (not pair.alone and (module.observes or game.observes))),
        plans_alike=(pair.same_views or not game.hidden)
        and not pair.settings.own_planner  # which may read a state, or remember one
        and pair.scale.agree(facts_of(module).payoff_range, (low, high)),
        guesser=module.function_name(_GUESSERS[module.inference]),
        pays_early=any(rules.rewards and pays_early(rules) for rules in pair.source.written()),
        patience=pair.trail.patience,
        has_value_function=module.value_function is not None,
    )
    longest = max(facts_of(module).samples, key=lambda sample: len(sample.actions))
    witnesses = []
    if len(longest.actions) >= pair.trail.sample_limit and survey.module.engine == "python":
        if pair.alone:  # its states may grow with every move, so an endless game is too dear to play twice
            witnesses.append(Witness.of(module.endless(), longest.route))
            witnesses[0].finding.actions = longest.actions if isinstance(longest.actions[0], str) else []
        elif 4 * max(plies) < len(longest.actions):
            survey.module.unplannable = "the module's random games go on long after the game's would be over"
    if (
        pair.settings.own_planner
        and {"search", "play"} & {*pair.settings.checks}
        and not (survey.unplannable or module.valued)
    ):
        survey.own_planner = moves_a_choice(pair)
    notes = []
    if pair.terms.folding:
        notes.append(
            f"Actions that differ only in {pair.terms.folding} are taken as the same, and are shown alike."
        )
    wanted_natively = pair.settings.engine != "python" and not pair.alone
    if (
        pair.loaded_game.script is None
        and engine_of(game).reason
        and engine_of(game).is_slow
        and wanted_natively
    ):
        notes.append(f"{game.name} is not run natively: {engine_of(game).reason}.")
    return Result(survey, witnesses, notes=notes)


def _replays_a_guess(rules: Rules) -> float:
    """Without a way of their own to guess, it takes about as many tries as a game has moves of chance."""
    if rules.inference != "replays":
        return rules.inference == "histories"
    return 2 + fmean(map(sum, chance_moves(rules)))


def _pace(loaded: Loaded, move_seconds: float | None) -> Pace:
    costs, engine = step_costs(loaded, move_seconds or 0 if loaded.script else 0), engine_of(loaded.rules)
    fallbacks = _share_of_opening_draws(loaded.rules) if loaded.compiled else 0
    return Pace(engine.kind, *costs, loaded.rules.why_unplannable(), engine.is_slow, fallbacks)


def _share_of_opening_draws(rules: Rules) -> float:
    """Those are always left to CPython."""
    samples = facts_of(rules).samples
    openings = (takewhile(lambda state: rules.drawn_at(state) is not None, each.turns) for each in samples)
    states = sum(len(each.states) for each in samples)
    return round(sum(len(list(each)) for each in openings) / (states or 1), 3)
