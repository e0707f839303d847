from typing import Any, Dict, List

TARGET = 50
MAX_TURNS = 100
CHANCE = -1
TERMINAL = -4


def get_initial_state() -> Dict[str, Any]:
    return {"scores": [0, 0], "turn_total": 0, "player": 0, "phase": "decide", "turns": 0}


def _end_turn(state: Dict[str, Any]) -> None:
    state["turn_total"] = 0
    state["player"] ^= 1
    state["turns"] += 1
    if max(state["scores"]) >= TARGET or state["turns"] >= MAX_TURNS:
        state["phase"] = "over"


def apply_action(state: Dict[str, Any], action: str) -> Dict[str, Any]:
    s = {**state, "scores": list(state["scores"])}
    if action == "roll":
        s["phase"] = "rolling"
    elif action == "hold":
        s["scores"][s["player"]] += s["turn_total"]
        _end_turn(s)
    elif action.startswith("die:"):
        value = int(action.split(":")[1])
        s["phase"] = "decide"
        if value == 1:
            _end_turn(s)
        else:
            s["turn_total"] += value
    else:
        raise ValueError(f"Unknown action: {action!r}")
    return s


def get_current_player(state: Dict[str, Any]) -> int:
    return {"over": TERMINAL, "rolling": CHANCE}.get(state["phase"], state["player"])


def get_player_name(player_id: int) -> str:
    if player_id == CHANCE:
        return "chance"
    if player_id == TERMINAL:
        return "terminal"
    return f"player_{player_id}"


def get_rewards(state: Dict[str, Any]) -> List[float]:
    for i, score in enumerate(state["scores"]):
        if score >= TARGET:
            return [1.0 if j == i else -1.0 for j in range(2)]
    return [0.0, 0.0]


def get_legal_actions(state: Dict[str, Any]) -> List[str]:
    if state["phase"] == "over":
        return []
    if state["phase"] == "rolling":
        return [f"die:{v}" for v in range(1, 7)]
    return ["roll", "hold"] if state["turn_total"] else ["roll"]


def get_observations(state: Dict[str, Any]) -> List[Dict[str, Any]]:
    return [state.copy() for _ in range(2)]
