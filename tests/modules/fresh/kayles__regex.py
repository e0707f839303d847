"""Kayles: knock down one pin or two adjacent pins. The last to bowl wins.

Action i knocks down pin i; action PINS + i knocks down pins i and i + 1.
"""
import re

PINS = 12
_PAIR = re.compile(r"(?=11)")


def _as_text(state):
    return "".join(map(str, state["board"]))


def initial_state():
    return {"board": [1] * PINS, "current_player": 1}


def legal_actions(state):
    row = _as_text(state)
    singles = [m.start() for m in re.finditer("1", row)]
    doubles = [PINS + m.start() for m in _PAIR.finditer(row)]
    return singles + doubles


def apply_action(state, action):
    extra, start = divmod(action, PINS)
    width = extra + 1
    row = _as_text(state)
    if not row.startswith("1" * width, start):
        raise ValueError(f"no such pins standing for action {action}")
    row = row[:start] + "0" * width + row[start + width:]
    return {"board": [int(ch) for ch in row], "current_player": 3 - state["current_player"]}


def is_terminal(state):
    return "1" not in _as_text(state)


def returns(state):
    if not is_terminal(state):
        return {1: 0, 2: 0}
    return {1: -1, 2: 1} if state["current_player"] == 1 else {1: 1, 2: -1}
