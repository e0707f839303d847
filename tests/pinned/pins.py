"""Reports at fixed seeds and counts, for each dialect, layout and sort of reference.

`python tests/pinned/pins.py` writes `reports.jsonl` anew. Do that only for a result that was wrong.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import msgspec

import cwm

HERE = Path(__file__).parent
MODULES = HERE.parent / "modules"
COUNTS = {
    "seed": 7,
    "gate_games": 60,
    "search_games": 2,
    "play_games": 4,
    "simulations": 20,
    "hunt_games": 200,
    "proof_positions": 20_000,
}


def cases():
    for label in json.loads((MODULES / "labels.json").read_text()):
        yield label["file"], label["game"], {}
        if label["game"] in ("tictactoe", "kuhn", "beacon", "trike") or not label["correct"]:
            yield label["file"], label["game"], {"layout": "own"}
    for file in ("tictactoe__plain.py", "tictactoe__full_board_draw.py"):
        yield file, "openspiel:tic_tac_toe", {}
        yield file, "tictactoe__defensive.py", {"engine": "python"}
        yield file, None, {"trajectories": "../stored/trajectories-1.jsonl", "gate_games": None}
    for file in ("kuhn__match.py", "kuhn__one_order.py", "strings/kuhn_poker.py"):
        yield file, "openspiel:kuhn_poker", {}
        yield file, None, {}
    yield "mnk__no_draw.py", None, {}
    yield "strings/tic_tac_toe.py", "openspiel:tic_tac_toe", {}
    yield "strings/leduc_poker.py", "openspiel:leduc_poker", {}
    yield "strings/cliff_walking.py", "openspiel:cliff_walking(height=2,width=3,horizon=6)", {}
    for file in ("strings/nim.py", "strings/pig.py", "strings/cliff_walking.py"):
        yield file, file, {}


def pin(module, game, settings):
    """A report's counts, with a hash in the place of each long list. How findings are explained is tested elsewhere."""
    report = json.loads(msgspec.json.encode(cwm.check(module, game, jobs=1, **COUNTS | settings)))
    for part in filter(None, (report["gate"], report["search"])):
        if "by_depth" in part:
            part["by_depth"] = sha256(json.dumps(part["by_depth"]).encode()).hexdigest()[:12]
    report["findings"] = [
        {name: finding[name] for name in ("function", "kind")} for finding in report["findings"]
    ]
    if report["play"]:
        del report["play"]["inconclusive"]  # a forecast of time, which may be refitted
    kept = ("verdict", "gate", "search", "play", "hunt", "findings", "notes", "not_run")
    return {"case": [module, game, settings], **{name: report[name] for name in kept}}


if __name__ == "__main__":
    os.chdir(MODULES)
    with (HERE / "reports.jsonl").open("w") as file:
        for case in cases():
            print(json.dumps(pin(*case)), file=file, flush=True)
