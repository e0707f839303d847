"""The search check: every question that the planner asks while it plays whole games, put to both sides."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from random import Random

import numpy as np
from msgspec import Struct, field

from cwm.analysis import clopper_pearson
from cwm.checks.proof import follows_from_proof
from cwm.compare.authority import Position, blame
from cwm.compare.tally import Tally
from cwm.compare.trees import States, TreeTwin
from cwm.compare.twin import Twin
from cwm.contract.abi import STAY, Step, Words
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import CHANCE, code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE
from cwm.pairing.guesses import counterpart, inferred_by_mover, own_guess
from cwm.pairing.pair import Pair
from cwm.planners.beliefs import roots
from cwm.planners.mcts import MCTS, require_ok
from cwm.reports.model import Count, Report, Search, TreeStates
from cwm.running.evidence import Result
from cwm.running.own_planner import OwnPlanner, Question, planner_of
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: The search is left out if one move would take so many times what it is allowed.
_LONGEST_MOVE = 2


class Searched(Struct):
    on_game: Tally = field(default_factory=Tally)
    on_module: Tally = field(default_factory=Tally)
    #: The true game's self-play in which one player, drawn beforehand, got a wrong answer; and one in the tree.
    misled: int = 0
    misled_in_tree: int = 0
    game_states: States = field(default_factory=States)
    module_states: States = field(default_factory=States)

    def __add__(self, other: "Searched") -> "Searched":
        return Searched(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))


def check_search(run: Run, report: Report, allowance: Allowance) -> str | None:
    if run.survey.unplannable:
        return run.survey.unplannable
    if follows_from_proof(run, report) and not run.settings.search_games:
        report.search = Search.proved()
        return None
    a_move = run.prices.planned_move("search", run.prices.simulations, rollout=1)
    if a_move > _LONGEST_MOVE * allowance.seconds and not (
        run.settings.search_games or run.settings.simulations
    ):
        return f"one searched move would take about {a_move:,.0f} s. Ask for it with --search-games 2"
    report.search = measure_search(run, allowance)
    report.repeat_with(search_games=run.reached.get("search"), search_plies=_cut(run, allowance))
    return None if report.search else "no position could be compared"


def _cut(run: Run, allowance: Allowance) -> int | None:
    """Where a searched game would take too long, the moves after which it is cut. Each side plays one at once."""
    settings, prices = run.settings, run.prices
    if settings.search_plies or settings.search_games:
        return settings.search_plies
    if prices.planned_game("search", prices.simulations) <= 1.5 * allowance.seconds:
        return None
    return int(allowance.seconds / 2 / prices.planned_move("search", prices.simulations, rollout=1)) or 1


def measure_search(run: Run, allowance: Allowance) -> Search | None:
    settings, simulations, total = run.settings, run.prices.simulations, Searched()
    cut, span = _cut(run, allowance), run.prices.planned_span(simulations)
    games = settings.search_games or (2 if cut and not settings.search_plies else allowance.count(0))
    arguments = [simulations, cut] if cut else [simulations]
    spans = run.spans("search", searched_games, games, span, *arguments, simulations=simulations)
    with run.until_stopped(), closing(spans):
        for searched in spans:
            total += searched
            is_spent = not settings.search_games and run.spent["search"] >= allowance.seconds
            if is_spent and run.reached["search"] % 2 == 0:  # as many on each side
                break
    both = total.on_game + total.on_module
    if not both.count.checked:
        return None
    self_play = (run.reached["search"] + 1) // 2
    bounds_the_cost = run.survey.plans_alike and not cut
    return Search(
        **both.accuracy(),
        tree=Count(*both.tree),
        rollout=Count(both.count.checked - both.tree[0], both.count.wrong - both.tree[1]),
        on_module=total.on_module.count,
        on_game=total.on_game.count,
        mu=total.misled / self_play,
        mu_tree=total.misled_in_tree / self_play,
        mu_high=clopper_pearson(total.misled, self_play, confidence=0.9).high if bounds_the_cost else 1.0,
        states_on_module=_counted(total.module_states) if run.task.game else None,
        states_on_game=_counted(total.game_states) if run.task.game else None,
    )


def _counted(states: States) -> TreeStates | None:
    return TreeStates(len(states.met), len(states.wrong)) if states.met else None


def searched_games(pair: Pair, start: int, stop: int, simulations: int, plies: int = 0) -> Result[Searched]:
    """Even games have the planner on the true game, and odd ones on the module. With `plies`, they are cut there."""
    found, planner = Result(Searched()), planner_of(pair, simulations)
    for parity in (0, 1):
        if not (numbers := range(start + (start + parity) % 2, stop, 2)):
            continue
        twin, games = Twin(pair, game_leads=parity == 0, audit=False), []
        trees = TreeTwin(twin)
        for number in numbers:
            seed, before = stream(pair.settings.seed, "search", number), twin.counts()
            told = np.zeros(4, np.int64)
            try:
                _self_play(twin, trees, planner, seed, plies, told)
            except ModuleFault as fault:
                found.witnesses.append(blame(pair, fault, pair.trail.route))
                told[:] = 1
            checked, wrong = (twin.counts() - before)[:2].tolist()
            games.append((checked, wrong))
            _, misled, _, misled_in_tree = (told > 0).tolist()
            if twin.game_leads:
                found.value += Searched(misled=int(misled), misled_in_tree=int(misled_in_tree))
        tally, states = Tally.of(twin, [game for game in games if game[0]]), trees.states()
        if twin.game_leads:
            found.value += Searched(on_game=tally, game_states=states)
        else:
            found.value += Searched(on_module=tally, module_states=states)
        found.witnesses += twin.witnesses() or trees.tries.witnesses()
    return found


def _self_play(
    twin: Twin, trees: TreeTwin, planner: MCTS | OwnPlanner, seed: int, plies: int, told: Words
) -> None:
    """Play a game, until the real position itself is wrong. `told` gets the twin's counts for one player."""
    rules, before = twin.rules, twin.counts()
    position = Position(*twin.pair.starts(seed % len(twin.pair.deals)))
    watched = rules.players[stream(seed, "watched") % len(rules.players)]
    in_step, decisions = twin.start(position.route.deal), 0
    while in_step and not (leader := position[twin.game_leads]).over and not 0 < plies <= decisions:
        if leader.depth >= rules.trail.limit:
            raise rules.endless()
        told += twin.counts() - before
        mover, dice = leader.mover, stream(seed, leader.depth)
        if mover == CHANCE:
            action = rules.random_action(leader.state, Random(dice))
        else:
            decisions += 1
            paired = partial(_paired, twin, position, agreed=not twin.record["aspect"])
            guesses, before = roots(leader, planner.samples, dice), twin.counts()
            if isinstance(planner, OwnPlanner):
                guesses += _others_inferred(leader)
                action, questions = planner.think(guesses, dice)
                _ask_both(trees, questions, lambda index: paired(guesses[index]))  # noqa: B023 (called now)
            else:
                action = engine_of(rules).action(planner.decide(trees, list(map(paired, guesses)), dice))
            told += (twin.counts() - before) * (mover == watched)
        before = twin.counts()
        if in_step := twin.move(position.route.then(code(action))):
            position = Position(*(cursor.after(action) for cursor in position))
    told += twin.counts() - before


def _others_inferred(real: Cursor) -> list[Cursor]:
    """The states that a planner gets if it infers for itself."""
    states = inferred_by_mover(real.rules, real.state) if real.rules.inference == "states" else []
    return [Cursor(real.rules, state, real.route.then(IMAGINE, index)) for index, state in enumerate(states)]


def _ask_both(trees: TreeTwin, questions: list[Question], root_of: Callable[[int], Cursor]) -> None:
    """Reach each position again on the twin. A row holds the latest position at its depth."""
    rows, step = trees.rows(1 + max(len(question.steps) for question in questions)), Step(trees.step)
    for index, steps in questions:
        if not steps:
            trees.put((root := root_of(index).visit()).state, rows[0])
        trees.rules.trail.follow(root.route.then(*steps))
        source, target = (rows[max(depth, 0)].ctypes.data for depth in (len(steps) - 1, len(steps)))
        action = steps[-1] if steps else STAY
        require_ok(step(trees.context, source, action, target, trees.answer.ctypes.data, 0), trees)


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
