import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class DotsAndBoxes(AECEnv):
    # 2x2 boxes. Edges 0-5 horizontal (row major), 6-11 vertical (row major)
    metadata = {"name": "dots_and_boxes_v0"}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(12)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.MultiBinary(12), "action_mask": spaces.MultiBinary(12)})

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.edges = np.zeros(12, dtype=np.int8)
        self.score = {a: 0 for a in self.agents}
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        return {"observation": self.edges.copy(), "action_mask": 1 - self.edges}

    def _closed(self):
        h = self.edges[:6].reshape(3, 2)
        v = self.edges[6:].reshape(2, 3)
        return int((h[:-1] & h[1:] & v[:, :-1] & v[:, 1:]).sum())

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if self.edges[action]:
            raise ValueError("edge already drawn")
        before = self._closed()
        self.edges[action] = 1
        made = self._closed() - before
        self.score[agent] += made
        if self.edges.all():
            lead = int(np.sign(self.score["player_0"] - self.score["player_1"]))
            self.rewards = {"player_0": lead, "player_1": -lead}
            self.terminations = {a: True for a in self.agents}
        elif made == 0:
            self.agent_selection = "player_1" if agent == "player_0" else "player_0"
        self._accumulate_rewards()
