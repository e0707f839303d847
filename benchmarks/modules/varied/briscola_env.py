from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

SUITS = ("coins", "cups", "swords", "clubs")
RANKS = ("7", "J", "Q", "K", "3", "A")  # weakest first
POINTS = (0, 2, 3, 4, 10, 11)
DECK_SIZE = len(SUITS) * len(RANKS)


class Card(NamedTuple):
    suit: int
    rank: int

    @property
    def id(self):
        return self.suit * len(RANKS) + self.rank

    def __str__(self):
        return f"{RANKS[self.rank]} of {SUITS[self.suit]}"


class BriscolaEnv(AECEnv):
    """Two-player Briscola with 24 cards.

    Each player has three hidden cards. The bottom card of the stock is face up
    and sets trumps. North leads first, and there is no need to follow suit.
    The higher trump takes the trick, or else the higher card of the suit led.
    The winner scores the cards' points, draws first and leads the next trick.
    After twelve tricks the player with more points gets +1 and the other -1
    (0 each at 60-60). An action is the id of the card to play.
    """

    metadata = {"name": "briscola_v0", "render_modes": ["ansi"]}

    def __init__(self):
        super().__init__()
        self.possible_agents = ["north", "south"]
        self._action_space = spaces.Discrete(DECK_SIZE)
        self._observation_space = spaces.Dict(
            observation=spaces.Box(0, 1, (5, DECK_SIZE), np.int8),
            action_mask=spaces.Box(0, 1, (DECK_SIZE,), np.int8),
        )
        self.np_random, _ = seeding.np_random(None)

    def action_space(self, agent):
        return self._action_space

    def observation_space(self, agent):
        return self._observation_space

    @staticmethod
    def _other(agent):
        return "south" if agent == "north" else "north"

    def reset(self, seed=None, options=None):
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self.agents = self.possible_agents.copy()
        self.stock = [Card(*divmod(int(i), len(RANKS))) for i in self.np_random.permutation(DECK_SIZE)]
        self.trump_card = self.stock[0]
        self.hands = {a: [self.stock.pop() for _ in range(3)] for a in self.agents}
        self.won = {a: [] for a in self.agents}
        self.lead = None
        self.agent_selection = "north"
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {a: {} for a in self.agents}

    def observe(self, agent):
        table = [] if self.lead is None else [self.lead]
        groups = (self.hands[agent], table, [self.trump_card], self.won[agent], self.won[self._other(agent)])
        planes = np.zeros((5, DECK_SIZE), dtype=np.int8)
        for plane, cards in zip(planes, groups):
            for card in cards:
                plane[card.id] = 1
        return {"observation": planes, "action_mask": planes[0].copy()}

    def _beats(self, reply, lead):
        if reply.suit == lead.suit:
            return reply.rank > lead.rank
        return reply.suit == self.trump_card.suit

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return

        card = Card(*divmod(int(action), len(RANKS)))
        if card not in self.hands[agent]:
            raise ValueError(f"{agent} does not hold that card")
        self.hands[agent].remove(card)
        self._cumulative_rewards[agent] = 0

        if self.lead is None:
            self.lead = card
            self.agent_selection = self._other(agent)
            return

        winner = agent if self._beats(card, self.lead) else self._other(agent)
        self.won[winner] += [self.lead, card]
        self.lead = None
        if self.stock:
            for player in (winner, self._other(winner)):
                self.hands[player].append(self.stock.pop())
        self.agent_selection = winner

        if not self.hands[winner]:
            for player in self.agents:
                points = sum(POINTS[c.rank] for c in self.won[player])
                self.rewards[player] = int(np.sign(points - 60))
                self.terminations[player] = True
        self._accumulate_rewards()

    def render(self):
        return f"Trump: {self.trump_card} | Table: {self.lead} | Stock: {len(self.stock)}"
