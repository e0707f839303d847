import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import AgentSelector, wrappers

PASS, BET = 0, 1


def env(render_mode=None):
    environment = raw_env(render_mode=render_mode)
    environment = wrappers.AssertOutOfBoundsWrapper(environment)
    return wrappers.OrderEnforcingWrapper(environment)


class raw_env(AECEnv):
    """Kuhn poker. Observation: own card (3), cards seen (3), betting history (3)."""

    metadata = {"render_modes": ["human"], "name": "kuhn_v0"}

    def __init__(self, render_mode=None):
        super().__init__()
        self.possible_agents = ["player_0", "player_1"]
        self.render_mode = render_mode
        self._action_space = spaces.Discrete(2)
        self._obs_space = spaces.Dict({
            "observation": spaces.Box(0, 2, (9,), np.int8),
            "action_mask": spaces.Box(0, 1, (2,), np.int8),
        })

    def observation_space(self, agent):
        return self._obs_space

    def action_space(self, agent):
        return self._action_space

    def reset(self, seed=None, options=None):
        self.np_random, _ = gymnasium.utils.seeding.np_random(seed)
        self.agents = self.possible_agents[:]
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        deck = [0, 1, 2]
        self.np_random.shuffle(deck)
        self.cards = dict(zip(self.agents, deck))
        self.history = []
        self.showdown = False
        self._agent_selector = AgentSelector(self.agents)
        self.agent_selection = self._agent_selector.next()

    def observe(self, agent):
        obs = np.zeros(9, dtype=np.int8)
        obs[self.cards[agent]] = 1
        for owner, card in self.cards.items():
            obs[3 + card] = 1
        for i, move in enumerate(self.history):
            obs[6 + i] = move + 1
        active = agent == self.agent_selection and not self.terminations.get(agent, True)
        return {"observation": obs, "action_mask": np.full(2, active, dtype=np.int8)}

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._cumulative_rewards[agent] = 0
        other = self._agent_selector.next()
        self.history.append(int(action))
        last_two = self.history[-2:]
        winner, stake = None, 1
        if last_two == [BET, PASS]:
            winner = other
        elif last_two in ([PASS, PASS], [BET, BET]):
            self.showdown = True
            winner = max(self.cards, key=self.cards.get)
            stake = 2 if action == BET else 1
        if winner is not None:
            self.rewards = {a: stake if a == winner else -stake for a in self.agents}
            self.terminations = {a: True for a in self.agents}
        self.agent_selection = other
        self._accumulate_rewards()

    def render(self):
        print("History:", self.history)
