"""Misère Nim with piles of 1, 3, 5 and 7: whoever takes the last object loses."""

import copy
import re
from typing import Any, Dict, List

Action = str
State = Dict[str, Any]
PlayerObservation = Dict[str, Any]


def get_initial_state() -> State:
    return {"piles": [1, 3, 5, 7], "current_player": 0, "winner": None}


def apply_action(state: State, action: Action) -> State:
    new_state = copy.deepcopy(state)
    pile, take = map(int, re.findall(r"\d+", action))
    new_state["piles"][pile - 1] -= take
    new_state["current_player"] = 1 - state["current_player"]
    if sum(new_state["piles"]) == 0:
        new_state["winner"] = 1 - state["current_player"]
    return new_state


def get_current_player(state: State) -> int:
    return -4 if state["winner"] is not None else state["current_player"]


def get_player_name(player_id: int) -> str:
    return {-1: "chance", -4: "terminal"}.get(player_id, f"Player {player_id + 1}")


def get_rewards(state: State) -> List[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if player == state["winner"] else -1.0 for player in range(2)]


def get_legal_actions(state: State) -> List[Action]:
    actions = []
    for index, size in enumerate(state["piles"]):
        for take in range(1, size + 1):
            actions.append(f"pile:{index + 1}, take:{take};")
    return actions


def get_observations(state: State) -> List[PlayerObservation]:
    view = {"piles": list(state["piles"]), "current_player": state["current_player"]}
    return [view, dict(view)]
