import random


class Doors:
    """One of three doors is locked, and one of the others hides the prize."""

    def reset(self):
        self.locked = random.randrange(3)
        self.prize = random.choice(self.legal_actions())
        return {"open": sorted(self.legal_actions(), key=lambda door: door != self.prize)}

    def legal_actions(self):
        return [door for door in range(3) if door != self.locked]

    def step(self, door):
        return "over", float(door == self.prize), True
