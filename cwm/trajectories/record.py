"""Writing random games of a reference to a trajectory file."""

from pathlib import Path as File
from random import Random

import msgspec

from cwm.checks.bench import Bench
from cwm.checks.pair import Task, broken_reference
from cwm.checks.session import Progress, open_session
from cwm.contract.errors import Fault
from cwm.contract.files import replacing
from cwm.contract.rules import Rules, State, code
from cwm.contract.settings import Runtime
from cwm.contract.streams import stream
from cwm.contract.trail import Path
from cwm.trajectories.files import FORMAT, BoardState, Line
from cwm.workers.worker import Died

_GAMES_A_UNIT = 50


def record(task: Task, games: int, file: File, runtime: Runtime, progress: Progress | None = None) -> int:
    """Record the task's module, and give the number of lines written."""
    lines = 0
    with open_session(task, runtime, progress) as session, replacing(file) as output:
        try:
            for text in session.spans("record", random_lines, games, _GAMES_A_UNIT):
                output.write(text.encode())
                lines += text.count("\n")
        except Died as died:
            raise broken_reference(task.module.name, died) from None
    return lines


def random_lines(bench: Bench, start: int, stop: int) -> str:
    try:
        rules = bench.pair.module
        deals = rules.initial_states()
        games = (_play(rules, deals, game, bench.settings.seed) for game in range(start, stop))
        return msgspec.json.Encoder().encode_lines([line for lines in games for line in lines]).decode()
    except Fault as fault:
        raise broken_reference(bench.task.module.name, fault) from None


def _play(rules: Rules, deals: list[State], game: int, seed: int) -> list[Line]:
    """A line for each transition where states are boards, and otherwise one for the whole game."""
    dice = Random(stream(seed, "record", game))
    deal = dice.randrange(len(deals))
    state, lines = deals[deal], list[Line]()
    rules.trail.follow(Path(deal))
    while not rules.is_terminal(state):
        if len(lines) >= rules.trail.limit:
            raise rules.endless()
        line = Line(format=FORMAT, game=game, state=_board(rules, state), legal_actions=rules.moves(state))
        line.action = rules.random_action(state, dice)
        rules.trail.push(code(line.action))
        state = rules.apply_action(state, line.action)
        line.next_state, line.terminal = _board(rules, state), rules.is_terminal(state)
        line.returns = rules.returns(state)
        lines.append(line)
    if all(line.state and line.next_state for line in lines):
        return lines
    actions = [line.action for line in lines if line.action is not None]
    return [Line(format=FORMAT, game=game, actions=actions, returns=lines[-1].returns)]


def _board(rules: Rules, state: State) -> BoardState | None:
    player, cells, _ = rules.flatten(state) or (0, None, False)
    return None if cells is None else BoardState(cells, player)
