import numpy as np
from pettingzoo import AECEnv
from gymnasium import spaces
class raw_env(AECEnv):
    metadata = {"name": "race"}
    possible_agents = ["player_0", "player_1"]
    def action_space(self, agent):
        return spaces.Discrete(3)
    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection = self.possible_agents[:], "player_0"
        self.total = self.moves = 0
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}
    def observe(self, agent):
        return {"legal_actions": [1, 2], "current_player": "player_0", "observation": np.array([self.total, self.moves]), "action_mask": np.array([0 < a <= 6 - self.total for a in range(3)], np.int8)}
    def step(self, a):
        me = self.agent_selection
        if self.terminations[me] or self.truncations[me]:
            return self._was_dead_step(a)
        self._cumulative_rewards[me] = 0
        self.total += a
        self.moves += 1
        self.agent_selection = other = self.agents[self.moves % 2]
        if self.total == 6:
            self.rewards = {me: 1, other: -1}
        if self.total == 6 or self.moves == 4:
            self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
