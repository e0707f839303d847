"""
One round of blackjack, European style: the dealer takes no hole card.

House rules:
  * one deck; the dealer stands on all 17s
  * blackjack pays 3 to 2, but not after a split
  * double on any two cards, also after a split
  * split up to three hands; split aces get one card each
  * surrender is allowed as the first decision
  * insurance is offered against an ace and pays 2 to 1
"""
from collections import Counter
from typing import Any, Dict, List, Optional

Action = str
State = Dict[str, Any]
Hand = Dict[str, Any]

RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
BETS = (1, 2, 5)
MAX_HANDS = 3
DEALER_STANDS = 17

CHANCE = -1
TERMINAL = -4


# ---------------------------------------------------------------------------
# Cards and hands
# ---------------------------------------------------------------------------

def card_value(card: str) -> int:
    try:
        return int(card)
    except ValueError:
        return 11 if card == "A" else 10


def hand_value(cards: List[str]) -> int:
    """The best total, counting aces as 1 where 11 would bust."""
    total = sum(map(card_value, cards))
    aces = cards.count("A")
    while total > 21 and aces:
        total -= 10
        aces -= 1
    return total


def is_natural(cards: List[str]) -> bool:
    return len(cards) == 2 and hand_value(cards) == 21


def new_hand(bet: float, cards: Optional[List[str]] = None) -> Hand:
    return {"cards": cards or [], "bet": bet, "status": "open", "owed": 2 - len(cards or [])}


def clone(state: State) -> State:
    return {
        "shoe": state["shoe"].copy(),
        "hands": [dict(hand, cards=hand["cards"][:]) for hand in state["hands"]],
        "dealer": state["dealer"][:],
        "insurance": state["insurance"],
    }


# ---------------------------------------------------------------------------
# Flow of the round
# ---------------------------------------------------------------------------

def active_hand(state: State) -> Optional[Hand]:
    """The first hand that still needs a card or a decision."""
    for hand in state["hands"]:
        if hand["owed"] or hand["status"] == "open":
            return hand
    return None


def dealer_must_draw(state: State) -> bool:
    if state["insurance"] and len(state["dealer"]) < 2:
        return True
    if all(hand["status"] in ("bust", "surrendered") for hand in state["hands"]):
        return False
    return hand_value(state["dealer"]) < DEALER_STANDS


def phase_of(state: State) -> str:
    if not state["hands"]:
        return "bet"
    if not state["dealer"]:
        return "dealer_card"
    hand = active_hand(state)
    if hand is not None and hand["owed"]:
        return "player_card"
    if state["dealer"] == ["A"] and state["insurance"] is None:
        return "insurance"
    if hand is not None:
        return "decision"
    return "dealer_card" if dealer_must_draw(state) else "over"


def give_card(state: State, rank: str) -> None:
    if state["shoe"][rank] <= 0:
        raise ValueError(f"No {rank} left in the shoe")
    state["shoe"][rank] -= 1
    if phase_of(state) == "dealer_card":
        state["dealer"].append(rank)
        return
    hand = active_hand(state)
    hand["cards"].append(rank)
    hand["owed"] -= 1
    total = hand_value(hand["cards"])
    if total > 21:
        hand["status"] = "bust"
    elif total == 21 or (len(state["hands"]) > 1 and hand["cards"][0] == "A"):
        hand["status"] = "stood"


def settle(state: State, hand: Hand) -> float:
    """What one hand wins or loses."""
    bet = hand["bet"]
    if hand["status"] == "surrendered":
        return -bet / 2
    if hand["status"] == "bust":
        return -bet
    natural = len(state["hands"]) == 1 and is_natural(hand["cards"])
    if is_natural(state["dealer"]):
        return 0.0 if natural else -bet
    if natural:
        return 1.5 * bet
    mine, house = hand_value(hand["cards"]), hand_value(state["dealer"])
    if house > 21 or mine > house:
        return bet
    return 0.0 if mine == house else -bet


# ---------------------------------------------------------------------------
# Game interface
# ---------------------------------------------------------------------------

def get_initial_state() -> State:
    return {"shoe": Counter({r: 4 for r in RANKS}), "hands": [], "dealer": [], "insurance": None}


def apply_action(state: State, action: Action) -> State:
    s = clone(state)
    hand = active_hand(s)
    if action.startswith("card "):
        give_card(s, action.split()[1])
    elif action.startswith("bet "):
        s["hands"].append(new_hand(float(action.split()[1])))
    elif action == "insure":
        s["insurance"] = s["hands"][0]["bet"] / 2
    elif action == "decline":
        s["insurance"] = 0.0
    elif action == "hit":
        hand["owed"] = 1
    elif action == "stand":
        hand["status"] = "stood"
    elif action == "double":
        hand.update(bet=2 * hand["bet"], owed=1, status="stood")
    elif action == "split":
        s["hands"].append(new_hand(hand["bet"], [hand["cards"].pop()]))
        hand["owed"] = 1
    elif action == "surrender":
        hand["status"] = "surrendered"
    else:
        raise ValueError(f"Unknown action: {action}")
    return s


def get_current_player(state: State) -> int:
    phase = phase_of(state)
    if phase == "over":
        return TERMINAL
    return CHANCE if phase.endswith("_card") else 0


def get_player_name(player_id: int) -> str:
    return "Gambler" if player_id == 0 else "Dealer"


def get_rewards(state: State) -> List[float]:
    if phase_of(state) != "over":
        return [0.0]
    total = sum(settle(state, hand) for hand in state["hands"])
    if state["insurance"]:
        total += state["insurance"] * (2 if is_natural(state["dealer"]) else -1)
    return [total]


def get_legal_actions(state: State) -> List[Action]:
    phase = phase_of(state)
    if phase == "over":
        return []
    if phase == "bet":
        return [f"bet {amount}" for amount in BETS]
    if phase == "insurance":
        return ["insure", "decline"]
    if phase != "decision":
        return [f"card {r}" for r in state["shoe"].elements()]

    cards = active_hand(state)["cards"]
    actions = ["hit", "stand"]
    if len(cards) == 2:
        actions.append("double")
        if card_value(cards[0]) == card_value(cards[1]) and len(state["hands"]) < MAX_HANDS:
            actions.append("split")
        if len(state["hands"]) == 1:
            actions.append("surrender")
    return actions


def get_observations(state: State) -> List[Dict[str, Any]]:
    view = clone(state)
    del view["shoe"]
    view["totals"] = [hand_value(hand["cards"]) for hand in state["hands"]]
    view["phase"] = phase_of(state)
    return [view]
