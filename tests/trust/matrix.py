"""Each kind of fault, by dialect, layout, sort of reference and engine."""

from functools import cache
from itertools import product

from trust.faults import FAIL, PASS, PROVED, SMALL, UNPROVED
from trust.game_faults import CHANCE, COMPILED, INFERENCE, KNOWLEDGE, REWARDS, RULES
from trust.state_faults import IDENTITY, PURITY
from typer.testing import CliRunner

import cwm
from cwm.cli import app

FAULTS = RULES | PURITY | IDENTITY | CHANCE | KNOWLEDGE | INFERENCE | REWARDS | COMPILED
COUNTS = {
    "checks": "gate,hunt",
    "gate_games": 30,
    "hunt_games": 60,
    "proof_positions": 5000,
    "play_games": 4,
    "simulations": 10,
}
BUILT_IN = {"row": "mnk(m=1,n=5,k=2)", "kuhn": "kuhn"}
OPENSPIEL = {
    "row": "mnk(m=5,n=1,k=2)",
    "kuhn": "kuhn_poker",
    "pig": "pig(winscore=3,diceoutcomes=2,horizon=5)",
}
OTHER = {"board": "strings", "strings": "board"}


def true_games(game, dialect):
    """The game as each sort of reference that there is for it."""
    other = SMALL / f"{game}__{OTHER[dialect]}.py"
    return {
        "module": SMALL / f"{game}__{dialect}.py",
        "openspiel": f"openspiel:{OPENSPIEL[game]}",
        **({"built-in": BUILT_IN[game], "other-dialect": other} if other.exists() else {}),
    }


def cells(name):
    fault = FAULTS[name]
    for dialect, layout, engine in product(fault.dialects, ("same", "own"), ("auto", "python")):
        references = [*true_games(fault.game, dialect), "recorded", "none"]
        if layout == "same":
            references = ["module", "built-in", "recorded"]
        if layout == "own" or (dialect == "board" and not fault.own_layout):
            yield from ((name, dialect, layout, reference, engine) for reference in references)


def right_verdicts(fault, reference):
    if reference in ("recorded", "none"):
        if reference in fault.shows:
            return FAIL
        return UNPROVED if "fail" in fault.verdicts else PASS
    return fault.verdicts


@cache
def recorded(game, folder):
    path = folder / f"{game.stem}.jsonl"
    result = CliRunner().invoke(app, ["record", str(game), "--games=100", "--jobs=1", f"--out={path}"])
    assert result.exit_code == 0, result.output
    return path


def try_cell(folder, name, dialect, layout, reference, engine):
    fault = FAULTS[name]
    (module := folder / "rules.py").write_text(fault.source(dialect))
    games = true_games(fault.game, dialect)
    flags = COUNTS | dict(fault.flags) | {"layout": layout, "engine": engine, "jobs": 1}
    if reference == "recorded":
        flags |= {"trajectories": recorded(games["module"], folder), "gate_games": None}

    report = cwm.check(module, games.get(reference), **flags)

    told = [report.ground, *(f"{finding.function} {finding.message}" for finding in report.findings)]
    assert report.verdict in right_verdicts(fault, reference), (told, report.not_checked)
    assert not {"load", "missing"} & {finding.kind for finding in report.findings}, told
    if report.verdict in PROVED:
        assert not report.not_checked
    if report.verdict in PASS and reference not in games:
        assert "rules" in report.not_checked or "coverage" in report.not_checked
    elif report.verdict in PASS and fault.doubt:
        assert fault.doubt in report.not_checked
