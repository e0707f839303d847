"""Games between planners that each believe their own rules, with the true game as referee."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple, Protocol

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.rules import CHANCE, Action
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.planners.beliefs import roots


class Planner(Protocol):
    """Whatever chooses a move, given `samples` states that the mover might be in."""

    @property
    def samples(self) -> int: ...
    def best(self, guesses: list[Cursor], seed: int) -> Action: ...


class Guest(NamedTuple):
    """A planner in one seat, on rules that may be wrong.

    With `shares_layout` it is shown the true state, or its observation, at every turn. Otherwise it follows the
    game by its own `apply_action`.
    """

    start: Cursor
    seat: int
    shares_layout: bool
    #: If it is to guess what the game's planner would, this turns such a guess into one on its own rules.
    borrow: Callable[[Cursor], Cursor | None] | None = None


class Outcome(NamedTuple):
    """How a game went: its route and its payoffs by seat, or the guest's fault and where it was met."""

    route: Route
    payoffs: list[float]
    forfeit: Fault | None = None


def play(planner: Planner, truth: Cursor, seed: int, guest: Guest | None = None) -> Outcome:
    """Play from a deal. The guest takes its seat, and planners on the true game take the others.

    A move's random stream depends on the seed, its seat and its number, and chance's on the count of chance
    events; so rules that equal the game's play the same game from any seat.
    """
    game, chance_events, mine = truth.rules, 0, guest.start if guest else truth
    try:
        while not truth.visit().over:
            if truth.depth >= game.trail.limit:
                raise game.endless()
            dice = stream(seed, mover := truth.mover, truth.depth)
            if mover == CHANCE:
                action = game.random_action(truth.state, Random(stream(seed, "chance", chance_events)))
                chance_events += 1
            elif guest and mover == game.players[guest.seat]:
                action = _guests_choice(planner, mine, truth, dice, guest)
            else:
                action = _choice(planner, truth, dice)
            truth = truth.after(action)
            if guest:
                mine = mine.after(action)
                if guest.shares_layout and mine.rules.key(mine.state) != game.key(truth.state):
                    mine = mine._replace(state=truth.state)
    except ModuleFault as fault:
        if guest is None:
            raise
        return Outcome(game.trail.route, [], fault)
    return Outcome(truth.route, list(game.returns(truth.state).values()))


def _choice(planner: Planner, cursor: Cursor, seed: int, seen: Any = None) -> Action:
    return planner.best(roots(cursor, planner.samples, seed, seen), seed)


def _guests_choice(planner: Planner, mine: Cursor, truth: Cursor, seed: int, guest: Guest) -> Action:
    legal, seen = truth.rules.moves(truth.state), None
    if guest.shares_layout and truth.rules.hidden:
        seen = truth.rules.observation(truth.state, truth.mover)
        mine.rules.observation(mine.state, mine.mover)  # which lets it read the same sight in its own type
    borrowed = (
        list(filter(None, map(guest.borrow, roots(truth, planner.samples, seed)))) if guest.borrow else []
    )
    action = planner.best(borrowed, seed) if borrowed else _choice(planner, mine, seed, seen)
    if action not in legal:
        message = f"offers the illegal action {action!r}"
        raise mine.visit().rules.fault(
            "legal_actions", "illegal", message, reason="offers action", got=action
        )
    return action
