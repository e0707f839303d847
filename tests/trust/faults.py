"""How a fault, or a right module that looks suspicious, is described.

It is code to append to a small game. In it, `_apply`, `_legal`, `_pay`, `_see`, `_infer` and `_start` are the game's
own functions, and `$legal` and the like are those functions' names in the dialect at hand.
"""

from string import Template
from textwrap import dedent
from typing import NamedTuple

from support import MODULES

SMALL = MODULES / "small"
BOARD, STRINGS = ("board",), ("strings",)
NAMES = {
    "board": {
        "legal": "legal_actions",
        "pay": "returns",
        "start": "initial_state",
        "see": "observation",
        "infer": "infer_states",
    },
    "strings": {
        "legal": "get_legal_actions",
        "pay": "get_rewards",
        "start": "get_initial_state",
        "see": "get_observations",
        "infer": "resample_history",
    },
}
#: A payoff that no small game ever gives.
ODD_PAYOFF = {"board": "{1: 7, 2: -7}", "strings": "[7, -7]"}

FAIL, PASS, PROVED = {"fail"}, {"pass"}, {"proved"}
ACCEPTED, UNPROVED = PROVED | PASS, PASS | FAIL


class Fault(NamedTuple):
    game: str
    code: str
    #: The verdicts that are right against the true game, in the module's own layout.
    verdicts: set
    dialects: tuple = BOARD + STRINGS
    #: The premise that a `pass` must list as not checked.
    doubt: str | None = None
    #: Whether it changes what a state or an observation holds, and so means nothing in the game's layout.
    own_layout: bool = False
    #: Where it shows without the true game: in "recorded" games, or with "none".
    shows: tuple = ()
    flags: tuple = ()

    def source(self, dialect):
        text, names = (SMALL / f"{self.game}__{dialect}.py").read_text(), NAMES[dialect]
        kept = [f"_{short} = {name}" for short, name in names.items() if f"def {name}(" in text]
        code = Template(dedent(self.code)).substitute(names, odd=ODD_PAYOFF[dialect])
        return "\n".join([text, "_apply = apply_action", *kept, code])


ANYWHERE = ("recorded", "none")
