"""Telling a script's dialect from the functions that it defines."""

from cwm.contract.rules import Rules
from cwm.dialects.board import BOARD_FUNCTIONS, BoardRules
from cwm.dialects.conventions import string_rules
from cwm.dialects.script import Script
from cwm.dialects.strings import STRING_FUNCTIONS, Rewards


def rules_of(
    name: str, script: Script, hidden: bool | None = None, rewards: Rewards | None = None, play: bool = True
) -> Rules:
    """`hidden` and `rewards` are found out if they are not given, which may mean playing the script."""
    if _share(script, STRING_FUNCTIONS) > _share(script, BOARD_FUNCTIONS):
        return string_rules(name, script, hidden, rewards, play)
    return BoardRules(name, script.module, script.guard, hidden, script.constants)


def _share(script: Script, required: tuple[str, ...]) -> float:
    """How much of a dialect a module defines. Both have apply_action, which tells nothing."""
    telling = [name in script.namespace for name in required if name != "apply_action"]
    return sum(telling) / len(telling)
