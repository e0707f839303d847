"""How likely one random game is to show that a module is wrong, by the best method that the game allows."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from cwm.analysis import Interval, TooBig, clopper_pearson, exact_rarity, split_rarity
from cwm.analysis.rarity import Splitting
from cwm.checks.bench import Bench
from cwm.checks.gate import random_games, settle
from cwm.checks.tally import Tally
from cwm.contract import abi
from cwm.contract.abi import ACTIONS, CHANCE, COUNT, MOVER, Words
from cwm.contract.errors import CwmError
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.experiments.study import Study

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


def measure_rarity(study: Study, method: Method | None = None, games: int | None = None) -> Rarity:
    """By enumeration where the game is small, or else by sampling; and by splitting if that finds nothing."""
    session, _, budget = study
    patience = _PATIENCE if method else 1
    if method in (None, "enumeration"):
        exact = session.run("rarity", enumerated, patience * _MOST_STATES)
        if exact is not None:
            return Rarity(Interval(exact, exact, exact), "enumeration")
        if method:
            raise CwmError("the game is too big to enumerate: measure the rarity by sampling or splitting")
    steps = patience * min(5 * budget.proof_positions, _MOST_STEPS)
    if method == "splitting":
        found = session.run("rarity", split, steps)
        if found is None:
            raise CwmError("the games are too long for splitting: measure the rarity by sampling")
        return Rarity(found.rarity, method)
    games = games or min(budget.hunt_games, _MOST_GAMES)
    hits = wrong_games(sample(study, games))
    sampled = clopper_pearson(hits, games, CONFIDENCE)
    if not hits and not method and (found := session.run("rarity", split, steps)) and found.settled:
        return Rarity(found.rarity, "splitting", games, hits)
    return Rarity(sampled, "sampling", games, hits)


def sample(study: Study, games: int) -> Tally:
    seed = stream(study.session.settings.seed, "rarity")
    return sum(study.session.spans("rarity", random_games, games, study.budget.random_span, seed), Tally())


def wrong_games(tally: Tally) -> int:
    return sum(count for _, wrong, count in tally.games if wrong)


def enumerated(bench: Bench, states: int) -> float | None:
    """The exact rarity, or None if there are more states than this."""
    try:
        return exact_rarity(TwinTree(bench, 10 * states), states)
    except TooBig:
        return None


def split(bench: Bench, steps: int) -> Splitting | None:
    """The rarity by splitting, or None if that takes more steps than this."""
    try:
        return split_rarity(TwinTree(bench, steps), seed=bench.settings.seed, confidence=CONFIDENCE)
    except TooBig:
        return None


class Node(NamedTuple):
    #: A twin state. An interpreted side's state is found by this address, so the words are never moved.
    words: Words
    path: Path
    moves: list[tuple[int, float]]
    faulty: bool


class TwinTree:
    """Random play of the game with the module in step, as a FaultTree. A fault is whatever the gate calls one."""

    def __init__(self, bench: Bench, steps: int) -> None:
        self._bench, self._twin, self._steps_left = bench, bench.twin(), steps
        self._step = abi.Step(self._twin.step)

    def roots(self) -> Sequence[tuple[Node, float]]:
        deals = self._twin.deals
        return [(self._node(words, abi.STAY, Path(deal)), 1 / len(deals)) for deal, words in enumerate(deals)]

    def moves(self, node: Node) -> Sequence[tuple[int, float]]:
        return node.moves

    def after(self, node: Node, move: int) -> Node:
        self._steps_left -= 1
        if self._steps_left < 0 or len(node.path.steps) >= self._bench.trail.limit:
            raise TooBig("too many moves to follow")
        return self._node(node.words, move, node.path.then(move))

    def key(self, node: Node) -> bytes:
        return blake2b(node.words.tobytes(), digest_size=16).digest()

    def faulty(self, node: Node) -> bool:
        return node.faulty

    def _node(self, source: Words, action: int, path: Path) -> Node:
        twin, words = self._twin, np.zeros_like(source)
        answer = twin.answer
        self._bench.trail.follow(path)
        status = self._step(
            twin.context, source.ctypes.data, action, words.ctypes.data, answer.ctypes.data, abi.KEYED
        )
        if status != abi.OK:
            settle(self._bench, twin, status)
        actions, rest = answer[ACTIONS : ACTIONS + answer[COUNT]].tolist(), answer[ACTIONS + answer[COUNT] :]
        if answer[MOVER] == CHANCE:
            moves = list(zip(actions, rest[: len(actions)].view(np.float64).tolist(), strict=True))
        else:
            moves = [(action, 1 / len(actions)) for action in actions]
        return Node(words, path, moves, bool(twin.record["aspect"]))
