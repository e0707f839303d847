import random
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class NoThanks(AECEnv):
    metadata = {"name": "no_thanks_ref"}
    possible_agents = ["player_0", "player_1", "player_2"]

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observation_space(self, agent):
        return spaces.Dict(observation=spaces.Box(0, 11, (3,), np.int64), action_mask=spaces.MultiBinary(2))

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.order = random.Random(seed).sample(range(3, 12), 7) + [0]
        self.holder, self.purse, self.agent_selection = {}, [2, 2, 2], self.agents[0]
        self.rewards, self._cumulative_rewards = ({a: 0 for a in self.agents} for _ in range(2))
        self.terminations, self.truncations = ({a: False for a in self.agents} for _ in range(2))
        self.infos = {a: {} for a in self.agents}

    def observe(self, agent):
        own = self.purse[int(agent[-1])]
        return {"observation": np.array([self.order[len(self.holder)], 6 - sum(self.purse), own]),
                "action_mask": np.array([1, min(own, 1)], np.int8)}

    def step(self, action):
        if self.terminations[self.agent_selection]:
            return self._was_dead_step(action)
        seat = int(self.agent_selection[-1])
        if action:
            assert self.purse[seat]
            self.purse[seat] -= 1
            self.agent_selection = self.agents[(seat + 1) % 3]
            return
        self.purse[seat] += 6 - sum(self.purse)
        self.holder[self.order[len(self.holder)]] = seat
        if len(self.holder) == 7:
            for i, a in enumerate(self.agents):
                heads = [c for c, h in self.holder.items() if h == i and self.holder.get(c - 1) != i]
                self.rewards[a], self.terminations[a] = self.purse[i] - sum(heads), True
            self._accumulate_rewards()
