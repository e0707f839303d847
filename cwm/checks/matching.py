"""Finding which of the module's deals and payoffs stand for which of the game's."""

from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from itertools import combinations
from math import isclose

from cwm.checks.deals import Around, Unfolding, pair_deals
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import Path
from cwm.contract.values import brief, plain
from cwm.loading.adapters import Adapter, Dealt, layers
from cwm.planners.beliefs import Root, beginning

#: The share of the sample payoffs that another scale must fit.
_MOST_FIT = 0.7


def match_deals(
    module: Rules, true_deals: list[State], game: Rules, same_layout: bool, reference: Around
) -> list[tuple[State, State]]:
    """For each of the game's deals, the module's state and the game's. `reference` goes around the game's calls."""
    mine = {module.key(deal): deal for deal in module.initial_states()}
    first = module.function_name("initial_state")
    for _ in range(8):
        if {module.key(deal) for deal in module.initial_states()} != mine.keys():
            raise Fault(module.function_name("initial_states"), "nondeterministic", _VARIES)
        if module.key(module.initial_state()) != module.key(module.initial_state()):
            raise Fault(first, "nondeterministic", _VARIES)
    true = {game.key(deal): deal for deal in true_deals}
    if module is game or (same_layout and mine.keys() == true.keys()):
        deals = [(mine[game.key(deal)], deal) for deal in true_deals]
    elif same_layout:
        raise _other_deals(
            module,
            [true[key] for key in true if key not in mine],
            [mine[key] for key in mine if key not in true],
        )
    else:
        deals = _by_behaviour(module, game, reference)
    if module.key(start := module.initial_state()) not in mine:
        raise Fault(first, "mismatch", "gives a state that is none of the deals", got=plain(start))
    return deals


def _by_behaviour(module: Rules, game: Rules, reference: Around) -> list[tuple[State, State]]:
    (mine, _), (true, places) = _distinct_deals(module), _distinct_deals(game)
    order = [0]
    if len(mine) + len(true) > 2:
        written = {module.key(deal): index for index, deal in enumerate(mine)}
        likely = [written.get(game.key(deal), -1) for deal in true]
        order = pair_deals(
            Unfolding(module, mine, game.hidden),
            Unfolding(game, true, game.hidden, reference),
            likely if module.dialect == game.dialect and sorted(likely) == list(range(len(mine))) else None,
        )
    deals = [(mine[order[place]], true[place]) for place in places]
    for layer in layers(module):
        if isinstance(layer, Dealt):
            layer.reorder([deal for deal, _ in deals])
    return deals


def _distinct_deals(rules: Rules) -> tuple[list[State], list[int]]:
    """The deals without repeats, and the place among them of each. Deals from chance moves never repeat."""
    deals = rules.initial_states()
    keys = list(map(rules.key, deals)) if rules.dialect == "board" else list(range(len(deals)))
    distinct = dict(zip(keys, deals, strict=True))
    places = {key: place for place, key in enumerate(distinct)}
    return list(distinct.values()), [places[key] for key in keys]


_VARIES = "is not deterministic: it gave two answers to one question"


def _other_deals(module: Rules, missing: list[State], extra: list[State]) -> Fault:
    expected, got = (plain(deals[0]) if deals else None for deals in (missing, extra))
    if missing and extra:
        message = f"is wrong: expected {brief(expected)}, got {brief(got)}. If the layout is its own, say --layout own"
    elif missing:
        message = f"lacks {len(missing)} of the deals, such as {brief(expected)}"
    else:
        message = f"has {len(extra)} deals that the game has not, such as {brief(got)}"
    fault = Fault(module.function_name("initial_states"), "mismatch", message, got=got)
    fault.expected, fault.arguments = expected, []
    return fault


def match_payoffs(module: Rules, game: Rules, deals: list[tuple[State, State]]) -> tuple[float, float]:
    """The increasing affine map from the module's final payoffs to the game's, if the samples show one.

    A map that fits most of them will do, so that a wrong result is reported as that, and not as every result.
    """
    points: Counter[tuple[float, float]] = Counter()
    for sample in game.samples:
        end = _follow(module, deals[sample.deal][0], sample.path)
        with suppress(Fault):
            if end is not None and sample.ended and module.is_terminal(end):
                mine, true = module.returns(end), game.returns(sample.states[-1])
                points.update(zip(mine.values(), true.values(), strict=True))

    def fitting(scale: tuple[float, float]) -> int:
        return sum(
            count
            for (got, expected), count in points.items()
            if isclose(scale[0] * got + scale[1], expected, rel_tol=1e-10, abs_tol=1e-10)
        )

    # Where all the samples are draws they show no factor, so the commonest scale is tried too: 1, ½, 0.
    scales = [(1.0, 0.0), (2.0, -1.0)]
    commonest = sorted(point for point, _ in points.most_common(6))
    for (low, true_low), (high, true_high) in combinations(commonest, 2):
        if low < high and true_low < true_high:
            factor = (true_high - true_low) / (high - low)
            scales.append((factor, true_low - factor * low))
    factor, offset = max(scales, key=fitting)
    if (factor, offset) == (1, 0) or fitting((factor, offset)) < _MOST_FIT * points.total():
        return 1.0, 0.0
    module.notes.add(
        f"Final payoffs are on another scale: the game's are {factor:g} × the module's {offset:+g}."
    )
    return factor, offset


def true_returns(module: Rules, game: Rules, history: list[Action]) -> list[float] | None:
    """The game's returns after a history in the module's own terms, if it allows that. The trail stays as it is."""
    with suppress(Fault):
        for layer in reversed(layers(module)):
            history = layer.recount(history) if isinstance(layer, Adapter) else history
        _, state, actions = beginning(game, history)
        for action in actions:
            if game.is_terminal(state) or action not in game.legal_actions(state):
                return None
            state = game.apply_action(state, action)
        return list(game.returns(state).values())
    return None


def own_guess(rules: Rules, state: State, guess: State) -> State:
    """In the same layout, these rules' own object for a state that the other side infers; or else that one."""
    with suppress(Fault):
        mover = rules.current_player(state)
        guesses, key = rules.infer_states(rules.observation(state, mover), mover), rules.key(guess)
        return next((own for own in guesses if rules.key(own) == key), guess)
    return guess


def counterpart(
    module: Rules, game: Rules, deals: list[tuple[State, State]], game_leads: bool, root: Root
) -> tuple[State | None, Path]:
    """The other side's state for one side's guess, in another layout, and a real path to both if there is one."""
    leader, follower = (game, module) if game_leads else (module, game)
    if leader.inference == "histories":
        return _follow(follower, deals[root.path.deal][not game_leads], root.path), root.path
    steps = root.path.steps[:-2]
    for deal, states in enumerate(deals):
        path = Path(deal, steps)
        guess = _follow(leader, states[game_leads], path)
        if guess is not None and leader.key(guess) == leader.key(root.state):
            return _follow(follower, states[not game_leads], path), path
    return None, root.path


def _follow(rules: Rules, state: State, path: Path) -> State | None:
    """The state at the end of a path, if every step is legal."""
    rules.trail.follow(Path(path.deal))
    with suppress(Fault):
        for step in path.steps:
            legal = [] if rules.is_terminal(state) else rules.legal_actions(state)
            place = bisect_left(legal, step, key=code)
            if place == len(legal) or code(legal[place]) != step:
                return None
            rules.trail.push(step)
            state = rules.apply_action(state, legal[place])
        return state
    return None
