"""How likely one random game is to show that a module is wrong, by the best method that the game allows."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import blake2b
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from cwm.analysis import Interval, TooBig, clopper_pearson, exact_rarity, split_rarity
from cwm.analysis.rarity import Splitting
from cwm.checks.gate import random_games
from cwm.compare.tally import Tally
from cwm.compare.twin import Twin
from cwm.contract import abi
from cwm.contract.abi import ACTIONS, CHANCE, COUNT, MOVER, Words
from cwm.contract.errors import CwmError
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.experiments.runs import random_games_in_a_hunt
from cwm.pairing.pair import Pair
from cwm.planners.mcts import require_ok
from cwm.running.evidence import Result
from cwm.running.run import Run
from cwm.schedule.stages import usual_allowance

Value = TypeVar("Value")
Method = Literal["enumeration", "sampling", "splitting"]

#: Of the interval on rarity, and of that on cost. Together they give 95% on danger.
CONFIDENCE = 0.975
_MOST_STATES, _MOST_GAMES, _MOST_STEPS = 50_000, 1_000_000, 400_000
#: A method that was asked for by name may do this many times the work.
_PATIENCE = 10


class Rarity(Struct, frozen=True):
    interval: Interval
    method: Method | Literal["given"]
    #: The random games that were sampled, and those of them that showed a fault.
    games: int = 0
    hits: int = 0


def measure_rarity(run: Run, method: Method | None = None, games: int | None = None) -> Rarity:
    """By enumeration where the game is small, or else by sampling; and by splitting if that finds nothing."""
    patience = _PATIENCE if method else 1
    if method in (None, "enumeration"):
        exact = run.do("rarity", enumerated, patience * _MOST_STATES)
        if exact is not None:
            return Rarity(Interval(exact, exact, exact), "enumeration")
        if method:
            raise CwmError("the game is too big to enumerate: measure the rarity by sampling or splitting")
    positions = usual_allowance(run.settings, "proof").count(
        run.prices.compared_step, least=20_000 * run.survey.is_small
    )
    steps = patience * min(5 * positions, _MOST_STEPS)
    if method == "splitting":
        found = run.do("rarity", split, steps)
        if found is None:
            raise CwmError("the games are too long for splitting: measure the rarity by sampling")
        return Rarity(found.rarity, method)
    games = games or min(random_games_in_a_hunt(run), _MOST_GAMES)
    hits = sample(run, games).wrong_games
    sampled = clopper_pearson(hits, games, CONFIDENCE)
    if not hits and not method and (found := run.do("rarity", split, steps)) and found.settled:
        return Rarity(found.rarity, "splitting", games, hits)
    return Rarity(sampled, "sampling", games, hits)


def sample(run: Run, games: int) -> Tally:
    seed = stream(run.settings.seed, "rarity")
    return sum(run.spans("rarity", random_games, games, run.prices.random_span, seed), Tally())


def enumerated(pair: Pair, states: int) -> Result[float | None]:
    """The exact rarity, or None if there are more states than this."""
    return TwinTree(pair, 10 * states).measure(lambda tree: exact_rarity(tree, states))


def split(pair: Pair, steps: int) -> Result[Splitting | None]:
    """The rarity by splitting, or None if that takes more steps than this."""
    method = partial(split_rarity, seed=pair.settings.seed, confidence=CONFIDENCE)
    return TwinTree(pair, steps).measure(method)


class TwinState(NamedTuple):
    #: A twin state. An interpreted side's state is found by this address, so the words are never moved.
    words: Words
    route: Route
    moves: list[tuple[int, float]]
    faulty: bool


class TwinTree:
    """Random play of the game with the module in step, as a FaultTree. A fault is whatever the gate calls one."""

    def __init__(self, pair: Pair, steps: int) -> None:
        self._trail, self._twin, self._steps_left = pair.trail, Twin(pair), steps
        self._step = abi.Step(self._twin.step)

    def measure(self, method: Callable[["TwinTree"], Value]) -> Result[Value | None]:
        """What a method gives, or None if the tree is too big for it."""
        try:
            return Result(method(self), self._twin.witnesses())
        except TooBig:
            return Result(None, self._twin.witnesses())

    def roots(self) -> Sequence[tuple[TwinState, float]]:
        deals = self._twin.deals
        return [
            (self._node(words, abi.STAY, Route(deal)), 1 / len(deals)) for deal, words in enumerate(deals)
        ]

    def moves(self, node: TwinState) -> Sequence[tuple[int, float]]:
        return node.moves

    def after(self, node: TwinState, move: int) -> TwinState:
        self._steps_left -= 1
        if self._steps_left < 0 or len(node.route.steps) >= self._trail.limit:
            raise TooBig("too many moves to follow")
        return self._node(node.words, move, node.route.then(move))

    def key(self, node: TwinState) -> bytes:
        return blake2b(node.words.tobytes(), digest_size=16).digest()

    def faulty(self, node: TwinState) -> bool:
        return node.faulty

    def _node(self, source: Words, action: int, route: Route) -> TwinState:
        twin, words = self._twin, np.zeros_like(source)
        answer = twin.answer
        self._trail.follow(route)
        status = self._step(
            twin.context, source.ctypes.data, action, words.ctypes.data, answer.ctypes.data, abi.KEYED
        )
        if status != abi.OK:
            require_ok(status, twin)
        actions, rest = answer[ACTIONS : ACTIONS + answer[COUNT]].tolist(), answer[ACTIONS + answer[COUNT] :]
        if answer[MOVER] == CHANCE:
            moves = list(zip(actions, rest[: len(actions)].view(np.float64).tolist(), strict=True))
        else:
            moves = [(action, 1 / len(actions)) for action in actions]
        return TwinState(words, route, moves, bool(twin.record["aspect"]))
