import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers
from pettingzoo.utils.agent_selector import AgentSelector

N = 4
NEIGHBOURS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


def env(render_mode=None):
    return wrappers.OrderEnforcingWrapper(
        wrappers.TerminateIllegalWrapper(raw_env(render_mode), illegal_reward=-1)
    )


class raw_env(AECEnv):
    """Hex. player_0 joins top and bottom, player_1 joins left and right."""

    metadata = {"render_modes": ["human"], "name": "hex_v0"}

    def __init__(self, render_mode=None):
        super().__init__()
        self.render_mode = render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {a: spaces.Discrete(N * N) for a in self.possible_agents}
        self.observation_spaces = {
            a: spaces.Dict({"observation": spaces.Box(0, 2, (N, N), np.int8),
                            "action_mask": spaces.Box(0, 1, (N * N,), np.int8)})
            for a in self.possible_agents
        }

    def observation_space(self, agent):
        return self.observation_spaces[agent]

    def action_space(self, agent):
        return self.action_spaces[agent]

    def observe(self, agent):
        mask = (self.board.ravel() == 0) & (agent == self.agent_selection)
        return {"observation": self.board.copy(), "action_mask": mask.astype(np.int8)}

    def reset(self, seed=None, options=None):
        self.board = np.zeros((N, N), dtype=np.int8)
        self.agents = self.possible_agents[:]
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self._agent_selector = AgentSelector(self.agents)
        self.agent_selection = self._agent_selector.reset()

    def _connected(self, stone):
        grid = self.board if stone == 1 else self.board.T
        stack = [(0, c) for c in range(N) if grid[0, c] == stone]
        seen = set(stack)
        while stack:
            r, c = stack.pop()
            if r == N - 1:
                return True
            for dr, dc in NEIGHBOURS:
                nxt = (r + dr, c + dc)
                if 0 <= min(nxt) and max(nxt) < N and nxt not in seen and grid[nxt] == stone:
                    seen.add(nxt)
                    stack.append(nxt)
        return False

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        stone = self.possible_agents.index(agent) + 1
        self.board[action // N, action % N] = stone
        if self._connected(stone):
            for a in self.agents:
                self.rewards[a] = 1 if a == agent else -1
                self.terminations[a] = True
        self.agent_selection = self._agent_selector.next()
        self._accumulate_rewards()

    def render(self):
        for r in range(N):
            print(" " * r + " ".join(".XO"[v] for v in self.board[r]))
