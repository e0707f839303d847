import random
from typing import Any, Dict, List

State = Dict[str, Any]
LIMIT = 13


def get_initial_state() -> State:
    """Each player starts with one die already rolled."""
    return {"totals": [random.randint(1, 6), random.randint(1, 6)], "current": 0, "over": False}


def apply_action(state: State, action: str) -> State:
    new = {**state, "totals": list(state["totals"])}
    p = new["current"]
    if action == "roll":
        new["totals"][p] += random.randint(1, 6)
        if new["totals"][p] > LIMIT:
            new["over"] = True
    elif action == "stand":
        if p == 0:
            new["current"] = 1
        else:
            new["over"] = True
    else:
        raise ValueError(f"Unknown action: {action}")
    return new


def get_current_player(state: State) -> int:
    return -4 if state["over"] else state["current"]


def get_player_name(player_id: int) -> str:
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state: State) -> List[float]:
    """Bust loses, otherwise the higher total wins. Winning on exactly 13 pays double."""
    if not state["over"]:
        return [0.0, 0.0]
    a, b = [t if t <= LIMIT else -1 for t in state["totals"]]
    if a == b:
        return [0.0, 0.0]
    stake = 2.0 if max(a, b) == LIMIT else 1.0
    return [stake, -stake] if a > b else [-stake, stake]


def get_legal_actions(state: State) -> List[str]:
    return [] if state["over"] else ["roll", "stand"]


def get_observations(state: State) -> List[State]:
    return [{"totals": list(state["totals"])} for _ in range(2)]
