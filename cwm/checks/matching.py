"""Finding which of the module's deals and payoffs stand for which of the game's."""

from contextlib import suppress

import numpy as np

from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Rules, State, code
from cwm.contract.trail import Path
from cwm.contract.values import brief, plain
from cwm.planners.beliefs import Root


def match_deals(
    module: Rules, true_deals: list[State], game: Rules, same_layout: bool
) -> list[tuple[State, State]]:
    """For each of the game's deals, the module's state and the game's."""
    mine = {module.key(deal): deal for deal in module.initial_states()}
    first = module.function_name("initial_state")
    for _ in range(8):
        if {module.key(deal) for deal in module.initial_states()} != mine.keys():
            raise Fault(module.function_name("initial_states"), "nondeterministic", _VARIES)
        if module.key(module.initial_state()) != module.key(module.initial_state()):
            raise Fault(first, "nondeterministic", _VARIES)
    true = {game.key(deal): deal for deal in true_deals}
    if mine.keys() == true.keys():
        deals = [(mine[game.key(deal)], deal) for deal in true_deals]
    elif same_layout:
        raise _other_deals(
            module,
            [true[key] for key in true if key not in mine],
            [mine[key] for key in mine if key not in true],
        )
    elif len(mine) == len(true) == 1:
        deals = [(*mine.values(), true_deals[0])]
    else:
        raise CwmError("deals in another layout cannot be matched")
    if module.key(start := module.initial_state()) not in mine:
        raise Fault(first, "mismatch", "gives a state that is none of the deals", got=plain(start))
    return deals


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
    """The one increasing affine map from the module's final payoffs to the game's, if the samples show one."""
    points: set[tuple[float, float]] = set()
    for sample in game.samples:
        end = _follow(module, deals[sample.deal][0], Path(sample.deal, tuple(map(code, sample.actions))))
        with suppress(Fault):
            if end is not None and sample.ended and module.is_terminal(end):
                points |= set(
                    zip(module.returns(end).values(), game.returns(sample.states[-1]).values(), strict=False)
                )
    if len({mine for mine, _ in points}) < 2:
        return 1.0, 0.0
    (low, true_low), (high, true_high) = min(points), max(points)
    factor = (true_high - true_low) / (high - low)
    offset = true_low - factor * low
    fits = factor > 0 and all(
        np.isclose(factor * mine + offset, true, rtol=1e-10, atol=1e-10) for mine, true in points
    )
    if not fits or np.allclose((factor, offset), (1, 0), rtol=1e-10, atol=1e-10):
        return 1.0, 0.0
    module.notes.add(
        f"Final payoffs are on another scale: the game's are {factor:g} × the module's {offset:+g}."
    )
    return factor, offset


def counterpart(
    module: Rules, game: Rules, deals: list[tuple[State, State]], game_leads: bool, root: Root
) -> tuple[State | None, Path]:
    """The other side's state for one side's guess, in another layout, and a real path to both if there is one."""
    leader, follower = (game, module) if game_leads else (module, game)
    steps = root.path.steps[:-2] if leader.inference == "states" else root.path.steps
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
            legal = {} if rules.is_terminal(state) else {code(a): a for a in rules.legal_actions(state)}
            if step not in legal:
                return None
            rules.trail.push(step)
            state = rules.apply_action(state, legal[step])
        return state
    return None
