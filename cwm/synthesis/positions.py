"""Jobs that put a module to the positions of a finding, and to others like them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from cwm.compare.authority import examine, walk
from cwm.contract.cursor import OffRoute
from cwm.contract.facts import facts_of
from cwm.contract.finding import Finding, Witness
from cwm.contract.rules import code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import brief, plain
from cwm.explain.describe import deal_of, describe
from cwm.pairing.guesses import inferred_by_mover
from cwm.pairing.pair import Pair
from cwm.running.evidence import Result

#: The kind of a position that is shown because the module is right there.
RIGHT = "right"
#: For one finding: the further positions that are shown, and the games and moves that may be tried to find them.
_WRONG, _RIGHT, _GAMES, _MOVES = 3, 2, 200, 6000
#: How far a game is played beyond the finding's length.
_FURTHER = 30
_METHODS = {
    **{name: name for name in ("returns", "is_terminal", "legal_actions")},
    "get_rewards": "returns",
    "get_legal_actions": "legal_actions",
    "get_current_player": "current_player",
}


def layout_of(pair: Pair) -> Result[str | None]:
    return Result(pair.module.layout)


def retry(pair: Pair, finding: Finding) -> Result[Finding | None]:
    """What the module gets wrong on the way to another module's finding, if anything."""
    witness = examine(pair, _route(pair, finding))
    return Result(describe(pair, witness) if witness else None)


def _route(pair: Pair, finding: Finding) -> Route:
    steps = list(map(code, finding.actions))
    deal = next((deal for deal in range(len(pair.deals)) if deal_of(pair, deal) == finding.deal), 0)
    if (imagined := finding.imagined) and pair.same_views and not pair.alone:
        real = pair.starts(deal)[1].reach(tuple(steps[: imagined.after]))
        guesses = plain(inferred_by_mover(pair.game, real.state)) if real else []
        if imagined.state in guesses:
            steps[imagined.after : imagined.after] = IMAGINE, guesses.index(imagined.state)
    return Route(deal, tuple(steps))


def mark(finding: Finding) -> int:
    """Equal for findings that show one function at one position."""
    return stream(finding.function, repr([(frame.module, frame.game) for frame in finding.frames[-1:]]))


def around(pair: Pair, finding: Finding, shown: list[int], seed: int) -> Result[list[Finding]]:
    """More positions with the same fault, and right ones close by, whose marks are not among those shown."""
    games = _variations(pair, _route(pair, finding), Random(seed))
    tries = min(_GAMES, _MOVES // (len(finding.actions) + _FURTHER) + 1)
    return Result(_sift(pair, finding, islice(games, tries), set(shown)))


def around_recorded(pair: Pair, finding: Finding, shown: list[int]) -> Result[list[Finding]]:
    """The same among the recorded games that are the pair's reference."""
    return Result(_sift(pair, finding, (sample.route for sample in facts_of(pair.game).samples), set(shown)))


def _variations(pair: Pair, route: Route, dice: Random) -> Iterator[Route]:
    """Games that keep a route's moves where they can, but for one or a few, and then go on at random."""
    while True:
        places = range(-1, len(route.steps))  # the deal, and each move
        changed = dice.choices(places, k=dice.choice((1, 1, 2, 4, len(places))))
        cursor = pair.starts(dice.randrange(len(pair.deals)) if -1 in changed else route.deal)[1]
        for place, step in enumerate(route.steps):
            if not cursor.over:
                kept = None if place in changed else cursor.legal(step)
                cursor = cursor.after(pair.game.random_action(cursor.state, dice) if kept is None else kept)
        *_, end = cursor.at_random(dice, _FURTHER)
        yield end.route


def _sift(pair: Pair, finding: Finding, games: Iterable[Route], shown: set[int]) -> list[Finding]:
    def unseen(candidates: Iterable[Finding | None]) -> Iterator[Finding]:
        for each in filter(None, candidates):
            if mark(each) not in shown:
                shown.add(mark(each))
                each.lines = []
                yield each

    steps, wrong, right = tuple(map(code, finding.actions)), list[Finding](), list[Route]()
    for route in games:
        witness = examine(pair, route)
        if witness and witness.sort == (finding.function, finding.kind) and len(wrong) < _WRONG:
            wrong += unseen([describe(pair, witness)])
        # A payoff is told from other ends of games, and anything else from positions as deep.
        whole = _METHODS.get(finding.function) == "returns"
        near = route if whole else Route(route.deal, route.steps[: len(steps)])
        if not witness or len(witness.route.steps) > len(near.steps):
            right.append(near)
        if len(wrong) == _WRONG and len(right) >= 10 * _RIGHT:
            break
    right.sort(key=lambda route: (len({*enumerate(route.steps)} ^ {*enumerate(steps)}), route))
    return wrong + list(islice(unseen(_right(pair, finding.function, route) for route in right), _RIGHT))


def _right(pair: Pair, function: str, route: Route) -> Finding | None:
    """A position with the module's answer, if the reference has one to hold against it."""
    *_, (mine, truth) = walk(pair, route)
    method, message = _METHODS.get(function), "is right"
    with suppress(OffRoute):
        if method == "legal_actions" and (truth.over or not pair.game.lists_all(truth.state)):
            return None
        if method == "returns" and not truth.over:
            return None
        if method:
            getattr(pair.game, method)(truth.state)
            message += f" to give {brief(plain(getattr(pair.module, method)(mine.state)), 500)}"
        return describe(pair, Witness(route, Finding(function=function, kind=RIGHT, message=message)))
    return None
