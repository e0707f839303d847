"""The gate against recorded games."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from cwm.analysis import gate_bound
from cwm.compare.authority import Position, advance, compare_result, compare_turn
from cwm.compare.tally import Tally
from cwm.compare.twin_step import DEPTHS
from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.finding import Finding, Witness
from cwm.contract.rules import State, code
from cwm.contract.trail import Route
from cwm.contract.values import brief, plain
from cwm.dialects.folding import folding_of
from cwm.loading import Loaded
from cwm.pairing.pair import Pair
from cwm.pairing.payoffs import Scale, fit_scale
from cwm.reports.model import Gate
from cwm.running.evidence import Found
from cwm.running.run import Run
from cwm.storage.records import Recorded, read_games
from cwm.trajectories.reference import Moment, RecordedRules
from cwm.trajectories.terms import Terms

#: The recorded moves in one job, and those that the scale of payoffs is fitted to.
_STEPS_A_JOB, _STEPS_TO_FIT = 2000, 5000
#: Some scale fits any one result, so fewer finished games than this must be paid as they stand.
_FEWEST_TO_FIT = 10
#: So many of the games that show each sort of fault, and of those that show none, are kept to explain it.
_KEPT_WRONG, _KEPT_RIGHT = 8, 60


class Wrong(Struct):
    """A recorded game, and the first thing that the module gets wrong in it."""

    game: Recorded
    witness: Witness


class Replayed(Struct):
    tally: Tally = field(default_factory=Tally)
    wrong: list[Wrong] = field(default_factory=list)
    right: list[Recorded] = field(default_factory=list)
    #: The games that run from one of the module's deals to their end. Only they count toward the bound.
    whole: int = 0
    #: The games that start from a state that is none of the module's deals, and two of those states.
    strange: int = 0
    strange_starts: list[Any] = field(default_factory=list)
    #: The games that stop before their end.
    unfinished: int = 0

    def __add__(self, other: "Replayed") -> "Replayed":
        total = Replayed(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))
        total.right = total.right[:_KEPT_RIGHT]
        total.strange_starts = list({repr(start): start for start in total.strange_starts}.values())[:2]
        shortest, total.wrong = sorted(total.wrong, key=lambda wrong: len(wrong.witness.route.steps)), []
        for wrong in shortest:
            if sum(kept.witness.sort == wrong.witness.sort for kept in total.wrong) < _KEPT_WRONG:
                total.wrong.append(wrong)
        return total


def run_recorded_gate(run: Run, file: Path) -> tuple[Gate, Replayed, list[Finding]]:
    """The gate, the games that explain its faults, and any finding about where the games start."""
    total, findings = Replayed(), []
    most_plies, exact = run.settings.max_plies, run.settings.layout == "same"
    scale = Scale()
    if not exact:
        scale = run.do("load", recorded_scale, next(_batches(file, most_plies, _STEPS_TO_FIT)))
    run.evidence.notes.update(scale.notes)
    calls = ((games, scale) for games in _batches(file, most_plies, _STEPS_A_JOB))
    for part in run.map("gate", replay_games, calls):
        total += part
        run.progress("gate", total.tally.count.checked, 0)
    gate = Gate(**total.tally.accuracy(), source="trajectories")
    # Excerpts start anywhere too. But they do not all start alike, nor mix with whole games and all reach an end.
    alike = total.strange == gate.games > 1 and len(total.strange_starts) == 1
    if alike or (total.strange and total.whole and not total.unfinished):
        start = total.strange_starts[0]
        message = f"is wrong: it lacks {brief(start)}, from which recorded games start"
        findings.append(
            Finding(
                function="initial_state", kind="mismatch", message=message, expected=start, checks=["gate"]
            )
        )
    elif total.strange:
        run.evidence.notes.add(
            f"{total.strange:,} of the recorded games start from none of the module's deals: either they are "
            "excerpts, or its deals are wrong. So no bound is given."
        )
    if total.whole and not total.strange and not total.wrong:
        gate.bound = gate_bound(total.whole)
    return gate, total, findings


def _batches(file: Path, max_plies: int, size: int) -> Iterator[list[Recorded]]:
    games, steps = [], 0
    for game in read_games(file, max_plies):
        games.append(game)
        if (steps := steps + len(game.steps)) >= size:
            yield games
            games, steps = [], 0
    if games:
        yield games


@dataclass
class Replay:
    """One recorded game, put to the module from one first state."""

    start: State
    #: The index of that state among the module's deals, if it is one of them.
    deal: int | None
    #: For each transition that was compared, whether it was wrong.
    verdicts: list[bool]
    witness: Witness | None = None
    ended: bool = False


def against(alone: Pair, games: list[Recorded], starts: list[State]) -> Pair:
    """A module by itself, paired with recorded games instead. Each game is a deal, from the given state."""
    records = RecordedRules(alone.module, games)
    same = all(_has_states(game) for game in games)
    deals = list(zip(starts, records.initial_states(), strict=False))
    return replace(alone, mode="same" if same else "own", loaded_game=Loaded(records), deals=deals)


def recorded_scale(alone: Pair, games: list[Recorded]) -> Found[Scale]:
    """The scale of the recorded payoffs, going by the games that say how they ended."""
    terms = _terms(alone, Scale())
    games = [terms.game(game) for game in games if game.steps[-1][1].terminal and game.steps[-1][1].returns]
    if len(games) < _FEWEST_TO_FIT:
        return Found(Scale())
    pair = against(alone, games, [replay.start for replay in replays(alone, games)])
    return Found(fit_scale(pair.module, pair.game, pair.deals)[0])


def _terms(alone: Pair, scale: Scale) -> Terms:
    states = alone.settings.layout != "own"
    return Terms(alone.module, folding_of(alone.module), (scale.factor, scale.offset), states=states)


def replay_games(alone: Pair, recorded: list[Recorded], scale: Scale) -> Found[Replayed]:
    games, notes = list(map(_terms(alone, scale).game, recorded)), set[str]()
    result, counts, depths = Replayed(), Counter[tuple[int, int]](), [[0, 0] for _ in range(DEPTHS)]
    unfinished: dict[str, bool] = {}
    for as_read, game, replay in zip(recorded, games, replays(alone, games), strict=True):
        if _has_states(as_read) and not _has_states(game):
            _require_unbroken(game, unfinished)
            if alone.module.has_board and alone.settings.layout != "own":
                notes.add(_in_another_layout(alone, game))
        result.unfinished += not replay.ended
        result.whole += replay.deal is not None and replay.ended
        if replay.deal is None and (start := game.steps[0][1].state) is not None:
            result.strange += 1
            result.strange_starts.append(start)
        if replay.witness:
            result.wrong.append(Wrong(game, replay.witness))
        else:
            result.right.append(game)
        counts[len(replay.verdicts), sum(replay.verdicts)] += 1
        for depth, wrong in enumerate(replay.verdicts, 1):
            depths[min(depth, DEPTHS - 1)][0] += 1
            depths[min(depth, DEPTHS - 1)][1] += wrong
    deepest = min(max(checked for checked, _ in counts), DEPTHS - 1)
    result.tally = Tally(
        [(*game, n) for game, n in counts.items()], [(c, w) for c, w in depths[: deepest + 1]]
    )
    return Found(Replayed() + result, notes=list(notes))


def replays(alone: Pair, games: list[Recorded]) -> Iterator[Replay]:
    """Each game from its recorded state; or without one, from the module's deal that explains the most of it."""
    module, pair = alone.module, against(alone, [], [])
    numbers = {module.key(deal): number for number, (deal, _) in enumerate(alone.deals)}
    for game in games:
        if _has_states(game):
            start = dict(Moment(game))
            yield _replay(pair, game, Replay(start, numbers.get(module.key(start)), []))
            continue
        tried = []
        for number, (deal, _) in enumerate(alone.deals):
            tried.append(_replay(replace(pair, mode="own"), game, Replay(deal, number, [])))
            if tried[-1].witness is None:
                break
        yield max(tried, key=lambda replay: (replay.witness is None, len(replay.verdicts)))


def _has_states(game: Recorded) -> bool:
    return game.steps[0][1].state is not None


def _in_another_layout(alone: Pair, game: Recorded) -> str:
    """The note for a module with a board that cannot take up the recorded states."""
    other = f"states have another form than the module's, {brief(plain(alone.deals[0][0]), 60)}"
    if alone.settings.layout == "same":
        raise CwmError(f"--layout same cannot be kept: from line {game.steps[0][0]}, the recorded {other}")
    return f"The recorded {other}, so it follows the actions in its own layout."


def _replay(pair: Pair, game: Recorded, replay: Replay) -> Replay:
    """Compare each transition. Where states are recorded, the module goes on from them after a fault."""
    records, route = pair.game, Route(replay.deal or 0)
    assert isinstance(records, RecordedRules)
    truth = Cursor(records, Moment(game), route).visit()
    position = Position(Cursor(pair.module, replay.start, route), truth)
    for number, _ in game.steps:
        action = records.taken(position.truth.state)
        try:
            if not position.truth.depth:
                compare_result(pair, position)
            compare_turn(pair, position)
            after = advance(pair, position, code(action))
            replay.ended = compare_result(pair, after)
            position = after
            replay.verdicts.append(False)
        except ModuleFault as fault:
            fault.message += f" (line {number} of the recorded games)"
            replay.witness, replay.ended = replay.witness or Witness.of(fault, pair.trail.route), False
            replay.verdicts.append(True)
            if not pair.same_layout:
                break
            truth = position.truth.after(action)
            position = Position(truth._replace(rules=pair.module, state=dict(truth.state)), truth)
            with suppress(ModuleFault):
                replay.ended = position.mine.over
    return replay


def _require_unbroken(game: Recorded, unfinished: dict[str, bool]) -> None:
    """A module that follows the actions by itself cannot take a game up again half way."""
    (number, first), (_, last) = game.steps[0], game.steps[-1]
    if unfinished.get(repr(first.game)):
        raise CwmError(
            f"line {number} of the recorded games goes on with an earlier game. For a module in its own layout, "
            "keep each game's lines together and in order"
        )
    unfinished[repr(first.game)] = last.terminal is False
