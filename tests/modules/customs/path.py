class Dungeon:
    """Walk a winding bridge. A wrong step ends the game. A gem near the end pays 5."""
    PATH = "NEENWNNEES"
    def __init__(self):
        self.gems = {9: 5}
    def reset(self):
        self.gems = {9: 5}
        self.pos, self.fell = 0, False
        return self.pos
    def legal_actions(self):
        return list("NESW")
    def _walk(self, d):
        if d == self.PATH[self.pos]:
            self.pos += 1
        else:
            self.fell = True
    def step(self, action):
        self._walk(action)
        return self.pos, self.gems.pop(self.pos, 0), self.fell or self.pos == 10
