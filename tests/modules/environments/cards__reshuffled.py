import random
from dataclasses import dataclass, field
from typing import List
@dataclass(frozen=True)
class Card:
    suit: str
    rank: int
    def __str__(self): return f"{self.rank}{self.suit}"
@dataclass
class Player:
    name: str
    hand: List[Card] = field(default_factory=list)
    score: int = 0
class Game:
    def __init__(self, n=2, seed=None):
        if seed is not None: random.seed(seed)
        self.n = n
        self.reset()
    def reset(self):
        self.deck = [Card(s, r) for s in "SH" for r in range(1, 7)]
        random.shuffle(self.deck)
        self.players = [Player(f"P{i}", [self.deck.pop() for _ in range(3)]) for i in range(self.n)]
        self.current_player = 0; self.discard = []; self.round = 0
        return self.observe()
    def observe(self):
        return {"hand": self.players[self.current_player].hand, "scores": [p.score for p in self.players]}
    def legal_actions(self):
        return [("play", i) for i in range(len(self.players[self.current_player].hand))] + [("pass",)]
    def step(self, action):
        p = self.players[self.current_player]
        if action[0] == "play":
            c = p.hand.pop(action[1]); p.score += c.rank; self.discard.append(c)
            if not self.deck:
                self.deck, self.discard = self.discard, []
                random.shuffle(self.deck)
            p.hand.append(self.deck.pop())
        self.round += 1
        self.current_player = (self.current_player + 1) % self.n
        done = self.round >= 20
        return self.observe(), [float(q.score) for q in self.players] if done else [0.0] * self.n, done, {}
