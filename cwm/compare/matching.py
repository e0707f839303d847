"""Trying one way to match two sides' draws on random games, and counting where they part and what they show."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from cwm.compare.authority import Position, advance, compare
from cwm.contract.errors import ModuleFault
from cwm.contract.rules import CHANCE, code
from cwm.contract.trail import Route
from cwm.contract.values import frozen, leaves
from cwm.pairing.gathering import values_in
from cwm.pairing.pair import Pair

#: A matching is tried on so many games, within so many moves.
_GAMES, _MOVES = 100, 4000
#: The share of the turns at which observations must be equal, or of one form, to be taken so.
_MOST_SIGHTS = 0.7
#: The turns after a draw that make a matching credible, and the share of games that may then disagree.
_ENOUGH_TURNS, _FEW_GAMES = 20, 0.4


@dataclass
class Trial:
    """How a matching fares."""

    pair: Pair
    notes: list[str]
    #: The games that were played, and those with a disagreement that follows a draw.
    games: int = 0
    troubled: int = 0
    #: The routes to disagreements that follow a draw: in chance's outcomes or odds, and in anything else.
    at_chance: list[Route] = field(default_factory=list)
    elsewhere: list[Route] = field(default_factory=list)
    #: Whether the module is at fault however draws are matched.
    is_surely_wrong: bool = False
    #: Whether, wherever chance's outcomes differ, one side only lacks a few of the other's.
    lists_nearly_alike: bool = True
    #: The turns that were reached, those of them that follow a draw, and those with equal observations.
    turns: int = 0
    turns_after_draws: int = 0
    equal_sights: int = 0
    #: Those whose observations have the same parts; and the same values, in whatever parts.
    like_forms: int = 0
    like_values: int = 0
    #: What the movers saw, on the module and on the game.
    sights: tuple[list[Any], list[Any]] = field(default_factory=lambda: ([], []))

    @property
    def is_clean(self) -> bool:
        return not (self.at_chance or self.elsewhere)

    @property
    def deals_by_names(self) -> bool:
        """Whether nothing about it was fitted, so that it stands however it fares."""
        return self.pair.terms.module.dealt and self.pair.terms.sources.get("deals") == "names"

    @property
    def shows_equal_sights(self) -> bool:
        return self.equal_sights >= _MOST_SIGHTS * self.turns > 0

    @property
    def shows_alike(self) -> bool:
        return self.shows_equal_sights or self.like_values == self.turns > 0

    @property
    def shows_one_form(self) -> bool:
        return self.like_forms >= _MOST_SIGHTS * self.turns > 0

    @property
    def is_credible(self) -> bool:
        if self.turns_after_draws >= _ENOUGH_TURNS:
            mostly_agrees = not self.at_chance and len(self.elsewhere) <= _FEW_GAMES * self.games
            return self.shows_equal_sights or mostly_agrees or not self.elsewhere
        return self.lists_nearly_alike and not self.elsewhere


def tried(pair: Pair, notes: list[str]) -> Trial:
    trial, dice, moves = Trial(pair, notes), Random(1), 0
    while trial.games < _GAMES and moves < pair.trail.affordable(_MOVES):
        known = len(trial.at_chance) + len(trial.elsewhere)
        moves += 1 + _play(trial, Position(*pair.starts(dice.randrange(len(pair.deals)))), dice)
        trial.games += 1
        trial.troubled += len(trial.at_chance) + len(trial.elsewhere) > known
    return trial


def _play(trial: Trial, position: Position, dice: Random) -> int:
    """One random game, which goes on past a difference in chance's odds where it can. Gives its length."""
    pair, has_drawn, is_odd = trial.pair, len(trial.pair.deals) > 1, False
    while (truth := position.truth).depth < pair.trail.sample_limit:
        try:
            movers = {cursor.mover for cursor in position if not cursor.over}
            has_drawn |= CHANCE in movers
            if movers == {CHANCE} and not (truth.over or position.mine.over):
                got, expected = (set(cursor.rules.moves(cursor.state)) for cursor in position)
                try:
                    compare(pair, position)
                except ModuleFault:
                    trial.at_chance += [] if is_odd else [position.route]
                    is_odd, (fewer, more) = True, sorted((got, expected), key=len)
                    trial.lists_nearly_alike &= fewer <= more and len(fewer) >= 0.75 * len(more)
                if (action := pair.game.random_action(truth.state, dice)) not in got:
                    break
            else:
                compare(pair, position)
                if truth.over:
                    break
                _count_turn(trial, position, has_drawn)
                action = pair.game.random_action(truth.state, dice)
            position = advance(pair, position, code(action))
        except ModuleFault as fault:
            if fault.kind == "mismatch" and has_drawn:
                trial.elsewhere.append(position.route)
            trial.is_surely_wrong |= not (fault.kind == "mismatch" and has_drawn)
            break
    return truth.depth


def _count_turn(trial: Trial, position: Position, has_drawn: bool) -> None:
    trial.turns += 1
    trial.turns_after_draws += has_drawn
    if all(cursor.rules.observes for cursor in position):
        sights = [cursor.rules.observation(cursor.state, cursor.mover) for cursor in position]
        for seen, sight in zip(trial.sights, sights, strict=True):
            seen.append(sight)
        trial.equal_sights += frozen(sights[0]) == frozen(sights[1])
        trial.like_forms += dict(leaves(sights[0])).keys() == dict(leaves(sights[1])).keys()
        trial.like_values += values_in(sights[0]) == values_in(sights[1])
