import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

# 2x2 boxes: edges 0-5 are horizontal, 6-11 vertical
BOXES = [(0, 2, 6, 7), (1, 3, 7, 8), (2, 4, 9, 10), (3, 5, 10, 11)]
NUM_EDGES = 12


def env(render_mode=None):
    game = raw_env(render_mode)
    game = wrappers.TerminateIllegalWrapper(game, illegal_reward=-1)
    game = wrappers.OrderEnforcingWrapper(game)
    return game


class DotsAndBoxes(AECEnv):
    metadata = {"name": "dots_and_boxes_v0", "render_modes": ["ansi"]}

    def __init__(self, render_mode=None):
        super().__init__()
        self.render_mode = render_mode
        self.possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(NUM_EDGES)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(0, 4, (14,), np.int8),
                            "action_mask": spaces.Box(0, 1, (NUM_EDGES,), np.int8)})

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        self.edges = [0] * NUM_EDGES
        self.scores = [0, 0]
        self.agent_selection = "player_0"
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}

    def observe(self, agent):
        return {
            "observation": np.array(self.edges + self.scores, dtype=np.int8),
            "action_mask": 1 - np.array(self.edges, dtype=np.int8),
        }

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        idx = self.possible_agents.index(agent)
        self.edges[action] = 1
        scored = False
        for box in BOXES:
            if action in box and all(self.edges[e] for e in box):
                self.scores[idx] += 1
                scored = True
                break
        if not scored:
            self.agent_selection = self.possible_agents[1 - idx]
        if all(self.edges):
            outcome = int(np.sign(self.scores[0] - self.scores[1]))
            self.rewards = {"player_0": outcome, "player_1": -outcome}
            self.terminations = {a: True for a in self.agents}
        self._accumulate_rewards()

    def render(self):
        return f"edges={self.edges} scores={self.scores}"


raw_env = DotsAndBoxes
