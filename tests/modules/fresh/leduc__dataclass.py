"""Leduc hold'em with at most two raises per round."""
from __future__ import annotations

import itertools
from dataclasses import astuple, dataclass

FOLD, CALL, RAISE = 0, 1, 2
IN_PLAY, FOLDED, SHOWDOWN = 0, 1, 2
MAX_RAISES = 2


@dataclass
class Hand:
    card1: int
    card2: int
    table: int
    round: int = 0
    chips1: int = 1
    chips2: int = 1
    raises: int = 0
    actions: int = 0
    status: int = IN_PLAY

    def chips(self, player: int) -> int:
        return self.chips1 if player == 1 else self.chips2

    def set_chips(self, player: int, amount: int) -> None:
        setattr(self, f"chips{player}", amount)

    def strength(self, player: int) -> tuple[bool, int]:
        rank = (self.card1 if player == 1 else self.card2) // 2
        return rank == self.table // 2, rank

    def to_state(self, player: int) -> dict:
        return {"board": list(astuple(self)), "current_player": player}


def initial_state() -> dict:
    return Hand(0, 1, 2).to_state(1)


def initial_states() -> list[dict]:
    return [Hand(*cards).to_state(1) for cards in itertools.permutations(range(6), 3)]


def is_terminal(state: dict) -> bool:
    return Hand(*state["board"]).status != IN_PLAY


def legal_actions(state: dict) -> list[int]:
    hand, me = Hand(*state["board"]), state["current_player"]
    if hand.status != IN_PLAY:
        return []
    actions = [CALL]
    if hand.chips(me) < hand.chips(3 - me):
        actions.insert(0, FOLD)
    if hand.raises < MAX_RAISES:
        actions.append(RAISE)
    return actions


def apply_action(state: dict, action: int) -> dict:
    hand, me = Hand(*state["board"]), state["current_player"]
    other = 3 - me
    hand.actions += 1
    if action == FOLD:
        hand.status = FOLDED
    elif action == RAISE:
        hand.set_chips(me, hand.chips(other) + (4 if hand.round else 2))
        hand.raises += 1
    else:
        hand.set_chips(me, hand.chips(other))
        if hand.actions > 1:
            if hand.round == 0:
                hand.round = 1
                hand.raises = hand.actions = 0
                return hand.to_state(1)
            hand.status = SHOWDOWN
    return hand.to_state(other)


def returns(state: dict) -> dict[int, int]:
    hand = Hand(*state["board"])
    if hand.status == FOLDED:
        winner = state["current_player"]
    elif hand.status == SHOWDOWN and hand.strength(1) != hand.strength(2):
        winner = max((1, 2), key=hand.strength)
    else:
        return {1: 0, 2: 0}
    pot = hand.chips(3 - winner)
    return {winner: pot, 3 - winner: -pot}


def observation(state: dict, player: int) -> list[int]:
    obs = list(state["board"])
    obs[2 - player] = -1
    if obs[3] == 0:
        obs[2] = -1
    return obs


def infer_states(obs: list[int], player: int) -> list[dict]:
    states = []
    for cards in itertools.permutations(range(6), 3):
        if all(seen in (-1, card) for seen, card in zip(obs, cards)):
            hand = Hand(*cards, *obs[3:])
            states.append(hand.to_state(1 + hand.actions % 2))
    return states
