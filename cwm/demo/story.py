"""The demo's three acts. Every figure in them is measured as it runs."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cwm.api import task_for
from cwm.checks.gate import random_games
from cwm.contract.settings import Runtime, Settings
from cwm.loader.origin import Origin
from cwm.reports.model import Report
from cwm.running.run import Progress
from cwm.schedule.settling import settled_run
from cwm.schedule.vet import vet

_MODULE = Path(__file__).with_name("modules") / "army_rules.py"
_GATES, _GATE_GAMES = 200, 40


def tell(seed: int, runtime: Runtime, progress: Progress) -> Iterator[str | Report]:
    """Paragraphs and reports, in turn."""
    settings = Settings(checks=("search", "play"), search_games=6, play_games=240, simulations=300, seed=seed)
    task = task_for(_MODULE, "army5x5a_material", settings)
    task = replace(task, module=Origin(_MODULE.name, task.module.text))
    yield (
        "1. A rule module can pass its tests.\n"
        f"{_MODULE.name} is a small war game with one rule missing: after 100 plies, the side with more\n"
        "pieces wins. Random games seldom last that long."
    )
    with settled_run(task, runtime, progress) as run:
        gates = run.spans("gate", random_games, _GATES * _GATE_GAMES, _GATE_GAMES, seed)
        passed = sum(not gate.count.wrong for gate in gates)
    yield f"Of {_GATES} independent gates of {_GATE_GAMES} random games, it passes {passed}."
    yield "2. A planner goes where random play does not, meets the missing rule, and pays for it."
    yield vet(task, runtime, progress)
    yield (
        "3. More random games are no cure.\n"
        "This Beacon module is wrong in one random game in 65,536, and in every game that is played well."
    )
    settings = Settings(play_games=100, simulations=100, seed=seed)
    yield vet(task_for("beacon_flipped", "beacon", settings), runtime, progress)
    yield (
        "The story is that of Javier Aguilar Martín, When a Verified World Model Still Loses (arXiv:2607.14169).\n"
        "To vet a module of your own: cwm check rules.py --game connect4"
    )
