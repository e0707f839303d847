from dataclasses import dataclass
@dataclass
class Player:
    name: str
    taken: int = 0

class Nim:
    def reset(self):
        self.stones, self.current_player_idx = 6, 0
        self.players = [Player("A"), Player("B")]
        return self.stones

    @property
    def current_player(self):
        return self.players[self.current_player_idx]

    def legal_actions(self):
        return [t for t in (1, 2, 3) if t <= self.stones]

    def step(self, take):
        self.stones -= take
        self.current_player_idx = 1 - self.current_player_idx
        return self.stones, int(self.stones == 0), self.stones == 0
