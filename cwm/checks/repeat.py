"""Repeating a finished proof in CPython, on the module's own objects.

So the proof does not rest on compiled code. The same walk shows whether every player always knows the state.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

from cwm.checks.purity import watched
from cwm.checks.sights import Sights, UnlikeSights, doubt_unread_parts
from cwm.compare.authority import Position, blame, children, compare
from cwm.contract.cursor import Cursor
from cwm.contract.errors import ModuleFault
from cwm.contract.knowledge import sight
from cwm.contract.rules import CHANCE
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.contract.values import spread
from cwm.pairing.guesses import inferred_by_mover
from cwm.pairing.pair import Pair
from cwm.planners.early_rewards import is_paid_early
from cwm.running.evidence import Result

#: The largest proof that is repeated, where it ran natively.
MOST_TRANSITIONS = 200_000
_MOST_UNLIKE = 300

#: A hash of each side's state.
Names = tuple[int, ...]
#: The name of what comes before the deal.
_START = 0


class Repeated(Struct):
    #: Whether CPython finds a fault where compiled code found none.
    differs: bool = False
    #: Whether the module gives a reward before the end, so that it matters how its rewards are read.
    pays_early: bool = False
    #: As the survey has them.
    unlike_sights: list[Route] = []


@watched
def repeat_proof(pair: Pair, transitions: int) -> Result[Repeated]:
    """Walk a proof of so many transitions again."""
    result, guesses_rightly = Result(repeated := Repeated()), True
    observes, sights, unlike = (pair.module.observes, pair.game.observes), Sights(pair), UnlikeSights(pair)
    charts = {side: _Chart() for side in (0, 1) if observes[side] and not pair.game.hidden}
    # A second time, caches answer with whatever the first has done to their values.
    for _ in range(1 + any(side.outside.caches for side in pair.sides if side.outside)):
        try:
            for count, (origins, position, names, new) in enumerate(every_position(pair)):
                if count > 2 * transitions + len(pair.deals):
                    result.doubts["coverage"] = (
                        "The module's states could not be told apart in CPython as in the proof."
                    )
                    return result
                for side, chart in charts.items():
                    chart.add(origins[side], position[side], names[side])
                if new:
                    sights.add(position)
                    unlike.add(position)
                    doubt_unread_parts(pair, position)
                    guesses_rightly &= _infers_only_itself(position.mine)
                    repeated.pays_early = repeated.pays_early or is_paid_early(position.mine)
        except ModuleFault as fault:
            result.witnesses.append(blame(pair, fault, pair.trail.route))
            repeated.differs = any(side.compiled for side in pair.sides)
            return result
    repeated.unlike_sights = spread(unlike.routes, _MOST_UNLIKE)
    if guesses_rightly and not pair.game.hidden and all(chart.is_open() for chart in charts.values()):
        result.established.append("knowledge")
    return result


def _infers_only_itself(cursor: Cursor) -> bool:
    rules = cursor.rules
    if rules.hidden or rules.inference != "states" or cursor.over:
        return True
    return list(map(rules.key, inferred_by_mover(rules, cursor.state))) == [rules.key(cursor.state)]


def every_position(pair: Pair) -> Iterator[tuple[Names, Position, Names, bool]]:
    """Each transition: the names of the states before it, the position after it, its names, and whether it is new.

    A new position is compared.
    """
    seen: set[Names] = set()
    line: list[tuple[Names, Iterator[Position]]]
    line = [((_START, _START), (Position(*pair.starts(deal)) for deal in range(len(pair.deals))))]
    while line:
        origins, rest = line[-1]
        if (position := next(rest, None)) is None:
            line.pop()
            continue
        names = tuple(stream(repr(cursor.rules.identity(cursor.state))) for cursor in position)
        if new := names not in seen:
            seen.add(names)
            compare(pair, position)
            line.append((names, children(pair, position)))
        yield origins, position, names, new


class _Chart:
    """One side's states, with the moves between them and what each player sees of each."""

    def __init__(self) -> None:
        self._next: defaultdict[int, set[int]] = defaultdict(set)
        #: For each state in which a player is to move: who that is, and their sight.
        self._turns: dict[int, tuple[int, int]] = {}

    def add(self, origin: int, cursor: Cursor, name: int) -> None:
        self._next[origin].add(name)
        if name not in self._turns and not cursor.over and (mover := cursor.mover) != CHANCE:
            self._turns[name] = mover, stream(sight(cursor.rules, cursor.state, mover))

    def is_open(self) -> bool:
        """Whether a mover's sight tells the state; or does so to one who knew the state that their last move made."""
        if self._are_told_apart(self._turns):
            return True
        starts = [(player, _START) for player in {mover for mover, _ in self._turns.values()}]
        made = {(mover, after) for turn, (mover, _) in self._turns.items() for after in self._next[turn]}
        return all(self._are_told_apart(self._next_turns(*each)) for each in (*starts, *made))

    def _are_told_apart(self, turns: Collection[int]) -> bool:
        return len({self._turns[turn] for turn in turns}) == len(turns)

    def _next_turns(self, player: int, start: int) -> list[int]:
        """The states in which a player is first to move, from some state on."""
        reached, met, turns = [start], {start}, []
        for name in reached:
            if name in self._turns and self._turns[name][0] == player:
                turns.append(name)
            else:
                reached += (onward := self._next[name] - met)
                met |= onward
        return turns
