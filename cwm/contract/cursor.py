"""Walking through one side's games in CPython, with the trail always showing the position that is asked about."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from cwm.contract.errors import Fault
from cwm.contract.rules import Action, Rules, State, code
from cwm.contract.trail import Route


class OffRoute(Exception):
    """A route holds a step that the game does not allow."""


class Cursor(NamedTuple):
    """A state of some rules, and how it came about."""

    rules: Rules
    state: State
    route: Route = Route()
    #: The action that led here; None at a start.
    action: Action | None = None

    @classmethod
    def start(cls, rules: Rules, deal: int = 0) -> "Cursor":
        rules.trail.follow(Route(deal))
        return cls(rules, rules.initial_states()[deal], Route(deal))

    @property
    def depth(self) -> int:
        return len(self.route.steps)

    @property
    def over(self) -> bool:
        return self.rules.is_terminal(self.state)

    @property
    def mover(self) -> int:
        return self.rules.current_player(self.state)

    def visit(self) -> "Cursor":
        """Bring the trail back here, after it has been elsewhere."""
        self.rules.trail.follow(self.route)
        return self

    def after(self, action: Action) -> "Cursor":
        self.rules.trail.follow(route := self.route.then(code(action)))
        return Cursor(self.rules, self.rules.apply_action(self.state, action), route, action)

    def legal(self, step: int) -> Action | None:
        """The legal action that has this code, if there is one."""
        actions = [] if self.over else self.rules.legal_actions(self.state)
        place = bisect_left(actions, step, key=code)
        return actions[place] if place < len(actions) and code(actions[place]) == step else None

    def along(self, steps: Iterable[int]) -> Iterator["Cursor"]:
        """This position and those that some steps lead to, as far as they are legal."""
        yield (cursor := self.visit())
        for step in steps:
            if (action := cursor.visit().legal(step)) is None:
                return
            yield (cursor := cursor.after(action))

    def reach(self, steps: tuple[int, ...]) -> "Cursor | None":
        """The position after some steps, unless one is illegal or meets a fault."""
        with suppress(Fault):
            for cursor in self.along(steps):
                if cursor.depth == self.depth + len(steps):
                    return cursor
        return None

    def at_random(self, dice: Random, plies: int | None = None) -> Iterator["Cursor"]:
        """This position and those of a random game from it: to its end, or for at most so many plies."""
        yield (cursor := self.visit())
        while not cursor.visit().over and cursor.depth - self.depth != plies:
            if cursor.depth >= self.rules.trail.limit:
                if plies is None:
                    raise self.rules.endless()
                return
            yield (cursor := cursor.after(self.rules.random_action(cursor.state, dice)))
