"""Every sequential two-player game of OpenSpiel that loads by default, in a small gate against itself.

Each must pass, or be refused with a reason. The exit status is 1 if one does neither.
"""

import sys
import time
from collections import Counter
from contextlib import suppress

import pyspiel

import cwm
from cwm.contract.errors import CwmError

GATE_GAMES = 3


def two_player_games() -> list[str]:
    names = []
    for kind in pyspiel.registered_games():
        if kind.default_loadable and kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL:
            with suppress(pyspiel.SpielError):
                names += [kind.short_name] * (pyspiel.load_game(kind.short_name).num_players() == 2)
    return sorted(names)


def outcome(name: str) -> tuple[str, str]:
    try:
        report = cwm.check(
            f"openspiel:{name}", f"openspiel:{name}", checks="gate", gate_games=GATE_GAMES, jobs=1
        )
    except CwmError as error:
        return "refused", str(error)
    if report.findings or not report.gate:
        return "fail", "; ".join(f"{finding.function} {finding.message}" for finding in report.findings)
    return "pass", f"{report.gate.checked:,} transitions"


def main() -> int:
    counts: Counter[str] = Counter()
    for name in two_player_games():
        start = time.monotonic()
        verdict, detail = outcome(name)
        counts[verdict] += 1
        print(f"{name:<32} {verdict:<8} {time.monotonic() - start:5.1f} s  {detail}", flush=True)
    print(
        f"{counts.total()} games: {counts['pass']} pass, {counts['refused']} refused, {counts['fail']} fail"
    )
    return counts["fail"] > 0


if __name__ == "__main__":
    sys.exit(main())
