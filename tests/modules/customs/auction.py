class Offer:
    """Each of five players in turn takes a prize, or passes the pot on."""
    def reset(self):
        self.current_player = 0
        return 0

    def legal_actions(self):
        return ["small", "large", "split", "pass"]

    def step(self, action):
        me, paid = self.current_player, [0] * 5
        if action == "pass" and me < 4:
            self.current_player += 1
            return self.current_player, paid, False
        paid[me] = {"small": 1, "large": 3, "split": 2, "pass": 0}[action] * (me + 1)
        return me, paid, True
