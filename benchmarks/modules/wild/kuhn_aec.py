import random
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv


class KuhnPoker(AECEnv):
    """Actions: 0 = check/fold, 1 = bet/call."""
    metadata = {"name": "kuhn_v0"}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {a: spaces.Discrete(2) for a in self.possible_agents}
        self.observation_spaces = {a: spaces.Box(-1, 2, (4,), np.int8) for a in self.possible_agents}

    def action_space(self, agent):
        return self.action_spaces[agent]

    def observation_space(self, agent):
        return self.observation_spaces[agent]

    def reset(self, seed=None, options=None):
        self.rng = random.Random(seed)
        self.agents = list(self.possible_agents)
        deck = [0, 1, 2]
        self.rng.shuffle(deck)
        self.cards = dict(zip(self.agents, deck))
        self.history = ""
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = "player_0"

    def observe(self, agent):
        past = ["pb".index(h) for h in self.history]
        return np.array([self.cards[agent]] + past + [-1] * (3 - len(past)), dtype=np.int8)

    def step(self, action):
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.history += "pb"[action]
        h = self.history
        payoff = None  # for player_0
        if h in ("pp", "bb", "pbb"):
            stake = 1 if h == "pp" else 2
            payoff = stake if self.cards["player_0"] > self.cards["player_1"] else -stake
        elif h.endswith("bp"):
            payoff = 1
        if payoff is not None:
            self.rewards = {"player_0": payoff, "player_1": -payoff}
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.possible_agents[len(h) % 2]
        self._accumulate_rewards()
