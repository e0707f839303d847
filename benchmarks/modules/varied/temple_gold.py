"""Temple Gold, a two-player push-your-luck game after Incan Gold.

There are three expeditions, each with a full deck: treasures worth
1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 13 and three copies of each of three hazards.
Chance reveals a card. A treasure is split evenly among the explorers inside,
and the remainder stays on the path. The second copy of a hazard ends the
expedition and those inside lose what they carry. After any other card each
explorer inside secretly chooses "stay" or "leave" (player 0 first), and the
choices are then revealed together. Leavers split the gems on the path (the
remainder stays) and bank those with what they carry. An expedition also ends
when nobody is inside. The larger bank wins (+1/-1); equal banks draw.
"""
from collections import Counter
from dataclasses import dataclass, field
from copy import deepcopy
from typing import Dict, List, Tuple

CHANCE, TERMINAL = -1, -4
EXPEDITIONS = 3
TREASURES = [1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 13]
HAZARDS = ["snake", "spider", "fire"]


def fresh_deck() -> List[str]:
    return [f"gems_{n}" for n in TREASURES] + HAZARDS * 3


@dataclass
class Explorer:
    inside: bool = True
    carried: int = 0
    bank: int = 0


@dataclass
class State:
    explorers: List[Explorer] = field(default_factory=lambda: [Explorer(), Explorer()])
    deck: List[str] = field(default_factory=fresh_deck)
    path: List[str] = field(default_factory=list)
    loose: int = 0
    choices: Dict[int, str] = field(default_factory=dict)
    expedition: int = 1
    to_move: int = CHANCE

    def inside(self) -> List[int]:
        return [i for i, e in enumerate(self.explorers) if e.inside]


def _end_expedition(s: State) -> None:
    for e in s.explorers:
        e.carried = 0
        e.inside = True
    s.deck = fresh_deck()
    s.path = []
    s.loose = 0
    s.expedition += 1
    s.to_move = TERMINAL if s.expedition > EXPEDITIONS else CHANCE


def _reveal(s: State, card: str) -> None:
    s.deck.remove(card)
    if card in HAZARDS and card in s.path:
        _end_expedition(s)
        return
    s.path.append(card)
    if card not in HAZARDS:
        share, rest = divmod(int(card.split("_")[1]), len(s.inside()))
        for i in s.inside():
            s.explorers[i].carried += share
        s.loose += rest
    s.to_move = s.inside()[0]


def _resolve(s: State) -> None:
    leavers = [i for i, c in s.choices.items() if c == "leave"]
    s.choices = {}
    if leavers:
        share, s.loose = divmod(s.loose, len(leavers))
        for i in leavers:
            e = s.explorers[i]
            e.bank += e.carried + share
            e.carried = 0
            e.inside = False
    if s.inside():
        s.to_move = CHANCE
    else:
        _end_expedition(s)


def get_initial_state() -> State:
    return State()


def apply_action(state: State, action: str) -> State:
    if action not in get_legal_actions(state):
        raise ValueError(f"Illegal action: {action}")
    s = deepcopy(state)
    if s.to_move == CHANCE:
        _reveal(s, action)
        return s
    s.choices[s.to_move] = action
    waiting = [i for i in s.inside() if i not in s.choices]
    if waiting:
        s.to_move = waiting[0]
    else:
        _resolve(s)
    return s


def get_current_player(state: State) -> int:
    return state.to_move


def get_player_name(player: int) -> str:
    return {CHANCE: "chance", TERMINAL: "terminal"}.get(player, f"Explorer {player}")


def get_rewards(state: State) -> List[float]:
    a, b = (e.bank for e in state.explorers)
    if state.to_move != TERMINAL or a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a > b else [-1.0, 1.0]


def get_legal_actions(state: State) -> List[str]:
    if state.to_move == TERMINAL:
        return []
    if state.to_move == CHANCE:
        return sorted(set(state.deck))
    return ["stay", "leave"]


def get_chance_outcomes(state: State) -> List[Tuple[str, float]]:
    if state.to_move != CHANCE:
        return []
    counts = Counter(state.deck)
    return [(card, counts[card] / len(state.deck)) for card in sorted(counts)]


def get_observations(state: State) -> List[dict]:
    return [
        {
            "expedition": state.expedition,
            "path": list(state.path),
            "loose": state.loose,
            "explorers": [(e.inside, e.carried, e.bank) for e in state.explorers],
            "my_choice": state.choices.get(p),
        }
        for p in range(2)
    ]
