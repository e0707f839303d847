import random


class Blackjack:
    """One hand against the dealer, who stands on all 17s. Win +1, push 0, loss -1."""

    RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]

    def __init__(self):
        self.reset()

    def reset(self):
        self.deck = self.RANKS * 4
        random.shuffle(self.deck)
        self.player = [self.deck.pop(), self.deck.pop()]
        self.dealer = [self.deck.pop(), self.deck.pop()]
        self.current_player = 0
        self.done = False
        return self.get_observation()

    @staticmethod
    def hand_value(hand):
        total = 0
        for card in hand:
            if card == "A":
                total += 11
            elif card in ("J", "Q", "K"):
                total += 10
            else:
                total += int(card)
        aces = hand.count("A")
        if total > 21 and aces:
            total -= 10
            aces -= 1
        return total

    def get_observation(self):
        return {"hand": list(self.player), "dealer_card": self.dealer[0]}

    def legal_actions(self):
        return [] if self.done else ["hit", "stand"]

    def step(self, action):
        if action not in self.legal_actions():
            raise ValueError(f"Illegal action: {action}")
        reward = 0
        if action == "hit":
            self.player.append(self.deck.pop())
            if self.hand_value(self.player) > 21:
                self.done = True
                reward = -1
        else:
            while self.hand_value(self.dealer) < 17:
                self.dealer.append(self.deck.pop())
            mine, theirs = self.hand_value(self.player), self.hand_value(self.dealer)
            if theirs > 21 or mine > theirs:
                reward = 1
            elif mine < theirs:
                reward = -1
            self.done = True
        return self.get_observation(), reward, self.done, {}
