"""The flipped witness of arXiv:2607.14169: rules that pass nearly every gate, and lose every game."""

from dataclasses import dataclass

from cwm.games.beacon import GUESSING, STATUS, Beacon, type_behind_last_move


@dataclass(frozen=True)
class FlippedBeacon(Beacon):
    """beacon with a deliberate fault: while guessing, it infers the opposite type."""

    def inferred_type(self, seen: list[int], seat: int) -> int:
        kind = type_behind_last_move(seen, seat)
        return 1 - kind if seen[STATUS] == GUESSING else kind

    def paragraphs(self) -> list[str]:
        return [
            *super().paragraphs(),
            "There is one exception: while the status is 1, the inferred state has the opposite type.",
        ]
