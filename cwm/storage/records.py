"""Reading JSON Lines of transitions or whole games, a game at a time."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from cwm.contract.errors import SetupError
from cwm.contract.records import Line, Recorded

FORMAT = 1
_LONGEST_LINE = 1 << 24


def read_games(path: Path, max_plies: int) -> Iterator[Recorded]:
    steps: list[tuple[int, Line]] = []
    for number, line in _read_lines(path):
        if steps and (
            line.actions is not None or not _follows(steps[-1][1], line) or len(steps) >= max_plies
        ):
            yield Recorded(steps)
            steps = []
        if line.actions is None:
            steps.append((number, line))
            continue
        if len(line.actions) > max_plies:
            raise SetupError(f"{path}, line {number}: the game is over the limit of {max_plies:,} plies")
        seats: Sequence[int | None] = line.seats or [None] * len(line.actions)
        moves = [
            Line(seat=seat, action=action, terminal=False)
            for seat, action in zip(seats, line.actions, strict=True)
        ]
        moves[-1].terminal, moves[-1].returns = line.terminal is not False, line.returns
        yield Recorded([(number, move) for move in moves])
    if steps:
        yield Recorded(steps)


def _follows(last: Line, line: Line) -> bool:
    return line.game == last.game and line.state == last.next_state and not last.terminal


def _read_lines(path: Path) -> Iterator[tuple[int, Line]]:
    found = False
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, text in enumerate(iter(partial(file.readline, _LONGEST_LINE), ""), 1):
                if text.strip():
                    found = True
                    try:
                        yield number, _complete(_decoded(text))
                    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
                        shape = "Each line must be one JSON object: a transition, or a whole game"
                        raise SetupError(f"{path}, line {number}: {error}. {shape}") from None
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError as error:
        raise SetupError(f"{path} is not UTF-8 text ({error}). Save it as UTF-8") from None
    if not found:
        raise SetupError(f"{path} holds no games")


def _decoded(text: str) -> Line:
    """Python writes NaN and Infinity, which JSON lacks. Under a key that is ignored they do no harm."""
    if len(text) == _LONGEST_LINE:
        raise ValueError(f"it is over the limit of {_LONGEST_LINE >> 20} MiB for a line")
    line = msgspec.convert(json.loads(text), Line, strict=False, str_keys=True)
    if "\\u" in text:
        msgspec.json.encode(line)  # raises if an escape is half of a character, which no worker could be sent
    return line


def _complete(line: Line) -> Line:
    if line.format not in (None, FORMAT):
        raise ValueError(f"it has format {line.format}, and this cwm reads {FORMAT}")
    if line.actions == []:
        raise ValueError("the game has no actions")
    if line.seats and len(line.seats) != len(line.actions or ()):
        raise ValueError("`seats` must have an entry for each of `actions`")
    missing = [name for name in ("state", "action", "next_state") if getattr(line, name) is None]
    if line.actions is None and missing:
        raise ValueError(f"it has neither `actions` nor `{missing[0]}`")
    if isinstance(line.returns, dict):
        line.returns = [payoff for _, payoff in sorted(line.returns.items())]
    if not all(map(math.isfinite, line.returns or ())):
        raise ValueError("its returns are not finite")
    return line


def read_batches(file: Path, max_plies: int, size: int) -> Iterator[list[Recorded]]:
    """The games, so many moves at a time."""
    games, steps = [], 0
    for game in read_games(file, max_plies):
        games.append(game)
        if (steps := steps + len(game.steps)) >= size:
            yield games
            games, steps = [], 0
    if games:
        yield games
