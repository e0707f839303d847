"""
Crazy Eights for two players with a 24-card deck.

A player may always draw instead of playing; drawing ends the turn. The game
ends when a hand is empty or the stock runs out (lower hand value wins).
"""
import random
from dataclasses import asdict, dataclass, field
from typing import List, Optional

SUITS = ["C", "D", "H", "S"]
RANKS = ["7", "8", "9", "J", "Q", "K"]
FULL_DECK = [f"{r}{s}" for r in RANKS for s in SUITS]
HAND_SIZE = 4
PENALTY = {"7": 7, "8": 50, "9": 9}


@dataclass
class Table:
    stock: List[str] = field(default_factory=lambda: list(FULL_DECK))
    hands: List[List[str]] = field(default_factory=lambda: [[], []])
    top: Optional[str] = None
    suit: Optional[str] = None
    turn: int = 0
    owed: List[int] = field(default_factory=lambda: [0] * HAND_SIZE + [1] * HAND_SIZE)
    log: List[str] = field(default_factory=list)

    @classmethod
    def load(cls, state: dict) -> "Table":
        return cls(**asdict(cls(**state)))

    @property
    def mover(self) -> int:
        if self.owed or self.top is None:
            return -1
        if not self.stock or not all(self.hands):
            return -4
        return self.turn

    def deal(self, card: str) -> None:
        self.stock.remove(card)
        if self.owed:
            hand = self.hands[self.owed.pop(0)]
            hand.append(card)
            hand.sort()
        else:
            self.top, self.suit = card, card[1]
            self.log.append(f"deal {card}")

    def play(self, card: str, suit: Optional[str] = None) -> None:
        self.hands[self.turn].remove(card)
        self.top = card
        self.suit = suit or card[1]


def get_initial_state() -> dict:
    return asdict(Table())


def apply_action(state: dict, action: str) -> dict:
    table = Table.load(state)
    verb, *args = action.split()
    if verb == "deal":
        table.deal(args[0])
        return asdict(table)
    if verb == "play":
        table.play(*args)
    elif verb == "draw":
        table.owed.append(table.turn)
    else:
        raise ValueError(f"Unrecognised action '{action}'")
    table.log.append(action)
    table.turn = 1 - table.turn
    return asdict(table)


def get_current_player(state: dict) -> int:
    return Table(**state).mover


def get_player_name(player_id: int) -> str:
    return {-1: "Dealer", -4: "Terminal"}.get(player_id) or f"Player {player_id}"


def get_rewards(state: dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    a, b = [sum(PENALTY.get(card[0], 10) for card in hand) for hand in state["hands"]]
    if a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a < b else [-1.0, 1.0]


def get_legal_actions(state: dict) -> List[str]:
    table = Table(**state)
    if table.mover == -4:
        return []
    if table.mover == -1:
        return [f"deal {card}" for card in table.stock]
    actions = []
    for card in table.hands[table.turn]:
        rank, suit = card
        if rank == "8":
            actions += [f"play {card} {s}" for s in SUITS]
        elif rank == table.top[0] or suit == table.suit:
            actions.append(f"play {card}")
    return actions + ["draw"]


def get_observations(state: dict) -> List[dict]:
    return [
        {"hand": list(state["hands"][p]), "top": state["top"], "suit": state["suit"],
         "opponent_cards": len(state["hands"][1 - p]), "log": list(state["log"])}
        for p in range(2)
    ]


def resample_history(obs_action_history, player_id: int) -> List[str]:
    last = obs_action_history[-1][0]
    starter, *moves = last["log"]

    # Our own cards, in the order we received them.
    mine = []
    for obs, _ in obs_action_history:
        mine += [c for c in obs["hand"] if c not in mine]

    # The opponent's cards: each one played must have arrived in time.
    theirs = [None] * HAND_SIZE
    for move in moves[1 - player_id::2]:
        if move == "draw":
            theirs.append(None)
        else:
            slot = random.choice([i for i, c in enumerate(theirs) if c is None])
            theirs[slot] = move.split()[1]
    unseen = [c for c in FULL_DECK if c not in mine + theirs + [starter[5:]]]
    random.shuffle(unseen)
    theirs = [c or unseen.pop() for c in theirs]

    sources = [iter(mine), iter(theirs)]
    if player_id == 1:
        sources.reverse()
    history = [f"deal {next(src)}" for src in sources for _ in range(HAND_SIZE)] + [starter]
    for i, move in enumerate(moves):
        history.append(move)
        if move == "draw":
            history.append(f"deal {next(sources[i % 2])}")
    return history
