"""A module's guesses at what is hidden, judged in its own layout: `infer_states` and `resample_history`."""

from collections.abc import Hashable, Iterator
from random import Random
from typing import NamedTuple, TypeVar

from cwm.checks.examine import Position
from cwm.checks.pair import Pair
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State
from cwm.contract.trail import Path
from cwm.contract.values import brief, frozen, plain
from cwm.loading.adapters import layers
from cwm.loading.histories import NAME
from cwm.loading.strings import Node, StringRules

Item = TypeVar("Item")

#: The calls that test whether histories are legal and explain the observations.
_CALLS = 1000
#: How many information sets are tested for a leak, and for a history that is never given.
_PROBED_SETS = 12
#: Sound sampling passes for a leak with a chance of at most 1/4 in each of these rounds.
_LEAK_ROUNDS = 16
#: A history with this share of its set's odds is missed in so many fair draws with a chance of 5e-12.
_LEAST_SHARE, _DRAWS = 1 / 12, 300
_PLAYOUTS, _PLAYOUT_PLIES = 16, 200


class Member(NamedTuple):
    """One of the histories that a player cannot tell apart, with the probability of its chance moves."""

    state: State
    path: Path
    odds: float


class _Guesses(NamedTuple):
    """The states still in play that one side infers from an observation, by key, and where it was first asked."""

    states: dict[Hashable, State]
    path: Path


class Inferred:
    """Checks `infer_states`: it gives the true state, and only states that fit and can arise.

    Where the game's own inference departs from that, it is the standard.
    """

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._guesses: dict[tuple[Rules, int, Hashable], _Guesses] = {}
        self._beside: list[tuple[_Guesses, _Guesses | None]] = []
        self._reached: set[tuple[Rules, Hashable]] = set()

    def check(self, position: Position) -> None:
        """Raises Fault."""
        pair, module, game = self._pair, self._pair.module, self._pair.game
        if module.inference != "states":
            return
        key, true_key = module.key(position.mine), game.key(position.truth)
        self._reached |= {(module, key), (game, true_key)}
        for player, true_player in zip(module.players, game.players, strict=True):
            mine, true = self._ask(module, position.mine, player, position.path), None
            if game.inference == "states":
                with pair.reference():
                    true = self._ask(game, position.truth, true_player, position.path)
            if mine.path == position.path:
                self._beside.append((mine, true))
            if (key in mine.states) != (true is None or true_key in true.states):
                how = (
                    "has, unlike the game's, the true state" if key in mine.states else "omits the true state"
                )
                message = f"{how} for player {player}: {brief(plain(position.mine))}"
                raise Fault("infer_states", "knowledge", message, got=plain(list(mine.states.values())))

    def unreachable(self) -> list[tuple[Fault, Path]]:
        """Once every history has been checked: the first guess that none of them leads to, if there is one."""
        module, game = self._pair.module, self._pair.game
        for mine, true in self._beside:
            strays = [state for key, state in mine.states.items() if (module, key) not in self._reached]
            if strays and all((game, key) in self._reached for key in (true.states if true else ())):
                message = f"gives {brief(plain(strays[0]))}, which no game leads to"
                return [(Fault("infer_states", "knowledge", message, got=plain(strays[0])), mine.path)]
        return []

    def _ask(self, rules: Rules, state: State, player: int, path: Path) -> _Guesses:
        seen = rules.observation(state, player)
        question = rules, player, frozen(seen)
        if question not in self._guesses:
            live = [guess for guess in rules.infer_states(seen, player) if not rules.is_terminal(guess)]
            for guess in live if rules is self._pair.module else ():
                if (other := rules.observation(guess, player)) != seen:
                    message = (
                        f"gives {brief(plain(guess))}, which player {player} would see as {brief(other)}"
                    )
                    raise Fault("infer_states", "knowledge", message, got=plain(guess))
            self._guesses[question] = _Guesses({rules.key(guess): guess for guess in live}, path)
        return self._guesses[question]


def check_resampling(pair: Pair, sets: list[list[Member]], complete: bool) -> list[tuple[Fault, Path]]:
    """The first fault of `resample_history`, if there is one. The sets are `complete` if no history is missing."""
    rules = layers(pair.module)[-1]
    if not isinstance(rules, StringRules):
        return []
    if pair.solo and NAME not in rules.script.namespace:
        rules.notes.add(f"Information is hidden and there is no {NAME}, so no planner can use this module.")
        return []
    sets = sorted(sets, key=lambda members: len(members[0].path.steps))
    shared = _spread([members for members in map(_distinct, sets) if len(members) > 1], _PROBED_SETS)
    try:
        for members in _spread(sets, _CALLS):
            pair.trail.follow(members[0].path)
            for seed in range(min(_CALLS // len(sets), 8) or 1):
                _resample(rules, members[0].state, seed)
        for members in shared:
            pair.trail.follow(members[0].path)
            _require_blind(rules, members[0].state, members[-1].state)
        for members in shared if complete else ():
            pair.trail.follow(members[0].path)
            _require_support(rules, members)
    except Fault as fault:
        return [(fault, pair.trail.path)]
    return [(rules.obstacle, Path())] if sets and rules.obstacle else []


def _spread(items: list[Item], count: int) -> list[Item]:
    return items[:: (len(items) - 1) // count + 1] if items else []


def _distinct(members: list[Member]) -> list[Member]:
    return list({member.path: member for member in members}.values())


def _resample(rules: StringRules, state: Node, seed: int) -> list[Action]:
    return rules.resample(state, rules.current_player(state), seed)


def _replay(rules: StringRules, history: list[Action]) -> Node:
    state: Node = rules.initial_state()
    for action in history:
        state = rules.apply_action(state, action)
    return state


def _require_blind(rules: StringRules, first: Node, second: Node) -> None:
    """Given the same record and the same seed, the answer must not go by which game was really played.

    Each call comes just after a replay of its game, so whatever the module keeps on the side is of that game.
    """
    for seed in range(_LEAK_ROUNDS):
        here, again, there = (_resample(rules, state, seed) for state in (first, first, second))
        if here == there or here != again:
            return
    message = (
        f"leaks the hidden state: from the same observations it gives {brief(here)} in this game, and "
        f"{brief(there)} after {brief(second.history())}"
    )
    raise Fault(NAME, "knowledge", message, got=here)


def _require_support(rules: StringRules, members: list[Member]) -> None:
    """Every likely history must be drawn now and then, or else one that has the same outcomes."""
    total = sum(member.odds for member in members)
    missing = {tuple(m.state.history()): m.state for m in members if m.odds >= _LEAST_SHARE * total}
    drawn = set()
    for seed in range(_DRAWS):
        drawn.add(history := tuple(_resample(rules, members[0].state, seed)))
        missing.pop(history, None)
        if not missing:
            return
    known = {tuple(_outcomes(rules, _replay(rules, list(history)))) for history in drawn}
    for history, state in missing.items():
        if tuple(_outcomes(rules, state)) not in known:
            message = (
                f"omits a history that the player could be in: {_DRAWS} calls never gave {brief(list(history))}, "
                "nor one that plays out alike"
            )
            raise Fault(NAME, "knowledge", message, got=plain(sorted(drawn)[:8]))


def _outcomes(rules: StringRules, start: Node) -> Iterator[tuple[float, ...]]:
    """The returns of a fixed set of random games from a state."""
    for seed in range(_PLAYOUTS):
        state, dice = start, Random(seed)
        for _ in range(_PLAYOUT_PLIES):
            if rules.is_terminal(state):
                break
            state = rules.apply_action(state, rules.random_action(state, dice))
        yield tuple(rules.returns(state).values())
