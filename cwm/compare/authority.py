"""The comparison of module and game in CPython, which is the authority for every finding."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cwm.compare import differences
from cwm.compare.differences import Difference
from cwm.compare.playable import require_playable
from cwm.contract.cursor import Cursor, OffRoute
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.finding import Witness
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import brief, frozen, plain
from cwm.pairing.guesses import handed_over, inferred_by_mover, own_guess
from cwm.pairing.pair import Pair
from cwm.pairing.records import Unrecorded

#: How often a wrong answer is asked for again, to tell a wrong rule from a random one.
_REPEATS = 12


class Position(NamedTuple):
    """The module and the game at the end of one route."""

    mine: Cursor
    truth: Cursor

    @property
    def route(self) -> Route:
        return self.truth.route


def examine(pair: Pair, route: Route, *, thorough: bool = True) -> Witness | None:
    """The first disagreement along a route; or, if not thorough, the first at its end."""
    if not thorough:
        return next(iter(examine_end(pair, route)), None)
    try:
        for position, slip in walk_with_slips(pair, route):
            if slip:
                return slip
            compare(pair, position)
    except ModuleFault as fault:
        return Witness.of(fault, pair.trail.route)
    except OffRoute:
        pass
    return None


def examine_end(pair: Pair, route: Route) -> list[Witness]:
    """Every disagreement at the end of a route, or else the fault that keeps the module from getting there."""
    script, found = pair.loaded_module.script, list[Witness]()
    marks = np.frombuffer(script.ran if script else bytearray(1), np.uint8)
    earlier = marks.copy()
    try:
        for position, slip in walk_with_slips(pair, route):
            if position.route == route:
                found = [slip] if slip else []
                found += [Witness.of(fault, route) for fault in faults_at(pair, position)]
            else:
                earlier |= marks
                marks[:] = 0
    except ModuleFault as fault:
        found = [Witness.of(fault, pair.trail.route)]
    except OffRoute:
        pass
    for index, witness in enumerate(found):
        witness.behind, witness.ran = index > 0, np.flatnonzero(marks).tolist()
    marks |= earlier
    return found


def faults_at(pair: Pair, position: Position) -> Iterator[ModuleFault]:
    """As `compare`, but one wrong answer does not stop the questions, while both sides say that the game goes on.

    A list of them here would be in a cycle with their tracebacks, and keep every caller's arrays in memory.
    """
    try:
        if compare_result(pair, position):
            return
    except ModuleFault as fault:
        yield fault
        if fault.function != pair.module.function_name("returns") or _is_over(pair, position.truth.state):
            return
    for questions in (_compare_moves, _compare_views):
        try:
            with suppress(Unrecorded):
                questions(pair, position)
        except ModuleFault as fault:
            yield fault


def blame(pair: Pair, fault: Fault, route: Route) -> Witness:
    """The witness of a module's fault, or of the earlier disagreement that led to it."""
    return examine(pair, route) or Witness.of(fault, route)


def walk(pair: Pair, route: Route) -> Iterator[Position]:
    """Each position of a route. In the same layout, a module that makes a move wrongly is handed the game's state."""
    return (position for position, _ in walk_with_slips(pair, route))


def walk_with_slips(pair: Pair, route: Route) -> Iterator[tuple[Position, Witness | None]]:
    """With each position, what was wrong with the move that led to it."""
    position, steps = Position(*pair.starts(route.deal)), iter(route.steps)
    yield position, None
    for step in steps:
        slip = None
        try:
            position = (
                _imagine(pair, position, next(steps)) if step == IMAGINE else advance(pair, position, step)
            )
        except ModuleFault as fault:
            if not pair.hands_over or step == IMAGINE:
                raise
            slip, (*_, truth) = Witness.of(fault, pair.trail.route), position.truth.along([step])
            mine = truth._replace(rules=pair.module, state=handed_over(pair, truth.state))
            position = Position(mine, truth)
        yield position, slip


def advance(pair: Pair, position: Position, step: int) -> Position:
    """Make a move on both sides. In the same layout, the states that they give must be equal."""
    if (action := position.truth.legal(step)) is None:
        raise OffRoute
    return _move(pair, position, action)


def _move(pair: Pair, position: Position, action: Action) -> Position:
    pair.trail.follow(route := position.route.then(code(action)))

    def differs(mine: State, truth: State) -> Difference | None:
        key = pair.module.key
        if not pair.same_layout or key(mine) == key(truth):
            return None
        only_the_player = key({**mine, "current_player": 0}) == key({**truth, "current_player": 0})
        if only_the_player and _is_over(pair, truth):
            return None
        return differences.of_states(plain(mine), plain(truth))

    mine, truth = _ask(pair, "apply_action", position, differs, action)
    return Position(Cursor(pair.module, mine, route, action), Cursor(pair.game, truth, route, action))


def _is_over(pair: Pair, truth: State) -> bool:
    try:
        return pair.game.is_terminal(truth)
    except Unrecorded:
        return pair.module.is_terminal(dict(truth))


def _imagine(pair: Pair, position: Position, index: int) -> Position:
    guesses = inferred_by_mover(pair.game, position.truth.state) if pair.same_views else []
    if index >= len(guesses):
        raise OffRoute
    mine = own_guess(pair.module, position.mine.state, guesses[index])
    route = position.route.then(IMAGINE, index)
    return Position(Cursor(pair.module, mine, route), Cursor(pair.game, guesses[index], route).visit())


def compare(pair: Pair, position: Position) -> None:
    """Put every question about a position to both sides, and raise ModuleFault at the first difference."""
    if not compare_result(pair, position):
        with suppress(Unrecorded):
            compare_turn(pair, position)


def compare_result(pair: Pair, position: Position) -> bool:
    """Compare whether the game is over, which is the answer, and what it has paid."""
    try:
        over: bool = _ask(pair, "is_terminal", position, differences.of_endings)[1]
    except Unrecorded:
        over = position.mine.over

    def differs(got: dict[int, float], expected: dict[int, float]) -> Difference | None:
        if (
            not over
            and pair.may_pay_nothing_early
            and pair.scale.agree(got.values(), [0] * len(got), over=False)
        ):
            return None
        if not over and pair.alone:
            return differences.of_early_payoffs(got)
        if pair.scale.agree(got.values(), expected.values(), over=over):
            return None
        return differences.of_payoffs(got, _as_module_pays(pair, position, expected))

    with suppress(Unrecorded):
        if over or pair.may_pay_alike_early or (pair.alone and pair.may_pay_nothing_early):
            _ask(pair, "returns", position, differs)
        elif pair.may_pay_nothing_early and (
            early := differences.of_early_payoffs(pair.module.returns(position.mine.state))
        ):
            raise pair.module.fault(
                "returns", "mismatch", early.message, arguments=[plain(position.mine.state)]
            )
    return over


def pays_otherwise_early(pair: Pair, position: Position) -> bool:
    """Whether a module that promises nothing about its payoffs before the end fails or differs there."""
    if pair.module.pays_at_end or position.truth.over:
        return False
    paid = []
    for cursor in position:
        try:
            paid.append(cursor.rules.returns(cursor.state).values())
        except Fault as fault:
            if fault.kind not in ("raises", "invalid"):
                raise
            return not paid
    return not pair.scale.agree(*paid, over=False)


def compare_turn(pair: Pair, position: Position) -> None:
    """Before the end: compare who moves, what they may do, and what the players see."""
    _compare_moves(pair, position)
    _compare_views(pair, position)


def _compare_moves(pair: Pair, position: Position) -> None:
    module, game, (mine, truth) = pair.module, pair.game, position

    def other_mover(got: int, expected: int) -> Difference | None:
        return differences.of_movers(got, _as_module_numbers(pair, expected))

    def other_actions(got: list[Action], expected: list[Action]) -> Difference | None:
        if game.lists_all(truth.state):
            return differences.of_actions(got, expected)
        return differences.of_taken(got, expected[0])

    mover = None
    with suppress(Unrecorded):
        _, mover = _ask(pair, "current_player", position, other_mover)
    _require_distinct(truth, game.moves(truth.state))
    if mover == CHANCE and module.drawn_at(mine.state) is not None and game.lists_all(truth.state):
        drawn, listed = (cursor.rules.legal_actions(cursor.state) for cursor in position)
        _ask(pair, "chance_weights", position, partial(differences.of_draws, pair.terms, drawn, listed))
        return
    _require_distinct(mine, _ask(pair, "legal_actions", position, other_actions)[0])
    if mover == CHANCE:
        _ask(
            pair,
            "chance_weights",
            position,
            partial(differences.of_odds, pair.terms, game.legal_actions(truth.state)),
        )
    elif mine.mover != CHANCE:
        game.audit(truth.state)
        module.audit(mine.state)
        for player in module.players if module.valued else ():
            _ask(pair, "value", position, lambda got, expected: None, player)


def _compare_views(pair: Pair, position: Position) -> None:
    for player in pair.game.players if pair.same_views else ():
        _compare_view(pair, position, player)
    if pair.terms.same_observations and not pair.alone and (mover := position.truth.mover) != CHANCE:
        _ask(pair, "observation", position, differences.of_sights, mover)


def _compare_view(pair: Pair, position: Position, player: int) -> None:
    key, truth = pair.game.key, position.truth.state
    sights = _ask(pair, "observation", position, differences.of_observations, player)

    def differs(got: list[State], expected: list[State]) -> Difference | None:
        mine, true = ({key(state): state for state in states} for states in (got, expected))
        if pair.alone and key(truth) not in mine:
            return Difference(f"omits the true state, {brief(plain(truth))}")
        if mine.keys() == true.keys() and Counter(map(key, got)) != Counter(map(key, expected)):
            pair.doubt("inference", "infer_states gives the game's states, but repeats them with other odds.")
        return differences.of_sets(
            [plain(true[name]) for name in true if name not in mine],
            [plain(mine[name]) for name in mine if name not in true],
        )

    seen = Position(*(cursor._replace(state=sight) for cursor, sight in zip(position, sights, strict=True)))
    guesses, _ = _ask(pair, "infer_states", seen, differs, player)
    if player == position.truth.mover:
        require_playable(pair, position.mine, guesses)


def _ask(
    pair: Pair, method: str, position: Position, differs: Callable[[Any, Any], Difference | None], *rest: Any
) -> tuple[Any, Any]:
    """Both sides' answers to one question. `differs` says how the module's is wrong, if it is."""
    expected, (mine, truth) = None, position
    try:
        expected = getattr(pair.game, method)(truth.state, *rest)
        got = getattr(pair.module, method)(mine.state, *rest)
        if (difference := differs(got, expected)) is None:
            return got, expected
        _require_steady(pair.game, method, (truth.state, *rest), expected)
        _require_steady(pair.module, method, (mine.state, *rest), got)
        raise pair.module.fault(
            method, "mismatch", difference.message, **{"got": plain(got)} | difference.details
        )
    except ModuleFault as fault:
        if fault.expected is None and expected is not None and not pair.alone:
            if method == "returns":
                expected = _as_module_pays(pair, position, expected)
            fault.expected = plain(expected)
        fault.arguments = plain((mine.state, *rest))
        if method != "observation" and (line := pair.module.drawn_at(mine.state)):
            fault.line = fault.line or line
        # No move has made this state.
        if method == "current_player" and pair.module.stores_mover and not mine.depth:
            fault.function, fault.arguments = pair.module.function_name("initial_states"), []
        raise


def _require_steady(rules: Rules, method: str, arguments: tuple[Any, ...], first: Any) -> None:
    for _ in range(_REPEATS):
        if frozen(again := plain(getattr(rules, method)(*arguments))) != frozen(plain(first)):
            message = f"is not deterministic: it gave {brief(plain(first))} and then {brief(again)}"
            raise rules.fault(method, "nondeterministic", message, got=again)


def _require_distinct(cursor: Cursor, actions: list[Action]) -> None:
    if len(set(actions)) < len(actions):
        repeated = next(action for action, following in pairwise(actions) if action == following)
        raise cursor.rules.fault(
            "legal_actions",
            "repeated",
            f"lists action {repeated!r} more than once, which biases a planner",
            got=actions,
            expected=list(dict.fromkeys(actions)),
            arguments=[plain(cursor.state)],
        )


def _as_module_numbers(pair: Pair, player: int) -> int:
    return player if player == CHANCE else pair.module.players[pair.game.players.index(player)]


def _as_module_pays(pair: Pair, position: Position, payoffs: dict[int, float]) -> dict[int, float]:
    """The game's payoffs, for the module's players and on its scale."""
    over = pair.scale.offset != 0 and position.truth.over
    scaled = (pair.scale.as_module_pays(payoff, over=over) for payoff in payoffs.values())
    return dict(zip(pair.module.players, scaled, strict=True))


def children(pair: Pair, position: Position) -> Iterator[Position]:
    """The positions after each legal action."""
    for action in [] if position.truth.visit().over else pair.game.legal_actions(position.truth.state):
        yield _move(pair, position, action)
