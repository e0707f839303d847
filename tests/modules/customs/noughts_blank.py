import numpy as np
from pettingzoo import AECEnv
from gymnasium import spaces
L=[(0,1,2),(3,4,5),(6,7,8),(0,3,6),(1,4,7),(2,5,8),(0,4,8),(2,4,6)]
class raw_env(AECEnv):
    possible_agents = ["player_1", "player_2"]
    def action_space(self, agent): return spaces.Discrete(9)
    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection = self.possible_agents[:], "player_1"
        self.board=[0]*9
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
    def observe(self, agent):
        me = self.possible_agents.index(agent) + 1
        b = np.array(self.board).reshape(3, 3)
        obs = np.zeros((3, 3, 2), np.int8)
        return {"observation": obs, "action_mask": np.array([c == 0 for c in self.board], np.int8)}
    def step(self, action):
        if self.terminations[mover := self.agent_selection]:
            return self._was_dead_step(action)
        me = self.possible_agents.index(mover) + 1
        self.board[action] = me
        self.agent_selection = self.possible_agents[2 - me]
        if any(all(self.board[i] == me for i in l) for l in L):
            self.rewards = {mover: 1, self.agent_selection: -1}
            self.terminations = dict.fromkeys(self.agents, True)
        elif all(self.board):
            self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
