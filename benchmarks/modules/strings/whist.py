"""Two-handed whist: five tricks from a 20-card pack, with a turned-up trump."""
import copy
from typing import Any, Dict, List

RANK_ORDER = "TJQKA"
SUITS = "♠♥♦♣"
TRICKS = 5


def get_initial_state() -> Dict[str, Any]:
    return {
        "undealt": [r + s for s in SUITS for r in RANK_ORDER],
        "hands": [[], []],
        "trump": None,
        "trick": [],
        "leader": 0,
        "won": [0, 0],
    }


def get_current_player(state: Dict[str, Any]) -> int:
    if state["trump"] is None:
        return -1
    if sum(state["won"]) == TRICKS:
        return -4
    return (state["leader"] + len(state["trick"])) % 2


def get_legal_actions(state: Dict[str, Any]) -> List[str]:
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return state["undealt"].copy()
    hand = sorted(state["hands"][player], key=lambda c: (SUITS.index(c[1]), RANK_ORDER.index(c[0])))
    if state["trick"]:
        led = state["trick"][0]["card"][1]
        if following := [c for c in hand if c.endswith(led)]:
            return following
    return hand


def apply_action(state: Dict[str, Any], action: str) -> Dict[str, Any]:
    s = copy.deepcopy(state)
    player = get_current_player(s)
    if player == -1:
        s["undealt"].remove(action)
        for hand in s["hands"]:
            if len(hand) < TRICKS:
                hand.append(action)
                break
        else:
            s["trump"] = action[1]
        return s

    s["hands"][player].remove(action)
    s["trick"].append({"player": player, "card": action})
    if len(s["trick"]) == 2:
        led = s["trick"][0]["card"][1]

        def strength(play):
            rank, suit = play["card"]
            return (suit == s["trump"], suit == led, RANK_ORDER.index(rank))

        winner = max(s["trick"], key=strength)["player"]
        s["won"][winner] += 1
        s["leader"] = winner
        s["trick"].clear()
    return s


def get_rewards(state: Dict[str, Any]) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    margin = (state["won"][0] - state["won"][1]) / TRICKS
    return [margin, -margin]


def get_observations(state: Dict[str, Any]) -> List[Dict[str, Any]]:
    public = {key: copy.deepcopy(state[key]) for key in ("trump", "trick", "won")}
    return [public | {"hand": list(hand)} for hand in state["hands"]]


def get_player_name(player_id: int) -> str:
    return {0: "Elder", 1: "Younger"}.get(player_id, "Chance")
