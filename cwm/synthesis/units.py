"""The work that runs a reference or a model's code, and so is done in workers."""

from functools import reduce
from random import Random

from cwm.checks.bench import Bench
from cwm.checks.examine import Witness, examine
from cwm.checks.pair import Pair
from cwm.contract.abi import CHANCE
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Rules, State, code
from cwm.contract.streams import stream
from cwm.contract.trail import IMAGINE, Path
from cwm.contract.values import plain
from cwm.diagnosis.explain import describe
from cwm.planners import arena
from cwm.reports.model import Finding

#: Of a long game, this many positions are shown from each end.
_SHOWN = 12


def is_hidden(bench: Bench) -> bool:
    """Whether the game hides information. Refuses one that no module of the board dialect could match."""
    game = bench.pair.game
    moves = [move for sample in game.samples for move in zip(sample.states, sample.actions, strict=False)]
    if len(game.players) != 2 or any(
        isinstance(action, str) or game.current_player(state) == CHANCE for state, action in moves
    ):
        raise CwmError(
            f"{game.name} does not fit the board dialect, in which modules are synthesized: "
            "it needs two players, whole numbers as actions, and no chance after the deal"
        )
    return game.hidden


def random_game(bench: Bench, seed: int) -> str:
    game, dice = bench.pair.game, Random(seed)
    with bench.pair.reference():
        deals = game.initial_states()
        path = Path(dice.randrange(len(deals)))
        state = deals[path.deal]
        game.trail.follow(path)
        while not game.is_terminal(state) and len(path.steps) < game.trail.limit:
            action = game.random_action(state, dice)
            game.trail.follow(path := path.then(code(action)))
            state = game.apply_action(state, action)
    return _told(bench.pair, path)


def own_game(bench: Bench, seed: int, simulations: int) -> str:
    """DAgger: the planner plays itself on the module, and the true game says what happens on that path."""
    pair = bench.ready
    deal = stream(seed, "deal") % len(pair.deals)
    try:
        path = arena.play(bench.planner(simulations), pair.module, deal, pair.deals[deal][0], seed).path
    except Fault:
        path = bench.trail.path
    return _told(pair, path)


def _told(pair: Pair, path: Path) -> str:
    """The true game along a path, as far as it allows the steps, a position to a line."""
    game, lines = pair.game, []
    with pair.reference():
        state = game.initial_states()[path.deal]
        game.trail.follow(Path(path.deal))
        for step in (*path.steps, None):
            if game.is_terminal(state):
                returns = dict(enumerate(game.returns(state).values(), 1))
                lines.append(f"{_position(game, state)} is terminal, returns {returns}")
                break
            legal = game.legal_actions(state)
            action = next((action for action in legal if code(action) == step), None)
            lines.append(f"{_position(game, state)} has the legal actions {legal}{_views(game, state)}")
            if action is None:
                break
            lines[-1] += f"; action {action} gives"
            game.trail.push(code(action))
            state = game.apply_action(state, action)
    if len(lines) > 2 * _SHOWN + 1:
        lines[_SHOWN:-_SHOWN] = [f"({len(lines) - 2 * _SHOWN} positions are left out)"]
    return "\n".join(lines)


def _position(game: Rules, state: State) -> str:
    return repr(plain(state) if game.dialect == "board" else game.draw(state))


def _views(game: Rules, state: State) -> str:
    return "".join(f", player {p} observes {game.observation(state, p)}" for p in game.players if game.hidden)


def retry(bench: Bench, finding: Finding) -> Finding | None:
    """What the module gets wrong on the way to another module's finding, if anything."""
    try:
        deals = [truth for _, truth in bench.pair.deals]
    except Fault as fault:
        return Witness.of(fault, Path()).finding
    pair, steps = bench.pair, list(map(code, finding.actions))
    boards = [plain(deal["board"]) for deal in deals] if pair.game.dialect == "board" else []
    deal = boards.index(finding.deal) if finding.deal in boards else 0
    if (imagined := finding.imagined) and pair.same_views and not pair.solo:
        state = reduce(pair.game.apply_action, finding.actions[: imagined.after], deals[deal])
        mover = pair.game.current_player(state)
        guesses = plain(pair.game.infer_states(pair.game.observation(state, mover), mover))
        if imagined.state in guesses:
            steps[imagined.after : imagined.after] = IMAGINE, guesses.index(imagined.state)
    witness = examine(pair, Path(deal, tuple(steps)))
    return describe(bench, witness) if witness else None
