CHESTS = {6: 10}


class Vault:
    def reset(self):
        self.at = 0
        self.chests = CHESTS
        return self.at

    def legal_actions(self):
        return ["leave", "on", "dig"]

    def step(self, action):
        if action == "leave":
            return self.at, 1, True
        if action == "dig":
            return self.at, self.chests.pop(self.at, 0), True
        self.at += 1
        return self.at, 0, self.at == 7
