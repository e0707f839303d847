import numpy as np
from pettingzoo import AECEnv
class raw_env(AECEnv):
    possible_agents = ["first", "second"]
    def __init__(self):
        self.agents=self.possible_agents[:]
    def reset(self, seed=None, options=None):
        self.agent_selection, self.stones = "first", 7
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
    def observe(self, agent):
        mask = np.array([0 < take <= self.stones for take in range(4)], np.int8)
        return {"observation": self.stones, "action_mask": mask}
    def step(self, action):
        if self.terminations[mover := self.agent_selection]:
            return self._was_dead_step(action)
        self.agent_selection = "second" if mover == "first" else "first"
        self.stones -= action
        if self.stones == 0:
            self.rewards = {mover: 1, self.agent_selection: -1}
            self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
