"""Battleship on two strips of six cells, with one ship of length two each.

board = [bow of 1, bow of 2] + shots by 1 + shots by 2 + [player to move].
A hit earns another shot.
"""
from dataclasses import dataclass, field
from typing import List

LENGTH = 6
SHIP = 2
UNTRIED, MISS, HIT = range(3)
BOWS = range(LENGTH - SHIP + 1)


class IllegalShot(Exception):
    """Raised for a shot off the strip or at a cell already tried."""


@dataclass
class Strip:
    bow: int
    marks: List[int] = field(default_factory=lambda: [UNTRIED] * LENGTH)

    def __contains__(self, cell):
        return self.bow <= cell < self.bow + SHIP

    @property
    def sunk(self):
        return self.marks.count(HIT) == SHIP

    def fire(self, cell):
        if cell not in range(LENGTH) or self.marks[cell] != UNTRIED:
            raise IllegalShot(cell)
        self.marks[cell] = HIT if cell in self else MISS
        return cell in self

    def consistent(self):
        return all(m == UNTRIED or (m == HIT) == (i in self) for i, m in enumerate(self.marks))


def _unpack(board):
    return {1: Strip(board[0], board[2 + LENGTH:-1]), 2: Strip(board[1], board[2:2 + LENGTH])}


def _pack(strips, player):
    board = [strips[1].bow, strips[2].bow, *strips[2].marks, *strips[1].marks, player]
    return {"board": board, "current_player": player}


def initial_states():
    return [_pack({1: Strip(a), 2: Strip(b)}, 1) for a in BOWS for b in BOWS]


def initial_state():
    return initial_states()[0]


def is_terminal(state):
    return any(strip.sunk for strip in _unpack(state["board"]).values())


def legal_actions(state):
    if is_terminal(state):
        return []
    target = _unpack(state["board"])[3 - state["current_player"]]
    return [i for i, m in enumerate(target.marks) if m == UNTRIED]


def apply_action(state, action):
    strips, player = _unpack(state["board"]), state["current_player"]
    hit = strips[3 - player].fire(action)
    return _pack(strips, player if hit else 3 - player)


def returns(state):
    for owner, strip in _unpack(state["board"]).items():
        if strip.sunk:
            return {owner: -1, 3 - owner: 1}
    return {1: 0, 2: 0}


def observation(state, player):
    obs = list(state["board"])
    obs[2 - player] = -1
    return obs


def infer_states(obs, player):
    states = []
    for bow in BOWS:
        strips = _unpack(list(obs))
        strips[3 - player].bow = bow
        if strips[3 - player].consistent():
            states.append(_pack(strips, obs[-1]))
    return states
