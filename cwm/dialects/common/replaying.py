"""Guessing what a player has not seen, for rules that have no way of their own, by replaying games.

Random games that fit all that the player has seen are exact guesses. Where too few fit, as with a pack of cards, each
move that was not the player's is drawn again in turn, and the change is kept if they would not have noticed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from cwm.contract.errors import Fault
from cwm.contract.knowledge import Memory, sight
from cwm.contract.rules import CHANCE, OVER, Action, Rules, State, text_of

#: The random games that are tried for one guess.
_MOST_MISSES = 40
#: They are given up once the guesses for which none fitted outnumber the others by so many.
_MOST_SHORTFALL = 2
#: How often a move is drawn again before it is taken as seen, and how many guesses are made in that way.
_TRIES, _MOST_REDRAWN = 8, 4


class _Ply(NamedTuple):
    state: State
    mover: int
    memory: Memory
    #: The action that led here.
    action: Action | None = None


def replayed(rules: Rules, history: Sequence[Action], seeds: Iterable[int]) -> Iterator[list[Action]]:
    """For each seed, a history that the mover cannot tell from this one."""
    view, redrawn = _View(rules, history), list[list[_Ply]]()
    shortfall = 0
    for dice in map(Random, seeds):
        tries = (
            view.fitting(view.real[:1], [], dice) for _ in range(_MOST_MISSES * (shortfall < _MOST_SHORTFALL))
        )
        guess = next(filter(None, tries), None)
        shortfall += -1 if guess else 1
        if guess is None:
            if len(redrawn) < _MOST_REDRAWN:
                redrawn.append(view.redrawn(redrawn[-1] if redrawn else view.real, dice))
            guess = redrawn[-1] if len(redrawn) < _MOST_REDRAWN else dice.choice(redrawn)
        yield [ply.action for ply in guess if ply.action is not None]


class _View:
    """All that the mover has seen and done in a game."""

    def __init__(self, rules: Rules, history: Sequence[Action]) -> None:
        self._rules, states = rules, [rules.initial_state()]
        for action in history:
            states.append(rules.apply_action(states[-1], action))
        self._player, self._legal = rules.current_player(states[-1]), rules.legal_actions(states[-1])
        self.real = [self._seeing(states[0], Memory(hashed=True), None)]
        for state, action in zip(states[1:], history, strict=True):
            self.real.append(self._following(self.real[-1], action, state))
        self._stories = {ply.memory.story for ply in self.real}
        turns = zip(self.real, history, strict=False)
        self._own = {ply.memory.story: action for ply, action in turns if ply.mover == self._player}
        #: The places of the moves that the player seems to have seen.
        self._seen: set[int] = set()

    def redrawn(self, game: list[_Ply], dice: Random) -> list[_Ply]:
        """For a shuffle this is Fisher and Yates's, among the cards that the player has not seen."""
        place = 0
        while (place := place + 1) < len(game):
            before, old = game[place - 1], game[place].action
            if before.mover == self._player or place in self._seen:
                continue
            for _ in range(_TRIES):
                new = self._any(before, dice)
                plan = [new, *(ply.action for ply in game[place + 1 :])]
                if changed := game if new == old else self.fitting(game[:place], plan, dice, {new: old}):
                    game = changed
                    break
            else:
                self._seen.add(place)
        return game

    def fitting(
        self,
        start: list[_Ply],
        plan: Sequence[Action | None],
        dice: Random,
        swaps: dict[Action | None, Action | None] | None = None,
    ) -> list[_Ply] | None:
        """Play on by a plan, or at random. A planned card that has gone is swapped. None if the player would notice."""
        game, planned = start[:], iter(plan)
        with suppress(Fault):
            while (ply := game[-1]).memory.story in self._stories and ply.mover >= CHANCE:
                legal, action = _names(self._rules.legal_actions(ply.state)), next(planned, None)
                if ply.mover == self._player:
                    if ply.memory.story == self.real[-1].memory.story:
                        return game if legal == _names(self._legal) else None
                    if (action := self._own.get(ply.memory.story)) not in legal:
                        return None
                elif action not in legal and (action := (swaps or {}).get(action)) not in legal:
                    action = self._any(ply, dice)
                if action is None or len(game) > 2 * len(self.real) + 100:
                    return None
                game.append(self._following(ply, action, self._rules.apply_action(ply.state, action)))
        return None

    def _any(self, ply: _Ply, dice: Random) -> Action:
        return _names([self._rules.random_action(ply.state, dice)])[0]

    def _following(self, ply: _Ply, action: Action, state: State) -> _Ply:
        is_own = ply.mover == self._player
        return self._seeing(state, ply.memory.playing(ply.mover, action) if is_own else ply.memory, action)

    def _seeing(self, state: State, memory: Memory, action: Action | None) -> _Ply:
        mover = OVER if self._rules.is_terminal(state) else self._rules.current_player(state)
        return _Ply(
            state,
            mover,
            memory.seeing(sight(self._rules, state, self._player)) if mover >= 0 else memory,
            action,
        )


def _names(actions: list[Action]) -> list[Action]:
    return [text_of(action) if isinstance(action, tuple) else action for action in actions]
