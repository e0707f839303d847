import random
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
class raw_env(AECEnv):
    metadata = {"name": "tri"}
    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1", "player_2"]
    def action_space(self, agent): return spaces.Discrete(2)
    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.cards = random.sample([1, 2, 3], 3)
        self.bets = []
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
    def observe(self, agent):
        p = self.possible_agents.index(agent)
        return {"card": self.cards[p], "bets": list(self.bets)}
    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent]: return self._was_dead_step(action)
        self._cumulative_rewards[agent] = 0
        self.bets.append(int(action))
        if len(self.bets) == 3:
            live = [p for p in range(3) if self.bets[p]] or [0, 1, 2]
            win = max(live, key=lambda p: self.cards[p])
            r = [-1 - b for b in self.bets]
            r[win] += 3 + sum(self.bets)
            self.rewards = dict(zip(self.possible_agents, r))
            self.terminations = {a: True for a in self.agents}
        self.agent_selection = self.possible_agents[len(self.bets) % 3]
        self._accumulate_rewards()
