from collections import deque

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

N = 4
NEIGHBOURS = [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1)]


class HexEnv(AECEnv):
    """player_0 joins top and bottom, player_1 joins left and right."""
    metadata = {"name": "hex_v0"}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(N * N)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(0, 2, (N, N), np.int8),
                            "action_mask": spaces.MultiBinary(N * N)})

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.board = np.zeros((N, N), np.int8)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        return {"observation": self.board.copy(),
                "action_mask": (self.board.ravel() == 0).astype(np.int8)}

    def _connected(self, p):
        stones = {(r, c) for r in range(N) for c in range(N) if self.board[r, c] == p + 1}
        queue = deque(s for s in stones if s[p] == 0)
        seen = set(queue)
        while queue:
            cell = queue.popleft()
            if cell[p] == N - 1:
                return True
            for dr, dc in NEIGHBOURS:
                nb = (cell[0] + dr, cell[1] + dc)
                if nb in stones and nb not in seen:
                    seen.add(nb)
                    queue.append(nb)
        return False

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        p = self.possible_agents.index(agent)
        opponent = self.possible_agents[1 - p]
        self.board[action // N, action % N] = p + 1
        if self._connected(p):
            self.rewards = {agent: 1, opponent: -1}
            self.terminations = dict.fromkeys(self.agents, True)
        elif self.board.all():
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = opponent
        self._accumulate_rewards()
