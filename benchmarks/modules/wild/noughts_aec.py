import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class TicTacToeEnv(AECEnv):
    metadata = {"name": "noughts_v0", "render_modes": []}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_1", "player_2"]

    def action_space(self, agent):
        return spaces.Discrete(9)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(0, 1, (3, 3, 2), np.int8),
                            "action_mask": spaces.Box(0, 1, (9,), np.int8)})

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.board = np.zeros((3, 3), dtype=np.int8)
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        mark = self.possible_agents.index(agent) + 1
        planes = np.stack([self.board == mark, self.board == 3 - mark], axis=-1)
        mask = (self.board.ravel() == 0) & (agent == self.agent_selection)
        return {"observation": planes.astype(np.int8), "action_mask": mask.astype(np.int8)}

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        idx = self.possible_agents.index(agent)
        other = self.possible_agents[1 - idx]
        assert self.board.flat[action] == 0, "square is taken"
        self.board.flat[action] = idx + 1
        m = self.board == idx + 1
        won = m.all(0).any() or m.all(1).any() or m.trace() == 3 or np.fliplr(m).trace() == 3
        if won:
            self.rewards[agent], self.rewards[other] = 1, -1
        if won or self.board.all():
            self.terminations = {a: True for a in self.agents}
        self.agent_selection = other
        self._accumulate_rewards()
