"""The search check: every question that the planner asks while it plays whole games, put to both sides."""

from contextlib import nullcontext
from random import Random

import numpy as np
from msgspec import Struct, field

from cwm.analysis import clopper_pearson
from cwm.checks.bench import Bench
from cwm.checks.budget import Budget
from cwm.checks.matching import counterpart, own_guess
from cwm.checks.session import Session
from cwm.checks.tally import Tally
from cwm.checks.twin import Twin
from cwm.contract.abi import CHANCE, Words
from cwm.contract.errors import Fault
from cwm.contract.rules import State, code
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.planners import MCTS
from cwm.planners.beliefs import Root, roots
from cwm.reports.model import Count, Search


class Searched(Struct):
    on_game: Tally = field(default_factory=Tally)
    on_module: Tally = field(default_factory=Tally)
    #: The true game's self-play in which one player, drawn beforehand, got a wrong answer; and one in the tree.
    misled: int = 0
    misled_in_tree: int = 0

    def __add__(self, other: "Searched") -> "Searched":
        return Searched(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))


def run_search(session: Session, budget: Budget) -> Search | None:
    spans = session.spans("search", searched_games, budget.search_games, budget.game_span, budget.simulations)
    total = sum(spans, Searched())
    both = total.on_game + total.on_module
    if not both.count.checked:
        return None
    self_play = (budget.search_games + 1) // 2
    return Search(
        **both.accuracy(),
        tree=Count(*both.tree),
        rollout=Count(both.count.checked - both.tree[0], both.count.wrong - both.tree[1]),
        on_module=total.on_module.count,
        on_game=total.on_game.count,
        mu=total.misled / self_play,
        mu_tree=total.misled_in_tree / self_play,
        mu_high=clopper_pearson(total.misled, self_play, confidence=0.9).high,
    )


def searched_games(bench: Bench, start: int, stop: int, simulations: int) -> Searched:
    """Even games have the planner on the true game, and odd ones on the module."""
    result, planner = Searched(), bench.planner(simulations)
    for parity in (0, 1):
        twin, games = bench.twin(game_leads=parity == 0, audit=False), []
        for game in range(start + (start + parity) % 2, stop, 2):
            seed, before = stream(bench.settings.seed, "search", game), twin.counts()
            watched = twin.rules.players[stream(seed, "watched") % len(twin.rules.players)]
            told = np.zeros(4, np.int64)
            try:
                with bench.pair.reference() if twin.game_leads else nullcontext():
                    _self_play(twin, planner, seed, watched, told)
            except Fault as fault:
                bench.blame(fault, bench.trail.path)
                told[:] = 1
            checked, wrong = (twin.counts() - before)[:2].tolist()
            games.append((checked, wrong))
            if twin.game_leads:
                result.misled += bool(told[1])
                result.misled_in_tree += bool(told[3])
        tally = Tally.of(twin, [game for game in games if game[0]])
        result += Searched(on_game=tally) if twin.game_leads else Searched(on_module=tally)
    return result


def _self_play(twin: Twin, planner: MCTS, seed: int, watched: int, told: Words) -> None:
    """Play a game, until the real position itself is wrong. `told` gets the counts of one player's questions."""
    rules, path = twin.rules, Path(seed % len(twin.pair.deals))
    before = twin.counts()
    states = twin.start(path.deal)
    while states and not rules.is_terminal(state := states[twin.game_leads]):
        if len(path.steps) >= rules.trail.limit:
            raise rules.endless()
        told += twin.counts() - before
        mover, dice = rules.current_player(state), stream(seed, len(path.steps))
        if mover == CHANCE:
            step = code(rules.random_action(state, Random(dice)))
        else:
            agreed = not twin.record["aspect"]
            guesses = [
                _paired(twin, states, root, path, agreed)
                for root in roots(rules, state, path, planner.samples, dice)
            ]
            before = twin.counts()
            step = planner.decide(twin, guesses, dice)
            told += (twin.counts() - before) * (mover == watched)
        path, before = path.then(step), twin.counts()
        states = twin.move(path)
    told += twin.counts() - before


def _paired(twin: Twin, states: tuple[State, State], root: Root, real: Path, agreed: bool) -> Root:
    """The leader's root as a twin state. The follower is never asked about a state that it does not know."""
    pair = twin.pair
    if not pair.game.hidden:
        return Root(states, real)
    if pair.same_views:
        follower = pair.module if twin.game_leads else pair.game
        other, path = (
            own_guess(follower, states[not twin.game_leads], root.state) if agreed else None,
            root.path,
        )
    else:
        other, path = counterpart(pair.module, pair.game, pair.deals, twin.game_leads, root)
    return Root((other, root.state) if twin.game_leads else (root.state, other), path)
