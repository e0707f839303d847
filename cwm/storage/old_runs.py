"""Migrating a run folder of format 1 or 2, in which a unit is named by a hash of its job.

Nothing in such a unit says which games it holds. They are found by trying the jobs that could have made it.
"""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import product
from typing import Any

import msgspec

from cwm.contract.streams import stream
from cwm.storage.units import Basis, Units, series_name, span_name

#: The jobs that played games, each with its module in format 1.
_JOBS = {
    "random_games": "cwm.checks.gate",
    "planner_games": "cwm.checks.gate",
    "searched_games": "cwm.checks.search",
    "played_rounds": "cwm.checks.play",
    "pursue": "cwm.hunt.campaign",
}
_SIMULATIONS = (600, 200, 100, 50, 20)
#: By name, what each unit holds.
_Saved = dict[str, dict[str, Any]]


def migrate(units: Units, setup: dict[str, Any]) -> Basis | None:
    """Save a folder's games under today's names, and give what they rest on. `setup` is its manifest's."""
    saved = {name: msgspec.json.decode(reply) for name in _old_names(units) if (reply := units.read(name))}
    values = [reply["value"].get("value", reply["value"]) for reply in saved.values()]
    described = [value for value in values if isinstance(value, dict)]
    survey = next((value for value in described if "mean_plies" in value), None)
    if survey is None:
        return None
    sizes = sorted({size for value in values for size in _games_in(value)})
    plies = {value["search_plies"] for value in described if value.get("search_plies")}
    for name, reply in (*_spans(saved, setup, sizes, plies), *_hunted(saved, setup, sizes, survey)):
        for witness in reply["value"].get("witnesses", ()):
            witness["route"] = witness.pop("path", witness.get("route"))
        units.write(name, msgspec.json.encode(reply))
    rewards = (survey["rewards"], None) if "rewards" in survey else None
    return Basis(survey["hidden"], rewards, tuple(survey.get("payoff_scale", (1.0, 0.0))))


def clear_away(units: Units) -> None:
    for name in _old_names(units):
        units.remove(name)


def _old_names(units: Units) -> list[str]:
    return [name for name in units.names() if re.fullmatch(r"[0-9a-f]{32}", name)]


def _games_in(value: Any) -> Iterator[int]:
    """The numbers of games that the job behind a value may have been asked for."""
    match value:
        case list():
            yield len(value)
        case {"games": int(games)}:
            yield games
        case {"games": list(counts)}:
            yield sum(count for *_, count in counts)
        case {"on_game": first, "on_module": second}:
            yield sum((*_games_in(first), *_games_in(second)))
        case {"random_span": random_span, "game_span": game_span}:
            yield from (random_span, game_span)


def _spans(
    saved: _Saved, setup: dict[str, Any], sizes: list[int], plies: set[int]
) -> Iterator[tuple[str, Any]]:
    seed = setup["settings.seed"]
    strengths = {*_SIMULATIONS, setup.get("settings.simulations", 600), *setup.get("settings.strengths", ())}
    series: list[tuple[Any, ...]] = [("random_games", stream(seed, use)) for use in ("gate", "rarity")]
    series += product(["planner_games", "searched_games"], strengths)
    series += product(["searched_games"], strengths, plies)
    series += product(["played_rounds"], strengths, (True, False))
    for job, *arguments in series:
        starts = [0]
        for start, size in ((start, size) for start in starts for size in sizes if size):
            if reply := _reply(saved, job, start, start + size, *arguments):
                yield span_name(series_name(job, *arguments), start, start + size), reply
                starts += [start + size] * (start + size not in starts)


def _hunted(
    saved: _Saved, setup: dict[str, Any], sizes: list[int], survey: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    """The hunt's random and steered games."""
    seed, usual = (
        setup["settings.seed"],
        min(4 * survey["most_plies"] + 20, 1000, setup["settings.max_plies"]),
    )
    for horizon, planned in product(range(usual, min(usual, 150) - 1, -1), (0, 8)):
        for index, games in product(range(3), sizes):
            if reply := _reply(saved, "pursue", "steered", index, games - planned, horizon, planned):
                catch = reply["value"]["value"]
                reply["value"]["value"] = {
                    "games": games,
                    "checked": catch["checked"],
                    "wrong": catch["wrong"],
                }
                yield (
                    span_name(
                        series_name("steered_games", games - planned, horizon, planned), index, index + 1
                    ),
                    reply,
                )
        starts = [0]
        for start, games in ((start, games) for start in starts for games in sizes if games):
            if reply := _reply(saved, "pursue", "random", start, games, horizon, planned):
                reply["value"]["value"] = _as_tally(reply["value"]["value"])
                yield (
                    span_name(
                        series_name("random_games", stream(seed, "hunt", "random")), start, start + games
                    ),
                    reply,
                )
                starts += [start + games] * (start + games not in starts)


def _as_tally(catch: dict[str, int]) -> dict[str, Any]:
    """Only the totals were kept, which is all that a hunt reports."""
    wrong = catch["wrong_random_games"]
    return {
        "games": [[1, 1, wrong], [1, 0, catch["games"] - wrong]],
        "by_depth": [[catch["checked"], catch["wrong"]]],
    }


def _reply(saved: _Saved, job: str, *arguments: Any) -> dict[str, Any] | None:
    call = {"function": f"{_JOBS[job]}:{job}", "arguments": arguments}
    keys = [job, arguments], {"function": "cwm.checks.bench:do_unit", "arguments": [call]}
    names = (sha256(msgspec.json.encode(key)).hexdigest()[:32] for key in keys)
    return next((saved.pop(name) for name in names if name in saved), None)
