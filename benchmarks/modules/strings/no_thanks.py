"""No Thanks! for three players, with a short deck."""
from copy import deepcopy
from typing import Dict, List

NUM_PLAYERS = 3
START_CHIPS = 4
CARDS_USED = 10
NAMES = ["Alice", "Bob", "Carol"]


def get_initial_state() -> Dict:
    return {
        "deck": list(range(3, 18)),
        "turned": 0,
        "card": None,
        "pot": 0,
        "active": 0,
        "players": [{"chips": START_CHIPS, "cards": []} for _ in range(NUM_PLAYERS)],
    }


def get_current_player(state: Dict) -> int:
    if state["card"] is not None:
        return state["active"]
    return -4 if state["turned"] == CARDS_USED else -1


def get_legal_actions(state: Dict) -> List[str]:
    who = get_current_player(state)
    if who == -4:
        return []
    if who == -1:
        return [f"reveal {card}" for card in state["deck"]]
    return ["take", "no thanks"] if state["players"][who]["chips"] > 0 else ["take"]


def apply_action(state: Dict, action: str) -> Dict:
    state = deepcopy(state)
    player = state["players"][state["active"]]
    match action.split():
        case ["reveal", number]:
            state["card"] = int(number)
            state["deck"].remove(state["card"])
            state["turned"] += 1
        case ["take"]:
            player["cards"].append(state["card"])
            player["chips"] += state["pot"]
            state["card"], state["pot"] = None, 0
        case ["no", "thanks"]:
            player["chips"] -= 1
            state["pot"] += 1
            state["active"] = (state["active"] + 1) % NUM_PLAYERS
        case _:
            raise ValueError(action)
    return state


def penalty(player: Dict) -> int:
    """Only the lowest card of each run counts."""
    return sum(c for c in player["cards"] if c - 1 not in player["cards"]) - player["chips"]


def get_rewards(state: Dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0] * NUM_PLAYERS
    scores = [penalty(p) for p in state["players"]]
    best = min(scores)
    return [1.0 / scores.count(best) if s == best else 0.0 for s in scores]


def get_observations(state: Dict) -> List[Dict]:
    table = [sorted(p["cards"]) for p in state["players"]]
    return [{"chips": p["chips"], "table": table, "card": state["card"], "pot": state["pot"]} for p in state["players"]]


def get_player_name(player_id: int) -> str:
    return NAMES[player_id] if player_id >= 0 else "Deck"
