import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle, seeding
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

ROLL, STAND = 0, 1
LIMIT = 13


def env(**kwargs):
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(raw_env(**kwargs)))


class raw_env(AECEnv, EzPickle):
    """Three players in turn roll towards 13 without going over.

    You may stand from 7 up. At the end you gain 1 for each player you beat
    and lose 1 for each player who beats you. A bust counts as zero.
    """

    metadata = {"name": "thirteen_v0", "render_modes": ["human"]}

    def __init__(self, render_mode=None):
        EzPickle.__init__(self, render_mode)
        AECEnv.__init__(self)
        self.render_mode = render_mode
        self.possible_agents = ["player_0", "player_1", "player_2"]
        self.np_random, _ = seeding.np_random(None)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(0, 19, (3,), np.int8),
                            "action_mask": spaces.Box(0, 1, (2,), np.int8)})

    def action_space(self, agent):
        return spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self.agents = self.possible_agents.copy()
        self.totals = np.zeros(3, dtype=np.int8)
        self.seat = 0
        self.agent_selection = self.agents[0]
        self.rewards = {name: 0 for name in self.agents}
        self._cumulative_rewards = {name: 0 for name in self.agents}
        self.terminations = {name: False for name in self.agents}
        self.truncations = {name: False for name in self.agents}
        self.infos = {name: {} for name in self.agents}

    def observe(self, agent):
        mask = [0, 0]
        if self.seat < 3 and agent == self.agent_selection:
            mask = [1, int(self.totals[self.seat] >= 7)]
        return {"observation": self.totals.copy(), "action_mask": np.array(mask, dtype=np.int8)}

    def step(self, action):
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return self._was_dead_step(action)
        self._clear_rewards()
        if action == ROLL:
            self.totals[self.seat] += self.np_random.integers(1, 7)
        if action == STAND or self.totals[self.seat] >= LIMIT:
            self.seat += 1
        if self.seat == 3:
            scores = np.where(self.totals > LIMIT, 0, self.totals)
            for name, score in zip(self.possible_agents, scores):
                self.rewards[name] = int(np.sign(score - scores).sum())
                self.terminations[name] = True
        self.agent_selection = self.possible_agents[self.seat % 3]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self):
        print("Totals:", self.totals)
