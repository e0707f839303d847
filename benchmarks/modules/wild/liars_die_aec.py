import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import AgentSelector

CALL = 12


class LiarsDice(AECEnv):
    """One die each, sixes wild. Bid b means (b // 6 + 1) dice showing (b % 6 + 1)."""
    metadata = {"name": "liars_dice_v0"}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]

    def action_space(self, agent):
        return spaces.Discrete(13)

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(-1, 12, (2,), np.int64),
                            "action_mask": spaces.MultiBinary(13)})

    def reset(self, seed=None, options=None):
        if seed is not None:
            np.random.seed(seed)
        self.agents = self.possible_agents[:]
        self.dice = np.random.randint(1, 7, size=2)
        self.bid = -1
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self._selector = AgentSelector(self.agents)
        self.agent_selection = self._selector.reset()

    def observe(self, agent):
        mask = np.zeros(13, dtype=np.int8)
        mask[self.bid + 1:CALL] = 1
        mask[CALL] = self.bid >= 0
        die = self.dice[self.possible_agents.index(agent)]
        return {"observation": np.array([die, self.bid]), "action_mask": mask}

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if action == CALL:
            qty, face = self.bid // 6 + 1, self.bid % 6 + 1
            count = np.sum((self.dice == face) | (self.dice == 6))
            caller_reward = 1 if count < qty else -1
            for a in self.agents:
                self.rewards[a] = caller_reward if a == agent else -caller_reward
                self.terminations[a] = True
        else:
            self.bid = int(action)
        self.agent_selection = self._selector.next()
        self._accumulate_rewards()
