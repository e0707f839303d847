"""Writing random games of a reference to a trajectory file."""

from itertools import pairwise
from pathlib import Path
from random import Random

import msgspec

from cwm.contract.errors import ModuleFault, broken_reference
from cwm.contract.records import Line
from cwm.contract.rules import CHANCE, Rules, State
from cwm.contract.settings import Runtime
from cwm.contract.streams import stream
from cwm.pairing.pair import Pair
from cwm.pairing.task import Task
from cwm.running.evidence import Result
from cwm.running.run import Progress, Stopped, open_run
from cwm.schedule.settling import settle
from cwm.storage.kinds import RECORDING
from cwm.storage.outputs import Output
from cwm.storage.records import FORMAT
from cwm.workers.worker import Died

_GAMES_A_JOB = 50


def record(task: Task, games: int, file: Path, runtime: Runtime, progress: Progress | None = None) -> int:
    """Record the task's module, and give the number of lines written."""
    lines = 0
    with open_run(task, runtime, progress) as run, Output(file, RECORDING).open() as output:
        try:
            run = run.set_up(interpret="it is only recorded")
            run.load()
            settle(run)
            for text in run.spans("record", random_lines, games, _GAMES_A_JOB):
                output.write(text.encode())
                lines += text.count("\n")
        except (Died, Stopped) as problem:
            raise broken_reference(task.module.name, problem) from None
    return lines


def random_lines(pair: Pair, start: int, stop: int) -> Result[str]:
    try:
        lines = [line for game in range(start, stop) for line in _play(pair, game)]
    except ModuleFault as fault:
        raise broken_reference(pair.task.module.name, fault) from None
    return Result(msgspec.json.Encoder().encode_lines(lines).decode())


def _play(pair: Pair, game: int) -> list[Line]:
    """A line for each transition where states are boards, and otherwise one for the whole game."""
    rules, dice, lines = pair.module, Random(stream(pair.settings.seed, "record", game)), list[Line]()
    seats = []
    for before, after in pairwise(pair.starts(dice.randrange(len(pair.deals)))[0].at_random(dice)):
        line = Line(format=FORMAT, game=game, state=_board(rules, before.state), action=after.action)
        seats.append(CHANCE if before.mover == CHANCE else rules.players.index(before.mover))
        line.legal_actions, line.next_state = rules.moves(before.state), _board(rules, after.state)
        line.terminal = after.over
        line.returns = rules.returns(after.state) if line.terminal or rules.reports_early else None
        lines.append(line)
    if all(line.state and line.next_state for line in lines):
        return lines
    actions = [line.action for line in lines if line.action is not None]
    return [Line(format=FORMAT, game=game, actions=actions, seats=seats, returns=lines[-1].returns)]


def _board(rules: Rules, state: State) -> dict[str, object] | None:
    player, cells, _ = rules.flatten(state) or (0, None, False)
    return None if cells is None else {"board": cells, "current_player": player}
