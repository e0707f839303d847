"""Short-deck Hearts: four players, five cards each, no passing."""
import copy
import random
from typing import Any, Dict, List

Action = str
State = Dict[str, Any]

SUITS = "CDHS"
RANKS = ["10", "J", "Q", "K", "A"]
DECK = [r + s for s in SUITS for r in RANKS]
NUM_PLAYERS = 4
HAND_SIZE = 5


def card_key(card: str):
    return (SUITS.index(card[-1]), RANKS.index(card[:-1]))


def card_points(card: str) -> int:
    if card == "QS":
        return 5
    return 1 if card.endswith("H") else 0


def get_initial_state() -> State:
    return {
        "phase": "deal",
        "deck": DECK[:],
        "hands": [[] for _ in range(NUM_PLAYERS)],
        "trick": [],
        "played": [],
        "penalties": [0] * NUM_PLAYERS,
        "turn": 0,
    }


def apply_action(state: State, action: Action) -> State:
    s = copy.deepcopy(state)
    verb, card = action.split(" ")
    if verb == "deal":
        seat = (len(DECK) - len(s["deck"])) // HAND_SIZE
        s["deck"].remove(card)
        s["hands"][seat] = sorted(s["hands"][seat] + [card], key=card_key)
        if not s["deck"]:
            s["phase"] = "play"
        return s

    player = s["turn"]
    if card not in s["hands"][player]:
        raise ValueError(f"Player {player} does not hold {card}")
    s["hands"][player].remove(card)
    s["trick"].append((player, card))
    s["played"].append((player, card))
    s["turn"] = (player + 1) % NUM_PLAYERS
    if len(s["trick"]) == NUM_PLAYERS:
        led = s["trick"][0][1][-1]
        winner, _ = max((pc for pc in s["trick"] if pc[1][-1] == led), key=lambda pc: card_key(pc[1]))
        s["penalties"][winner] += sum(card_points(c) for _, c in s["trick"])
        s["trick"] = []
        s["turn"] = winner
        if not any(s["hands"]):
            s["phase"] = "end"
    return s


def get_current_player(state: State) -> int:
    if state["phase"] == "deal":
        return -1
    return -4 if state["phase"] == "end" else state["turn"]


def get_player_name(player_id: int) -> str:
    return ["North", "East", "South", "West"][player_id] if player_id >= 0 else "Dealer"


def get_rewards(state: State) -> List[float]:
    if state["phase"] != "end":
        return [0.0] * NUM_PLAYERS
    if 10 in state["penalties"]:  # shooting the moon
        return [0.0 if p == 10 else -10.0 for p in state["penalties"]]
    return [float(-p) for p in state["penalties"]]


def get_legal_actions(state: State) -> List[Action]:
    if state["phase"] == "end":
        return []
    if state["phase"] == "deal":
        return [f"deal {c}" for c in state["deck"]]
    hand = state["hands"][state["turn"]]
    if state["trick"]:
        led = state["trick"][0][1][-1]
        hand = [c for c in hand if c[-1] == led] or hand
    return [f"play {c}" for c in hand]


def get_observations(state: State) -> List[Dict[str, Any]]:
    return [
        {"hand": list(hand), "played": list(state["played"]), "penalties": list(state["penalties"])}
        for hand in state["hands"]
    ]


def resample_history(obs_action_history, player_id: int) -> List[Action]:
    obs = obs_action_history[-1][0]
    known = [[] for _ in range(NUM_PLAYERS)]
    voids = [set() for _ in range(NUM_PLAYERS)]
    for i, (p, card) in enumerate(obs["played"]):
        known[p].append(card)
        led = obs["played"][i - i % NUM_PLAYERS][1][-1]
        if card[-1] != led:
            voids[p].add(led)
    known[player_id] += obs["hand"]
    unseen = [c for c in DECK if not any(c in k for k in known)]
    seats = [p for p in range(NUM_PLAYERS) for _ in range(HAND_SIZE - len(known[p]))]
    while True:
        random.shuffle(unseen)
        if all(c[-1] not in voids[p] for p, c in zip(seats, unseen)):
            break
    for p, c in zip(seats, unseen):
        known[p].append(c)
    return [f"deal {c}" for hand in known for c in hand] + [f"play {c}" for _, c in obs["played"]]
