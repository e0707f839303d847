"""Games between planners that each believe their own rules, with the true game as referee."""

from random import Random
from typing import Any, NamedTuple

from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.planners.beliefs import roots
from cwm.planners.mcts import MCTS


class Believer:
    """A planner's place in a game, on rules that may be wrong.

    With `shares_layout` it is shown the true state, or its observation, at every turn. Otherwise it follows the
    game by its own `apply_action`.
    """

    def __init__(self, rules: Rules, state: State, shares_layout: bool) -> None:
        self.rules, self.state, self.shares_layout = rules, state, shares_layout

    def choose(self, planner: MCTS, path: Path, seed: int, legal: list[Action], seen: Any) -> Action:
        rules = self.rules
        if seen is not None:  # which lets the rules read it in their own type, if they see the same
            rules.observation(self.state, rules.current_player(self.state))
        guesses = roots(rules, self.state, path, planner.samples, seed, seen)
        action = rules.engine.action(planner.decide(rules.engine, guesses, seed))
        rules.trail.follow(path)
        if action not in legal:
            raise Fault(
                rules.function_name("legal_actions"), "illegal", f"offers the illegal action {action!r}"
            )
        return action

    def follow(self, action: Action, game: Rules, truth: State) -> None:
        self.state = self.rules.apply_action(self.state, action)
        if self.shares_layout and self.rules.key(self.state) != game.key(truth):
            self.state = truth


class Outcome(NamedTuple):
    """How a game went: its path and its payoffs by seat, or the guest's fault and where it was met."""

    path: Path
    payoffs: list[float]
    forfeit: Fault | None = None


def play(
    planner: MCTS,
    game: Rules,
    deal: int,
    state: State,
    seed: int,
    guest: Believer | None = None,
    seat: int = -1,
) -> Outcome:
    """Play from a deal. The guest takes one seat, and planners on the true game take the others.

    A move's random stream depends on the seed, its seat and its number, and chance's on the count of chance
    events; so rules that equal the game's play the same game from any seat.
    """
    path, chance_events = Path(deal), 0
    game.trail.follow(path)
    while not game.is_terminal(state):
        if len(path.steps) >= game.trail.limit:
            raise game.endless()
        mover = game.current_player(state)
        dice = stream(seed, mover, len(path.steps))
        if mover == CHANCE:
            action = game.random_action(state, Random(stream(seed, "chance", chance_events)))
            chance_events += 1
        elif guest and mover == game.players[seat]:
            legal = game.moves(state)
            seen = game.observation(state, mover) if guest.shares_layout and game.hidden else None
            try:
                action = guest.choose(planner, path, dice, legal, seen)
            except Fault as fault:
                return Outcome(game.trail.path, [], fault)
        else:
            guesses = roots(game, state, path, planner.samples, dice)
            action = game.engine.action(planner.decide(game.engine, guesses, dice))
        path = path.then(code(action))
        game.trail.follow(path)
        state = game.apply_action(state, action)
        if guest:
            try:
                guest.follow(action, game, state)
            except Fault as fault:
                return Outcome(path, [], fault)
    return Outcome(path, list(game.returns(state).values()))
