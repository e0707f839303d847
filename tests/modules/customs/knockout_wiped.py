import numpy as np
from pettingzoo import AECEnv
class raw_env(AECEnv):
    """Three take 1 or 2 stones. Whoever empties the pile is out (-1), the others gain 1, and it is refilled."""
    possible_agents = ["p0", "p1", "p2"]
    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.stones = self.possible_agents[:], "p0", 4
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}
    def observe(self, agent):
        return {"observation": (self.stones, tuple(self.agents)), "action_mask": np.array([0, 1, self.stones > 1], np.int8)}
    def step(self, action):
        me = self.agent_selection
        after = self.agents[(self.agents.index(me) + 1) % len(self.agents)]
        if self.terminations[me]:
            self.agents.remove(me)
            for table in (self.rewards, self._cumulative_rewards, self.terminations, self.truncations, self.infos):
                del table[me]
            self._clear_rewards()
            if not all(self.terminations.values()):
                self._cumulative_rewards = dict.fromkeys(self.agents, 0)  # new round
        else:
            self._cumulative_rewards[me] = 0
            self._clear_rewards()
            self.stones -= action
            if self.stones == 0:
                self.stones, self.terminations[me] = 4, True
                self.rewards = {a: 1 for a in self.agents}
                self.rewards[me] = -1
                if len(self.agents) == 2:
                    self.terminations[after] = True
                after = me
        self.agent_selection = after
        self._accumulate_rewards()
