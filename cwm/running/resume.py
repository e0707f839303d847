"""Which of a run folder's saved jobs can be used, also when another version of cwm saved them.

Games that were played are kept across versions. Every other job is cheap or belongs to the verdict, and is done
again. A correction that changes the result of a job in `_GAMES` must give that job another name.
"""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw

from cwm.compare.authority import examine
from cwm.contract.finding import Witness
from cwm.contract.settings import Settings
from cwm.contract.trail import Route
from cwm.pairing.pair import Pair, Task
from cwm.running.budget import DEFAULT_SIMULATIONS, Budget, round_count
from cwm.running.evidence import Found
from cwm.running.sizing import Sizing
from cwm.workers.jobs import Job, Reply
from cwm.workers.saved import FORMAT, RunFolder, cwm_version

#: The jobs that play games, each with the name that it has in a folder of format 1.
_GAMES = {
    "random_games": "cwm.checks.gate:random_games",
    "planner_games": "cwm.checks.gate:planner_games",
    "searched_games": "cwm.checks.search:searched_games",
    "played_rounds": "cwm.checks.play:played_rounds",
    "pursue": "cwm.hunt.campaign:pursue",
}
#: How many of the saved findings are examined again.
_REVIEWED = 200


class SavedRun:
    """A run folder, as a pool's store."""

    def __init__(self, path: Path, task: Task) -> None:
        self._folder, self._task = RunFolder(path, task), task
        #: Whether the run was begun by another version.
        self.is_older = (self._folder.manifest.format, self._folder.manifest.cwm) != (FORMAT, cwm_version())
        self._keeps_games = True

    def recall(self, job: bytes) -> Reply | None:
        key, in_format_1 = self._keys(job)
        reply = self._folder.recall(key)
        if reply is None and in_format_1 and (reply := self._folder.recall(in_format_1)):
            reply.value = Raw(msgspec.json.encode(_upgraded(reply)))
        return reply

    def keep(self, job: bytes, reply: Reply) -> None:
        self._folder.keep(self._keys(job)[0], reply)

    def witnesses(self) -> list[Witness]:
        """The findings of the saved games, one for each message."""
        replies = (reply for reply in self._folder.replies() if b'"witnesses":[{' in bytes(reply.value))
        found = (witness for reply in replies for witness in _upgraded(reply).get("witnesses", ()))
        distinct = {witness["finding"]["message"]: witness for witness in found}
        return msgspec.convert(list(distinct.values())[:_REVIEWED], list[Witness])

    def review(self, sizing: Sizing, findings_hold: bool) -> str:
        """Decide whether the games of an earlier version still stand, and give a note that says so."""
        self._keeps_games = findings_hold
        if before := self._sizing_in_format_1():
            settings = self._task.settings
            read_otherwise = sizing.pays_early or before.hidden != sizing.hidden
            simulations = _budget_in_format_1(settings, before).simulations
            too_weak = settings.max_cost and simulations != (settings.simulations or DEFAULT_SIMULATIONS)
            self._keeps_games &= not (read_otherwise or too_weak)
        begun = f"This run was begun by cwm {self._folder.manifest.cwm}."
        if self._keeps_games:
            return f"{begun} Its games were kept, and the proof and the findings were worked out again."
        return f"{begun} A correction since then bears on these rules, so its games were played again."

    def first_budget(self, budget: Budget) -> Budget:
        """The budget that the run began with, since games are saved in its spans. This one, if there is none."""
        if reply := self._folder.recall(b"budget"):
            return msgspec.json.decode(reply.value, type=Budget)
        if self._keeps_games and (before := self._sizing_in_format_1()):
            budget = _budget_in_format_1(self._task.settings, before)
        self._folder.keep(b"budget", Reply(Raw(msgspec.json.encode(budget))))
        return budget

    def _keys(self, job: bytes) -> tuple[bytes, bytes | None]:
        """What a job is saved under, and what it would be in format 1, if it can be used from there."""
        amendments, inner = msgspec.json.decode(job, type=Job).arguments
        call = msgspec.json.decode(inner, type=Job)
        name = call.function.rpartition(":")[2]
        is_proof = name == "pursue" and bytes(call.arguments[0]) == b'"deepest first"'
        if name not in _GAMES or is_proof or bytes(amendments) != b"{}" or not self._keeps_games:
            return cwm_version().encode() + job, None
        return msgspec.json.encode([name, call.arguments]), _in_format_1(_GAMES[name], call.arguments)

    def _sizing_in_format_1(self) -> Sizing | None:
        reply = self._folder.recall(_in_format_1("cwm.checks.survey:survey", []))
        value = _upgraded(reply)["value"] if reply else None
        return msgspec.convert(value, Sizing) if value else None


def still_wrong(pair: Pair, witnesses: list[Witness]) -> Found[bool]:
    """Whether this version, too, finds a fault where an earlier one found a disagreement."""
    compared = (each.route for each in witnesses if each.finding.kind not in ("knowledge", "endless"))
    return Found(all(examine(pair, Route(deal % len(pair.deals), steps)) for deal, steps in compared))


def _in_format_1(function: str, arguments: list[Raw]) -> bytes:
    job = Raw(msgspec.json.encode(Job(function, arguments)))
    return msgspec.json.encode(Job("cwm.checks.bench:do_unit", [job]))


def _budget_in_format_1(settings: Settings, sizing: Sizing) -> Budget:
    """The counts and spans that cwm 0.1 chose, which its folders do not hold."""
    module, game, plies, most = sizing.module, sizing.game, sizing.mean_plies, sizing.most_plies
    compared, both = (module.audited_step + game.audited_step + 40) / 1e9, module.step + game.step
    searches = settings.samples if sizing.hidden and settings.planner == "uct" else 1
    moves = min(1.5 * plies, most + 1) if plies > 10 else max(1.5 * plies, 2 * sizing.hidden * most)

    def searched(simulations: int, step: float) -> float:
        search = searches * simulations * (100 + (1 + 0.6 * plies) * step)
        return moves * (search + module.interpreted_step + game.interpreted_step + 50_000) / 1e9

    simulations = settings.simulations or next((n for n in (600, 200, 100, 50) if searched(n, both) < 2), 20)
    played, sampled = searched(simulations, both / 2), plies * compared
    least_hunt = min(400_000, 40 / sampled) if module.engine == game.engine == "native" else 0
    return Budget(
        simulations=simulations,
        gate_games=settings.gate_games or round_count(4 / sampled, 100, 2000),
        search_games=settings.search_games or round_count(4 / searched(simulations, both + 40), 2, 40),
        hunt_games=settings.hunt_games or round_count(max(8 / sampled, least_hunt), 200, 4_000_000),
        play_games=settings.play_games
        or (round_count(90 / played, 4, 20_000) if settings.max_cost else round_count(9 / played, 4, 1000)),
        proof_positions=settings.proof_positions or round_count(3 / (compared + 1e-7), 20_000, 8_000_000),
        shrink_positions=round_count(0.3 / compared, 5000, 2_000_000),
        random_span=round_count(0.25 / sampled, 1, 100_000),
        game_span=round_count(0.25 / played, 1, 100),
        metered=False,
    )


def _upgraded(reply: Reply) -> dict[str, Any]:
    """A saved result. In format 1, a witness's route was called its path."""
    value: dict[str, Any] = msgspec.json.decode(reply.value)
    for witness in value.get("witnesses", ()):
        witness["route"] = witness.pop("path", witness.get("route"))
    return value
