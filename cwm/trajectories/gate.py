"""The gate against recorded games."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path as File
from typing import Any

from msgspec import Struct, field, to_builtins

from cwm.analysis import gate_bound
from cwm.checks.bench import Bench
from cwm.checks.examine import Witness
from cwm.checks.session import Session
from cwm.checks.tally import Tally
from cwm.checks.twin_step import DEPTHS
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import Path
from cwm.contract.values import brief, plain
from cwm.reports.model import Finding, Frame, Gate
from cwm.trajectories.files import BoardState, Line, Recorded, read_games

_STEPS_A_UNIT = 2000


class Replayed(Struct):
    tally: Tally = field(default_factory=Tally)
    findings: list[Finding] = field(default_factory=list)
    #: The games that run from one of the module's deals to their end. Only they count toward the bound.
    whole: int = 0
    #: The games that start from a state that is none of the module's deals, and two of those states.
    strange: int = 0
    strange_starts: list[BoardState] = field(default_factory=list)
    #: The games that stop before their end.
    unfinished: int = 0


def run_recorded_gate(session: Session, file: File) -> tuple[Gate, list[Finding]]:
    total, shortest = Replayed(), dict[tuple[str, str], Finding]()
    for part in session.map("gate", replay_games, _units(file, session.settings.max_plies)):
        total.tally += part.tally
        total.whole += part.whole
        total.strange += part.strange
        total.unfinished += part.unfinished
        _keep_two(total.strange_starts, part.strange_starts)
        for finding in part.findings:
            kept = shortest.setdefault((finding.function, finding.kind), finding)
            shortest[finding.function, finding.kind] = min(kept, finding, key=lambda one: len(one.actions))
        session.progress("gate", total.tally.count.checked, 0)
    gate, findings = Gate(**total.tally.accuracy(), source="trajectories"), list(shortest.values())
    # Excerpts start anywhere too. But they do not all start alike, nor mix with whole games and all reach an end.
    alike = total.strange == gate.games > 1 and len(total.strange_starts) == 1
    if alike or (total.strange and total.whole and not total.unfinished):
        start = to_builtins(total.strange_starts[0])
        message = f"is wrong: it lacks {brief(start)}, from which recorded games start"
        findings.append(
            Finding(
                function="initial_state", kind="mismatch", message=message, expected=start, checks=["gate"]
            )
        )
    elif total.strange:
        session.notes.add(
            f"{total.strange:,} of the recorded games start from none of the module's deals: either they are "
            "excerpts, or its deals are wrong. So no bound is given."
        )
    if total.whole and not total.strange and not findings:
        gate.bound = gate_bound(total.whole)
    return gate, findings


def _units(file: File, max_plies: int) -> Iterator[tuple[list[Recorded]]]:
    games, steps = [], 0
    for game in read_games(file, max_plies):
        games.append(game)
        if (steps := steps + len(game.steps)) >= _STEPS_A_UNIT:
            yield (games,)
            games, steps = [], 0
    if games:
        yield (games,)


def _keep_two(kept: list[BoardState], starts: list[BoardState]) -> None:
    for start in starts:
        if len(kept) < 2 and start not in kept:
            kept.append(start)


def replay_games(bench: Bench, games: list[Recorded]) -> Replayed:
    rules = bench.ready.module
    deals = rules.initial_states()
    numbers = {rules.key(deal): number for number, deal in enumerate(deals)}
    result, counts, depths = Replayed(), Counter[tuple[int, int]](), [[0, 0] for _ in range(DEPTHS)]
    unfinished: dict[str, bool] = {}
    for game in games:
        start = game.steps[0][1].state
        if start and rules.dialect == "board" and bench.settings.layout != "own":
            deal = numbers.get(rules.key(to_builtins(start)))
            replay = _Replay(rules, game, deal or 0, to_builtins(start), by_states=True)
            replay.names_deal = deal is None or len(deals) > 1
            if deal is None:
                result.strange += 1
                _keep_two(result.strange_starts, [start])
        else:
            _require_unbroken(game, unfinished)
            replay = _best_deal(rules, game, deals)
            deal = replay.deal
        result.unfinished += not replay.ended
        result.whole += deal is not None and replay.ended
        counts[len(replay.verdicts), sum(replay.verdicts)] += 1
        for depth, wrong in enumerate(replay.verdicts, 1):
            depths[min(depth, DEPTHS - 1)][0] += 1
            depths[min(depth, DEPTHS - 1)][1] += wrong
        if replay.fault and len(result.findings) < 20:
            result.findings.append(replay.finding())
    deepest = min(max(checked for checked, _ in counts), DEPTHS - 1)
    result.tally = Tally(
        [(*game, n) for game, n in counts.items()], [(c, w) for c, w in depths[: deepest + 1]]
    )
    return result


def _require_unbroken(game: Recorded, unfinished: dict[str, bool]) -> None:
    """A module that follows the actions by itself cannot take a game up again half way."""
    (number, first), (_, last) = game.steps[0], game.steps[-1]
    if first.state and unfinished.get(repr(first.game)):
        raise CwmError(
            f"line {number} of the recorded games goes on with an earlier game. For a module in its own layout, "
            "keep each game's lines together and in order"
        )
    unfinished[repr(first.game)] = last.terminal is False


def _best_deal(rules: Rules, game: Recorded, deals: list[State]) -> "_Replay":
    """Without its states, a game is right if some deal explains it."""
    best = None
    for number, deal in enumerate(deals):
        replay = _Replay(rules, game, number, deal, by_states=False)
        replay.names_deal = len(deals) > 1
        if best is None or replay.fault is None or len(replay.verdicts) > len(best.verdicts):
            best = replay
        if replay.fault is None:
            break
    assert best is not None
    return best


class _Replay:
    """One recorded game put to the module: from each recorded state, or else from the module's own."""

    names_deal = False

    def __init__(self, rules: Rules, game: Recorded, deal: int, state: State, *, by_states: bool) -> None:
        self.rules, self.deal, self.ended = rules, deal, False
        #: For each transition that was compared, whether it was wrong.
        self.verdicts: list[bool] = []
        self.fault: Fault | None = None
        # Up to the first fault: each action, with the module's state and the recorded one.
        self._seen: list[tuple[Action | None, State, State]] = [(None, state, state if by_states else None)]
        self._line = 0
        rules.trail.follow(Path(deal))
        for number, line in game.steps:
            recorded = to_builtins(line.next_state) if by_states else None
            try:
                state = self._step(state, line, recorded)
                self.verdicts.append(False)
            except Fault as fault:
                self.verdicts.append(True)
                if self.fault is None:
                    self.fault, self._line = fault, number
                if not by_states:
                    return
                state = recorded

    def _step(self, state: State, line: Line, recorded: State) -> State:
        rules = self.rules
        self._expect("is_terminal", rules.is_terminal(state), False, state)
        legal = rules.legal_actions(state)
        spelled = {str(action): action for action in legal}
        if line.legal_actions is not None:
            expected = [
                spelled.get(name, action) for name, action in {str(a): a for a in line.legal_actions}.items()
            ]
            self._expect("legal_actions", legal, sorted(expected, key=code), state)
        if str(line.action) not in spelled:
            message = f"is wrong: it lacks the recorded action {line.action!r}, and has {brief(legal)}"
            raise self._fault("legal_actions", message, legal, None, state)
        action = spelled[str(line.action)]
        rules.trail.push(code(action))
        if self.fault is None:
            self._seen.append((action, None, recorded))
        after = rules.apply_action(state, action)
        if self.fault is None:
            self._seen[-1] = action, after, recorded
        if recorded is not None and rules.key(after) != rules.key(recorded):
            ends = rules.is_terminal(recorded) if line.terminal is None else line.terminal
            if not ends or rules.key({**after, "current_player": recorded["current_player"]}) != rules.key(
                recorded
            ):
                self._expect("apply_action", plain(after), recorded, state, action)
        self.ended = rules.is_terminal(after)
        if line.terminal is not None:
            self._expect("is_terminal", self.ended, line.terminal, after)
        if isinstance(line.returns, list):
            if len(line.returns) != len(rules.players):
                raise CwmError(
                    f"the recorded games pay {len(line.returns)} players, and the module {len(rules.players)}"
                )
            got, paid = rules.returns(after), dict(zip(rules.players, line.returns, strict=True))
            if not all(math.isclose(got[player], paid[player], abs_tol=1e-9) for player in paid):
                self._expect("returns", got, paid, after)
        return after

    def _expect(self, method: str, got: Any, expected: Any, *arguments: Any) -> None:
        if got != expected:
            message = f"is wrong: expected {brief(expected)}, got {brief(got)}"
            raise self._fault(method, message, got, expected, *arguments)

    def _fault(self, method: str, message: str, got: Any, expected: Any, *arguments: Any) -> Fault:
        fault = Fault(self.rules.function_name(method), "mismatch", message, got=got)
        fault.expected, fault.arguments = expected, plain(arguments)
        return fault

    def finding(self) -> Finding:
        assert self.fault is not None
        finding = Witness.of(self.fault, Path()).finding
        finding.message += f" (line {self._line} of the recorded games)"
        finding.actions = [action for action, _, _ in self._seen if action is not None]
        finding.checks = ["gate"]
        if self.names_deal:
            finding.deal = plain(self._seen[0][1]["board"])
        for ply, (action, *states) in list(enumerate(self._seen))[-200:]:
            mine, recorded = (None if state is None else self.rules.draw(state) for state in states)
            finding.frames.append(Frame(ply, action, mine, recorded))
        return finding
