"""Ataxx on 5x5, stopped after 60 plies.

Action from * 25 + to jumps; from == to clones into that square; 625 passes.
"""
from dataclasses import dataclass, replace
from typing import ClassVar, List, Tuple

PASS = 625


def _ring(cell: int, radius: int) -> List[int]:
    return [o for o in range(25) if max(abs(o // 5 - cell // 5), abs(o % 5 - cell % 5)) == radius]


NEAR = {cell: _ring(cell, 1) for cell in range(25)}
FAR = {cell: _ring(cell, 2) for cell in range(25)}


@dataclass(frozen=True)
class Position:
    cells: Tuple[int, ...]
    plies: int = 0
    player: int = 1

    LIMIT: ClassVar[int] = 60

    @classmethod
    def load(cls, state: dict) -> "Position":
        *cells, plies = state["board"]
        return cls(tuple(cells), plies, state["current_player"])

    def dump(self) -> dict:
        return {"board": [*self.cells, self.plies], "current_player": self.player}

    @property
    def over(self) -> bool:
        return self.plies >= self.LIMIT or len(set(self.cells)) < 3

    def moves(self) -> List[int]:
        found = []
        for to, value in enumerate(self.cells):
            if value == 0:
                if any(self.cells[n] == self.player for n in NEAR[to]):
                    found.append(to * 26)
                found += [src * 25 + to for src in FAR[to] if self.cells[src] == self.player]
        return sorted(found) or [PASS]

    def after(self, action: int) -> "Position":
        cells = list(self.cells)
        if action != PASS:
            src, to = divmod(action, 25)
            cells[src] = 0
            cells[to] = self.player
            for n in NEAR[to]:
                if cells[n]:
                    cells[n] = self.player
        return replace(self, cells=tuple(cells), plies=self.plies + 1, player=3 - self.player)


def initial_state() -> dict:
    return Position((1, 0, 0, 0, 2) + (0,) * 15 + (2, 0, 0, 0, 1)).dump()


def legal_actions(state: dict) -> List[int]:
    position = Position.load(state)
    return [] if position.over else position.moves()


def apply_action(state: dict, action: int) -> dict:
    return Position.load(state).after(action).dump()


def is_terminal(state: dict) -> bool:
    return Position.load(state).over


def returns(state: dict) -> dict:
    position = Position.load(state)
    ones, twos = map(position.cells.count, (1, 2))
    if not position.over or ones == twos:
        return {1: 0, 2: 0}
    return {1: 1, 2: -1} if ones > twos else {1: -1, 2: 1}
