import random
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class Kuhn(AECEnv):
    metadata = {"name": "kuhn_ref"}
    possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observation_space(self, agent):
        return spaces.Box(-1, 2, (4,), np.int8)

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.hole = random.Random(seed).sample(range(3), 2)
        self.put, self.log, self.agent_selection = [1, 1], [], self.agents[0]
        self.rewards, self._cumulative_rewards = ({a: 0 for a in self.agents} for _ in range(2))
        self.terminations, self.truncations = ({a: False for a in self.agents} for _ in range(2))
        self.infos = {a: {} for a in self.agents}

    def observe(self, agent):
        return np.array(([self.hole[int(agent[-1])]] + self.log + [-1] * 3)[:4], np.int8)

    def step(self, action):
        if self.terminations[self.agent_selection]:
            return self._was_dead_step(action)
        seat, loser = len(self.log) % 2, None
        self.log.append(int(action))
        self.put[seat] += int(action)
        if self.put[seat] < self.put[1 - seat]:
            loser = seat
        elif len(self.log) > 1 and self.put[0] == self.put[1]:
            loser = self.hole.index(min(self.hole))
        if loser is not None:
            for i, a in enumerate(self.agents):
                self.rewards[a] = self.put[loser] * (-1 if i == loser else 1)
                self.terminations[a] = True
        self.agent_selection = self.agents[1 - seat]
        self._accumulate_rewards()
