"""The gate, where its games are recorded ones. They are compared as any game is, but only along their own moves."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs

from cwm.analysis import gate_bound
from cwm.checks.recorded_odds import Draws, note_draw, odds_finding
from cwm.compare.authority import faults_at, walk_with_slips
from cwm.compare.tally import Tally
from cwm.compare.twin_step import DEPTHS
from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.facts import Sample, facts_of
from cwm.contract.finding import Finding, Witness
from cwm.contract.records import Recorded
from cwm.contract.rules import CHANCE, State
from cwm.contract.values import brief, plain
from cwm.pairing.pair import Pair
from cwm.pairing.records import has_states
from cwm.reports.model import Gate, Report
from cwm.running.evidence import Result
from cwm.running.run import Run
from cwm.storage.records import read_batches

_MOVES_A_JOB = 2000
#: The share of a file's games that may stop early before it is taken for a file of excerpts.
_MOST_UNFINISHED = 0.1


class Replayed(Struct):
    tally: Tally = field(default_factory=Tally)
    #: The games that run from one of the module's deals to their end. Only they count toward the bound.
    whole: int = 0
    #: The games that start from none of the module's deals, those of them that end, and two such first states.
    strange: int = 0
    strange_ended: int = 0
    strange_starts: list[Any] = field(default_factory=list)
    #: The games that stop before their end.
    unfinished: int = 0
    draws: Draws = field(default_factory=Draws)

    def __add__(self, other: "Replayed") -> "Replayed":
        total = Replayed(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))
        total.strange_starts = list({repr(start): start for start in total.strange_starts}.values())[:2]
        return total

    def lacks_a_deal(self, games: int) -> bool:
        """Excerpts start anywhere too. But they do not all start alike, nor mix with whole games and nearly all end."""
        start_alike = self.strange == games > 1 and len(self.strange_starts) == 1
        are_games = self.unfinished <= max(_MOST_UNFINISHED * games, 1)
        return start_alike or bool(self.strange_ended and self.whole and are_games)


def check_records(run: Run, report: Report, file: Path) -> str | None:
    total, calls = (
        Replayed(),
        ((games,) for games in read_batches(file, run.settings.max_plies, _MOVES_A_JOB)),
    )
    with run.until_stopped():
        for part in run.on_records.map("gate", replay_games, calls):
            total += part
            run.progress("gate", total.tally.count.checked, 0)
    if not total.tally.count.checked:
        return "no position could be compared"
    report.gate = gate = Gate(**total.tally.accuracy(), source="trajectories")
    if total.lacks_a_deal(gate.games):
        start = total.strange_starts[0]
        message = f"is wrong: it lacks {brief(start)}, from which recorded games start"
        report.findings.append(
            Finding(
                function="initial_state", kind="mismatch", message=message, expected=start, checks=["gate"]
            )
        )
    elif total.strange:
        run.evidence.notes.add(
            f"{total.strange:,} of the recorded games start from none of the module's deals: either they are "
            "excerpts, or its deals are wrong. So no bound is given."
        )
    if not gate.wrong and not total.strange and (finding := odds_finding(total.draws)):
        report.findings.append(finding)
    elif total.whole and not total.strange and not gate.wrong:
        gate.bound = gate_bound(total.whole)
    return None


class _Replay(Struct):
    """One recorded game, put to the module from one first state."""

    #: For each move that was compared, whether it was wrong.
    verdicts: list[bool] = field(default_factory=list)
    witness: Witness | None = None
    ended: bool = False
    draws: Draws = field(default_factory=Draws)


def replay_games(samples: Pair, games: list[Recorded]) -> Result[Replayed]:
    pair, result = samples.against(games), Result(Replayed())
    module, total = pair.module, result.value
    deals = {module.key(deal): deal for deal in module.initial_states()}
    odds = Counter(map(module.key, module.initial_states()))
    counts, depths, unfinished = (
        Counter[tuple[int, int]](),
        [[0, 0] for _ in range(DEPTHS)],
        dict[str, bool](),
    )
    for game, sample in zip(games, facts_of(pair.game).samples, strict=True):
        start, is_taken_up = pair.deals[sample.deal][0], bool(sample.states[0])
        if has_states(game) and not is_taken_up:
            _require_unbroken(game, unfinished)
            result.notes += _in_another_layout(pair)
        replay = _replay(pair, sample) if is_taken_up else _from_any_deal(pair, sample, list(deals.values()))
        total.unfinished += not replay.ended
        if module.key(start) in deals:
            total.whole += replay.ended
        else:
            total += Replayed(strange=1, strange_ended=replay.ended, strange_starts=[plain(start)])
        if is_taken_up and replay.ended and module.key(start) in deals:
            dealing = {
                str(module.deal_name(deals[name])): count / odds.total() for name, count in odds.items()
            }
            note_draw(replay.draws, module, "deals", dealing, str(module.deal_name(start)))
        total.draws += replay.draws
        if replay.witness:
            replay.witness.record = game
            result.witnesses.append(replay.witness)
        counts[len(replay.verdicts), sum(replay.verdicts)] += 1
        for depth, wrong in enumerate(replay.verdicts, 1):
            depths[min(depth, DEPTHS - 1)][0] += 1
            depths[min(depth, DEPTHS - 1)][1] += wrong
    deepest = min(max(checked for checked, _ in counts), DEPTHS - 1)
    total.tally = Tally(
        [(*game, n) for game, n in counts.items()], [(c, w) for c, w in depths[: deepest + 1]]
    )
    result.notes = sorted(set(result.notes))
    return result.with_value(total)


def _from_any_deal(pair: Pair, game: Sample, deals: list[State]) -> _Replay:
    """The module agrees with a game that has no states if the moves fit any of its deals."""
    likeliest = _replay(pair, game)
    for deal in deals if likeliest.witness and deals[1:] else ():
        dealt = replace(pair, deals=[(deal, first) for _, first in pair.deals])
        if (other := _replay(dealt, game)).witness is None:
            return other
    return likeliest


def _replay(pair: Pair, game: Sample) -> _Replay:
    """Where states are compared, the module goes on from the recorded one after a fault."""
    if not game.states[0]:
        pair = replace(pair, terms=structs.replace(pair.terms, layout="own"))
    replay, wrong = _Replay(), set[int]()
    try:
        for position, slip in walk_with_slips(pair, game.route):
            depth, mine = position.mine.depth, position.mine
            faults = (
                [slip] if slip else [Witness.of(each, position.route) for each in faults_at(pair, position)]
            )
            for witness in faults:
                wrong.add(_blame(replay, pair, game, witness))
            if faults and not pair.same_layout:
                break
            if depth == len(game.actions):
                replay.ended = mine.over
            elif not faults and mine.mover == CHANCE:
                odds = dict(
                    zip(
                        map(str, pair.module.moves(mine.state)),
                        pair.module.chance_weights(mine.state),
                        strict=True,
                    )
                )
                note_draw(
                    replay.draws, pair.module, "chance_weights", odds, str(game.actions[depth]), mine.action
                )
    except ModuleFault as fault:
        wrong.add(_blame(replay, pair, game, Witness.of(fault, pair.trail.route)))
    compared = len(game.actions) if pair.same_layout or not wrong else max(wrong) + 1
    replay.verdicts = [move in wrong for move in range(compared)]
    return replay


def _blame(replay: _Replay, pair: Pair, game: Sample, witness: Witness) -> int:
    """Keep the first witness, and give the index of the recorded move that it is about."""
    finding, depth = witness.finding, len(witness.route.steps)
    looks_ahead = finding.function == pair.module.function_name("legal_actions") or finding.reason == "turn"
    move = min(max(depth - (not looks_ahead), 0), len(game.actions) - 1)
    if replay.witness is None:
        finding.message += f" (line {game.states[0].game.steps[move][0]} of the recorded games)"
        replay.witness = witness
    return move


def _in_another_layout(pair: Pair) -> list[str]:
    """The note for a module that could take up states, but not these."""
    if not pair.module.layout or pair.settings.layout == "own":
        return []
    own = brief(plain(pair.module.initial_state()), 60)
    return [
        f"The recorded states have another form than the module's, {own}, so it follows the actions in its own layout."
    ]


def _require_unbroken(game: Recorded, unfinished: dict[str, bool]) -> None:
    """A module that follows the actions by itself cannot take a game up again half way."""
    (number, first), (_, last) = game.steps[0], game.steps[-1]
    if unfinished.get(repr(first.game)):
        raise CwmError(
            f"line {number} of the recorded games goes on with an earlier game. For a module in its own layout, "
            "keep each game's lines together and in order"
        )
    unfinished[repr(first.game)] = last.terminal is False
