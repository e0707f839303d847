import random


class EndCardsGame:
    """
    Cards 1-6 are shuffled and laid face up in a row. Players alternately take
    the card at the left or right end. The higher total wins.
    """

    def __init__(self, num_cards=6):
        self.num_cards = num_cards
        self.row = []
        self.scores = [0, 0]
        self.current_player = 0
        self.winner = None

    def _shuffled_deck(self):
        cards = list(range(1, self.num_cards + 1))
        for i in range(len(cards) - 1, 0, -1):
            j = random.randrange(0, i)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    def reset(self):
        self.row = self._shuffled_deck()
        self.scores = [0, 0]
        self.current_player = 0
        self.winner = None
        return self.get_state()

    def get_state(self):
        return {"row": self.row[:], "scores": self.scores[:]}

    def is_game_over(self):
        return len(self.row) == 0

    def get_valid_actions(self):
        if self.is_game_over():
            return []
        return ["left"] if len(self.row) == 1 else ["left", "right"]

    def step(self, action):
        if action not in self.get_valid_actions():
            raise ValueError("Invalid action: " + str(action))
        card = self.row.pop(0) if action == "left" else self.row.pop()
        self.scores[self.current_player] += card
        self.current_player = (self.current_player + 1) % 2

        rewards = {0: 0, 1: 0}
        if self.is_game_over() and self.scores[0] != self.scores[1]:
            self.winner = self.scores.index(max(self.scores))
            rewards = {self.winner: 1, 1 - self.winner: -1}
        return self.get_state(), rewards, self.is_game_over(), {}
