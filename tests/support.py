"""Helpers that several test files share."""

import json
import subprocess
import sys
from pathlib import Path

from cwm.contract.trail import Trail
from cwm.running.workplace import Setup, Workplace

ROOT = Path(__file__).parents[1]
MODULES = ROOT / "tests" / "modules"
LABELS = json.loads((MODULES / "labels.json").read_text())
CORRECT = [label for label in LABELS if label["correct"]]
FAULTY = [label for label in LABELS if not label["correct"]]


#: Counts that keep a whole check under a second.
QUICK = {
    "jobs": 1,
    "gate_games": 100,
    "search_games": 2,
    "play_games": 4,
    "simulations": 20,
    "hunt_games": 600,
    "proof_positions": 2000,
}


def variant(folder, name, *edits):
    """A copy of a sample module with each (old, new) replaced once."""
    text = (MODULES / name).read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    path = folder / Path(name).name
    path.write_text(text)
    return path


def paired(task, engine="auto"):
    """A task's pair in this process, as a worker would set it up."""
    workplace = Workplace(task, Trail())
    pair = workplace.pair(Setup(interpret="a test" if engine == "python" else None))
    pair.module.derived["workplace"] = workplace  # native code points into its arrays
    return pair


def run_cwm(*arguments, **options):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-P", "-m", "cwm", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def within(now, before):
    """Some JSON without the fields that have been added since an earlier version of it."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {name: within(now[name], before[name]) for name in before if name in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(within, now, before))
    return now
