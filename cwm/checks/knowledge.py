"""In another layout: whether the module's players know what the game's players know.

Observations cannot be compared as they are. What is compared is which histories they tell apart, at each turn
of the player who is to move.
"""

import ast
from collections import deque
from random import Random
from typing import NamedTuple

from cwm.checks.inference import Inferred, Member
from cwm.checks.purity import watched
from cwm.checks.resampling import check_sampling
from cwm.checks.sights import Recall, Sights
from cwm.compare.authority import Position, advance, blame, compare
from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.facts import outcomes
from cwm.contract.finding import Witness
from cwm.contract.knowledge import Knowledge, Memory
from cwm.contract.parts import leaves, spelled
from cwm.contract.rules import CHANCE, Action, code
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.contract.values import brief
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: The positions that are visited by default, and at most. All of this runs in CPython.
_POSITIONS, _MOST_POSITIONS = 20_000, 200_000
#: The positions that are sampled in a game that seems to hide nothing.
_OPEN_POSITIONS = 1500
#: How many near copies follow each random game.
_VARIANTS = 5
#: In such a game, how many pairs of histories are played out to see whether telling them apart matters.
_PLAYED_OUT = 200


def check_knowledge(run: Run, report: Report | None, allowance: Allowance) -> None:
    settings, survey, a_position = run.settings, run.survey, 4 * run.prices.interpreted_step
    if not survey.compares_knowledge or "knowledge" in run.evidence.established:
        return
    usual = run.prices.bearable(_POSITIONS, run.prices.interpreted_step)
    positions = min(settings.proof_positions or usual, _MOST_POSITIONS)
    stage = next(check for check in ("hunt", "gate", "search", "play") if check in settings.checks)
    if stage == "gate":
        games = run.reached.get("gate") or _POSITIONS
        positions = min(positions, int((1 + _VARIANTS) * games * (survey.mean_plies + 1)))
    sampled = min(positions, settings.proof_positions or allowance.count(a_position, 100 * survey.patience))
    with run.showing("knowledge"):
        run.do(stage, compare_knowledge, positions * (survey.histories <= 2 * positions), sampled)
    run.spent["knowledge"] += min(sampled, survey.histories) * a_position


def blame_the_deals(pair: Pair) -> Result[None]:
    """Pairing the deals showed that the module is wrong, although no check came across the place."""
    message = "starts games that differ from the game's, however the deals are paired. A longer hunt will show where"
    return Result(None, [Witness.of(pair.module.fault("initial_states", "knowledge", message), Route())])


@watched
def compare_knowledge(pair: Pair, positions: int, sampled: int) -> Result[None]:
    """Visit every history if there are no more than so many, and otherwise so many as a sample."""
    tour, found = _Tour(pair), Result(None)
    finished = positions > 0 and tour.enumerate(positions)
    if not finished:
        dice = Random(stream(pair.settings.seed, "knowledge"))
        tour.sample(sampled if pair.game.hidden else min(sampled, _OPEN_POSITIONS), dice)
        found.doubts["knowledge"] = "What the players know was compared in only a sample of the histories."
    complete = finished and not tour.disagreements
    found.witnesses += [blame(pair, fault, route) for fault, route in tour.disagreements.values()]
    if tour.disagreements and len(pair.deals) > 1:  # then the pairing of the deals is only a guess
        tour.wrong.pop(pair.module.function_name("observation"), None)
    wrong, sets = list(tour.wrong.values()), list(tour.sets.values())
    if tour.slight and not wrong:
        found.notes.append(tour.slight)
        found.doubts["knowledge"] = "The two sides' players do not see quite the same."
    if pair.game.hidden:
        try:
            if doubt := check_sampling(pair, sets, complete):
                found.doubts["inference"] = doubt
            elif complete and not wrong:
                found.established.append("inference")
        except ModuleFault as error:
            wrong.append((error, pair.trail.route))
        wrong += tour.inferred.unreachable() if complete else []
    elif pair.module.inference == "states":
        found.doubts["inference"] = (
            "The game hides nothing, and infer_states is not shown to give only the true state."
        )
    elif any(tour.differ(members[0].position, other.position) for members in sets for other in members[1:]):
        found.doubts["knowledge"] = "The game seems to hide something that its sample games did not show."
    for fault, route in wrong:
        fault.kind, fault.line = "knowledge", fault.line or _last_line(pair, fault.function)
        found.witnesses.append(Witness.of(fault, route))
    return found


def _last_line(pair: Pair, function: str) -> int | None:
    """Where one of the module's functions gives its answer, most likely."""
    script = pair.loaded_module.script
    definitions = [node for node in script.tree.body if isinstance(node, ast.FunctionDef)] if script else []
    return {node.name: node.body[-1].lineno for node in definitions}.get(function)


class _Visit(NamedTuple):
    position: Position
    #: What the players know, on the module and on the game.
    known: tuple[Knowledge, Knowledge]
    #: By seat, a hash of the legal actions at each of their turns, which they know whatever they are shown.
    offered: tuple[int, ...]
    actions: tuple[Action, ...] = ()
    #: The probability of chance's moves so far.
    odds: float = 1.0
    #: The seat to move and its actions, each with its probability if they are chance's. None after the end.
    seat: int = CHANCE
    moves: dict[Action, float] | None = None

    def story(self, memory: Memory, seat: int, *, on_game: bool) -> str:
        """To show the legal actions is no leak. To leave a fact to them is a fault: guesses go by sights."""
        return f"{memory.story} {self.offered[seat]}" if on_game else memory.story


class _Tour:
    """Walks through histories on both sides, and keeps the shortest fault of each function."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.inferred = pair, Inferred(pair)
        self._sights, self._recall = Sights(pair), Recall(pair)
        #: Faults of knowledge, and faults in the rules, which end a history.
        self.wrong: dict[str, tuple[Fault, Route]] = {}
        self.disagreements: dict[str, tuple[Fault, Route]] = {}
        #: A note on a difference in what players know that is too slight to fail the module.
        self.slight: str | None = None
        #: By the mover's seat and story on the module, the histories that were met.
        self.sets: dict[tuple[int, str], list[Member]] = {}
        #: By side, seat, whether the seat is to move, and story: the first history that was met.
        self._firsts: dict[tuple[int, int, bool, str], _Visit] = {}
        self._firsts_on_turn: dict[tuple[int, int, str], _Visit] = {}
        self._visited = self._played_out = 0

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
        self._visited, deals = 0, len(self.pair.deals)
        while self._visited < positions:
            deal = dice.randrange(deals)
            actions = self._play(deal, (), None, dice)
            for _ in range(_VARIANTS):
                # Early moves are changed most, since the deal is among them. Move -1 is a board game's deal.
                first = -(deals > 1)
                change = first + int((len(actions) - first) * dice.random() ** 2)
                self._play(dice.randrange(deals) if change < 0 else deal, actions, change, dice)

    def differ(self, first: Position, second: Position) -> bool:
        """Whether two histories end in different states on both sides."""
        sides = zip(first, second, strict=True)
        return all(one.rules.key(one.state) != one.rules.key(other.state) for one, other in sides)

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
        blank, nothing = Knowledge.blank(self.pair.game), (0,) * len(self.pair.game.players)
        return self._enter(_Visit(Position(*self.pair.starts(deal)), (blank, blank), nothing), None)

    def _next(self, visit: _Visit, action: Action) -> _Visit | None:
        assert visit.moves
        known = visit.known
        if visit.seat != CHANCE:
            sides = zip(known, (self.pair.module, self.pair.game), strict=True)
            mine, true = (each.after(rules, rules.players[visit.seat], action) for each, rules in sides)
            known = mine, true
        odds = visit.odds * visit.moves[action]
        return self._enter(
            _Visit(visit.position, known, visit.offered, (*visit.actions, action), odds), action
        )

    def _enter(self, visit: _Visit, action: Action | None) -> _Visit | None:
        """Make a move and look around. None if the module cannot follow."""
        pair, position = self.pair, visit.position
        self._visited += 1
        try:
            position = position if action is None else advance(pair, position, code(action))
            compare(pair, position)
        except ModuleFault as fault:
            _keep(self.disagreements, fault, pair.trail.route)
            return None
        (mine, truth), game, visit = position, pair.game, visit._replace(position=position)
        if truth.over:
            return visit
        mover, actions = truth.mover, game.legal_actions(truth.state)
        if mover == CHANCE:
            return visit._replace(moves=dict(zip(actions, game.chance_weights(truth.state), strict=True)))
        try:
            true = visit.known[1].looking(game, truth.state, mover)
            known = true if pair.alone else visit.known[0].looking(pair.module, mine.state, mine.mover)
            seat, offered = game.players.index(mover), list(visit.offered)
            offered[seat] = stream(offered[seat], *actions)
            visit = visit._replace(
                known=(known, true), offered=tuple(offered), seat=seat, moves=dict.fromkeys(actions, 1.0)
            )
            self._enrol(visit)
            self._compare_own_turns(visit)
            self._sights.add(position)
            self._recall.add(position, true.on_turn[visit.seat])
            self.inferred.check(position)
        except ModuleFault as fault:
            _keep(self.wrong, fault, position.route)
        return visit if visit.moves else None

    def _enrol(self, visit: _Visit) -> None:
        """Hold a history against the first that looked the same to each player, on either side."""
        story = visit.known[0].always[visit.seat].story
        self.sets.setdefault((visit.seat, story), []).append(Member(visit.position, visit.odds))
        for seat in range(len(self.pair.game.players)) if self.pair.game.hidden else [visit.seat]:
            for blind, seeing in ((1, 0), (0, 1)):
                if seat != visit.seat and _shows_nothing(visit.position[blind], seat):
                    continue  # what they have learnt is compared at their next turn
                story = visit.story(visit.known[blind].always[seat], seat, on_game=blind == 1)
                first = self._firsts.setdefault((blind, seat, seat == visit.seat, story), visit)
                here, there = visit.known[seeing], first.known[seeing]
                if here.always[seat] != there.always[seat]:
                    on_turn = seat == visit.seat and here.on_turn[seat] != there.on_turn[seat]
                    self._told_apart(visit, first, seat, by_module=seeing == 0, on_turn=on_turn)

    def _compare_own_turns(self, visit: _Visit) -> None:
        """Many agents are shown nothing between their turns, so a fact that only comes there is lost on them."""
        for blind, seeing in ((1, 0), (0, 1)):
            story = visit.story(visit.known[blind].on_turn[visit.seat], visit.seat, on_game=blind == 1)
            first = self._firsts_on_turn.setdefault((blind, visit.seat, story), visit)
            is_told = visit.known[seeing].on_turn[visit.seat] != first.known[seeing].on_turn[visit.seat]
            if is_told and not self.slight and self.differ(visit.position, first.position):
                self.slight = (
                    f"Player {self.pair.module.players[visit.seat]}'s own turns tell {self._spell(visit)} from "
                    f"{self._spell(first)} only in the {'game' if seeing else 'module'}."
                )

    def _told_apart(self, visit: _Visit, other: _Visit, seat: int, *, by_module: bool, on_turn: bool) -> None:
        """Record that a player can tell two histories apart on one side only."""
        module, positions = self.pair.module, (visit.position, other.position)
        player, function = module.players[seat], module.function_name("observation")
        if function in self.wrong and len(self.wrong[function][1].steps) <= len(visit.actions):
            return
        is_remembered = False
        if not self.pair.game.hidden:  # then it matters only if other things follow from them
            if not self.differ(*positions):
                return
            on_turn = on_turn and self._go_on_otherwise(positions)
        elif by_module and seat == visit.seat and not on_turn:  # they saw it while another player was to move
            on_turn = is_remembered = self.differ(*positions) and self._go_on_otherwise(positions)
        how = f"hides from player {player} what the game shows"
        if by_module:
            how = f"shows player {player} what the game hides"
        if not on_turn:
            self.slight = self.slight or (
                f"{function} {how}, but only away from their turns or where it changes nothing: "
                f"compare {self._spell(visit)} with {self._spell(other)}."
            )
            return
        here, there = (module.observation(at.mine.state, player) for at in positions)
        sight = "They saw it on another player's turn" if is_remembered else _contrast(here, there)
        sight = sight if module.observes else "It gives no observations"
        fault = module.fault(
            function,
            "knowledge",
            f"{how}: they {'can' if by_module else 'cannot'} tell this history from {self._spell(other)}, "
            f"and so {'learn' if by_module else 'miss'} {self._secret(visit, other)}. {sight}",
            reason="leaks off turn" if is_remembered else "leaks" if by_module else "blinds",
            got=here,
            arguments=[player, self._deal(other), list(other.actions)],
        )
        _keep(self.wrong, fault, visit.position.route)

    def _secret(self, visit: _Visit, other: _Visit) -> str:
        """The first thing that sets two histories apart."""
        if self._deal(visit) != self._deal(other):
            return f"that the deal is {brief(self._deal(visit))}"
        for ply, (action, instead) in enumerate(zip(visit.actions, other.actions, strict=False), 1):
            if action != instead:
                return f"that move {ply} was {action!r}"
        return "how many moves have been made"

    def _go_on_otherwise(self, positions: tuple[Position, Position]) -> bool:
        self._played_out += 1
        return (
            self._played_out <= _PLAYED_OUT and len({outcomes(at.truth, moves=True) for at in positions}) > 1
        )

    def _spell(self, visit: _Visit) -> str:
        """A history in words, with its deal in the module's terms."""
        parts = [f"the moves {brief(list(visit.actions), 300)}"] * bool(visit.actions)
        if (deal := self._deal(visit)) is not None:
            parts.insert(0, f"the deal {brief(deal)}")
        return " and ".join(parts) or "the start"

    def _deal(self, visit: _Visit) -> object:
        """In the module's terms. None where there is only one."""
        deal, _ = self.pair.deals[visit.position.route.deal]
        return None if len(self.pair.deals) == 1 else self.pair.module.deal_name(deal)


def _shows_nothing(cursor: Cursor, seat: int) -> bool:
    """As most environments do to a player who is not to move."""
    rules = cursor.rules
    return rules.is_environment and rules.observation(cursor.state, rules.players[seat]) is None


def _contrast(here: object, there: object) -> str:
    """Only the parts of two observations that differ."""
    first, second = leaves(here), leaves(there)
    paths = [path for path in first | second if first.get(path, ...) != second.get(path, ...)]
    if not paths:
        return f"They now see {brief(here)} in both"
    if () in paths:
        return f"They now see {brief(here)} here and {brief(there)} there"
    mine, other = (
        ", ".join(f"{spelled(path)} = {brief(parts[path], 60)}" for path in paths[:3] if path in parts)
        or "less"
        for parts in (first, second)
    )
    return f"They now see {mine} here, and {other} there"


def _keep(faults: dict[str, tuple[Fault, Route]], fault: Fault, route: Route) -> None:
    if fault.function not in faults or len(route.steps) < len(faults[fault.function][1].steps):
        faults[fault.function] = fault, route
