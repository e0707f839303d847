import random
from dataclasses import dataclass
from enum import Enum, IntEnum


class Action(IntEnum):
    EXPLORE = 0
    LEAVE = 1


class Hazard(Enum):
    SNAKE = "snake"
    FIRE = "fire"
    ROCKFALL = "rockfall"


@dataclass
class Explorer:
    banked: int = 0
    carried: int = 0
    inside: bool = True


class TempleRaid:
    """A push-your-luck game for two explorers over three expeditions.

    Each expedition uses a fresh shuffled deck: treasures 1, 2, 3, 5, 7, 9, 11 and
    three copies of each of three hazards. Explorers still inside take turns to
    explore (turn a card) or leave. Treasure is split evenly between those inside
    and the remainder stays on the path. Leaving banks what you carry plus all
    gems on the path; that amount is the reward. The second hazard of a kind ends
    the expedition and those inside lose what they carry. It also ends when both
    have left. Player 0 starts the first and third expeditions, player 1 the second.
    """

    TREASURES = (1, 2, 3, 5, 7, 9, 11)
    EXPEDITIONS = 3

    def __init__(self, seed=None):
        self._rng = random.Random(seed)
        self.reset()

    def reset(self, seed=None):
        if seed is not None:
            self._rng.seed(seed)
        self.explorers = [Explorer(), Explorer()]
        self.expedition = 0
        self.game_over = False
        self._start_expedition()
        return self._observe()

    def _start_expedition(self):
        self.deck = list(self.TREASURES) + [hazard for hazard in Hazard for _ in range(3)]
        self._rng.shuffle(self.deck)
        self.seen_hazards = set()
        self.path_gems = 0
        for explorer in self.explorers:
            explorer.carried = 0
            explorer.inside = True
        self.current_player = self.expedition % 2

    def _observe(self):
        return {
            "expedition": self.expedition,
            "path_gems": self.path_gems,
            "hazards": sorted(h.value for h in self.seen_hazards),
            "explorers": [(e.banked, e.carried, e.inside) for e in self.explorers],
        }

    def legal_actions(self):
        return [] if self.game_over else list(Action)

    def _reveal(self):
        card = self.deck.pop()
        party = [e for e in self.explorers if e.inside]
        if not isinstance(card, Hazard):
            share, rest = divmod(card, len(party))
            self.path_gems += rest
            for explorer in party:
                explorer.carried += share
        elif card in self.seen_hazards:
            for explorer in party:
                explorer.carried = 0
                explorer.inside = False
        else:
            self.seen_hazards.add(card)

    def step(self, action):
        if self.game_over:
            raise RuntimeError("The game is over; call reset()")
        mover = self.current_player
        explorer = self.explorers[mover]
        reward = 0

        if Action(action) is Action.LEAVE:
            reward = explorer.carried + self.path_gems
            explorer.banked += reward
            explorer.carried = self.path_gems = 0
            explorer.inside = False
        else:
            self._reveal()

        if self.explorers[1 - mover].inside:
            self.current_player = 1 - mover
        elif not explorer.inside:
            self.expedition += 1
            if self.expedition == self.EXPEDITIONS:
                self.game_over = True
            else:
                self._start_expedition()
        return self._observe(), reward, self.game_over, {"mover": mover}
