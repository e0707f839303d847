import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

TAKE, PASS = 0, 1
LOWEST, HIGHEST = 3, 20
N_CARDS = HIGHEST - LOWEST + 1


class NoThanksEnv(AECEnv):
    """No Thanks! for three players with a short deck.

    The cards 3-20 are shuffled and four are removed unseen. Everyone has 5 chips,
    kept secret. On your turn either pay a chip onto the face-up card and pass to
    the next player, or take the card with its chips and go again on the next card.
    When the cards run out, each run of consecutive cards costs only its lowest
    card, and each chip is worth 1. That total is the player's final reward.
    """

    metadata = {"name": "no_thanks_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, render_mode=None):
        super().__init__()
        self.render_mode = render_mode
        self.possible_agents = [f"player_{i}" for i in range(3)]
        self.action_spaces = {a: spaces.Discrete(2) for a in self.possible_agents}
        self.observation_spaces = {
            a: spaces.Dict({
                "observation": spaces.Box(0, HIGHEST, (3 * N_CARDS + 4,), np.int8),
                "action_mask": spaces.Box(0, 1, (2,), np.int8),
            })
            for a in self.possible_agents
        }

    def observation_space(self, agent):
        return self.observation_spaces[agent]

    def action_space(self, agent):
        return self.action_spaces[agent]

    def reset(self, seed=None, options=None):
        rng = np.random.default_rng(seed)
        self.agents = self.possible_agents[:]
        self.deck = rng.permutation(np.arange(LOWEST, HIGHEST + 1)).tolist()[4:]
        self.card = self.deck.pop()
        self.pot = 0
        self.chips = {a: 5 for a in self.agents}
        self.taken = {a: set() for a in self.agents}
        self.rewards = {a: 0 for a in self.agents}
        self._cumulative_rewards = {a: 0 for a in self.agents}
        self.terminations = {a: False for a in self.agents}
        self.truncations = {a: False for a in self.agents}
        self.infos = {a: {} for a in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        owned = np.zeros((3, N_CARDS), dtype=np.int8)
        seat = self.possible_agents.index(agent)
        for offset in range(3):
            for card in self.taken[self.possible_agents[(seat + offset) % 3]]:
                owned[offset, card - LOWEST] = 1
        table = [self.card, self.pot, self.chips[agent], len(self.deck)]
        mask = np.zeros(2, dtype=np.int8)
        if agent == self.agent_selection and self.card:
            mask[TAKE] = 1
            mask[PASS] = self.chips[agent] > 0
        return {"observation": np.concatenate([owned.ravel(), table]).astype(np.int8), "action_mask": mask}

    def _score(self, agent):
        cards = self.taken[agent]
        penalty = sum(card for card in cards if card - 1 not in cards)
        return self.chips[agent] - penalty

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action not in (TAKE, PASS) or not self.observe(agent)["action_mask"][action]:
            raise ValueError(f"Illegal action {action} for {agent}")

        self._cumulative_rewards[agent] = 0
        if action == PASS:
            self.chips[agent] -= 1
            self.pot += 1
            self.agent_selection = self.agents[(self.agents.index(agent) + 1) % 3]
        else:
            self.taken[agent].add(self.card)
            self.chips[agent] += self.pot
            self.pot = 0
            if self.deck:
                self.card = self.deck.pop()
            else:
                self.card = 0
                self.rewards = {a: self._score(a) for a in self.agents}
                self.terminations = {a: True for a in self.agents}
        self._accumulate_rewards()

    def render(self):
        lines = [f"Card {self.card} with {self.pot} chips"]
        lines += [f"{a}: {sorted(cards)}" for a, cards in self.taken.items()]
        return "\n".join(lines)

    def close(self):
        pass


def env(**kwargs):
    return NoThanksEnv(**kwargs)
