"""Jobs that ask a reference what its game is like, and for sample games in the words of a contract."""

from collections import deque
from random import Random

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.contract.values import brief, plain
from cwm.dialects.common.prompt import Contract, Dialect
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.planners.mcts import planner_for
from cwm.running.evidence import Result

#: Of a long game, this many positions are shown from each end; and of a long value, this many characters.
_SHOWN, WIDTH = 12, 2000


def choose_dialect(name: str, asked: Dialect | None, *, fits_board: bool) -> Dialect:
    if asked == "board" and not fits_board:
        raise CwmError(
            f"{name} does not fit the board dialect, which needs two players, whole numbers as actions, "
            "and no moves of chance. Use --dialect string"
        )
    return asked or ("board" if fits_board else "string")


def contract_of(pair: Pair, asked: Dialect | None) -> Result[Contract]:
    game = pair.game
    moves = [
        move for sample in facts_of(game).samples for move in zip(sample.turns, sample.actions, strict=True)
    ]
    fits = len(game.players) == 2 and not any(
        isinstance(action, str) or game.current_player(state) == CHANCE for state, action in moves
    )
    # A board cannot always hold all that the players of another layout remember.
    advisable = game.layout is not None or not game.hidden or asked == "board"
    dialect = choose_dialect(game.name, asked, fits_board=fits and advisable)
    players, deals, boards = len(game.players), len(pair.deals) > 1, game.layout is not None
    return Result(Contract(dialect=dialect, players=players, hidden=game.hidden, deals=deals, boards=boards))


def random_game(pair: Pair, contract: Contract, seed: int) -> Result[str]:
    dice = Random(seed)
    [end] = deque(pair.starts(dice.randrange(len(pair.deals)))[1].at_random(dice, pair.trail.limit), 1)
    return Result(_told(pair, contract, end.route))


def own_game(pair: Pair, contract: Contract, seed: int, simulations: int) -> Result[str]:
    """DAgger: the planner plays itself on the module, and the true game says what happens on that route."""
    mine, _ = pair.starts(stream(seed, "deal") % len(pair.deals))
    try:
        route = arena.play(planner_for(pair.settings, simulations), mine, seed).route
    except ModuleFault:
        route = pair.trail.route
    return Result(_told(pair, contract, route))


def abridged(lines: list[str]) -> str:
    if len(lines) > 2 * _SHOWN + 1:
        lines = [*lines[:_SHOWN], f"({len(lines) - 2 * _SHOWN} positions are left out)", *lines[-_SHOWN:]]
    return "\n".join(lines)


def ending(contract: Contract, payoffs: list[float]) -> str:
    return f"returns {dict(enumerate(payoffs, 1))}" if contract.dialect == "board" else f"rewards {payoffs}"


def _told(pair: Pair, contract: Contract, route: Route) -> str:
    """The true game along a route, as far as it allows the steps, a position to a line."""
    game, lines, names = pair.game, list[str](), dict[Action, str]()
    # Where two actions have one name, only their numbers can be matched.
    turns = (_names(game, state) for sample in facts_of(game).samples for state in sample.turns)
    named = contract.dialect == "string" and all(len(set(each.values())) == len(each) for each in turns)

    def spell(action: Action) -> Action:
        return names[action] if named else str(action) if contract.dialect == "string" else action

    for cursor in pair.starts(route.deal)[1].along(route.steps):
        if (action := cursor.action) is not None:
            gloss = f" (which is {names[action]})" * (names[action] != str(spell(action)))
            lines[-1] += f"; action {spell(action)!r}{gloss} gives"
        position = repr(plain(cursor.state) if contract.same_layout else game.draw(cursor.state))
        if cursor.over:
            payoffs = list(game.returns(cursor.state).values())
            lines.append(f"{position} is terminal, {ending(contract, payoffs)}")
        else:
            names = _names(game, cursor.state)
            lines.append(f"{position} {_turn(cursor, contract, list(map(spell, names)))}")
    return abridged(lines)


def _names(game: Rules, state: State) -> dict[Action, str]:
    """The legal actions in order, with OpenSpiel's name for each where it has one."""
    names: dict[Action, str] = getattr(game, "action_strings", lambda _: {})(state)
    return {action: names.get(action, str(action)) for action in game.legal_actions(state)}


def _turn(cursor: Cursor, contract: Contract, actions: list[Action]) -> str:
    game, state = cursor.rules, cursor.state
    if cursor.mover == CHANCE:
        odds = {a: float(f"{p:.6g}") for a, p in zip(actions, game.chance_weights(state), strict=True)}
        return f"is chance's turn, with the odds {brief(dict(sorted(odds.items())), WIDTH)}"
    numbers = {player: seat + (contract.dialect == "board") for seat, player in enumerate(game.players)}
    turn = "" if contract.same_layout else f"is player {numbers[cursor.mover]}'s turn, and "
    watchers = (game.players if contract.same_layout else [cursor.mover]) if game.hidden else []
    views = "".join(
        f", player {numbers[p]} observes {brief(game.observation(state, p), WIDTH)}" for p in watchers
    )
    return f"{turn}has the legal actions {brief(sorted(actions), WIDTH)}{views}"
