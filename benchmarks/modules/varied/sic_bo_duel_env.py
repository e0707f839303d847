import random


class Player:
    def __init__(self, name, chips):
        self.name = name
        self.chips = chips
        self.bets_won = 0

    def __repr__(self):
        return f"Player({self.name}, {self.chips})"


class SicBoGame:
    """
    Two players take turns betting 2 chips on three dice. Both start with 20 chips.

    Bets:
      "small"   total 4-10, pays 1:1, loses on any triple
      "big"     total 11-17, pays 1:1, loses on any triple
      "triple"  any three of a kind, pays 30:1
      "single_1" ... "single_6"  pays 1:1, 2:1 or 12:1 if the number shows on
                one, two or three dice
    The reward is the mover's gain or loss in chips. The game ends when a player
    cannot afford a bet, or after both have bet 15 times. More chips wins.
    """

    def __init__(self):
        self.stake = 2
        self.max_rounds = 15
        self.reset()

    def reset(self):
        self.players = [Player("Alice", 20), Player("Bob", 20)]
        self.current_player = 0
        self.round = 1
        self.dice = [0, 0, 0]
        self.done = False
        return self.get_observation()

    def get_observation(self):
        return (self.players[0].chips, self.players[1].chips, tuple(self.dice), self.round, self.current_player)

    def available_actions(self):
        if self.done:
            return []
        actions = ["small", "big", "triple"]
        for n in range(1, 7):
            actions.append(f"single_{n}")
        return actions

    def step(self, action):
        if action not in self.available_actions():
            raise ValueError(f"Unknown bet {action}")

        player = self.players[self.current_player]
        self.dice = [random.randint(1, 6) for _ in range(3)]
        total = sum(self.dice)
        is_triple = self.dice[0] == self.dice[1] == self.dice[2]

        # Work out the odds
        odds = 0
        if action == "small":
            if 4 <= total <= 10 and not is_triple:
                odds = 1
        elif action == "big":
            if 11 <= total <= 17 and not is_triple:
                odds = 1
        elif action == "triple":
            if is_triple:
                odds = 30
        else:
            matches = self.dice.count(int(action.split("_")[1]))
            if matches == 1:
                odds = 1
            elif matches == 2:
                odds = 2
            elif matches == 3:
                odds = 12

        # Settle the bet
        if odds > 0:
            reward = self.stake * odds
            player.bets_won += 1
        else:
            reward = -self.stake
        player.chips += reward

        # Next player
        if self.current_player == 1:
            self.round += 1
        self.current_player = (self.current_player + 1) % 2

        info = {}
        if player.chips < self.stake or self.round > self.max_rounds:
            self.done = True
            if self.players[0].chips > self.players[1].chips:
                info["winner"] = 0
            elif self.players[1].chips > self.players[0].chips:
                info["winner"] = 1
            else:
                info["winner"] = None
        return self.get_observation(), reward, self.done, info

    def render(self):
        print("=" * 30)
        print(f"Round {self.round}, dice {self.dice}")
        for p in self.players:
            print(f"  {p.name}: {p.chips} chips")
