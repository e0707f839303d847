import random
from dataclasses import dataclass, field
from typing import List, Optional

FINISH = 24
JUMPS = {3: 11, 8: 16, 13: 5, 19: 9, 22: 14}
DICE = {"small": 3, "big": 6}


@dataclass
class LadderRace:
    """Snakes and ladders with a choice of die. Overshooting bounces back."""

    positions: List[int] = field(default_factory=lambda: [0, 0])
    current_player: int = 0
    done: bool = False
    winner: Optional[int] = None

    def reset(self):
        self.positions = [0, 0]
        self.current_player = 0
        self.done = False
        self.winner = None
        return self.observe()

    def observe(self):
        return {"positions": list(self.positions)}

    def available_actions(self):
        return [] if self.done else list(DICE)

    def step(self, action):
        assert action in self.available_actions(), "invalid action"
        square = self.positions[self.current_player] + random.randint(1, DICE[action])
        if square > FINISH:
            square = 2 * FINISH - square
        elif square in JUMPS:
            square = JUMPS[square]
        self.positions[self.current_player] = square

        rewards = [0, 0]
        if square == FINISH:
            self.done = True
            self.winner = self.current_player
            rewards = [1 if p == self.winner else -1 for p in range(2)]
        else:
            self.current_player = 1 - self.current_player
        return self.observe(), rewards, self.done, {}

    def render(self):
        for p, square in enumerate(self.positions):
            print(f"P{p} " + "-" * square + "o")
