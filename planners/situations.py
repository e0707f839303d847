"""From what a caller has, a state of their own or one player's observations, to a position that can be searched."""

from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cwm.contract.cursor import Cursor
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import CHANCE, Action, Rules, State, code
from cwm.contract.values import brief, frozen, plain
from cwm.planners.beliefs import is_turn

#: What a player saw at each of their turns, with what they did there. The last turn is the present one.
History = Sequence[tuple[Any, Action | None]]

#: The most positions that are tried in search of a game that explains what a player saw.
_MOST_POSITIONS = 20_000


def at_state(rules: Rules, state: State, seed: int) -> Cursor:
    """Where guessing takes a past that the state lacks, a position that looks the same to the mover."""
    here = Cursor(rules, rules.admit(state))
    if here.over:
        raise CwmError("there is no action to choose: the game is over")
    if here.mover == CHANCE:
        raise CwmError("there is no action to choose: chance is to move")
    legal = rules.moves(here.state)
    if not rules.hidden or rules.inference == "states" or (past := rules.past(here.state)) is None:
        return here
    view = _View(rules, here.mover, [(rules.observation(here.state, here.mover), None)], legal)
    end = Cursor.start(rules).reach(tuple(map(code, past)))
    if end and is_turn(end, view.player) and view.fits(end, 0):
        return end
    # The search comes first, since a resampler may try for ever to explain a history that has only its last turn.
    if found := view.searched(whole=False) or view.resampled(seed):
        return found
    raise view.unexplained("Give choose_from all of the player's turns")


def at_history(rules: Rules, player: int, history: History, seed: int) -> Cursor:
    """One of the positions that a player may be in."""
    if player not in rules.players:
        raise CwmError(f"the players are {list(rules.players)}, not {brief(player, 60)}")
    if not isinstance(history, list | tuple) or not history or not all(map(_is_entry, history)):
        raise CwmError(
            "a history is a list of (observation, action) for the player's own turns, "
            f"which ends with (observation, None), not {brief(plain(history))}"
        )
    view = _View(rules, player, history)
    if found := view.inferred() if rules.inference == "states" else view.resampled(seed) or view.searched():
        return found
    raise view.unexplained(
        "Give each of the player's turns, with observations and actions as the rules write them"
    )


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, list | tuple) and len(entry) == 2 and isinstance(entry[1], Hashable)


@dataclass
class _View:
    """What one player has seen and done, and the ways to find a position that fits it."""

    rules: Rules
    player: int
    history: History
    #: The present legal actions, if they are known.
    legal: list[Action] | None = None
    #: What the rules raised when they were asked to guess.
    fault: Fault | None = None

    @cached_property
    def turns(self) -> list[tuple[Hashable, int | None]]:
        """Each sight, with the code of the action. Only the last has none."""
        *earlier, (now, _) = self.history
        own = [(frozen(plain(seen)), code(action)) for seen, action in earlier if action is not None]
        return [*own, (frozen(plain(now)), None)]

    def fits(self, cursor: Cursor, turn: int) -> bool:
        rules, state = self.rules, cursor.state
        alike = frozen(plain(rules.observation(state, self.player))) == self.turns[turn][0]
        return alike and self.legal in (None, rules.legal_actions(state))

    def inferred(self) -> Cursor | None:
        try:
            states = self.rules.infer_states(self.history[-1][0], self.player)
            guesses = (Cursor(self.rules, state) for state in states)
            return next(
                (each for each in guesses if is_turn(each, self.player) and self.fits(each, -1)), None
            )
        except Fault as fault:
            self.fault = fault
        return None

    def resampled(self, seed: int) -> Cursor | None:
        """The end of the history that the rules propose, if the player's last turns in it are these."""
        try:
            steps = tuple(map(code, self.rules.propose(self.history, self.player, seed)))
            own = [cursor for cursor in Cursor.start(self.rules).along(steps) if is_turn(cursor, self.player)]
        except Fault as fault:
            self.fault = fault
            return None
        for first in range(len(own) - len(self.turns), -1, -1):
            tail = own[first : first + len(self.turns)]
            taken = [steps[cursor.depth] for cursor in tail[:-1]]
            if taken == [step for _, step in self.turns[:-1]] and all(map(self.fits, tail, range(len(tail)))):
                return tail[-1]
        return None

    def searched(self, *, whole: bool = True) -> Cursor | None:
        """Deepest first along a whole history; or else shallowest first, for any turn that looks like its only one."""
        rules, seen = self.rules, set[Hashable]()
        waiting = deque[tuple[Cursor, Action | None, int]](
            (Cursor.start(rules, deal), None, 0) for deal in range(len(rules.initial_states()))
        )
        while waiting and len(seen) < _MOST_POSITIONS:
            cursor, action, turn = waiting.pop() if whole else waiting.popleft()
            cursor = cursor if action is None else cursor.after(action)
            if (name := (rules.key(cursor.state), turn)) in seen or cursor.depth >= rules.trail.limit:
                continue
            seen.add(name)
            actions, step = [] if cursor.over else rules.legal_actions(cursor.state), self.turns[turn][1]
            if is_turn(cursor, self.player):
                fits = self.fits(cursor, turn)
                if fits and step is None:
                    return cursor
                if whole:
                    actions, turn = [action for action in actions if fits and code(action) == step], turn + 1
            waiting += ((cursor, action, turn) for action in actions)
        return None

    def unexplained(self, remedy: str) -> CwmError:
        seen = brief(plain(self.history[-1][0]))
        asked = f" (asked to guess, {self.fault.located})" if self.fault else ""
        return CwmError(
            f"no game of {self.rules.name} was found in which player {self.player} sees {seen}{asked}. {remedy}"
        )
