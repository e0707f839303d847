"""How well findings point at planted slips, and how often their edits mend them.

    python benchmarks/suspect_lines.py [FOLDER] [--only PATTERN] [--unpatched] [--keep FOLDER] [--jobs N]

The folder has correct modules, and `slips.json` with an entry for each wrong one: its `module`, its `reference`, and
its `slips`, each with the faulty `lines` and whether it is `one_token`. An entry with `replace` needs no file of its
own: each row there is the start and stop of a slice of the reference's lines, and the lines that take its place.
An entry with a `game` is checked against that, which is written otherwise, and not against its reference.
The default folder is `tests/modules`, whose slips a script planted. The ranking was tuned on those.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import cwm
from cwm.reports.patch import patch_for
from cwm.reports.text import render

#: Work is counted and not timed, so with the time limit out of the way a busy machine gives the same figures.
CHECK: dict[str, Any] = {"checks": "gate,hunt", "time_limit": 3600}
#: The figures that are printed first.
LINE = "slips whose line is among the three shown"
EDIT = "modules with a slip of one token that pass once patched"
ALL = "modules with several slips that show the line of each"


def wrong_source(folder: Path, entry: dict[str, Any]) -> str:
    if "replace" not in entry:
        return (folder / entry["module"]).read_text()
    lines = (folder / entry["reference"]).read_text().split("\n")
    for start, stop, others in reversed(entry["replace"]):
        lines[start:stop] = others
    return "\n".join(lines)


def outcomes(folder: Path, entry: dict[str, Any], options: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    """Check a wrong module in the current folder, and say how it counts in each figure."""
    module, slips = Path(Path(entry["module"]).name), entry["slips"]
    reference, keep, jobs = entry.get("game") or folder / entry["reference"], options.keep, options.jobs
    module.write_text(wrong_source(folder, entry))
    try:
        report = cwm.check(module, reference, jobs=jobs, **CHECK)
        findings, text = report.findings, render(report).plain.replace(str(reference), "the game", 1)
    except cwm.CwmError as error:
        findings, text = [], str(error)
    if keep:
        (keep / f"{module.stem}.txt").write_text(text + "\n")
    showing = [
        [number for number, finding in enumerate(findings) if set(finding.lines[:3]) & set(slip["lines"])]
        for slip in slips
    ]
    mended = has_edit = any(finding.edit for finding in findings)
    if has_edit and not options.unpatched:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch_for([report])[0], check=True)
        mended = cwm.check(module, reference, jobs=jobs, seed=1, **CHECK).verdict != "fail"
    yield from ((LINE, bool(each)) for each in showing)
    if slips[1:]:
        yield ALL, all(showing)
    else:
        firsts = {line for finding in findings for line in finding.lines[:1]}
        yield "lone slips whose line is among the three shown", bool(showing[0])
        yield "lone slips whose line is first", bool(firsts.intersection(slips[0]["lines"]))
        yield "lone slips that get an edit", has_edit
    if not options.unpatched and slips[1:]:
        yield "modules with several slips that pass once patched", mended
    elif not options.unpatched:
        yield from [(EDIT, mended)] * slips[0]["one_token"]
        yield from [("lone slips with an edit that pass once patched", mended)] * has_edit
    yield "modules that fail", bool(findings)
    yield "modules with no more findings than slips", len(findings) <= len(slips)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "tests" / "modules"
    )
    parser.add_argument("--only", default="", help="a pattern for the names of the modules")
    parser.add_argument("--unpatched", action="store_true", help="do not check the patched modules")
    parser.add_argument(
        "--keep", type=lambda name: Path(name).resolve(), help="a folder for the text of each report"
    )
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    folder = options.folder.resolve()
    figures: defaultdict[str, list[bool]] = defaultdict(list, {LINE: [], ALL: []})
    for entry in json.loads((folder / "slips.json").read_text()):
        if not re.search(options.only, entry["module"]):
            continue
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            results = list(outcomes(folder, entry, options))
        for name, held in results:
            figures[name].append(held)
        print(entry["module"], "".join("+" if held else "-" for _, held in results), flush=True)
    for name, counts in figures.items():
        print(f"{name}: {sum(counts)} of {len(counts)}, {sum(counts) / max(len(counts), 1):.0%}")
