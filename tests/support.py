"""Helpers that several test files share."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = ROOT / "tests" / "modules"
LABELS = json.loads((MODULES / "labels.json").read_text())
CORRECT = [label for label in LABELS if label["correct"]]
FAULTY = [label for label in LABELS if not label["correct"]]
