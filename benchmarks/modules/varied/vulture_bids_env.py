import functools
import random

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils import AgentSelector, wrappers


def env(render_mode=None):
    environment = raw_env(render_mode=render_mode)
    environment = wrappers.AssertOutOfBoundsWrapper(environment)
    return wrappers.OrderEnforcingWrapper(environment)


class raw_env(AECEnv):
    """
    Mice and Vultures, a sealed-bid game for two.

    Each player holds the cards 1-7 (actions 0-6). The prizes -3, -2, -1, 2, 3, 4, 5
    are shuffled and turned up one per round into the pot. Both players bid a card
    face down, and nothing about a bid is seen by the opponent until both are in.
    A pot of zero or more goes to the higher bid, a negative pot to the lower bid.
    On a tie the pot carries over (and is lost in the last round).
    After seven rounds the higher score gets +1 and the lower -1; a draw gives 0.
    """

    metadata = {"render_modes": ["human"], "name": "vulture_bids_v0"}

    def __init__(self, render_mode=None):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]
        self.render_mode = render_mode

    @functools.lru_cache(maxsize=None)
    def observation_space(self, agent):
        return Dict({
            "observation": Box(low=-6, high=14, shape=(17,), dtype=np.int8),
            "action_mask": Box(low=0, high=1, shape=(7,), dtype=np.int8),
        })

    @functools.lru_cache(maxsize=None)
    def action_space(self, agent):
        return Discrete(7)

    def reset(self, seed=None, options=None):
        if seed is not None:
            random.seed(seed)
        self.agents = list(self.possible_agents)
        self.rewards = {agent: 0 for agent in self.agents}
        self._cumulative_rewards = {agent: 0 for agent in self.agents}
        self.terminations = {agent: False for agent in self.agents}
        self.truncations = {agent: False for agent in self.agents}
        self.infos = {agent: {} for agent in self.agents}
        self.players = {
            agent: {"hand": [1] * 7, "shown": [], "bid": None, "score": 0} for agent in self.agents
        }
        self.prizes = [-3, -2, -1, 2, 3, 4, 5]
        random.shuffle(self.prizes)
        self.pot = self.prizes.pop()
        self._agent_selector = AgentSelector(self.agents)
        self.agent_selection = self._agent_selector.reset()

    def observe(self, agent):
        me = self.players[agent]
        opp = self.players["player_1" if agent == "player_0" else "player_0"]
        opp_cards = [0 if card in opp["shown"] else 1 for card in range(1, 8)]
        obs = me["hand"] + opp_cards + [self.pot, me["score"], opp["score"]]
        return {
            "observation": np.array(obs, dtype=np.int8),
            "action_mask": np.array(me["hand"], dtype=np.int8),
        }

    def step(self, action):
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return self._was_dead_step(action)

        agent = self.agent_selection
        assert self.players[agent]["hand"][action] == 1, "Card already played"
        self._cumulative_rewards[agent] = 0
        self.players[agent]["hand"][action] = 0
        self.players[agent]["bid"] = int(action) + 1

        if self._agent_selector.is_last():
            p0, p1 = self.players["player_0"], self.players["player_1"]
            if p0["bid"] != p1["bid"]:
                high, low = (p0, p1) if p0["bid"] > p1["bid"] else (p1, p0)
                if self.pot >= 0:
                    high["score"] += self.pot
                else:
                    low["score"] += self.pot
                self.pot = 0
            for p in (p0, p1):
                p["shown"].append(p["bid"])
                p["bid"] = None

            if len(self.prizes) > 0:
                self.pot += self.prizes.pop()
            else:
                if p0["score"] > p1["score"]:
                    self.rewards = {"player_0": 1, "player_1": -1}
                elif p1["score"] > p0["score"]:
                    self.rewards = {"player_0": -1, "player_1": 1}
                self.terminations = {a: True for a in self.agents}

        self.agent_selection = self._agent_selector.next()
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self):
        print(f"Pot: {self.pot}")
        for name, p in self.players.items():
            print(f"{name}: score {p['score']}, played {p['shown']}")

    def close(self):
        pass
