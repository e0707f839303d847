import functools
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers
from pettingzoo.utils.agent_selector import AgentSelector
def env(): return wrappers.OrderEnforcingWrapper(raw_env())
class raw_env(AECEnv):
    metadata = {"name": "pig_v0", "render_modes": ["human"]}
    def __init__(self, render_mode=None):
        super().__init__()
        self.possible_agents = [f"player_{i}" for i in range(2)]
        self.agent_name_mapping = dict(zip(self.possible_agents, range(2)))
        self.render_mode = render_mode
    @functools.lru_cache(maxsize=None)
    def observation_space(self, agent):
        return spaces.Box(0, 100, (3,), np.int32)
    @functools.lru_cache(maxsize=None)
    def action_space(self, agent):
        return spaces.Discrete(2)
    def observe(self, agent):
        return np.array([*self.scores.values(), self.turn_total], dtype=np.int32)
    def reset(self, seed=None, options=None):
        self.np_random, _ = seeding.np_random(seed)
        self.agents = self.possible_agents[:]
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self.scores = {a: 0 for a in self.agents}
        self.turn_total = 0
        self._agent_selector = AgentSelector(self.agents)
        self.agent_selection = self._agent_selector.reset()
    def step(self, action):
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        self._cumulative_rewards[agent] = 0
        self._clear_rewards()
        roll = int(self.np_random.integers(1, 7)) if action else 0
        if roll > 1:
            self.turn_total += roll
        else:
            self.scores[agent] += 0 if roll else self.turn_total
            self.turn_total = 0
            if self.scores[agent] >= 20:
                for a in self.agents:
                    self.rewards[a] = 1 if a == agent else -1
                self.terminations = {a: True for a in self.agents}
            self.agent_selection = self._agent_selector.next()
        self._accumulate_rewards()
