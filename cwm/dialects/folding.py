"""Actions that differ only in spaces or letter case."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from cwm.contract.errors import CwmError
from cwm.contract.rules import Action, Rules, State
from cwm.dialects.adapters import Respelled, spellings_of

#: What is left out when two sides' actions are matched.
Folding = Literal["spaces", "letter case", "spaces and letter case"]
_FOLDS: dict[Folding, Callable[[str], str]] = {
    "spaces": lambda name: "".join(name.split()),
    "letter case": str.casefold,
    "spaces and letter case": lambda name: "".join(name.split()).casefold(),
}


@dataclass(frozen=True)
class Folded:
    """The spelling that leaves those differences out."""

    folding: Folding

    def name(self, action: Action) -> Action:
        return _FOLDS[self.folding](action) if isinstance(action, str) else action

    def __call__(self, _: State, actions: list[Action]) -> list[Action]:
        first: dict[Action, Action] = {}
        for action in actions:
            if (other := first.setdefault(self.name(action), action)) != action:
                raise CwmError(
                    f"the two sides' actions differ in {self.folding}, but so do {other!r} and {action!r}, which "
                    "are different moves. Give a translation with --actions FILE.py"
                )
        return list(map(self.name, actions))


def folded(rules: Rules, folding: Folding | None) -> Rules:
    return Respelled(rules, Folded(folding)) if folding else rules


def unfolded(rules: Rules) -> tuple[Rules, Callable[[str], Action]]:
    """The rules that were folded, and what that does to a name."""
    if isinstance(rules, Respelled) and isinstance(rules.spelling, Folded):
        return rules.inner, rules.spelling.name
    return rules, str


def folding_of(rules: Rules) -> Folding | None:
    return next((each.folding for each in spellings_of(rules) if isinstance(each, Folded)), None)


def folding_for(mine: Collection[Action], true: Collection[Action], so_far: Folding | None) -> Folding | None:
    """The least folding under which two lists share the most actions, while each keeps its own apart."""

    def shared(folding: Folding | None) -> int:
        lists = [set(map(Folded(folding).name, each) if folding else each) for each in (mine, true)]
        apart = list(map(len, lists)) == [len(set(mine)), len(set(true))]
        return len(lists[0] & lists[1]) if apart else -1

    return max([so_far, *(folding for folding in _FOLDS if (so_far or "") in folding)], key=shared)
