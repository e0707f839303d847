"""Recorded games as the reference of a synthesis: half to learn from, and half that no prompt may show."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.finding import Finding
from cwm.contract.records import Line, Recorded
from cwm.contract.rules import Action
from cwm.contract.settings import Settings
from cwm.contract.streams import stream
from cwm.contract.values import brief
from cwm.dialects.common.prompt import Contract, Dialect
from cwm.pairing.task import Task
from cwm.reports.model import Report
from cwm.running.request import Request
from cwm.running.run import Run
from cwm.storage.records import read_games
from cwm.synthesis import positions, samples
from cwm.synthesis.referee import Measure, Referee

#: So many recorded moves are searched for more positions like a finding's.
_MOVES = 5000


class RecordedReferee(Referee):
    """All but the last test of a module sees only `shown`, and nothing that the last test finds is told."""

    def __init__(
        self, file: Path, seed: int = 0, jobs: int | None = None, dialect: Dialect | None = None
    ) -> None:
        super().__init__(None, seed, jobs, dialect)
        settings = Request(None, Settings(), trajectories=file).settings  # which refuses a bad file
        self._file, self._text = file, file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
        self.shown, self._held = _halves(list(read_games(file, settings.max_plies)), seed)
        if not self._held:
            raise CwmError(
                f"{file} needs at least two different games: half are held back, to accept a module on"
            )

    @property
    def checks_rules(self) -> bool:
        return True

    @cached_property
    def contract(self) -> Contract:
        lines = [line for game in self.shown for _, line in game.steps]
        players = next((len(line.returns) for line in lines if line.returns), None)
        numbered = all(isinstance(line.action, int) for line in lines)
        boards = numbered and all(_is_board(line.state) for line in lines)
        # Without states, nothing tells whether some of the actions are chance's.
        fits = numbered and players in (2, None) and bool(boards or self.dialect)
        dialect = samples.choose_dialect(str(self._file), self.dialect, fits_board=fits)
        deals = len({repr(game.steps[0][1].state) for game in self.shown}) > 1
        if boards and deals and dialect == "string":
            raise CwmError(
                f"the games of {self._file} start from dealt states, which only --dialect board has"
            )
        return Contract(dialect=dialect, players=players, deals=deals, boards=boards)

    def random_games(self, seeds: list[int]) -> list[str]:
        games = Random(stream(*seeds)).sample(self.shown, min(len(seeds), len(self.shown))) if seeds else []
        return [_told(self.contract, [line for _, line in game.steps]) for game in games]

    def measure(self, code: str, *, candidate: bool = True) -> Measure:
        measure = super().measure(code)
        report = measure.report
        if report.verdict == "fail":
            # Every shown game has been replayed, so a finding that stands has been met again.
            met = {at: each for each in report.findings if (at := self.place(each)) is not None}
            return measure._replace(standing=None if measure.standing is None else measure.standing | met)
        last = self._replay(code, self._held, "held back", checks=["gate"], seed=self.seed)
        if last.verdict != "fail":
            notes = sorted({*report.notes, *last.notes})
            last = replace(report, gate=last.gate, trajectories=last.trajectories, notes=notes)
        return measure._replace(report=last)

    def _check_file(self, code: str, **settings: Any) -> Report:
        return self._replay(code, self.shown, "shown", **settings | {"gate_games": None})

    def _replay(self, code: str, games: list[Recorded], half: str, **settings: Any) -> Report:
        """Check against some of the games. Their lines keep their numbers."""
        kept = {number for game in games for number, _ in game.steps}
        with TemporaryDirectory() as folder:
            file = Path(folder, "games.jsonl")
            file.write_bytes("\n".join(text * (n in kept) for n, text in enumerate(self._text, 1)).encode())
            report = super()._check_file(code, trajectories=file, **settings)
        if report.trajectories:
            name = f"the games of {self._file} that were {half}"
            report.trajectories = replace(report.trajectories, name=name)
        whole = all(game.steps[-1][1].terminal for game in games)
        if whole and report.verdict != "fail" and report.gate and report.gate.bound is None:
            # A check allows that such games are excerpts. An acceptance must not rest on that.
            message = "is wrong: some recorded games start from a state that is none of the deals"
            report.findings = [Finding(function="initial_states", kind="mismatch", message=message)]
            report.verdict, report.ground = "fail", "It disagrees with the recorded games."
        return report

    def _task_around(self, report: Report, seed: int) -> Task:
        games = Random(seed).sample(self.shown, len(self.shown))
        enough = sum(1 for _ in takewhile(_MOVES.__gt__, accumulate(len(game.steps) for game in games)))
        return replace(super()._task_around(report, seed), records=tuple(games[: enough + 1]))

    def _around(self, run: Run, finding: Finding, shown: list[int], seed: int) -> list[Finding]:
        return run.set_up(recorded=True).do("explain", positions.around_recorded, finding, shown)


def _halves(parts: list[Recorded], seed: int) -> tuple[list[Recorded], list[Recorded]]:
    """All the parts of a game go to one side, and so do all the games with the same start and moves."""
    games, copies = defaultdict[object, list[Recorded]](list), defaultdict[int, list[Recorded]](list)
    unfinished: dict[str, int] = {}
    for number, part in enumerate(parts):
        last = part.steps[-1][1]
        games[first := unfinished.pop(repr(last.game), number)].append(part)
        if last.game is not None and not last.terminal:
            unfinished[repr(last.game)] = first
    for game in games.values():
        moves = [str(line.action) for part in game for _, line in part.steps]
        copies[stream(seed, "half", repr(game[0].steps[0][1].state), *moves)] += game
    order = [copies[key] for key in sorted(copies)]
    return [part for same in order[::2] for part in same], [part for same in order[1::2] for part in same]


def _is_board(state: Any) -> bool:
    board = isinstance(state, dict) and "current_player" in state and state.get("board")
    return isinstance(board, list) and all(type(cell) is int for cell in board)


def _told(contract: Contract, lines: list[Line]) -> str:
    def spell(action: Action | None) -> Action | None:
        return action if contract.dialect == "board" else str(action)

    told = []
    for line in lines:
        legal = [spell(action) for action in line.legal_actions or ()]
        told.append(
            f"{line.state!r} " * (line.state is not None)
            + f"has the legal actions {brief(legal, samples.WIDTH)}; " * bool(legal)
            + f"action {spell(line.action)!r}"
        )
    last = lines[-1]
    end = {True: "is terminal", False: "goes on", None: "is where the record ends"}[last.terminal]
    paid = f", {samples.ending(contract, last.returns)}" if isinstance(last.returns, list) else ""
    end = f"{last.next_state or 'the position'} {end}{paid}"
    # Without states, a game can be followed only if no move is left out.
    return samples.abridged([*told, end]) if last.next_state else "; ".join([*told, end])
