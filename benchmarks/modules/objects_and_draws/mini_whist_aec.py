import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

RANKS = 4
DECK_SIZE = 12  # card = suit * 4 + rank
HAND_SIZE = 5


def env():
    return wrappers.OrderEnforcingWrapper(raw_env())


class raw_env(AECEnv):
    """Five tricks, follow suit if you can, no trumps. Most tricks wins."""

    metadata = {"name": "mini_whist_v0", "render_modes": []}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]
        self.rng = np.random.default_rng()

    def observation_space(self, agent):
        return spaces.Dict({"observation": spaces.Box(-1, 12, (15,), np.int8),
                            "action_mask": spaces.MultiBinary(DECK_SIZE)})

    def action_space(self, agent):
        return spaces.Discrete(DECK_SIZE)

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.rng = np.random.default_rng(seed)
        deck = self.rng.permutation(DECK_SIZE).tolist()
        self.hands = [deck[:HAND_SIZE], deck[HAND_SIZE:2 * HAND_SIZE]]
        self.tricks = [0, 0]
        self.led = None
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}

    def _playable(self, seat):
        hand = self.hands[seat]
        if self.led is None:
            return hand
        return [c for c in hand if c // RANKS == self.led // RANKS] or hand

    def observe(self, agent):
        seat = self.possible_agents.index(agent)
        obs = np.zeros(15, dtype=np.int8)
        obs[self.hands[seat]] = 1
        obs[12] = -1 if self.led is None else self.led
        obs[13:] = self.tricks
        mask = np.zeros(DECK_SIZE, dtype=np.int8)
        if agent == self.agent_selection:
            mask[self._playable(seat)] = 1
        return {"observation": obs, "action_mask": mask}

    def step(self, action):
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(self.agent_selection)
        if action not in self._playable(seat):
            raise ValueError(f"Illegal card {action}")
        self.hands[seat].remove(action)
        if self.led is None:
            self.led = int(action)
            self.agent_selection = self.possible_agents[1 - seat]
        else:
            leader = 1 - seat
            beats = action // RANKS == self.led // RANKS and action > self.led
            winner = seat if beats else leader
            self.tricks[winner] += 1
            self.led = None
            self.agent_selection = self.possible_agents[leader]
            if sum(self.tricks) == HAND_SIZE:
                for i, a in enumerate(self.possible_agents):
                    self.rewards[a] = 1 if self.tricks[i] > self.tricks[1 - i] else -1
                    self.terminations[a] = True
        self._accumulate_rewards()
