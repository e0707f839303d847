"""The other side's state for one side's own, or for its guess at what is hidden."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair


def inferred_by_mover(rules: Rules, state: State) -> list[State]:
    mover = rules.current_player(state)
    return rules.infer_states(rules.observation(state, mover), mover)


def own_guess(rules: Rules, state: State, guess: State) -> State:
    """In the same layout, these rules' own object for a state that the other side infers; or else that one."""
    with suppress(Fault):
        key = rules.key(guess)
        return next((own for own in inferred_by_mover(rules, state) if rules.key(own) == key), guess)
    return guess


def handed_over(pair: Pair, truth: State) -> State:
    """In the same layout, a copy of the game's state with the sorts of sequence that the module uses."""

    def like(own: Any, true: Any) -> Any:
        if isinstance(own, np.ndarray):
            return np.array(true, own.dtype)
        if isinstance(true, np.ndarray):
            true = true.tolist()
        if type(own) in (list, tuple) and isinstance(true, list | tuple):
            return type(own)(
                like(own[index % len(own)] if own else None, item) for index, item in enumerate(true)
            )
        return deepcopy(true)

    return {name: like(pair.deals[0][0].get(name), value) for name, value in truth.items()}


def counterpart(pair: Pair, guess: Cursor) -> tuple[State | None, Route]:
    """In another layout: the other side's state for a guess, and a real route to both if there is one."""
    leader, route = int(guess.rules is pair.game), guess.route
    if guess.rules.inference == "states":
        ends = (pair.starts(deal)[leader].reach(route.steps[:-2]) for deal in range(len(pair.deals)))
        real = next(
            (end for end in ends if end and end.rules.key(end.state) == end.rules.key(guess.state)), None
        )
        if real is None:
            return None, route
        route = real.route
    other = pair.starts(route.deal)[not leader].reach(route.steps)
    return other.state if other else None, route
