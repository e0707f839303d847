"""Tic-tac-toe with something put into it, and ways to watch processes."""

import sys
import time
from textwrap import indent

import psutil

from support import MODULES

PLAIN = MODULES / "tictactoe__plain.py"
SMALL = {
    "jobs": 1,
    "engine": "python",
    "gate_games": 20,
    "search_games": 2,
    "play_games": 2,
    "hunt_games": 12,
    "proof_positions": 50,
    "simulations": 5,
}
CWM = (sys.executable, "-m", "cwm")

#: True of a score of late positions, none of which is in the games that are sampled while a module loads.
RARE = "state['board'].count(0) < 5 and sum(c * 3**i for i, c in enumerate(state['board'])) % 211 == 103"


def rigged(function, code, when="True", top=""):
    """The text of a module in which `function` starts by running `code`, if `when` holds."""
    head, rest = PLAIN.read_text().split(f"def {function}(")
    parameters, body = rest.split("\n", 1)
    return f"{head}def {function}({parameters}\n    if {when}:\n{indent(code, ' ' * 8)}\n{body}\n{top}\n"


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def wait_for(condition, seconds=120):
    """What `condition` gives, once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(pid):
    """The workers under a process, which are the children of its fork server."""
    found = []
    for child in psutil.Process(pid).children():
        try:
            if "cwm.workers.fork_server" in child.cmdline():
                found += [worker for worker in child.children() if worker.cwd() == "/"]
        except psutil.NoSuchProcess:
            continue
    return found
