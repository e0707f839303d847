"""The search check: every question that the planner asks while it plays whole games, put to both sides."""

from random import Random

import numpy as np
from msgspec import Struct, field

from cwm.analysis import clopper_pearson
from cwm.compare.authority import Position, blame
from cwm.compare.tally import Tally
from cwm.compare.twin import Twin
from cwm.contract.abi import Words
from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import CHANCE, code
from cwm.contract.streams import stream
from cwm.pairing.guesses import counterpart, own_guess
from cwm.pairing.pair import Pair
from cwm.planners.beliefs import roots
from cwm.planners.mcts import MCTS, planner_for
from cwm.reports.model import Count, Search
from cwm.running.evidence import Found
from cwm.running.run import Run


class Searched(Struct):
    on_game: Tally = field(default_factory=Tally)
    on_module: Tally = field(default_factory=Tally)
    #: The true game's self-play in which one player, drawn beforehand, got a wrong answer; and one in the tree.
    misled: int = 0
    misled_in_tree: int = 0

    def __add__(self, other: "Searched") -> "Searched":
        return Searched(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))


def run_search(run: Run) -> Search | None:
    budget = run.budget
    spans = run.spans("search", searched_games, budget.search_games, budget.game_span, budget.simulations)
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
        mu_high=clopper_pearson(total.misled, self_play, confidence=0.9).high
        if run.sizing.plans_alike
        else 1.0,
    )


def searched_games(pair: Pair, start: int, stop: int, simulations: int) -> Found[Searched]:
    """Even games have the planner on the true game, and odd ones on the module."""
    found, planner = Found(Searched()), planner_for(pair.settings, simulations)
    twins = [Twin(pair, game_leads=leads, audit=False) for leads in (True, False)]
    for parity, twin in enumerate(twins):
        games = []
        for game in range(start + (start + parity) % 2, stop, 2):
            seed, before = stream(pair.settings.seed, "search", game), twin.counts()
            watched = twin.rules.players[stream(seed, "watched") % len(twin.rules.players)]
            told = np.zeros(4, np.int64)
            try:
                _self_play(twin, planner, seed, watched, told)
            except ModuleFault as fault:
                found.witnesses.append(blame(pair, fault, pair.trail.route))
                told[:] = 1
            checked, wrong = (twin.counts() - before)[:2].tolist()
            games.append((checked, wrong))
            if twin.game_leads:
                found.value += Searched(misled=int(told[1] > 0), misled_in_tree=int(told[3] > 0))
        tally = Tally.of(twin, [game for game in games if game[0]])
        found.value += Searched(on_game=tally) if twin.game_leads else Searched(on_module=tally)
    found.witnesses += [witness for twin in twins for witness in twin.witnesses()]
    return found


def _self_play(twin: Twin, planner: MCTS, seed: int, watched: int, told: Words) -> None:
    """Play a game, until the real position itself is wrong. `told` gets the counts of one player's questions."""
    rules, position, before = (
        twin.rules,
        Position(*twin.pair.starts(seed % len(twin.pair.deals))),
        twin.counts(),
    )
    in_step = twin.start(position.route.deal)
    while in_step and not (leader := position[twin.game_leads]).over:
        if leader.depth >= rules.trail.limit:
            raise rules.endless()
        told += twin.counts() - before
        mover, dice = leader.mover, stream(seed, leader.depth)
        if mover == CHANCE:
            action = rules.random_action(leader.state, Random(dice))
        else:
            agreed = not twin.record["aspect"]
            guesses = [_paired(twin, position, root, agreed) for root in roots(leader, planner.samples, dice)]
            before = twin.counts()
            action = rules.engine.action(planner.decide(twin, guesses, dice))
            told += (twin.counts() - before) * (mover == watched)
        before = twin.counts()
        if in_step := twin.move(position.route.then(code(action))):
            position = Position(*(cursor.after(action) for cursor in position))
    told += twin.counts() - before


def _paired(twin: Twin, real: Position, root: Cursor, agreed: bool) -> Cursor:
    """The leader's root with a twin state. The follower is never asked about a state that it does not know."""
    pair, follower, route = twin.pair, real[not twin.game_leads], root.route
    if not pair.game.hidden:
        other = follower.state
    elif pair.same_views:
        other = own_guess(follower.rules, follower.state, root.state) if agreed else None
    else:
        other, route = counterpart(pair, root)
    return Cursor(root.rules, (other, root.state) if twin.game_leads else (root.state, other), route)
