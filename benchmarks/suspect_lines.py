"""Where the slip's line comes among a finding's suspects: in the labelled modules, and with slips planted."""

import json
import tempfile
from pathlib import Path

from cwm.api import task_for
from cwm.compare.authority import examine
from cwm.contract import trail
from cwm.contract.rules import code
from cwm.contract.settings import Settings
from cwm.explain.causes import distinct_causes
from cwm.pairing.pair import Amendments, pair_up

MODULES = Path(__file__).parents[1] / "tests" / "modules"
# By correct module: the text to replace, and what replaces it.
SLIPS = {
    "tictactoe__plain": [
        ("(0, 4, 8), (2, 4, 6),", "(0, 4, 8),"),
        ("(1, 4, 7)", "(1, 4, 6)"),
        ("board[a] == board[b] == board[c]", "board[a] == board[b] and board[c]"),
        ("return {1: -1.0, 2: 1.0}", "return {1: 0.0, 2: 1.0}"),
        ('state["board"][:]', 'state["board"]'),
    ],
    "connect4__loops": [
        ("for c in range(3, COLS)", "for c in range(4, COLS)"),
        ("_idx(r + i, c - i)", "_idx(r + i, c - 1)"),
        ("range(ROWS - 1, -1, -1)", "range(ROWS - 1, 0, -1)"),
        ("all(board[c] != 0", "any(board[c] != 0"),
    ],
    "mnk__scan": [
        ("(1, 1), (1, -1))", "(1, 1))"),
        ("mark) >= K", "mark) > K"),
        ("0 <= c < N and", "c < N and"),
        ("result[3 - winner] = -1.0", "result[2] = -1.0"),
    ],
    "army5x5a__string_kinds": [
        ("(0, 2), (0, -2)]", "(0, 2)]"),
        ("dr = -dr", "dr, dc = -dr, -dc"),
        ("if _owner(board[dst]) != player", "if board[dst] == 0"),
        ("MAX_PLIES = 100", "MAX_PLIES = 50"),
    ],
    "trike__coordinates": [
        ("around = [pawn] + [", "around = ["),
        ("PAWN_AT_START: START_LEFT}", "PAWN_AT_START: EMPTY}"),
        ("if score[1] == score[2]", "if abs(score[1] - score[2]) < 2"),
    ],
    "leduc__indices": [
        ("{0: 2, 1: 4}", "{0: 2, 1: 2}"),
        ("return (rank == table // 2, rank)", "return (rank == table // 2, card)"),
        ("board[RAISES] = board[ACTED] = 0", "board[ACTED] = 0"),
        ("board[theirs] + RAISE_SIZE", "board[mine] + RAISE_SIZE"),
        ("_chip_slots(loser)", "_chip_slots(winner)"),
        ("not in obs[:3]", "not in obs"),
    ],
    "masked_tictactoe__sets": [
        ("for value in (0, 1, 2)", "for value in (1, 2)"),
        ("ones == twos + 1", "ones > twos"),
        ("line <= owned", "line == owned"),
    ],
}


def place(module: Path, game: str, line: int, witness: dict[str, list[int]] | None = None) -> int | None:
    """The line's place in the first finding, from one given witness or else from a few random games, unshrunk."""
    pair = pair_up(task_for(module, game, Settings(engine="python")), trail.Trail(), Amendments())
    paths = [
        trail.Route(sample.deal, tuple(map(code, sample.actions))) for sample in pair.game.facts.samples[:40]
    ]
    if witness:
        deal = next(n for n, (_, true) in enumerate(pair.deals) if witness["deal"] in (None, true["board"]))
        paths = [trail.Route(deal, tuple(witness["actions"]))]
    found = sorted(
        filter(None, (examine(pair, path) for path in paths)), key=lambda one: len(one.route.steps)
    )
    alike = [one for one in found if one.sort == found[0].sort]
    lines = distinct_causes(pair, alike, 0)[0].finding.lines if found else []
    rank = lines.index(line) + 1 if line in lines else None
    print(f"{module.name}:{line:<4} {rank if found else 'no witness'}", flush=True)
    return rank


def planted(folder: Path, name: str, right: str, wrong: str) -> int | None:
    source = (MODULES / f"{name}.py").read_text()
    (folder / f"{name}.py").write_text(source.replace(right, wrong, 1))
    return place(
        folder / f"{name}.py", name.partition("__")[0], source.count("\n", 0, source.index(right)) + 1
    )


def summary(title: str, places: list[int | None]) -> None:
    within = {top: sum(found is not None and found <= top for found in places) for top in (1, 3, 5)}
    print(f"{title}, of {len(places)}:", ", ".join(f"{n} in the first {top}" for top, n in within.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        summary("planted", [planted(Path(scratch), name, *slip) for name in SLIPS for slip in SLIPS[name]])
    labels = [label for label in json.loads((MODULES / "labels.json").read_text()) if label.get("line")]
    summary("labelled", [place(MODULES / it["file"], it["game"], it["line"], it["witness"]) for it in labels])
