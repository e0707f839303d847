import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class NoThanksEnv(AECEnv):
    """Three players, cards 3-11 with two removed, 2 chips each. 0 = take, 1 = pay a chip."""
    metadata = {"name": "no_thanks_v0"}

    def __init__(self):
        super().__init__()
        self.possible_agents = [f"player_{i}" for i in range(3)]

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(0, 11, (3,), np.int64),
                            "action_mask": spaces.MultiBinary(2)})

    def reset(self, seed=None, options=None):
        self.np_random = np.random.default_rng(seed)
        self.agents = self.possible_agents[:]
        self.deck = self.np_random.permutation(np.arange(3, 12))[:7].tolist()
        self.pot = 0
        self.chips = {a: 2 for a in self.agents}
        self.cards = {a: [] for a in self.agents}
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        top = self.deck[0] if self.deck else 0
        return {"observation": np.array([top, self.pot, self.chips[agent]]),
                "action_mask": np.array([1, self.chips[agent] > 0], dtype=np.int8)}

    def _penalty(self, agent):
        total, prev = 0, -1
        for card in sorted(self.cards[agent]):
            if card != prev + 1:
                total += card
                prev = card
        return total - self.chips[agent]

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        if action == 1:
            assert self.chips[agent] > 0
            self.chips[agent] -= 1
            self.pot += 1
            self.agent_selection = self.agents[(self.agents.index(agent) + 1) % 3]
        else:
            self.cards[agent].append(self.deck.pop(0))
            self.chips[agent] += self.pot
            self.pot = 0
        if not self.deck:
            for a in self.agents:
                self.rewards[a] = -self._penalty(a)
                self.terminations[a] = True
        self._accumulate_rewards()
