class Pick:
    """Choose a heap, then take from it. Whoever takes the last stone wins."""
    def __init__(self):
        self.selected = None

    def reset(self):
        self.heaps, self.current_player = [2, 3], 0
        return self.obs()

    def obs(self):
        return (*self.heaps, -1 if self.selected is None else self.selected)

    def legal_actions(self):
        if self.selected is None:
            return [i for i, n in enumerate(self.heaps) if n]
        return list(range(1, self.heaps[self.selected] + 1))

    def step(self, action):
        if self.selected is None:
            self.selected = action
            return self.obs(), 0, False
        self.heaps[self.selected] -= action
        self.selected = None
        self.current_player = 1 - self.current_player
        return self.obs(), int(not any(self.heaps)), not any(self.heaps)
