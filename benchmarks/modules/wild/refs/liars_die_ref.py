import random
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

CLAIMS = [(n, f) for n in (1, 2) for f in range(1, 7)]


class Bluff(AECEnv):
    metadata = {"name": "bluff_ref"}
    possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(13)

    def observation_space(self, agent):
        return spaces.Dict(observation=spaces.Box(-1, 12, (2,), np.int64), action_mask=spaces.MultiBinary(13))

    def reset(self, seed=None, options=None):
        rng = random.Random(seed)
        self.agents = self.possible_agents[:]
        self.cup = {a: rng.randint(1, 6) for a in self.agents}
        self.said, self.agent_selection = [], self.agents[0]
        self.rewards, self._cumulative_rewards = ({a: 0 for a in self.agents} for _ in range(2))
        self.terminations, self.truncations = ({a: False for a in self.agents} for _ in range(2))
        self.infos = {a: {} for a in self.agents}

    def observe(self, agent):
        top = max(self.said, default=-1)
        return {"observation": np.array([self.cup[agent], top]),
                "action_mask": np.array([i > top for i in range(12)] + [bool(self.said)], np.int8)}

    def step(self, action):
        me = self.agent_selection
        if self.terminations[me]:
            return self._was_dead_step(action)
        you = self.agent_selection = self.agents[1 - self.agents.index(me)]
        if action < 12:
            self.said.append(int(action))
            return
        n, f = CLAIMS[self.said[-1]]
        true = len([d for d in self.cup.values() if d in (f, 6)]) >= n
        self.rewards = {you: 1, me: -1} if true else {you: -1, me: 1}
        self.terminations = {me: True, you: True}
        self._accumulate_rewards()
