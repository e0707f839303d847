"""The hidden states that a module gives its planner: they fit, omit nothing likely, and have the game's odds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from math import comb, log, prod
from typing import NoReturn

from cwm.checks.inference import Member
from cwm.checks.pearson import Pearson
from cwm.contract.cursor import Cursor
from cwm.contract.facts import outcomes
from cwm.contract.rules import CHANCE
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.contract.values import brief, spread
from cwm.dialects.common.adapters import innermost
from cwm.dialects.strings import StringRules
from cwm.pairing.guesses import inferred_by_mover
from cwm.pairing.pair import Pair
from cwm.planners.beliefs import route_of

#: The calls that test whether histories are legal and explain the observations. A proof makes one for each set.
_CALLS = 1000
#: How many information sets are tested for a leak. Sound sampling looks like one with a chance of at most 1/4 a round.
_LEAK_SETS, _LEAK_ROUNDS = 12, 16
#: A history with this share of its set's odds is missed in so many fair draws with a chance of 5e-12.
_LEAST_SHARE, _DRAWS = 1 / 12, 300
#: In a game too large to enumerate: the draws for one real history, and the most sorts of outcome among them.
_PROBE_DRAWS, _PROBE_SORTS = 120, 12
#: To compare odds: the draws from each side in all, and the least and most for one set.
_ODDS_DRAWS, _LEAST_ODDS_DRAWS, _MOST_ODDS_DRAWS = 40_000, 40, 2000
#: Where a player knows the whole history: the sets that are tried, and the draws for each.
_SURE_SETS, _SURE_DRAWS = 300, 6
_LEVEL = 1e-4


def check_sampling(pair: Pair, sets: list[list[Member]], complete: bool) -> str | None:
    """Raise ModuleFault, or give the reason why the module's guesses are not shown to be the game's, if there is one.

    The sets are `complete` if no history is missing from them.
    """
    module, own = pair.module, innermost(pair.module)
    sets = sorted(sets, key=lambda members: members[0].position.mine.depth)
    shared = [members for members in map(_distinct, sets) if len(members) > 1]
    if isinstance(own, StringRules) and own.has_own_guesses:
        _require_fitting(sets if complete else spread(sets, _CALLS))
        if sets and own.resampler.obstacle:
            pair.trail.follow(Route())
            raise own.resampler.obstacle
        for members in spread(shared, _LEAK_SETS):
            _require_blind(members[0].position.mine, members[-1].position.mine)
        if complete:
            for members in shared:
                _require_likely_members(members)
        else:
            _require_real_histories([members[0].position.mine for members in sets])
    if reason := module.why_unplannable() or pair.game.why_unplannable():
        return f"The odds of hidden states were not compared: {reason}."
    if complete and not module.has_own_guesses:
        return None  # ours go by what the players know, which has been compared in every history
    if not complete or len(shared) * _LEAST_ODDS_DRAWS > 2 * _ODDS_DRAWS:
        return "The odds of hidden states were not compared: the game has too many histories."
    return None if pair.alone else _other_odds(pair, sets, shared)


def _distinct(members: list[Member]) -> list[Member]:
    return list({member.position.route: member for member in members}.values())


def _drawn(cursor: Cursor, seeds: Iterable[int]) -> Iterator[Route]:
    return (route_of(cursor.rules, history) for history in cursor.visit().rules.resample(cursor.state, seeds))


def _at(cursor: Cursor, route: Route) -> Cursor:
    """The end of a route that has been drawn, and so is legal."""
    *_, end = Cursor.start(cursor.rules, route.deal).along(route.steps)
    return end


def _require_fitting(sets: list[list[Member]]) -> None:
    for members in sets:
        list(_drawn(members[0].position.mine, range(min(_CALLS // len(sets), 8) or 1)))


def _require_blind(first: Cursor, second: Cursor) -> None:
    """Given the same record and the same seed, the answer must not go by which game was really played.

    Each call comes just after a replay of its game, so whatever the module keeps on the side is of that game.
    """
    rules = innermost(first.visit().rules)
    if rules.legal_actions(first.state) != rules.legal_actions(second.state):
        return
    for seed in range(_LEAK_ROUNDS):
        here, again, there = (next(rules.resample(cursor.state, [seed])) for cursor in (first, first, second))
        if here == there or here != again:
            return
    message = (
        f"leaks the hidden state: from the same observations it gives {brief(here)} in this game, and "
        f"{brief(there)} after {brief(second.state.history())}"
    )
    raise rules.fault("resample", "knowledge", message, reason="peeks", got=here)


def _require_likely_members(members: list[Member]) -> None:
    """The histories that are never drawn must be unlikely, unless others that are drawn have the same outcomes."""
    first, total = members[0].position.mine, sum(member.odds for member in members)
    cursors = {tuple(member.position.mine.state.history()): member.position.mine for member in members}
    missing = defaultdict[tuple[object, ...], float](float)
    for member in members:
        missing[tuple(member.position.mine.state.history())] += member.odds / total
    odds, drawn = dict(missing), set()
    for history in innermost(first.visit().rules).resample(first.state, range(_DRAWS)):
        drawn.add(tuple(history))
        missing.pop(tuple(history), None)
        if sum(missing.values()) < _LEAST_SHARE:
            return
    if _is_plausible(missing, len(cursors)):
        return
    known = {outcomes(_at(first, route)) for route in set(_drawn(first, range(_DRAWS)))}
    unlike = {each: share for each, share in missing.items() if outcomes(cursors[each]) not in known}
    # Hidden moves have no odds of their own. A sampler may as well weigh them as random play does.
    played = {history: _odds_of_moves(cursor) * odds[history] for history, cursor in cursors.items()}
    unlike = {each: min(share, played[each] / sum(played.values())) for each, share in unlike.items()}
    if not _is_plausible(unlike, len(cursors)):
        _omits(first, cursors[max(unlike, key=unlike.__getitem__)], _DRAWS, sorted(drawn))


def _odds_of_moves(end: Cursor) -> float:
    """The chance that random players make the moves that lead here."""
    *turns, _ = Cursor.start(end.rules, end.route.deal).along(end.route.steps)
    return 1 / prod(len(turn.rules.moves(turn.state)) for turn in turns if turn.mover != CHANCE)


def _is_plausible(missing: Mapping[tuple[object, ...], float], histories: int) -> bool:
    """Whether fair draws among so many histories could miss as many as these, with as much of the odds."""
    if max(missing.values(), default=0) >= _LEAST_SHARE:
        return False
    share = min(sum(missing.values()), 1 - 1e-12)
    return log(comb(histories, len(missing))) + _DRAWS * log(1 - share) > _DRAWS * log(1 - _LEAST_SHARE)


def _require_real_histories(turns: list[Cursor]) -> None:
    """A history from random play is a likely one, so sampling that keeps missing the real one is too narrow.

    A miss counts only where the draws fall into a few sorts that each come often. Sound sampling then has less
    than one chance in three hundred of missing.
    """
    mean_depth = 1 + sum(turn.depth for turn in turns) // max(len(turns), 1)
    probes = spread(turns, min(max(400 // mean_depth, 8), 40))
    playouts = min(max(600 // mean_depth, 8), 48)
    missed = [turn for turn in probes if _misses(turn, playouts)]
    if len(missed) >= 3 + len(probes) // 40:
        rules = innermost(missed[0].rules)
        drawn = {tuple(history) for history in rules.resample(missed[0].state, range(_PROBE_DRAWS))}
        _omits(missed[0], missed[0], _PROBE_DRAWS, sorted(drawn))


def _misses(real: Cursor, playouts: int) -> bool:
    @cache
    def sort_of(route: Route) -> Hashable:
        return outcomes(_at(real, route), playouts)

    sorts = Counter[Hashable]()
    for route in _drawn(real, range(_PROBE_DRAWS)):
        if route == real.route or sort_of(route) == sort_of(real.route) or len(sorts) > _PROBE_SORTS:
            return False
        sorts[sort_of(route)] += 1
    return min(sorts.values()) > 2


def _omits(at: Cursor, omitted: Cursor, draws: int, drawn: list[tuple[object, ...]]) -> NoReturn:
    history = omitted.state.history()
    message = (
        f"omits a history that the player could be in: {draws} calls never gave {brief(history)}, "
        "nor one that plays out alike"
    )
    got = [list(each) for each in drawn[:8]]
    raise at.visit().rules.fault(
        "resample", "knowledge", message, reason="omits history", got=got, expected=history
    )


def _other_odds(pair: Pair, sets: list[list[Member]], shared: list[list[Member]]) -> str | None:
    """Pearson's test of the two sides' guesses, in each set and over all of them."""
    sorts = _Sorts([member for members in sets for member in members])
    for [member] in spread([each for each in map(_distinct, sets) if len(each) == 1], _SURE_SETS):
        mine, true = member.position
        guessed = sorts.guesses(mine, _SURE_DRAWS).keys()
        if guessed - {sorts.of(mine.route)} and guessed - sorts.guesses(true, _DRAWS).keys():
            return f"The module guesses at what its player has been shown, as after {mine.depth} moves."
    share = min(max(_ODDS_DRAWS // max(len(shared), 1), _LEAST_ODDS_DRAWS), _MOST_ODDS_DRAWS)
    # The first sets are those that most games meet, so they get more than their share.
    counts = (max(share, _MOST_ODDS_DRAWS // (1 + place // 2)) for place in range(len(shared)))
    tests = [
        Pearson.of(*(sorts.guesses(cursor, draws) for cursor in members[0].position))
        for members, draws in zip(shared, counts, strict=True)
    ]
    chances = [test.chance for test in tests]
    if Pearson.of_all(tests).chance > _LEVEL and min(chances, default=1) > _LEVEL / (len(tests) + 1):
        return None
    depth = shared[chances.index(min(chances))][0].position.mine.depth
    return f"The module guesses hidden states with other odds than the game does, as after {depth} moves."


class _Sorts:
    """Names for guesses that both sides share. Two states are of one sort if a history joins them."""

    #: What a list of equally likely states counts for, as a number of draws of each.
    _EXACT = 10**7

    def __init__(self, members: list[Member]) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        self._by_route: dict[Route, Hashable] = {}
        for member in members:
            mine, true = (
                self._root((id(side.rules), side.rules.key(side.state))) for side in member.position
            )
            self._parents[mine] = self._by_route[member.position.route] = true

    def of(self, route: Route) -> Hashable:
        return self._root(self._by_route.get(route))

    def guesses(self, cursor: Cursor, draws: int) -> Counter[Hashable]:
        """How often a side's planner is given a state of each sort."""
        rules = cursor.visit().rules
        if rules.inference != "states":
            first = stream(repr(cursor.route)) % 2**31  # apart from other sets' seeds
            seeds = range(first, first + draws)
            return Counter(map(self.of, _drawn(cursor, seeds)))
        states = [state for state in inferred_by_mover(rules, cursor.state) if not rules.is_terminal(state)]
        names = [
            (id(rules), rules.key(state)) for state in states if rules.current_player(state) == cursor.mover
        ]
        sorts = Counter(self._root(name) if name in self._parents else None for name in names)
        return Counter({sort: count * self._EXACT for sort, count in sorts.items()})

    def _root(self, name: Hashable) -> Hashable:
        while (parent := self._parents.setdefault(name, name)) != name:
            name = parent
        return name
