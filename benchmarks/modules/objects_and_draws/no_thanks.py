import random


class Player:
    def __init__(self, chips):
        self.chips = chips
        self.cards = set()

    def penalty(self):
        # Only the lowest card of a run counts
        return sum(c for c in self.cards if c - 1 not in self.cards) - self.chips


class NoThanks:
    """Three-player No Thanks! with cards 3-12, two of them removed unseen.

    Each player's payoff is minus their penalty.
    """

    num_players = 3

    def __init__(self):
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            random.seed(seed)
        deck = list(range(3, 13))
        random.shuffle(deck)
        self._deck = deck[:8]
        self.card = self._deck.pop(0)
        self.pot = 0
        self.players = [Player(3) for _ in range(self.num_players)]
        self.current_player = 0
        self.done = False
        return self.observation()

    def observation(self):
        return {
            "card": self.card,
            "pot": self.pot,
            "chips": [p.chips for p in self.players],
            "cards": [sorted(p.cards) for p in self.players],
        }

    def legal_actions(self):
        if self.done:
            return []
        return ["take", "pass"] if self.players[self.current_player].chips else ["take"]

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError(action)
        player = self.players[self.current_player]
        if action == "pass":
            player.chips -= 1
            self.pot += 1
            self.current_player = (self.current_player + 1) % self.num_players
        else:
            player.cards.add(self.card)
            player.chips += self.pot
            self.pot = 0
            self.card = self._deck.pop(0) if self._deck else None
            self.done = self.card is None
        rewards = [-p.penalty() if self.done else 0 for p in self.players]
        return self.observation(), rewards, self.done, {}
