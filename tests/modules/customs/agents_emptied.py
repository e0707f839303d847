import numpy as np
from pettingzoo import AECEnv
class raw_env(AECEnv):
    possible_agents = ["player_0", "player_1"]
    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.stones = self.possible_agents[:], "player_0", 7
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
        self.agent_selection = "player_1" if mover == "player_0" else "player_0"
        self.stones -= action
        if self.stones == 0:
            self.rewards = {mover: 1, self.agent_selection: -1}
            self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
        if self.stones == 0:
            self.agents = []
