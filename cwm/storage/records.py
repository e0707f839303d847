"""Reading JSON Lines of transitions or whole games, a game at a time."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cwm.contract.errors import SetupError

FORMAT = 1
_LONGEST_LINE = 1 << 24


class Line(Struct, omit_defaults=True, kw_only=True):
    """A transition, or with `actions` a whole game. `terminal` and `returns` are about where it ends."""

    format: int | None = None
    game: Any = None
    state: Any = None
    legal_actions: list[int | str] | None = None
    action: int | str | None = None
    next_state: Any = None
    actions: list[int | str] | None = None
    terminal: bool | None = None
    returns: dict[int, float] | list[float] | None = None


class Recorded(Struct):
    """Transitions that follow one another, each with the number of its line in the file."""

    steps: list[tuple[int, Line]]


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
        moves = [Line(action=action, terminal=False) for action in line.actions]
        moves[-1].terminal, moves[-1].returns = line.terminal is not False, line.returns
        yield Recorded([(number, move) for move in moves])
    if steps:
        yield Recorded(steps)


def _follows(last: Line, line: Line) -> bool:
    return line.game == last.game and line.state == last.next_state and not last.terminal


def _read_lines(path: Path) -> Iterator[tuple[int, Line]]:
    decoder, found = msgspec.json.Decoder(Line, strict=False), False
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, text in enumerate(iter(partial(file.readline, _LONGEST_LINE), ""), 1):
                if text.strip():
                    found = True
                    try:
                        yield number, _complete(decoder.decode(text))
                    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
                        shape = "Each line must be one JSON object: a transition, or a whole game"
                        raise SetupError(f"{path}, line {number}: {error}. {shape}") from None
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError as error:
        raise SetupError(f"{path} is not UTF-8 text ({error}). Save it as UTF-8") from None
    if not found:
        raise SetupError(f"{path} holds no games")


def _complete(line: Line) -> Line:
    if line.format not in (None, FORMAT):
        raise ValueError(f"it has format {line.format}, and this cwm reads {FORMAT}")
    if line.actions == []:
        raise ValueError("the game has no actions")
    missing = [name for name in ("state", "action", "next_state") if getattr(line, name) is None]
    if line.actions is None and missing:
        raise ValueError(f"it has neither `actions` nor `{missing[0]}`")
    if isinstance(line.returns, dict):
        line.returns = [payoff for _, payoff in sorted(line.returns.items())]
    if not all(map(math.isfinite, line.returns or ())):
        raise ValueError("its returns are not finite")
    return line
