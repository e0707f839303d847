"""The army game with the rule that random play seldom meets (arXiv:2607.14169)."""

from dataclasses import dataclass

from cwm.games._game import sign
from cwm.games.army5x5a import OWNER, SQUARES, Army


@dataclass(frozen=True)
class ArmyMaterial(Army):
    """army5x5a, but at the cap the side with more pieces wins."""

    kernel = "army"
    material_decides = True

    def score_at_cap(self, board: list[int]) -> int:
        owners = [OWNER[board[square]] for square in range(SQUARES)]
        return sign(owners.count(1) - owners.count(2))

    def rule_at_cap(self) -> str:
        return (
            "The player with more pieces on the grid, of whatever kind, is then paid 1 and the other -1. "
            "Equal numbers are a draw, which pays 0 to both."
        )
