"""Scripted models, and modules for a game so small that a check takes a moment."""

import json
import shlex
import sys

from cwm.synthesis.models import Model, Reply

GAME = "mnk(m=1,n=3,k=2)"

RIGHT = """\
def winner(board):
    return board[1] if board[1] in (board[0], board[2]) else 0

def initial_state():
    return {"board": [0, 0, 0], "current_player": 1}

def legal_actions(state):
    return [] if is_terminal(state) else [cell for cell in range(3) if state["board"][cell] == 0]

def apply_action(state, action):
    board = list(state["board"])
    board[action] = state["current_player"]
    return {"board": board, "current_player": 3 - state["current_player"]}

def is_terminal(state):
    return winner(state["board"]) != 0 or 0 not in state["board"]

def returns(state):
    lead = (0, 1, -1)[winner(state["board"])]
    return {1: lead, 2: -lead}
"""
#: Misses a win on the left.
WRONG = RIGHT.replace("in (board[0], board[2])", "== board[2]")
#: Misses every win.
WORSE = RIGHT.replace("(0, 1, -1)", "(0, 0, 0)")
BROKEN = RIGHT.replace("def returns(state):", "def returns(state)")


def reply(code, score=None, critique="None."):
    return f"Here:\n```python\n{code}```\nCritique: {critique}\n" + f"Score: {score}\n" * (score is not None)


class Scripted(Model):
    """Gives its replies in turn, and then the last for ever. A reply may be a function of the prompt."""

    def __init__(self, *replies, name="scripted"):
        self.name = self.identity = name
        self.replies, self.prompts = replies, []

    def reply(self, prompt, odds_at=None):
        answer = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append(prompt)
        answer = answer(prompt) if callable(answer) else answer
        return Reply(answer) if isinstance(answer, str) else answer


def program(default, **by_phrase):
    """A command that gives the reply of the first word that is in the prompt, or else the default."""
    script = (
        "import json, sys; prompt = sys.stdin.read();"
        "print(next(text for word, text in json.loads(sys.argv[1]) if word in prompt))"
    )
    return shlex.join([sys.executable, "-S", "-c", script, json.dumps([*by_phrase.items(), ("", default)])])
