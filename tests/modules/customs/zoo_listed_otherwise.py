import numpy as np
from pettingzoo import AECEnv

class raw_env(AECEnv):
    possible_agents = ["black", "white"]

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.stones = self.possible_agents[:], "white", 5
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent):
        return {"observation": self.stones, "action_mask": np.array([0 < t <= self.stones for t in range(4)], np.int8)}

    def step(self, action):
        mover = self.agent_selection
        self.agent_selection = "black" if mover == "white" else "white"
        self.stones -= action
        if self.stones == 0:
            self.rewards = {mover: 1, self.agent_selection: -1}
            self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
