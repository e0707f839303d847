"""The comparison of module and game in CPython, which is the authority for every finding."""

from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec import Struct

from cwm.checks.matching import own_guess
from cwm.checks.pair import TOLERANCE, Pair
from cwm.contract.abi import CHANCE
from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import IMAGINE, Path
from cwm.contract.values import brief, frozen, plain
from cwm.reports.model import Finding

#: How often a wrong answer is asked for again, to tell a wrong rule from a random one.
_REPEATS = 12


class Witness(Struct):
    """A finding that still lacks its deal, actions and lines, and the path that shows it."""

    path: Path
    finding: Finding

    @classmethod
    def of(cls, fault: Fault, path: Path) -> "Witness":
        finding = Finding(function=fault.function, kind=fault.kind, message=fault.message, got=fault.got)
        finding.expected, finding.arguments = fault.expected, fault.arguments
        finding.lines = [fault.line] if fault.line else []
        return cls(path, finding)

    @property
    def sort(self) -> tuple[str, str]:
        return self.finding.function, self.finding.kind


class Position(NamedTuple):
    """The module's state and the game's, and how they came about. The action is None at a start."""

    mine: State
    truth: State
    path: Path
    action: Action | None = None


class OffPath(Exception):
    """A path holds a step that the game does not allow."""


def examine(pair: Pair, path: Path, *, thorough: bool = True) -> Witness | None:
    """The first disagreement along a path; or, if not thorough, the one at its end."""
    try:
        for position in walk(pair, path):
            if thorough or position.path == path:
                compare(pair, position)
    except Fault as fault:
        return Witness.of(fault, pair.trail.path)
    except OffPath:
        pass
    return None


def walk(pair: Pair, path: Path) -> Iterator[Position]:
    """Each position of a path, reached by each side's own `apply_action`."""
    position = Position(*pair.deals[path.deal], Path(path.deal))
    steps = iter(path.steps)
    pair.trail.follow(position.path)
    yield position
    for step in steps:
        position = _imagine(pair, position, next(steps)) if step == IMAGINE else advance(pair, position, step)
        yield position


def advance(pair: Pair, position: Position, step: int) -> Position:
    """Make a move on both sides. In the same layout, the states that they give must be equal."""
    game = pair.game
    with pair.reference():
        legal = [] if game.is_terminal(position.truth) else game.legal_actions(position.truth)
    action = next((action for action in legal if code(action) == step), None)
    if action is None:
        raise OffPath
    path = position.path.then(step)
    pair.trail.follow(path)

    def differs(mine: State, truth: State) -> str | None:
        if not pair.same_layout or pair.module.key(mine) == game.key(truth):
            return None
        if game.key({**mine, "current_player": 0}) == game.key({**truth, "current_player": 0}):
            with pair.reference():
                if game.is_terminal(truth):
                    return None
        return _state_difference(plain(mine), plain(truth))

    mine, truth = _ask(pair, "apply_action", (position.mine, action), (position.truth, action), differs)
    return Position(mine, truth, path, action)


def _imagine(pair: Pair, position: Position, index: int) -> Position:
    with pair.reference():
        mover = pair.game.current_player(position.truth)
        guesses = pair.game.infer_states(pair.game.observation(position.truth, mover), mover)
    if not pair.same_views or index >= len(guesses):
        raise OffPath
    path = position.path.then(IMAGINE, index)
    mine = own_guess(pair.module, position.mine, guesses[index])
    pair.trail.follow(path)
    return Position(mine, guesses[index], path)


def compare(pair: Pair, position: Position) -> None:
    """Put every question about a position to both sides, and raise Fault at the first difference."""
    module, game = pair.module, pair.game
    mine, truth = (position.mine,), (position.truth,)
    _, over = _ask(pair, "is_terminal", mine, truth, _other_ending)

    def other_payoffs(got: dict[int, float], expected: dict[int, float]) -> str | None:
        if pair.solo and pair.same_layout and not over and any(abs(pay) > TOLERANCE for pay in got.values()):
            return f"gives {_tidy(got)} before the end, where both must be 0"
        if pair.same_payoffs(got, expected, over=over):
            return None
        return _versus(_tidy(got), _tidy(_renumbered(pair, expected)))

    _ask(pair, "returns", mine, truth, other_payoffs)
    if over:
        return

    def other_mover(got: int, expected: int) -> str | None:
        same = expected if expected == CHANCE else module.players[game.players.index(expected)]
        names = ["chance" if player == CHANCE else f"player {player}" for player in (got, same)]
        return None if got == same else "gives the turn to {}, where it is {}'s".format(*names)

    _, mover = _ask(pair, "current_player", mine, truth, other_mover)
    with pair.reference():
        _require_distinct(game, game.moves(position.truth), truth)
    actions, _ = _ask(pair, "legal_actions", mine, truth, _other_actions)
    _require_distinct(module, actions, mine)
    if mover == CHANCE:
        _ask(pair, "chance_weights", mine, truth, _other_weights)
        return
    with pair.reference():
        game.audit(position.truth)
    module.audit(position.mine)
    for player in game.players if pair.same_views else ():
        _compare_views(pair, position, player)


def _compare_views(pair: Pair, position: Position, player: int) -> None:
    seen, true_seen = _ask(pair, "observation", (position.mine, player), (position.truth, player), _unequal)

    def other_states(got: list[State], expected: list[State]) -> str | None:
        mine, true = ({pair.game.key(state): state for state in states} for states in (got, expected))
        if pair.solo and pair.game.key(position.truth) not in mine:
            return f"omits the true state, {brief(plain(position.truth))}"
        return _set_difference(
            [plain(true[key]) for key in true if key not in mine],
            [plain(mine[key]) for key in mine if key not in true],
        )

    _ask(pair, "infer_states", (seen, player), (true_seen, player), other_states)


def _ask(
    pair: Pair,
    method: str,
    arguments: tuple[Any, ...],
    true_arguments: tuple[Any, ...],
    differs: Callable[[Any, Any], str | None],
) -> tuple[Any, Any]:
    """Both sides' answers to one question. `differs` says how the module's is wrong, if it is."""
    expected = None
    try:
        with pair.reference():
            expected = getattr(pair.game, method)(*true_arguments)
        got = getattr(pair.module, method)(*arguments)
        if (difference := differs(got, expected)) is None:
            return got, expected
        with pair.reference():
            _require_steady(pair.game, method, true_arguments, expected)
        _require_steady(pair.module, method, arguments, got)
        raise Fault(pair.module.function_name(method), "mismatch", difference, got=plain(got))
    except Fault as fault:
        if method == "returns" and expected is not None:
            expected = _renumbered(pair, expected)
        fault.expected = None if pair.solo else plain(expected)
        fault.arguments = plain(arguments)
        raise


def _require_steady(rules: Rules, method: str, arguments: tuple[Any, ...], first: Any) -> None:
    def summary(answer: Any) -> Hashable:
        return rules.key(answer) if method == "apply_action" else frozen(plain(answer))

    for _ in range(_REPEATS):
        if summary(again := getattr(rules, method)(*arguments)) != summary(first):
            message = f"is not deterministic: it gave {brief(plain(first))} and then {brief(plain(again))}"
            raise Fault(rules.function_name(method), "nondeterministic", message, got=plain(again))


def _require_distinct(rules: Rules, actions: list[Action], arguments: tuple[Any, ...]) -> None:
    if len(set(actions)) < len(actions):
        repeated = next(action for action, following in pairwise(actions) if action == following)
        message = f"lists action {repeated!r} more than once, which biases a planner"
        fault = Fault(rules.function_name("legal_actions"), "repeated", message, got=actions)
        fault.expected, fault.arguments = list(dict.fromkeys(actions)), plain(arguments)
        raise fault


def _versus(got: Any, expected: Any) -> str:
    return f"is wrong: expected {brief(expected)}, got {brief(got)}"


def _unequal(got: Any, expected: Any) -> str | None:
    return None if repr(frozen(got)) == repr(frozen(expected)) else _versus(got, expected)


def _other_ending(got: bool, expected: bool) -> str | None:
    if got == expected:
        return None
    return "is wrong: it " + ("ends a game that goes on" if got else "goes on with a game that is over")


def _renumbered(pair: Pair, payoffs: dict[int, float]) -> dict[int, float]:
    """The game's payoffs, with the players numbered as the module numbers them."""
    return dict(zip(pair.module.players, payoffs.values(), strict=True))


def _tidy(payoffs: dict[int, float]) -> dict[int, float]:
    return {player: int(payoff) if payoff == int(payoff) else payoff for player, payoff in payoffs.items()}


def _other_actions(got: list[Action], expected: list[Action]) -> str | None:
    mine, true = set(got), set(expected)
    return _set_difference([a for a in expected if a not in mine], [a for a in got if a not in true])


def _other_weights(got: list[float], expected: list[float]) -> str | None:
    if all(abs(mine - true) <= TOLERANCE for mine, true in zip(got, expected, strict=True)):
        return None
    mine, true = (brief([float(f"{weight:.4g}") for weight in weights]) for weights in (got, expected))
    return f"gives chance the wrong odds: expected {true}, got {mine}"


def _set_difference(missing: list[Any], extra: list[Any]) -> str | None:
    parts = [
        f"{verb} {brief(items)}" for verb, items in (("lacks", missing), ("should not have", extra)) if items
    ]
    return f"is wrong: it {' and '.join(parts)}" if parts else None


def _state_difference(mine: dict[str, Any], truth: dict[str, Any]) -> str:
    """Only the fields and cells that differ."""
    got, expected = dict(mine), dict(truth)
    if (
        isinstance(mine["board"], list)
        and isinstance(truth["board"], list)
        and len(mine["board"]) == len(truth["board"])
    ):
        for state in (got, expected):
            state.update({f"board[{index}]": cell for index, cell in enumerate(state.pop("board"))})
    names = [name for name in expected | got if repr(got.get(name, ...)) != repr(expected.get(name, ...))]
    shown = (
        ", ".join(f"{name} = {brief(state[name], 60)}" for name in names[:6] if name in state)
        for state in (expected, got)
    )
    hint = ". If the layout is its own, say --layout own" if mine.keys() != truth.keys() else ""
    return "is wrong: expected {}, got {}".format(*(text or "nothing more" for text in shown)) + hint
