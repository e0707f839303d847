import functools
import random

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

FACES = 4
DICE_EACH = 2
CHALLENGE = FACES * DICE_EACH * 2  # actions below this are bids


def env(**kwargs):
    e = raw_env(**kwargs)
    e = wrappers.TerminateIllegalWrapper(e, illegal_reward=-1)
    e = wrappers.AssertOutOfBoundsWrapper(e)
    e = wrappers.OrderEnforcingWrapper(e)
    return e


class raw_env(AECEnv):
    """One round of Liar's Dice, no wilds. Bid = (quantity - 1) * 4 + (face - 1)."""

    metadata = {"name": "liars_dice_v0", "render_modes": [], "is_parallelizable": False}

    def __init__(self, render_mode=None):
        self.possible_agents = [f"player_{i}" for i in range(2)]
        self.render_mode = render_mode

    @functools.lru_cache(maxsize=None)
    def observation_space(self, agent):
        return Dict(observation=Box(-1, 16, (3,), np.int8), action_mask=Box(0, 1, (17,), np.int8))

    @functools.lru_cache(maxsize=None)
    def action_space(self, agent):
        return Discrete(CHALLENGE + 1)

    def reset(self, seed=None, options=None):
        if seed is not None:
            random.seed(seed)
        self.agents = list(self.possible_agents)
        self.dice = {a: sorted(random.randint(1, FACES) for _ in range(DICE_EACH)) for a in self.agents}
        self.bid = -1
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        mask = np.zeros(CHALLENGE + 1, dtype=np.int8)
        if agent == self.agent_selection and not self.terminations.get(agent, True):
            mask[self.bid + 1:CHALLENGE] = 1
            mask[CHALLENGE] = self.bid >= 0
        return {"observation": np.array(self.dice[agent] + [self.bid], dtype=np.int8), "action_mask": mask}

    def step(self, action):
        me = self.agent_selection
        if self.terminations[me] or self.truncations[me]:
            return self._was_dead_step(action)
        opponent = "player_1" if me == "player_0" else "player_0"
        self._cumulative_rewards[me] = 0
        if action == CHALLENGE:
            quantity, face = self.bid // FACES + 1, self.bid % FACES + 1
            count = sum(hand.count(face) for hand in self.dice.values())
            self.rewards[me] = 1 if count < quantity else -1
            self.rewards[opponent] = -self.rewards[me]
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.bid = int(action)
        self.agent_selection = opponent
        self._accumulate_rewards()
