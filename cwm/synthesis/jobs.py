"""The work that runs a reference or a model's code, and so is done in workers."""

from collections import deque
from random import Random

from cwm.compare.authority import examine
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.rules import CHANCE, Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE, Route
from cwm.contract.values import plain
from cwm.explain.describe import describe
from cwm.pairing.guesses import inferred_by_mover
from cwm.pairing.pair import Pair
from cwm.planners import arena
from cwm.planners.mcts import planner_for
from cwm.reports.finding import Finding
from cwm.running.evidence import Found

#: Of a long game, this many positions are shown from each end.
_SHOWN = 12


def is_hidden(pair: Pair) -> Found[bool]:
    """Whether the game hides information. Refuses one that no module of the board dialect could match."""
    game = pair.game
    moves = [
        move for sample in game.facts.samples for move in zip(sample.states, sample.actions, strict=False)
    ]
    if len(game.players) != 2 or any(
        isinstance(action, str) or game.current_player(state) == CHANCE for state, action in moves
    ):
        raise CwmError(
            f"{game.name} does not fit the board dialect, in which modules are synthesized: "
            "it needs two players, whole numbers as actions, and no chance after the deal"
        )
    return Found(game.hidden)


def random_game(pair: Pair, seed: int) -> Found[str]:
    dice = Random(seed)
    [end] = deque(pair.starts(dice.randrange(len(pair.deals)))[1].at_random(dice, pair.trail.limit), 1)
    return Found(_told(pair, end.route))


def own_game(pair: Pair, seed: int, simulations: int) -> Found[str]:
    """DAgger: the planner plays itself on the module, and the true game says what happens on that route."""
    mine, _ = pair.starts(stream(seed, "deal") % len(pair.deals))
    try:
        route = arena.play(planner_for(pair.settings, simulations), mine, seed).route
    except ModuleFault:
        route = pair.trail.route
    return Found(_told(pair, route))


def _told(pair: Pair, route: Route) -> str:
    """The true game along a route, as far as it allows the steps, a position to a line."""
    game, lines = pair.game, list[str]()
    for cursor in pair.starts(route.deal)[1].along(route.steps):
        state = cursor.state
        if lines:
            lines[-1] += f"; action {cursor.action} gives"
        if cursor.over:
            returns = dict(enumerate(game.returns(state).values(), 1))
            lines.append(f"{_position(game, state)} is terminal, returns {returns}")
        else:
            lines.append(
                f"{_position(game, state)} has the legal actions {game.legal_actions(state)}{_views(game, state)}"
            )
    if len(lines) > 2 * _SHOWN + 1:
        lines[_SHOWN:-_SHOWN] = [f"({len(lines) - 2 * _SHOWN} positions are left out)"]
    return "\n".join(lines)


def _position(game: Rules, state: State) -> str:
    return repr(plain(state) if game.has_board else game.draw(state))


def _views(game: Rules, state: State) -> str:
    return "".join(f", player {p} observes {game.observation(state, p)}" for p in game.players if game.hidden)


def retry(pair: Pair, finding: Finding) -> Found[Finding | None]:
    """What the module gets wrong on the way to another module's finding, if anything."""
    steps = list(map(code, finding.actions))
    boards = [plain(truth["board"]) for _, truth in pair.deals] if pair.game.has_board else []
    deal = boards.index(finding.deal) if finding.deal in boards else 0
    if (imagined := finding.imagined) and pair.same_views and not pair.alone:
        real = pair.starts(deal)[1].reach(tuple(steps[: imagined.after]))
        guesses = plain(inferred_by_mover(pair.game, real.state)) if real else []
        if imagined.state in guesses:
            steps[imagined.after : imagined.after] = IMAGINE, guesses.index(imagined.state)
    witness = examine(pair, Route(deal, tuple(steps)))
    return Found(describe(pair, witness) if witness else None)
