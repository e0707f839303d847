"""Check 40 model-written programs of every shape with default settings. Half have one slip, which is model-labelled."""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import cwm

FOLDER = Path(__file__).parent / "modules" / "wild"
LABELS = {label["file"]: label for label in json.loads((FOLDER / "labels.json").read_text())}


def checked(name: str, **settings: object) -> cwm.Report:
    game = LABELS[name]["game"]
    return cwm.check(FOLDER / name, game if ":" in game else FOLDER / game, **settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(LABELS), help="some of the files; all by default")
    totals = Counter[str]()
    for name in parser.parse_args().names:
        label, start = LABELS[name], time.monotonic()
        try:
            report = checked(name)
            lines = {line for finding in report.findings for line in finding.lines[:3]}
            result = report.verdict + ", with the line" * bool(lines.intersection(label["lines"]))
        except cwm.CwmError:
            result = "no verdict"
        totals[outcome := f"{'wrong' if label['wrong'] else 'right'}: {result}"] += 1
        print(f"{name:22} {label['shape']:15} {time.monotonic() - start:3.0f} s  {outcome}", flush=True)
    print(*(f"{count:3} {outcome}" for outcome, count in sorted(totals.items())), sep="\n")


if __name__ == "__main__":
    main()
