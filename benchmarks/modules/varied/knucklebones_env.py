import random
from collections import Counter
from dataclasses import dataclass, field
from typing import List, Optional


@dataclass
class Grid:
    columns: List[List[int]] = field(default_factory=lambda: [[], [], []])

    def open_columns(self) -> List[int]:
        return [i for i, column in enumerate(self.columns) if len(column) < 3]

    def knock_out(self, index: int, value: int) -> None:
        self.columns[index] = [die for die in self.columns[index] if die != value]

    def score(self) -> int:
        total = 0
        for column in self.columns:
            for value, count in Counter(column).items():
                total += value * count * count
        return total

    def as_tuple(self):
        return tuple(tuple(column) for column in self.columns)


class Knucklebones:
    """Two players take turns to roll a die and put it in one of three columns.

    A column holds three dice. Placing a die removes all dice of the same value
    from the opponent's matching column. Each die scores its value times the
    number of dice with that value in its column. The game ends as soon as one
    grid is full. The mover's reward is then 1, -1 or 0 for the higher, lower or
    equal score.
    """

    def __init__(self, seed: Optional[int] = None):
        self.rng = random.Random(seed)
        self.reset()

    def reset(self):
        self.grids = [Grid(), Grid()]
        self.current_player = 0
        self.done = False
        self.die = self.rng.randint(1, 6)
        return self.observation()

    def observation(self):
        return {
            "grids": [grid.as_tuple() for grid in self.grids],
            "scores": [grid.score() for grid in self.grids],
            "die": self.die,
            "player": self.current_player,
        }

    def legal_actions(self) -> List[int]:
        return [] if self.done else self.grids[self.current_player].open_columns()

    def step(self, action: int):
        if action not in self.legal_actions():
            raise ValueError(f"Column {action} is not available")

        mine = self.grids[self.current_player]
        theirs = self.grids[1 - self.current_player]
        mine.columns[action].append(self.die)
        theirs.knock_out(action, self.die)

        if not mine.open_columns():
            self.done = True
            margin = mine.score() - theirs.score()
            return self.observation(), (margin > 0) - (margin < 0), True

        self.current_player = 1 - self.current_player
        self.die = self.rng.randint(1, 6)
        return self.observation(), 0, False


if __name__ == "__main__":
    game = Knucklebones()
    while not game.done:
        obs, reward, done = game.step(random.choice(game.legal_actions()))
    print("Final scores:", obs["scores"])
