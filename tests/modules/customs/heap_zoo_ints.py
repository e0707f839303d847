import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
class raw_env(AECEnv):
    metadata = {"name": "nim"}
    possible_agents = ["player_0", "player_1"]
    def action_space(self, agent):
        return spaces.Discrete(4)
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
        mover = self.agent_selection
        if self.terminations[mover]:
            return self._was_dead_step(action)
        self.agent_selection = other = "player_1" if mover == "player_0" else "player_0"
        if not isinstance(action, int) or not 0 < action <= self.stones:
            self.rewards = {mover: -1, other: 1}
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.stones -= action
            if self.stones == 0:
                self.rewards = {mover: 1, other: -1}
                self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
