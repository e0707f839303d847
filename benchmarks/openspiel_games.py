"""Every game that OpenSpiel registers, in a small gate against itself, with its payoffs held to its bounds.

Each must pass, or be refused with a reason. The exit status is 1 if one does neither. Names may be given, to try
only those.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import open_spiel.python.games  # noqa: F401 (it registers them)
import pyspiel

import cwm
from cwm.contract.errors import CwmError
from cwm.games.openspiel import OpenSpielRules

GATE_GAMES = 3
#: Twice the default. In laser_tag made sequential, each of a game's 3,000 states holds all of its history.
MEMORY_MIB = 4096
#: The random play that tests a game's bounds ends after so many games, or with the game that passes so many moves.
PAYOFF_GAMES, PAYOFF_MOVES = 2000, 20_000
FILES = {
    "kuhn.efg": pyspiel.get_kuhn_poker_efg_data(),
    "pennies.nfg": 'NFG 1 R "Pennies" { "A" "B" } { 2 2 }\n\n1 -1 -1 1 -1 1 1 -1\n',
}
#: For the games that load only with parameters.
PARAMETERS = {
    "add_noise": "epsilon=1.0,seed=1,game=kuhn_poker()",
    "cached_tree": "game=kuhn_poker()",
    "coop_to_1p": "game=tiny_hanabi()",
    "efg_game": "filename=kuhn.efg",
    "misere": "game=tic_tac_toe()",
    "nfg_game": "filename=pennies.nfg",
    "normal_form_extensive_game": "game=kuhn_poker()",
    "repeated_game": "stage_game=matrix_rps(),num_repetitions=3",
    "repeated_poker": (
        "max_num_hands=2,reset_stacks=True,rotate_dealer=True,universal_poker_game_string=universal_poker()"
    ),
    "restricted_nash_response": "game=kuhn_poker()",
    "start_at": "history=4;0,game=tic_tac_toe()",
    "turn_based_simultaneous_game": "game=matrix_rps()",
    "zerosum": "game=sheriff()",
}
#: A refusal that says only that the game broke gives no reason.
BREAKDOWN = re.compile("is broken|internal error|ends the process|does not answer")


def outcomes(spec: str) -> Iterator[tuple[str, str, str]]:
    """What becomes of a game, and then of the one that its refusal offers in its place."""
    verdict, detail = outcome(spec)
    yield spec, verdict, detail
    if verdict == "refused" and (remedy := re.search(r"by openspiel:(\S+)$", detail)):
        yield remedy[1], *outcome(remedy[1])


def outcome(spec: str) -> tuple[str, str]:
    game = f"openspiel:{spec}"
    try:
        report = cwm.check(
            game, game, checks="gate", gate_games=GATE_GAMES, jobs=1, max_memory_mib=MEMORY_MIB
        )
    except CwmError as error:
        return "fail" if BREAKDOWN.search(str(error)) else "refused", str(error)
    if report.findings or not report.gate:
        return "fail", "; ".join(f"{finding.function} {finding.message}" for finding in report.findings)
    rules = OpenSpielRules(spec)
    payoffs, bounds = list(random_payoffs(rules.game)), rules.payoff_bounds
    seen = f"payoffs from {min(payoffs):g} to {max(payoffs):g}, bounds {bounds}"
    if bounds and not bounds[0] <= min(payoffs) <= max(payoffs) <= bounds[1]:
        return "fail", seen
    return "pass", f"{report.gate.checked:,} transitions; {seen}"


def random_payoffs(game: pyspiel.Game) -> Iterator[float]:
    dice, moves = Random(0), 0
    for _ in range(PAYOFF_GAMES):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(dice.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.apply_action(dice.choice(state.legal_actions()))
            moves += 1
        yield from state.returns()
        if moves > PAYOFF_MOVES:
            return


def main(names: list[str]) -> int:
    registered, offered = Counter[str](), Counter[str]()
    for name, text in FILES.items():
        Path(name).write_text(text)
    for name in names or sorted(pyspiel.registered_names()):
        start, spec = time.monotonic(), f"{name}({PARAMETERS[name]})" if name in PARAMETERS else name
        for tried, verdict, detail in outcomes(spec):
            (registered if tried == spec else offered)[verdict] += 1
            print(f"{tried:<32} {verdict:<8} {time.monotonic() - start:5.1f} s  {detail}", flush=True)
    for title, counts in (("registered games", registered), ("offered in place of one", offered)):
        print(
            f"{counts.total()} {title}: {counts['pass']} pass, {counts['refused']} refused, {counts['fail']} fail"
        )
    return (registered + offered)["fail"] > 0


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        sys.exit(main(sys.argv[1:]))
