import copy
import random
from typing import Any, Dict, List, Optional, Tuple

Action = str
State = Dict[str, Any]
PlayerObservation = Dict[str, Any]

DECK = [rank + suit for rank in "JQK" for suit in "sh"]
RANK_VALUE = {"J": 1, "Q": 2, "K": 3}
RAISE_SIZE = [2, 4]
MAX_RAISES = 2


def get_initial_state() -> State:
    """Returns the initial game state before any actions are taken."""
    return {
        "deck": list(DECK),
        "hands": [None, None],
        "public_card": None,
        "contributions": [1, 1],
        "round": 0,
        "betting": [[], []],
        "folded": None,
        "current_player": -1,
    }


def apply_action(state: State, action: Action) -> State:
    """
    Returns the new state after an action has been taken.

    Args:
        state: The current state (not modified).
        action: 'deal:<card>', 'Fold', 'Call' or 'Raise'.
    """
    if action not in get_legal_actions(state):
        raise ValueError(f"Illegal action {action}")
    s = copy.deepcopy(state)
    if action.startswith("deal:"):
        _, card = action.split(":")
        s["deck"].remove(card)
        if None in s["hands"]:
            s["hands"][s["hands"].index(None)] = card
        else:
            s["public_card"] = card
        if None not in s["hands"]:
            s["current_player"] = 0
        return s

    player = s["current_player"]
    sequence = s["betting"][s["round"]]
    sequence.append(action)
    s["current_player"] = 1 - player
    if action == "Fold":
        s["folded"] = player
        s["current_player"] = -4
    elif action == "Raise":
        s["contributions"][player] = max(s["contributions"]) + RAISE_SIZE[s["round"]]
    else:
        s["contributions"][player] = max(s["contributions"])
        if len(sequence) >= 2:
            if s["round"] == 0:
                s["round"] = 1
                s["current_player"] = -1
            else:
                s["current_player"] = -4
    return s


def get_current_player(state: State) -> int:
    """Returns current player, with -1 for chance and -4 for terminal."""
    return state["current_player"]


def get_player_name(player_id: int) -> str:
    """Returns the name of the player."""
    return {-1: "chance", -4: "terminal"}.get(player_id, f"Player {player_id}")


def _strength(card: str, public: str) -> Tuple[bool, int]:
    return (card[0] == public[0], RANK_VALUE[card[0]])


def get_rewards(state: State) -> List[float]:
    """Returns the chips won or lost by each player."""
    if state["current_player"] != -4:
        return [0.0, 0.0]
    if state["folded"] is not None:
        loser = state["folded"]
    else:
        a, b = (_strength(card, state["public_card"]) for card in state["hands"])
        if a == b:
            return [0.0, 0.0]
        loser = 0 if a < b else 1
    amount = float(state["contributions"][loser])
    return [-amount if p == loser else amount for p in range(2)]


def get_legal_actions(state: State) -> List[Action]:
    """Returns legal actions for the current state."""
    if state["current_player"] == -4:
        return []
    if state["current_player"] == -1:
        return [f"deal:{card}" for card in state["deck"]]
    actions = ["Call"]
    if state["contributions"][0] != state["contributions"][1]:
        actions.insert(0, "Fold")
    if state["betting"][state["round"]].count("Raise") < MAX_RAISES:
        actions.append("Raise")
    return actions


def get_observations(state: State) -> List[PlayerObservation]:
    """Each player sees only their own card."""
    return [
        {
            "private_card": state["hands"][p],
            "public_card": state["public_card"],
            "pot": sum(state["contributions"]),
            "betting": copy.deepcopy(state["betting"]),
        }
        for p in range(2)
    ]


def resample_history(obs_action_history: List[Tuple[PlayerObservation, Optional[Action]]], player_id: int) -> List[Action]:
    """Samples a full history consistent with what the player saw."""
    obs, _ = obs_action_history[-1]
    unseen = [c for c in DECK if c not in (obs["private_card"], obs["public_card"])]
    hands = [random.choice(unseen)] * 2
    hands[player_id] = obs["private_card"]
    history = [f"deal:{c}" for c in hands]
    history.extend(obs["betting"][0])
    if obs["public_card"]:
        history.append(f"deal:{obs['public_card']}")
        history.extend(obs["betting"][1])
    return history
