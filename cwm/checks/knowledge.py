"""Hidden information in another layout: whether the module's players know what the game's players know.

Observations cannot be compared as they are. What is compared is which histories they tell apart, at each turn
of the player who is to move.
"""

import ast
from collections import deque
from math import prod
from random import Random
from typing import NamedTuple

from cwm.checks import recall
from cwm.checks.bench import Bench
from cwm.checks.budget import Budget
from cwm.checks.deals import NO_PAIRING
from cwm.checks.examine import Position, Witness, advance, compare
from cwm.checks.inference import Inferred, Member, check_resampling
from cwm.checks.pair import Pair
from cwm.checks.session import Session
from cwm.checks.survey import Survey
from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, code
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.contract.values import brief, plain

#: The positions that are visited by default, and at most. All of this runs in CPython.
_POSITIONS, _MOST_POSITIONS = 20_000, 200_000
#: How many near copies follow each random game.
_VARIANTS = 5


def run_knowledge(session: Session, budget: Budget, survey: Survey) -> bool:
    """Add what is wrong to the session's evidence. True if every history was covered."""
    settings = session.settings
    positions = min(settings.proof_positions or _POSITIONS, _MOST_POSITIONS)
    stage = "hunt" if "hunt" in settings.checks else "gate"
    if stage == "gate":
        positions = min(positions, int((1 + _VARIANTS) * budget.gate_games * (survey.mean_plies + 1)))
    complete = session.run(stage, compare_knowledge, positions)
    if NO_PAIRING in session.notes and not session.witnesses:
        session.run(stage, blame_the_deals)
    return complete


def blame_the_deals(bench: Bench) -> None:
    """Pairing the deals showed that the module is wrong, although no check came across the place."""
    function = bench.pair.module.function_name("initial_states")
    message = "starts games that differ from the game's, however the deals are paired. A longer hunt will show where"
    bench.witnesses.append(Witness.of(Fault(function, "knowledge", message), Path()))


def compare_knowledge(bench: Bench, positions: int) -> bool:
    """Visit every history if there are no more than so many, and otherwise a sample."""
    tour = _Tour(bench.ready)
    finished = _likely_size(tour.pair) <= 2 * positions and tour.enumerate(positions)
    if not finished:
        tour.sample(positions, Random(stream(bench.settings.seed, "knowledge")))
    complete = finished and not tour.disagreements
    for fault, path in tour.disagreements.values():
        bench.blame(fault, path)
    if tour.disagreements and len(tour.pair.deals) > 1:  # then the pairing of the deals is only a guess
        tour.wrong.pop(tour.pair.module.function_name("observation"), None)
    wrong = [*tour.wrong.values(), *check_resampling(tour.pair, list(tour.sets.values()), complete)]
    for fault, path in [*wrong, *(tour.inferred.unreachable() if complete else [])]:
        fault.kind, fault.line = "knowledge", fault.line or _last_line(tour.pair, fault.function)
        bench.witnesses.append(Witness.of(fault, path))
    return complete


def _last_line(pair: Pair, function: str) -> int | None:
    """Where one of the module's functions gives its answer, most likely."""
    script = pair.loaded_module.script
    definitions = [node for node in script.tree.body if isinstance(node, ast.FunctionDef)] if script else []
    return {node.name: node.body[-1].lineno for node in definitions}.get(function)


def _likely_size(pair: Pair) -> float:
    """The number of histories, by Knuth's (1975) estimate from the sample games."""
    game = pair.game
    with pair.reference():
        widths = [
            [len(game.legal_actions(state)) for state in s.states[: len(s.actions)]] for s in game.samples
        ]
    return len(pair.deals) * sum(min(prod(row), 2**62) for row in widths) / len(widths)


class _Visit(NamedTuple):
    position: Position
    #: What the players remember, on the module and on the game.
    mine: recall.Memories
    true: recall.Memories
    actions: tuple[Action, ...] = ()
    #: The probability of chance's moves so far.
    odds: float = 1.0
    #: The seat to move and its actions, each with its probability if they are chance's. None after the end.
    seat: int = CHANCE
    moves: dict[Action, float] | None = None


class _Tour:
    """Walks through histories on both sides, and keeps the shortest fault of each function."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.inferred = pair, Inferred(pair)
        #: Faults of knowledge, and faults in the rules, which end a history.
        self.wrong: dict[str, tuple[Fault, Path]] = {}
        self.disagreements: dict[str, tuple[Fault, Path]] = {}
        #: By the mover's seat and memory on the module, the histories that were met.
        self.sets: dict[tuple[int, int], list[Member]] = {}
        self._firsts: dict[tuple[str, int, int], _Visit] = {}
        self._visited = 0

    def enumerate(self, positions: int) -> bool:
        """Go breadth first, so that faults are met by their shortest way. True if nothing was left."""
        waiting = deque(self._start(deal) for deal in range(len(self.pair.deals)))
        while waiting and self._visited <= positions:
            if (visit := waiting.popleft()) and visit.moves:
                if len(visit.actions) >= self.pair.trail.limit:
                    return False
                waiting.extend(self._next(visit, action) for action in visit.moves)
        return not waiting

    def sample(self, positions: int, dice: Random) -> None:
        """Random games seldom look alike to anyone, so each is followed by copies with one move changed."""
        self._visited = 0
        while self._visited < positions:
            deal = dice.randrange(len(self.pair.deals))
            actions = self._play(deal, (), None, dice)
            for _ in range(_VARIANTS):
                # Early moves are changed most, since the deal is among them. Move -1 is a board game's deal.
                first = -(len(self.pair.deals) > 1)
                change = first + int((len(actions) - first) * dice.random() ** 2)
                self._play(
                    dice.randrange(len(self.pair.deals)) if change < 0 else deal, actions, change, dice
                )

    def _play(
        self, deal: int, script: tuple[Action, ...], change: int | None, dice: Random
    ) -> tuple[Action, ...]:
        """Follow a script where it is legal, except at one move. A card that this takes is later given back."""
        visit, actions, swap = self._start(deal), tuple[Action, ...](), dict[Action, Action]()
        while visit and visit.moves and (ply := len(actions)) < self.pair.trail.limit:
            action = script[ply] if ply < len(script) else None
            if ply == change and action is not None and len(visit.moves) > 1:
                other = dice.choice([move for move in visit.moves if move != action])
                swap[other], action = action, other
            elif action is not None and action not in visit.moves:
                action = swap.get(action)
            if action is None or action not in visit.moves:
                [action] = dice.choices(list(visit.moves), list(visit.moves.values()))
            visit, actions = self._next(visit, action), (*actions, action)
        return actions

    def _start(self, deal: int) -> _Visit | None:
        blank = recall.blank(self.pair.game)
        return self._enter(_Visit(Position(*self.pair.deals[deal], Path(deal)), blank, blank), None)

    def _next(self, visit: _Visit, action: Action) -> _Visit | None:
        assert visit.moves
        mine, true = (recall.act(memories, visit.seat, action) for memories in (visit.mine, visit.true))
        odds = visit.odds * visit.moves[action]
        return self._enter(_Visit(visit.position, mine, true, (*visit.actions, action), odds), action)

    def _enter(self, visit: _Visit, action: Action | None) -> _Visit | None:
        """Make a move and look around. None if the module cannot follow."""
        pair, position = self.pair, visit.position
        self._visited += 1
        pair.trail.follow(position.path)
        try:
            position = position if action is None else advance(pair, position, code(action))
            compare(pair, position)
        except Fault as fault:
            _keep(self.disagreements, fault, pair.trail.path)
            return None
        game, visit = pair.game, visit._replace(position=position)
        with pair.reference():
            if game.is_terminal(position.truth):
                return visit
            mover, actions = game.current_player(position.truth), game.legal_actions(position.truth)
            if mover == CHANCE:
                return visit._replace(
                    moves=dict(zip(actions, game.chance_weights(position.truth), strict=True))
                )
            true = recall.look(game, visit.true, position.truth)
        try:
            mine = true if pair.solo else recall.look(pair.module, visit.mine, position.mine)
            seat, moves = game.players.index(mover), dict.fromkeys(actions, 1.0)
            visit = visit._replace(mine=mine, true=true, seat=seat, moves=moves)
            self._enrol(visit)
            self.inferred.check(position)
        except Fault as fault:
            _keep(self.wrong, fault, position.path)
        return visit if visit.moves else None

    def _enrol(self, visit: _Visit) -> None:
        """Hold a history against the first that looked the same to its mover, on either side."""
        seat, position = visit.seat, visit.position
        mine, true = visit.mine[seat].digest, visit.true[seat].digest
        self.sets.setdefault((seat, mine), []).append(Member(position.mine, position.path, visit.odds))
        alike_in_game = self._firsts.setdefault(("game", seat, true), visit)
        alike_in_module = self._firsts.setdefault(("module", seat, mine), visit)
        if alike_in_game.mine[seat].digest != mine:
            self._complain("shows player {} what the game hides: they can", visit, alike_in_game)
        elif alike_in_module.true[seat].digest != true:
            self._complain("hides from player {} what the game shows: they cannot", visit, alike_in_module)

    def _complain(self, how: str, visit: _Visit, other: _Visit) -> None:
        module = self.pair.module
        player = module.players[visit.seat]
        here, there = (module.observation(at.position.mine, player) for at in (visit, other))
        views = f"{brief(here)} in both" if here == there else f"{brief(here)} here and {brief(there)} there"
        message = f"{how.format(player)} tell this history from {self._spell(other)}. They now see {views}"
        fault = Fault(module.function_name("observation"), "knowledge", message, got=here)
        fault.arguments = [player, self._deal(other), list(other.actions)]
        _keep(self.wrong, fault, visit.position.path)

    def _spell(self, visit: _Visit) -> str:
        """A history in words, with its deal in the module's terms."""
        parts = [f"the moves {brief(list(visit.actions), 300)}"] * bool(visit.actions)
        if (deal := self._deal(visit)) is not None:
            parts.insert(0, f"the deal {brief(deal)}")
        return " and ".join(parts) or "the start"

    def _deal(self, visit: _Visit) -> object:
        """In the module's terms. None where there is only one."""
        openings, deal = self.pair.module.openings, visit.position.path.deal
        if len(self.pair.deals) == 1:
            return None
        return plain(openings[deal] if openings else self.pair.deals[deal][0]["board"])


def _keep(faults: dict[str, tuple[Fault, Path]], fault: Fault, path: Path) -> None:
    if fault.function not in faults or len(path.steps) < len(faults[fault.function][1].steps):
        faults[fault.function] = fault, path
