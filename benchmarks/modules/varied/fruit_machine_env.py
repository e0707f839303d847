import random
from collections import Counter

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class FruitMachineEnv(gym.Env):
    """A pub fruit machine with hold buttons.

    The player starts with 15 credits. An action is a 3-bit mask of reels to hold
    (0-6, so never all three). Holds only count if the last spin paid nothing and
    used no holds, and never on the first spin; otherwise all reels spin.
    A spin costs 1 credit, plus 1 if any reel is held.

    Each reel has 3 cherries, 3 lemons, 2 plums, 1 bell and 1 seven.
    Three of a kind pays: cherry 4, lemon 5, plum 8, bell 15, seven 30.
    Exactly two sevens pay 3. Cherries on just the first two reels pay 2.
    The reward is the change in credits. The game ends below 2 credits or at 50
    or more, and is truncated after 40 spins.
    """

    metadata = {"render_modes": ["human"]}
    SYMBOLS = ["cherry", "lemon", "plum", "bell", "seven"]

    def __init__(self, render_mode=None):
        self.render_mode = render_mode
        self.config = {
            "strip": ["cherry"] * 3 + ["lemon"] * 3 + ["plum"] * 2 + ["bell", "seven"],
            "triples": {"cherry": 4, "lemon": 5, "plum": 8, "bell": 15, "seven": 30},
            "limits": {"start": 15, "target": 50, "spins": 40},
        }
        self.action_space = spaces.Discrete(7)
        self.observation_space = spaces.MultiDiscrete([5, 5, 5, 2, 100])
        self.rng = random.Random()
        self.state = None

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.rng.seed(seed)
        self.state = {
            "reels": {f"reel_{i}": self.SYMBOLS[i] for i in range(3)},
            "credits": self.config["limits"]["start"],
            "can_hold": False,
            "spins": 0,
        }
        return self.get_observation(), {}

    def get_observation(self):
        obs = [self.SYMBOLS.index(self.state["reels"][f"reel_{i}"]) for i in range(3)]
        return np.array(obs + [int(self.state["can_hold"]), self.state["credits"]])

    def calculate_payout(self, line):
        counts = Counter(line)
        if len(counts) == 1:
            return self.config["triples"][line[0]]
        if counts["seven"] == 2:
            return 3
        if line[0] == "cherry" and line[1] == "cherry":
            return 2
        return 0

    def is_jackpot(self, line):
        return all(symbol == "seven" for symbol in line)

    def step(self, action):
        held = [False, False, False]
        if self.state["can_hold"]:
            held = [bool((int(action) >> i) & 1) for i in range(3)]
        cost = 2 if any(held) else 1

        for i in range(3):
            if not held[i]:
                self.state["reels"][f"reel_{i}"] = self.rng.choice(self.config["strip"])

        line = list(self.state["reels"].values())
        payout = self.calculate_payout(line)
        self.state["credits"] += payout - cost
        self.state["can_hold"] = payout == 0 and not any(held)
        self.state["spins"] += 1

        terminated = False
        if self.state["credits"] < 2:
            terminated = True
        elif self.state["credits"] >= self.config["limits"]["target"]:
            terminated = True
        truncated = not terminated and self.state["spins"] >= self.config["limits"]["spins"]
        return self.get_observation(), float(payout - cost), terminated, truncated, {"payout": payout}

    def render(self):
        print(" | ".join(self.state["reels"].values()))
        print(f"Credits: {self.state['credits']}")
