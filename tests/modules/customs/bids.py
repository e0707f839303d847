class Auction:
    def reset(self):
        self.bids, self.current_player = 0, 0
        return self.bids
    def legal_actions(self):
        return ["bid", "quit"] if self.bids < 5 else ["quit"]
    def step(self, action):
        if action == "quit":
            return self.bids, -25, True
        self.bids += 1
        self.current_player = 1 - self.current_player
        return self.bids, -10, False
